//! Bounds for any formula, by running it on intervals.

use std::cell::Cell;

use super::deformer::Deformer;
use super::recording::{Outputs, input};
use crate::Bounds;
use crate::real::Interval;
use crate::real::tape::Outside;

/// Intervals overestimate in proportion to their width, so a box is cut into this many cells
/// along the deformer's axis, and this many across it.
const CELLS_ALONG: usize = 16;
const CELLS_ACROSS: usize = 5;

/// A side of the box counts as along the axis if it is within 45° of it.
const ALONG_COSINE: f32 = 0.7;

/// Wider than any model, and still safe to add to.
const ANYWHERE: Interval = Interval { low: -1e30, high: 1e30 };

thread_local! {
    static VALUES: Cell<Vec<Interval>> = const { Cell::new(Vec::new()) };
}

pub(super) fn image(bounds: Bounds, step: &Deformer) -> Bounds {
    let tape = &step.recording.compiled(step.variant(Outputs::Position)).tape;
    let is_along = |axis: usize| step.axis.direction()[axis].abs() >= ALONG_COSINE;
    let counts = [0, 1, 2].map(|axis| if is_along(axis) { CELLS_ALONG } else { CELLS_ACROSS });
    let mut image = Bounds { min: [f32::MAX; 3].into(), max: [f32::MIN; 3].into() };
    let mut values = VALUES.take();
    for cell in 0..counts.iter().product() {
        let indices =
            [cell % counts[0], cell / counts[0] % counts[1], cell / counts[0] / counts[1]];
        let border = |axis: usize, index: usize| {
            bounds.min[axis] + bounds.size()[axis] * (index as f32 / counts[axis] as f32)
        };
        tape.bound(&mut values, &mut |outside| match outside {
            Outside::Input(axis @ ..input::NORMAL) => {
                Interval { low: border(axis, indices[axis]), high: border(axis, indices[axis] + 1) }
            }
            Outside::Input(input::MEASURED..input::WEIGHT) => ANYWHERE,
            Outside::Input(input::WEIGHT) => Interval { low: 0.0, high: 1.0 },
            Outside::Input(number) => Interval::exactly(step.uniform(number)),
            Outside::Constant(value) => Interval::exactly(value),
            Outside::LookUp(index, column) => index.look_up(&step.table, column),
            Outside::Counter { .. } | Outside::Sum { .. } => {
                unreachable!("only shaders have loops")
            }
        });
        for axis in 0..3 {
            // An overflow can leave NaN, which bounds nothing.
            let Interval { low, high } = tape.output(&values, axis);
            image.min[axis] = if low.is_nan() { f32::MIN } else { image.min[axis].min(low) };
            image.max[axis] = if high.is_nan() { f32::MAX } else { image.max[axis].max(high) };
        }
    }
    VALUES.set(values);
    image
}
