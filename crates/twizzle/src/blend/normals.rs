//! Normal deltas for targets that came without them.

use std::borrow::Cow;

use crate::Mesh;
use crate::model::{Reshading, Target};
use crate::parallel::{map, threads};

/// The targets, each with the normal deltas that it has or else that the mesh's faces imply.
pub(super) fn with_normal_deltas<'a>(mesh: &Mesh, targets: &'a [Target]) -> Vec<Cow<'a, Target>> {
    let lacks = |target: &Target| target.normals.is_empty() && !target.vertices.is_empty();
    if mesh.normals.is_empty() || mesh.triangles.is_empty() || !targets.iter().any(lacks) {
        return targets.iter().map(Cow::Borrowed).collect();
    }
    let reshading = Reshading::new(mesh);
    let runs = targets.chunks(targets.len().div_ceil(2 * threads()));
    let completed = map(runs.collect(), |run| {
        let mut deltas = vec![[0.0; 3]; mesh.positions.len()];
        let each = run.iter().map(|target| match lacks(target) {
            true => Cow::Owned(complete(mesh, &reshading, target, &mut deltas)),
            false => Cow::Borrowed(target),
        });
        each.collect::<Vec<_>>()
    });
    completed.into_iter().flatten().collect()
}

/// `deltas` has a zero for each vertex, and is left so.
fn complete(
    mesh: &Mesh,
    reshading: &Reshading<'_>,
    target: &Target,
    deltas: &mut [[f32; 3]],
) -> Target {
    target.deltas().for_each(|(vertex, delta)| deltas[vertex as usize] = delta);
    // The faces round a moved vertex turn, and so do the normals at all their corners.
    let vertices = reshading.sharing_normals_with(
        reshading.corners_round(&target.vertices).chain(target.vertices.iter().copied()),
    );
    let moved = |vertex: u32| {
        [0, 1, 2].map(|axis| mesh.positions[vertex as usize][axis] + deltas[vertex as usize][axis])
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
    target.with_lists(vertices, [positions, normals, tangents])
}
