//! A few points that span what a show reaches, and the closest camera that sees them all.

use std::f32::consts::TAU;

use nalgebra::{Point3, Vector3};

use crate::Bounds;
use crate::view::Orbit;

/// Cells along each side of the grid that thins the points.
const CELLS: usize = 48;

/// The share of the picture that the subject may span. The rest is for the thinning, and for what
/// happens between the moments that were looked at.
const FILL: f32 = 0.86;

/// The places that a circling camera is checked from.
const STOPS: u8 = 24;

/// The camera stays this many radii from the middle, so that a long subject seen end on is not distorted.
const NEAREST: f32 = 2.0;

/// The space that a [`Show`](super::Show) fills, as [`Show::outline`](super::Show::outline) finds it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Outline {
    /// The box round it all.
    pub bounds: Bounds,
    /// A camera that sees it all from any side, at an angle that suits its shape.
    pub orbit: Orbit,
    pub(super) points: Vec<[f32; 3]>,
}

/// The lowest and the highest point along Z, in each column of a grid.
pub(super) struct Thinning {
    bounds: Bounds,
    columns: Vec<Option<[[f32; 3]; 2]>>,
}

impl Thinning {
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, columns: vec![None; CELLS * CELLS] }
    }

    pub fn add(&mut self, points: &[[f32; 3]]) {
        let scale = self.bounds.size().map(|side| CELLS as f32 / side);
        for &point in points {
            let cell = |axis: usize| {
                (((point[axis] - self.bounds.min[axis]) * scale[axis]) as usize).min(CELLS - 1)
            };
            let [low, high] = self.columns[cell(0) * CELLS + cell(1)].get_or_insert([point; 2]);
            *low = if point[2] < low[2] { point } else { *low };
            *high = if point[2] > high[2] { point } else { *high };
        }
    }

    pub fn finish(self) -> Vec<[f32; 3]> {
        self.columns.into_iter().flatten().flatten().collect()
    }
}

impl Outline {
    /// The camera at an orbit's angles from which the subject fills a picture of this size. If it
    /// `circles`, that holds all the way round. With an `aim`, it looks at that point.
    pub fn fill(
        &self,
        orbit: Orbit,
        size: [u32; 2],
        circles: bool,
        aim: Option<[f32; 3]>,
    ) -> Orbit {
        let shorter = size[0].min(size[1]).max(1) as f32;
        let slopes = size
            .map(|side| FILL * (Orbit::FIELD_OF_VIEW / 2.0).tan() * side.max(1) as f32 / shorter);
        let mut fitted =
            Orbit { center: aim.unwrap_or(self.orbit.center), radius: self.orbit.radius, ..orbit };
        let middle = Point3::from(fitted.center);
        let mut distance = NEAREST * fitted.radius;
        for stop in 0..if circles { STOPS } else { 1 } {
            let yaw = orbit.yaw + TAU * f32::from(stop) / f32::from(STOPS);
            let turn = Orbit { yaw, ..fitted }.camera().view.rotation;
            // How far back the camera must be for each side of the picture to clear the points.
            let mut needs = [[f32::MIN; 2]; 2];
            for &point in &self.points {
                let seen = turn * (Point3::from(point) - middle);
                for (axis, [low, high]) in needs.iter_mut().enumerate() {
                    *low = low.max(seen.z - seen[axis] / slopes[axis]);
                    *high = high.max(seen.z + seen[axis] / slopes[axis]);
                }
            }
            let mut shift = Vector3::zeros();
            for (axis, [low, high]) in
                needs.into_iter().enumerate().filter(|_| !self.points.is_empty())
            {
                let is_free = aim.is_none() && !circles;
                shift[axis] = if is_free { (high - low) / 2.0 * slopes[axis] } else { 0.0 };
                distance = distance.max(if is_free { low.midpoint(high) } else { low.max(high) });
            }
            fitted.center = (middle + turn.inverse() * shift).into();
        }
        fitted.at_distance(distance)
    }
}
