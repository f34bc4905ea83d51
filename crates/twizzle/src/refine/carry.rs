//! Gives new vertices everything that their parents carry.

use nalgebra::Vector3;

use super::surface::{EdgeSplit, Surface};
use crate::model::{Attribute, Target, gather_attributes};
use crate::real::lerp;
use crate::{Deformer, Mesh, Model};
use rustc_hash::FxHashMap;

/// The refined meshes, or `None` for those that needed nothing, and the steps with weights for them.
pub(super) fn meshes(surface: &Surface<'_>, model: &Model) -> (Vec<Option<Mesh>>, Vec<Deformer>) {
    // Each vertex's part, and its number there.
    let originals = (0..).zip(model.meshes()).flat_map(|(part, mesh)| {
        (0..mesh.positions.len() as u32).map(move |vertex| (part, vertex))
    });
    let mut homes: Vec<(u32, u32)> = originals.collect();
    let mut edge_splits = vec![Vec::new(); model.parts.len()];
    for &EdgeSplit { parents, t } in &surface.edge_splits {
        let part = homes[parents[0] as usize].0;
        let own = &mut edge_splits[part as usize];
        own.push(EdgeSplit { parents: parents.map(|parent| homes[parent as usize].1), t });
        homes
            .push((part, (model.parts[part as usize].mesh.positions.len() + own.len() - 1) as u32));
    }

    let mut meshes: Vec<_> = model
        .meshes()
        .zip(&edge_splits)
        .map(|(mesh, edge_splits)| (!edge_splits.is_empty()).then(|| vertices(mesh, edge_splits)))
        .collect();
    let mut sources = vec![Vec::new(); model.parts.len()];
    for face in &surface.faces {
        let [(part, a), (_, b), (_, c)] = face.corners.map(|vertex| homes[vertex as usize]);
        match (&mut meshes[part as usize], face.triangle) {
            (Some(mesh), Some(source)) => {
                mesh.triangles.push([a, b, c]);
                sources[part as usize].push(source);
            }
            (Some(mesh), None) => mesh.lines.push([a, b]),
            (None, _) => {}
        }
    }
    for ((mesh, old), sources) in meshes.iter_mut().zip(model.meshes()).zip(&sources) {
        if let Some(mesh) = mesh {
            mesh.face_attributes = gather_attributes(&old.face_attributes, sources);
        }
    }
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
    (meshes, surface.points.steps.iter().map(|step| step.reweighted(grown)).collect())
}

/// Copies of a new vertex, at a seam or in two parts, are one vertex of the file, as their parents
/// are. Otherwise a saved OBJ would come apart along every seam.
fn number_in_file(meshes: &mut [Option<Mesh>], model: &Model, edge_splits: &[Vec<EdgeSplit>]) {
    let Some(order) = model.file_order() else { return };
    let mut on_edge = FxHashMap::default();
    for ((mesh, old), edge_splits) in meshes.iter_mut().zip(model.meshes()).zip(edge_splits) {
        let Some(Mesh { file_indices, positions, .. }) = mesh else { continue };
        file_indices.clone_from(&old.file_indices);
        for (split, position) in edge_splits.iter().zip(&positions[old.positions.len()..]) {
            let ends = split.parents.map(|parent| file_indices[parent as usize]);
            let next = (order.firsts.len() + on_edge.len()) as u32;
            file_indices.push(*on_edge.entry((ends, position.map(f32::to_bits))).or_insert(next));
        }
    }
}

/// The pieces that the outlined edges have been split into.
fn outline(mesh: &Mesh, edge_splits: &[EdgeSplit]) -> Vec<[u32; 2]> {
    if mesh.outline.is_empty() {
        return Vec::new();
    }
    let middles: FxHashMap<[u32; 2], u32> =
        edge_splits.iter().map(|split| split.parents).zip(mesh.positions.len() as u32..).collect();
    let mut pieces = Vec::new();
    let mut waiting: Vec<_> = mesh.outline.iter().rev().copied().collect();
    while let Some([a, b]) = waiting.pop() {
        match middles.get(&[a, b]).or(middles.get(&[b, a])) {
            Some(&middle) => waiting.extend([[middle, b], [a, middle]]),
            None => pieces.push([a, b]),
        }
    }
    pieces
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

/// Parents are in their points' order, so copies of a vertex get the very same position.
fn vertices(mesh: &Mesh, edge_splits: &[EdgeSplit]) -> Mesh {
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
        positions: extended(&mesh.positions, edge_splits),
        normals,
        tangents,
        uvs: extended(&mesh.uvs, edge_splits),
        colors: extended(&mesh.colors, edge_splits),
        attributes: attributes(mesh, edge_splits),
        targets: mesh.targets.iter().map(target).collect(),
        outline: outline(mesh, edge_splits),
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
    for &EdgeSplit { parents, t } in edge_splits {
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
