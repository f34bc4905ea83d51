use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Affine3;

use super::accessor::Decoder;
use super::document::Document;
use super::material::MaterialReader;
use super::pose::Pose;
use super::primitive;
use super::scene::{Placement, Scene};
use crate::error::require_all_finite;
use crate::formats::error::Result;
use crate::formats::{Companions, Loaded, origin};
use crate::model::{Link, Source};
use crate::{Mesh, Model, Part};

pub fn read(bytes: &[u8], companions: &mut dyn Companions) -> Result<Loaded> {
    let mut document = Document::parse(bytes, companions)?;
    let mut notices = Vec::new();
    let model = model(&document, companions, &mut notices)?;
    (document.origin, document.materials) =
        (model.origin, model.parts.iter().map(|part| part.material.clone()).collect());
    notices.dedup();
    Ok(Loaded { model: Model { document: Some(Arc::new(document)), ..model }, notices })
}

fn model(
    document: &Document,
    companions: &mut dyn Companions,
    notices: &mut Vec<String>,
) -> Result<Model> {
    let decoder = Decoder::new(document);
    let scene = Scene::new(&decoder)?;
    // Everything is booked first, so that a file past the limit is refused at once.
    let mut sizes = HashMap::new();
    for &placement in &scene.placements {
        let (key, item) = ((placement.mesh, placement.primitive), scene.primitive(placement));
        let size =
            sizes.get(&key).map_or_else(|| primitive::size(&scene, placement), |&size| Ok(size))?;
        decoder.spend(*sizes.entry(key).or_insert(size), &item)?;
    }

    let mut materials =
        MaterialReader { decoder: &decoder, companions, notices, pictures: Default::default() };
    let (mut parts, mut poses, mut first_uses) =
        (Vec::<Part>::new(), Vec::new(), HashMap::<_, usize>::new());
    for (number, &placement) in scene.placements.iter().enumerate() {
        let (mut mesh, material) = match parts
            .get(*first_uses.entry((placement.mesh, placement.primitive)).or_insert(number))
        {
            Some(first) => (first.mesh.clone(), first.material.clone()),
            None => (
                primitive::decode(&decoder, &scene, placement)?,
                materials.read(&scene.primitive(placement))?,
            ),
        };
        set_default_weights(&scene, placement, &mut mesh)?;
        poses.push(Pose::new(&decoder, &scene, placement, &mesh)?);
        let transform = Affine3::from_matrix_unchecked(scene.worlds[placement.node]);
        let source = Source {
            transform,
            link: Some(Link { document: document.id, part: number, node: placement.node }),
        };
        let name = scene.name(placement).to_owned();
        // Each placement gets its own copy of these.
        let names = [&name, &material.name]
            .into_iter()
            .chain(mesh.targets.iter().map(|target| &target.name))
            .chain(mesh.attributes.iter().map(|attribute| &attribute.name));
        decoder.spend(names.map(|name| name.len() as u64).sum(), &scene.node(placement))?;
        parts.push(Part { name, mesh, material, source });
    }

    let step = origin::sample_step(parts.iter().map(|part| part.mesh.positions.len()).sum());
    let sample = parts.iter().zip(&poses).flat_map(|(part, pose)| {
        (0..part.mesh.positions.len())
            .step_by(step)
            .map(|vertex| pose.world_position(&part.mesh, vertex))
    });
    let origin = origin::choose(sample);
    for ((part, pose), &placement) in parts.iter_mut().zip(poses).zip(&scene.placements) {
        let mesh = &mut part.mesh;
        pose.place(mesh, origin);
        let deltas = mesh
            .targets
            .iter()
            .flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
        for vectors in [&mesh.positions, &mesh.normals].into_iter().chain(deltas) {
            require_all_finite("once transformed, vertex", vectors)
                .map_err(|error| scene.node(placement).error(error))?;
        }
    }
    let animations = super::animation::read(&decoder, &parts, notices);
    Ok(Model { origin, animations, ..Model::new(parts) })
}

/// A node's weights win over its mesh's.
pub(super) fn set_default_weights(
    scene: &Scene<'_>,
    placement: Placement,
    mesh: &mut Mesh,
) -> Result<()> {
    let weights = scene
        .node(placement)
        .optional("weights")
        .unwrap_or_else(|| scene.mesh(placement).get("weights"));
    for (index, target) in mesh.targets.iter_mut().enumerate() {
        target.weight =
            if weights.value[index].is_null() { 0.0 } else { weights.at(index).number()? as f32 };
    }
    Ok(())
}
