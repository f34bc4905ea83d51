//! Placing an axis on a model.

use nalgebra::Vector3;

use super::Axis;
use crate::error::{Error, Result, require};
use crate::median::dot;
use crate::{Bounds, Model, Up};

const EMPTY: Error =
    Error::Parameter { name: "a model to deform", expected: "made of at least one vertex" };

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
    let (size, up) = (bounds.size(), up.axis());
    Vector3::ith(if size.max() > 2.0 * size[up] { size.imax() } else { up }, 1.0).into()
}

/// An endless axis through the model's middle, and where the model starts and ends along it.
/// Its origin is the nearest point to zero, so those two are plain values of `p·axis`.
pub(super) fn through_middle(model: &Model, direction: [f32; 3]) -> Result<(Axis, [f32; 2])> {
    let axis = Axis::new([0.0; 3], direction)?;
    let [along, first] = [axis.direction(), axis.toward()];
    let second = along.cross(&first);
    let second = second * second[second.iamax()].signum();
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
    // Rounding must not decide between equal sides.
    let toward = if bounds.size().y < 0.999 * bounds.size().x { second } else { first };
    let middle = first * bounds.center().x + second * bounds.center().y;
    Ok((axis.with_origin(middle)?.with_toward(toward)?, [bounds.min.z, bounds.max.z]))
}
