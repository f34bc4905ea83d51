//! Gives new vertices everything that their parents carry.

use nalgebra::Vector3;

use super::Report;
use super::ends::Joints;
use super::points::Points;
use super::surface::{EdgeSplit, Source, Surface};
use super::welds::Item;
use crate::model::{Attribute, Target, gather_attributes};
use crate::real::lerp;
use crate::{Mesh, Model};
use rustc_hash::FxHashMap;

/// Puts a refined surface into its model, and gives the report its weights and its welds.
pub(super) fn write(surface: &Surface, joints: &Joints, model: &mut Model, report: &mut Report) {
    // Nothing is split or flipped without neighbours.
    if !surface.is_linked && joints.points.is_empty() {
        return;
    }
    // Each vertex's part, and its number there.
    let mut homes: Vec<Item> = Vec::new();
    for (mesh, part) in model.meshes().zip(0..) {
        homes.extend((0..mesh.positions.len() as u32).map(|vertex| [part, vertex]));
    }
    let mut edge_splits = vec![Vec::new(); model.parts.len()];
    for split in &surface.edge_splits {
        let part = homes[split.parents[0] as usize][0];
        let own = &mut edge_splits[part as usize];
        own.push(EdgeSplit {
            parents: split.parents.map(|parent| homes[parent as usize][1]),
            ..*split
        });
        homes
            .push([part, (model.parts[part as usize].mesh.positions.len() + own.len() - 1) as u32]);
    }

    let mut meshes = Vec::from_iter(
        model
            .meshes()
            .zip(&edge_splits)
            .map(|(mesh, edge_splits)| vertices(mesh, edge_splits, &surface.points)),
    );
    let mut sources = vec![Vec::new(); model.parts.len()];
    let mut is_cap = vec![false; surface.faces.len()];
    for &cap in &joints.faces {
        is_cap[cap as usize] = true;
    }
    for ((face, &source), is_cap) in surface.faces.iter().zip(&surface.sources).zip(is_cap) {
        let [[part, a], [_, b], [_, c]] = face.vertices.map(|vertex| homes[vertex as usize]);
        let mesh = &mut meshes[part as usize];
        match source {
            Source::Triangle(source) => {
                report.welds.caps.extend(is_cap.then_some([part, mesh.triangles.len() as u32]));
                mesh.triangles.push([a, b, c]);
                sources[part as usize].push(source);
            }
            Source::Line => mesh.lines.push([a, b]),
            Source::Outline => mesh.outline.push([a, b]),
        }
    }
    for ((mesh, old), sources) in meshes.iter_mut().zip(model.meshes()).zip(&sources) {
        mesh.face_attributes = gather_attributes(&old.face_attributes, sources);
        report.welds.counts.push([mesh.positions.len(), mesh.triangles.len()]);
    }
    report.welds.vertices = welded_sets(surface, joints, &homes);
    number_in_file(&mut meshes, model, &edge_splits);
    let grown = |weights: &[f32]| {
        let mut rest = weights;
        let each = model.meshes().zip(&edge_splits).flat_map(|(mesh, edge_splits)| {
            extended(
                rest.split_off(..mesh.positions.len()).unwrap_or_default().as_chunks::<1>().0,
                edge_splits,
            )
        });
        each.map(|[weight]| weight.clamp(0.0, 1.0)).collect()
    };
    for step in &mut report.stack {
        *step = step.reweighted(grown);
    }
    for (part, mesh) in model.parts.iter_mut().zip(meshes) {
        part.mesh = mesh;
    }
}

/// The vertices at each of the places that are welded.
fn welded_sets(surface: &Surface, joints: &Joints, homes: &[Item]) -> Vec<Vec<Item>> {
    let mut sets = Vec::new();
    let mut set_of = FxHashMap::<u32, u32>::default();
    let points =
        surface.point_of.iter().copied().chain(surface.edge_splits.iter().map(|split| split.point));
    for (point, &home) in points.zip(homes) {
        if let Some(&leader) = joints.points.get(&point) {
            let set = *set_of.entry(leader).or_insert(sets.len() as u32) as usize;
            sets.resize(sets.len().max(set + 1), Vec::new());
            sets[set].push(home);
        }
    }
    sets
}

/// Copies of a new vertex, at a seam or in two parts, are one vertex of the file, as their parents
/// are. Otherwise a saved OBJ would come apart along every seam.
fn number_in_file(meshes: &mut [Mesh], model: &Model, edge_splits: &[Vec<EdgeSplit>]) {
    let Some(order) = model.file_order() else { return };
    let mut of_point = FxHashMap::<u32, u32>::default();
    for ((mesh, old), edge_splits) in meshes.iter_mut().zip(model.meshes()).zip(edge_splits) {
        mesh.file_indices.clone_from(&old.file_indices);
        for split in edge_splits {
            let next = (order.firsts.len() + of_point.len()) as u32;
            mesh.file_indices.push(*of_point.entry(split.point).or_insert(next));
        }
    }
}

