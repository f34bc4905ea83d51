//! How a stack stretches and turns space at one point.

use std::cell::Cell;

use nalgebra::Matrix3;

use super::deformer::Deformer;
use super::recording::{Outputs, input};

thread_local! {
    static VALUES: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// In place of a vertex, for a point at which all weights are 1.
pub(super) const NO_VERTEX: usize = usize::MAX;

/// Where a point goes, and the Jacobian there. Steps with weights take those of `vertex`.
pub(crate) fn at(
    steps: &[Deformer],
    mut point: [f32; 3],
    vertex: usize,
) -> ([f32; 3], Matrix3<f64>) {
    let mut measured = point;
    let mut jacobian = Matrix3::identity();
    let mut values = VALUES.take();
    for step in steps {
        if !step.is_beside_previous {
            measured = point;
        }
        if step.amount == 0.0 {
            continue;
        }
        let value_of = |number| match number {
            ..input::NORMAL => point[number],
            input::MEASURED..input::WEIGHT => measured[number - input::MEASURED],
            input::WEIGHT => step
                .weights
                .as_ref()
                .and_then(|weights| weights.get(vertex))
                .copied()
                .unwrap_or(1.0),
            _ => step.uniform(number),
        };
        let tape = &step.recording.compiled(step.variant(Outputs::Jacobian)).tape;
        tape.replay_floats(&value_of, &step.table, &mut values);
        point = std::array::from_fn(|axis| tape.output(&values, axis));
        jacobian =
            Matrix3::from_fn(|row, column| f64::from(tape.output(&values, 3 + 3 * column + row)))
                * jacobian;
    }
    VALUES.set(values);
    (point, jacobian)
}
