//! Conservative bounds, from the formulas run on intervals.

use nalgebra::Vector3;

use super::Deformer;
use super::stage::Stage;
use crate::Bounds;
use crate::real::{Interval, Vec3};

/// Intervals overestimate in proportion to their width, so a box is cut into this many cells
/// along the deformer's axis and across it.
const CELLS: [usize; 2] = [16, 5];

pub(super) fn through(bounds: Bounds, step: &Deformer) -> Bounds {
    if step.amount == 0.0 {
        return bounds;
    }
    let mut stage = Stage::new(step.header.order, step.falloff.is_some(), |index| {
        Interval::exactly(step.header.floats[index])
    });
    if step.weights.is_some() {
        stage = stage.weighted(Interval { low: 0.0, high: 1.0 });
    }
    let far = Interval { low: -1e30, high: 1e30 };
    let anywhere = Vec3::new(far, far, far);
    let cells = |axis: usize| {
        let count = CELLS[usize::from(step.axis.direction()[axis].abs() < 0.7)];
        let border = move |cell: usize| {
            bounds.min[axis] + bounds.size()[axis] * (cell as f32 / count as f32)
        };
        (0..count).map(move |cell| Interval { low: border(cell), high: border(cell + 1) })
    };
    let (mut min, mut max) = (Vector3::repeat(f32::MAX), Vector3::repeat(f32::MIN));
    for (x, y) in cells(0).flat_map(|x| cells(1).map(move |y| (x, y))) {
        for z in cells(2) {
            let cell = Vec3 { x, y, z };
            let place =
                stage.locate_as(cell, if step.is_beside_previous { anywhere } else { cell });
            let Vec3 { x, y, z } = step.formula.bound(&stage, &step.parameters, place);
            // An overflow can leave NaN, which bounds nothing.
            min = min.zip_map(&Vector3::new(x.low, y.low, z.low), |least, low| {
                if low.is_nan() { f32::MIN } else { least.min(low) }
            });
            max = max.zip_map(&Vector3::new(x.high, y.high, z.high), |most, high| {
                if high.is_nan() { f32::MAX } else { most.max(high) }
            });
        }
    }
    let rounding = Vector3::repeat(1e-5 * min.amax().max(max.amax()));
    Bounds { min: (min - rounding).into(), max: (max + rounding).into() }
}
