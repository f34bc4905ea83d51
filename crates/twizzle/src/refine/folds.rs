use crate::deform::{Job, jacobian_at, run};
use crate::error::Result;
use crate::spatial::median::dot;
use crate::{Deform, Model};

/// Volumes that shrink to under this share count as none.
const CRUSHED: f64 = 1e-5;

/// The vertices of an undeformed model round which a stack turns space inside out, as a bend does
/// that is tighter than the model is thick.
pub fn folds(stack: &(impl Deform + ?Sized), model: &Model) -> Result<Vec<[f32; 3]>> {
    const RUN: usize = 1 << 16;
    crate::deform::check_weights(stack.steps(), model.vertex_count())?;
    let most = model.vertex_count().min(RUN);
    let normals = vec![[1.0, 0.0, 0.0]; most];
    let tangents = vec![[1.0, 0.0, 0.0, 1.0]; most];
    let mut out_positions = normals.clone();
    let mut out_normals = normals.clone();
    let mut out_tangents = tangents.clone();
    let mut folds = Vec::new();
    let mut first = 0;
    for points in model.meshes().flat_map(|mesh| mesh.positions.chunks(RUN)) {
        let count = points.len();
        let normals = (&normals[..count], &mut out_normals[..count]);
        let tangents = (&tangents[..count], &mut out_tangents[..count]);
        run(
            stack.steps(),
            Job { positions: (points, &mut out_positions[..count]), normals, tangents, first },
        );
        // One direction, carried both ways, has a dot product with the determinant's sign.
        let signs = out_normals
            .iter()
            .zip(&out_tangents)
            .map(|(&normal, &[x, y, z, _])| dot(normal, [x, y, z]));
        for (vertex, (&point, sign)) in (first..).zip(points.iter().zip(signs)) {
            // Where space is only crushed flat, as onto a sphere, that sign is rounding.
            if sign < -1e-6 && jacobian_at(stack.steps(), point, vertex).1.determinant() < -CRUSHED
            {
                folds.push(point);
            }
        }
        first += count;
    }
    Ok(folds)
}