fn extended<const N: usize>(values: &[[f32; N]], edge_splits: &[EdgeSplit]) -> Vec<[f32; N]> {
    let edge_splits = if values.is_empty() { &[] } else { edge_splits };
    let mut all = Vec::with_capacity(values.len() + edge_splits.len());
    all.extend(values);
    for split in edge_splits.iter() {
        all.push(lerp(all[split.parents[0] as usize], all[split.parents[1] as usize], split.t))
    }
    all
}

fn vertices(mesh: &Mesh, edge_splits: &[EdgeSplit], points: &Points) -> Mesh {
    if edge_splits.is_empty() {
        let mut same = mesh.clone();
        same.take_elements();
        return same;
    }
    let mut positions = mesh.positions.clone();
    for split in edge_splits {
        positions.push((Vector3::from(points.rest[split.point as usize]) + points.center).into());
    }
    let mut normals = extended(&mesh.normals, edge_splits);
    let mut tangents = extended(&mesh.tangents, edge_splits);
    let unit = |vector: &mut [f32; 3]| {
        *vector = Vector3::from(*vector).try_normalize(0.0).unwrap_or_default().into()
    };
    normals.iter_mut().skip(mesh.normals.len()).for_each(unit);
    for [direction @ .., side] in tangents.iter_mut().skip(mesh.tangents.len()) {
        unit(direction);
        *side = side.signum();
    }
    let target = |target: &Target| {
        let [positions, normals, tangents] =
            target.dense(mesh.positions.len()).map(|deltas| extended(&deltas, edge_splits));
        Target {
            weight: target.weight,
            attributes: target
                .attributes
                .iter()
                .map(|it| extended_attribute(it, edge_splits))
                .collect(),
            ..Target::sparse(target.name.clone(), [&positions, &normals, &tangents])
        }
    };
    Mesh {
        positions,
        normals,
        tangents,
        uvs: extended(&mesh.uvs, edge_splits),
        colors: extended(&mesh.colors, edge_splits),
        attributes: attributes(mesh, edge_splits),
        targets: mesh.targets.iter().map(target).collect(),
        ..Mesh::default()
    }
}

fn attributes(mesh: &Mesh, edge_splits: &[EdgeSplit]) -> Vec<Attribute> {
    let skin = mesh.skin_sets();
    let mut attributes = Vec::new();
    for (index, attribute) in mesh.attributes.iter().enumerate() {
        let is_skin = skin.as_flattened().contains(&index);
        attributes.push(extended_attribute(attribute, if is_skin { &[] } else { edge_splits }));
    }
    if !skin.is_empty() {
        for split in edge_splits {
            add_influences(&mut attributes, &skin, split);
        }
    }
    attributes
}

fn extended_attribute(attribute: &Attribute, edge_splits: &[EdgeSplit]) -> Attribute {
    let is_label = attribute.is_label();
    let mut values = attribute.values.clone();
    for &EdgeSplit { parents, t, .. } in edge_splits {
        for component in 0..attribute.width {
            let [a, b] =
                parents.map(|parent| values[parent as usize * attribute.width + component]);
            let nearer = if t <= 0.5 { a } else { b };
            values.push(if is_label { nearer } else { a + (b - a) * f64::from(t) });
        }
    }
    attribute.with_values(values)
}

/// Joints are names, not amounts: a new vertex takes the strongest of both parents' joints.
fn add_influences(attributes: &mut [Attribute], skin: &[[usize; 2]], split: &EdgeSplit) {
    let mut influences: Vec<(f64, f64)> = Vec::new();
    for (parent, share) in split.parents.into_iter().zip([1.0 - split.t, split.t]) {
        let slots = skin.iter().flat_map(|set| {
            (0..4).map(|slot| set.map(|list| attributes[list].values[4 * parent as usize + slot]))
        });
        let total: f64 = slots.clone().map(|[_, weight]| weight).sum();
        for [joint, weight] in slots.filter(|[_, weight]| *weight > 0.0) {
            let weight = weight / total * f64::from(share);
            match influences.iter_mut().find(|known| known.0 == joint) {
                Some(known) => known.1 += weight,
                None => influences.push((joint, weight)),
            }
        }
    }
    let order = crate::sorting::ascending(&mut influences.iter().map(|influence| -influence.1));
    let mut influences: Vec<_> = order.iter().map(|&place| influences[place]).collect();
    influences.resize(4 * skin.len(), (0.0, 0.0));
    let total = influences.iter().map(|influence| influence.1).sum::<f64>().max(f64::MIN_POSITIVE);
    for (&[joints, weights], influences) in skin.iter().zip(influences.chunks(4)) {
        attributes[joints].values.extend(influences.iter().map(|influence| influence.0));
        attributes[weights].values.extend(influences.iter().map(|influence| influence.1 / total));
    }
}
