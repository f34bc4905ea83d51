//! Normal deltas for targets that came without them.

use std::borrow::Cow;

use crate::Mesh;
use crate::model::{Reshading, Target};

/// Gives targets the normal deltas that their mesh's faces imply.
pub(super) struct NormalDeltas<'a> {
    mesh: &'a Mesh,
    /// Made when first needed, with room for a delta at each vertex.
    shading: Option<(Reshading<'a>, Vec<[f32; 3]>)>,
}

impl<'a> NormalDeltas<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        Self { mesh, shading: None }
    }

    pub fn complete<'t>(&mut self, target: &'t Target) -> Cow<'t, Target> {
        let mesh = self.mesh;
        if mesh.normals.is_empty()
            || mesh.triangles.is_empty()
            || target.vertices.is_empty()
            || !target.normals.is_empty()
        {
            return Cow::Borrowed(target);
        }
        let (reshading, deltas) = self
            .shading
            .get_or_insert_with(|| (Reshading::new(mesh), vec![[0.0; 3]; mesh.positions.len()]));
        target.deltas().for_each(|(vertex, delta)| deltas[vertex as usize] = delta);
        // The faces round a moved vertex turn, and so do the normals at all their corners.
        let vertices = reshading.sharing_normals_with(
            reshading.corners_round(&target.vertices).chain(target.vertices.iter().copied()),
        );
        let moved = |vertex: u32| {
            [0, 1, 2]
                .map(|axis| mesh.positions[vertex as usize][axis] + deltas[vertex as usize][axis])
        };
        let mut normals = reshading.normals(&vertices, moved);
        for (normal, &vertex) in normals.iter_mut().zip(&vertices) {
            // Rounding must not make a part that only slides cost a normal for each vertex.
            *normal = [0, 1, 2]
                .map(|axis| normal[axis] - mesh.normals[vertex as usize][axis])
                .map(|delta| if delta.abs() < 1e-5 { 0.0 } else { delta });
        }
        let positions = crate::model::gather(deltas, &vertices);
        target.vertices.iter().for_each(|&vertex| deltas[vertex as usize] = [0.0; 3]);
        let tangent = |vertex| {
            target.vertices.binary_search(vertex).map_or([0.0; 3], |entry| target.tangents[entry])
        };
        let tangents = if target.tangents.is_empty() {
            Vec::new()
        } else {
            vertices.iter().map(tangent).collect()
        };
        Cow::Owned(Target {
            name: target.name.clone(),
            weight: target.weight,
            vertices,
            positions,
            normals,
            tangents,
        })
    }
}
