use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Affine3;

use super::accessor::Decoder;
use super::document::Document;
use super::json::Item;
use super::material::MaterialReader;
use super::pose::Pose;
use super::scene::{Placement, Scene};
use super::{primitive, vrm};
use crate::error::require_all_finite;
use crate::formats::error::Result;
use crate::formats::{Companions, Loaded, origin};
use crate::model::{Link, Source};
use crate::{Material, Mesh, Model, Part};

pub fn read(bytes: &[u8], companions: &mut dyn Companions) -> Result<Loaded> {
    let mut document = Document::parse(bytes, companions)?;
    let mut notices = Vec::new();
    let mut model = model(&document, companions, &mut notices)?;
    document.origin = model.origin;
    document.materials = model.parts.iter().map(|part| part.material.clone()).collect();
    model.is_avatar = vrm::is_avatar(&document.json);
    model.faces_backward = !document.json["extensions"][vrm::OLD].is_null();
    Ok(Loaded { model: Model { document: Some(Arc::new(document)), ..model }, notices })
}

fn model(
    document: &Document,
    companions: &mut dyn Companions,
    notices: &mut Vec<String>,
) -> Result<Model> {
    let decoder = Decoder::new(document);
    let scene = Scene::new(&decoder)?;
    let shown = scene.placements.partition_point(|placement| placement.is_shown);
    // Everything is booked first, so that a file past the limit is refused at once.
    let mut sizes = HashMap::new();
    for &placement in &scene.placements[..shown] {
        book(&decoder, &scene, placement, &mut sizes)?;
    }
    let mut materials =
        MaterialReader { decoder: &decoder, companions, notices, pictures: Default::default() };
    let mut unplaced: Vec<(Part, Pose)> = Vec::new();
    let mut first_uses = HashMap::new();
    for (number, &placement) in scene.placements[..shown].iter().enumerate() {
        let first_use = *first_uses.entry((placement.mesh, placement.primitive)).or_insert(number);
        let (mesh, material) = match unplaced.get(first_use) {
            Some((first, _)) => (first.mesh.clone(), first.material.clone()),
            None => (
                primitive::decode(&decoder, &scene, placement)?,
                materials.read(&scene.primitive(placement))?,
            ),
        };
        unplaced.push(part(&decoder, &scene, number, mesh, material)?);
    }
    let step =
        origin::sample_step(unplaced.iter().map(|(part, _)| part.mesh.positions.len()).sum());
    let sample = unplaced.iter().flat_map(|(part, pose)| {
        (0..part.mesh.positions.len())
            .step_by(step)
            .map(|vertex| pose.world_position(&part.mesh, vertex))
    });
    let mut model = Model { origin: origin::choose(sample), ..Model::default() };
    for (unplaced, &placement) in unplaced.into_iter().zip(&scene.placements) {
        model.parts.push(place(unplaced, model.origin, &scene.node(placement))?);
    }
    model.animations = super::animation::read(&decoder, &scene, &model.parts, notices);

    // Nothing draws these, so their textures stay undecoded, and a fault in one costs only itself.
    for (number, &placement) in scene.placements.iter().enumerate().skip(shown) {
        let hidden = book(&decoder, &scene, placement, &mut sizes)
            .and_then(|()| primitive::decode(&decoder, &scene, placement))
            .and_then(|mesh| part(&decoder, &scene, number, mesh, Material::default()))
            .and_then(|unplaced| place(unplaced, model.origin, &scene.node(placement)));
        match hidden {
            Ok(part) => model.hidden_parts.push(part),
            Err(error) => notices.push(format!("edits will leave a hidden mesh as it is: {error}")),
        }
    }
    model.expressions = super::expressions::read(&scene.json, &model);
    Ok(model)
}

fn book(
    decoder: &Decoder<'_>,
    scene: &Scene<'_>,
    placement: Placement,
    sizes: &mut HashMap<[usize; 2], u64>,
) -> Result<()> {
    let key = [placement.mesh, placement.primitive];
    let size =
        sizes.get(&key).map_or_else(|| primitive::size(scene, placement), |&size| Ok(size))?;
    decoder.spend(*sizes.entry(key).or_insert(size), &scene.primitive(placement))
}

/// The part for the placement with this number, still in its own space, and its pose.
fn part(
    decoder: &Decoder<'_>,
    scene: &Scene<'_>,
    number: usize,
    mut mesh: Mesh,
    material: Material,
) -> Result<(Part, Pose)> {
    let placement = scene.placements[number];
    set_default_weights(scene, placement, &mut mesh)?;
    let pose = Pose::new(decoder, scene, placement, &mesh)?;
    let source = Source {
        transform: Affine3::from_matrix_unchecked(scene.worlds[placement.node]),
        link: Some(Link { document: decoder.document.id, part: number, node: placement.node }),
        ..Source::default()
    };
    let name = scene.name(placement).to_owned();
    // Each placement gets its own copy of these.
    let names = [&name, &material.name]
        .into_iter()
        .chain(mesh.targets.iter().map(|target| &target.name))
        .chain(mesh.attributes.iter().map(|attribute| &attribute.name));
    decoder.spend(names.map(|name| name.len() as u64).sum(), &scene.node(placement))?;
    Ok((Part { name, mesh, material, source }, pose))
}

fn place((mut part, pose): (Part, Pose), origin: [f64; 3], node: &Item<'_>) -> Result<Part> {
    let mesh = &mut part.mesh;
    pose.place(mesh, origin);
    let deltas = mesh
        .targets
        .iter()
        .flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
    for vectors in [&mesh.positions, &mesh.normals].into_iter().chain(deltas) {
        require_all_finite("once transformed, vertex", vectors)
            .map_err(|error| node.error(error))?;
    }
    Ok(part)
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
