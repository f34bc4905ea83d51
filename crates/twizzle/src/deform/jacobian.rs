//! How a stack stretches and turns space at one point.

use nalgebra::Matrix3;

use super::Deformer;
use super::stage::Stage;
use crate::real::Vec3;

/// Where a point goes, and the Jacobian there. Steps with weights take those of `vertex`.
pub(super) fn at(
    steps: &[Deformer],
    [x, y, z]: [f32; 3],
    vertex: usize,
) -> ([f32; 3], Matrix3<f64>) {
    let mut point = Vec3::new(x, y, z);
    let mut measured = point;
    let mut jacobian = Matrix3::identity();
    for step in steps {
        if !step.is_beside_previous {
            measured = point;
        }
        if step.amount == 0.0 {
            continue;
        }
        let weight = step.weights.as_ref().and_then(|weights| weights.get(vertex));
        let stage = Stage::new(step.header.order, step.falloff.is_some(), |index| {
            step.header.floats[index]
        })
        .weighted(weight.copied().unwrap_or(1.0));
        let [moved, columns @ ..] =
            step.formula.differentiate(&stage, &step.parameters, stage.locate_as(point, measured));
        point = moved;
        jacobian =
            Matrix3::from(columns.map(|Vec3 { x, y, z }| [x, y, z].map(f64::from))) * jacobian;
    }
    ([point.x, point.y, point.z], jacobian)
}
