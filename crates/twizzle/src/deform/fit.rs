//! Placing an axis on a model.

use nalgebra::Vector3;

use super::Axis;
use crate::error::{Error, Result, require};
use crate::spatial::median::dot;
use crate::{Bounds, Model, Up};

const EMPTY: Error = Error::Parameter {
    name: "a model to deform",
    expected: "made of at least one vertex",
    found: None,
};

pub(super) fn bounds_of(model: &Model) -> Result<Bounds> {
    model.bounds().ok_or(EMPTY)
}

impl Axis {
    /// The axis that suits a model: along its up axis, unless another side is over twice as long,
    /// and otherwise as [`fit_along`](Self::fit_along) places it.
    pub fn fit(model: &Model) -> Result<Self> {
        Self::fit_along(model, longest_way(bounds_of(model)?, model.up))
    }

    /// An axis through the middle of a model, from where it starts along `direction` to where it
    /// ends, so that the base stays put. It bends toward the shorter side.
    pub fn fit_along(model: &Model, direction: impl Into<[f32; 3]>) -> Result<Self> {
        let (axis, [low, high]) = through_middle(model, direction.into())?;
        require(low < high, "the model's length along the axis", "above zero")?;
        axis.with_origin(axis.origin() + axis.direction() * low)?.with_range(0.0..high - low)
    }
}

pub(super) fn longest_way(bounds: Bounds, up: Up) -> [f32; 3] {
    let size = bounds.size();
    let up = up.axis();
    Vector3::ith(if size.max() > 2.0 * size[up] { size.imax() } else { up }, 1.0).into()
}

/// An endless axis through the model's middle, and where the model starts and ends along it.
/// Its origin is the nearest point to zero, so those two are plain values of `p·axis`.
pub(super) fn through_middle(model: &Model, direction: [f32; 3]) -> Result<(Axis, [f32; 2])> {
    let axis = Axis::preferring(direction, shortest_sides(bounds_of(model)?))?;
    let [along, first] = [axis.direction(), axis.toward()];
    let second = along.cross(&first);
    let mut in_frame = Vec::new();
    let runs = model.meshes().flat_map(|mesh| mesh.positions.chunks(1024));
    let boxes = runs.filter_map(|points| {
        in_frame.clear();
        in_frame.extend(
            points.iter().map(|&point| [first, second, along].map(|side| dot(side.into(), point))),
        );
        Bounds::of(&in_frame)
    });
    let bounds = boxes.reduce(Bounds::union).ok_or(EMPTY)?;
    let middle = first * bounds.center().x + second * bounds.center().y;
    Ok((axis.with_origin(middle)?, [bounds.min.z, bounds.max.z]))
}

/// The coordinate axes along which a box is shortest, and next shortest.
fn shortest_sides(bounds: Bounds) -> [usize; 2] {
    let size = bounds.size();
    // Rounding must not decide between equal sides.
    let shorter = |a: usize, b: usize| if size[b] < 0.999 * size[a] { b } else { a };
    let first = shorter(shorter(0, 1), 2);
    let [a, b] = [[1, 2], [0, 2], [0, 1]][first];
    [first, shorter(a, b)]
}
