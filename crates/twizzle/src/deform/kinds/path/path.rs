use std::f64::consts::TAU;

use crate::Bounds;
use crate::deform::Axis;
use crate::deform::curve::{Curve, Point};
use crate::deform::kinds::profile::require_scales;
use crate::error::{
    Result, require, require_all_finite, require_at_most, require_finite, require_of,
    require_positive,
};

/// Points this near each other, as a share of the curve's size, are one point.
const SAME_POINT: f64 = 1e-6;

/// With this many points a turn, the spline is within 4e-5 of a helix's radius.
const POINTS_PER_TURN: f32 = 32.0;

/// How a model's length is matched to a path's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Fit {
    /// The axis's range is stretched over the whole path.
    #[default]
    Stretch,
    /// The model keeps its length. It runs straight on past an open path's end, and round a closed one again.
    Keep,
    /// The range is repeated as often as fits best, and stretched a little to fill the path.
    /// Calls on whole models make the [copies](crate::Deformer::copies). Slices and shaders take
    /// a range that is as many times as long.
    Repeat,
}

/// A smooth curve through points, and how a model is laid along it by [`Deformer::path`](crate::Deformer::path).
///
/// ```
/// use twizzle::{Axis, Deform, Deformer, deform::Path};
///
/// let mut path = Path::new(&[[0.0; 3], [0.0, 1.0, 0.0], [1.0, 2.0, 0.0]])?;
/// let mut tentacle = Deformer::path(&path, Axis::Y.with_range(0.0..2.0)?)?;
/// path.set_points(&[[0.0; 3], [0.0, 1.0, 0.0], [-1.0, 2.0, 0.0]])?; // every frame
/// tentacle.set_path(&path)?;
/// let mut tip = [[0.0; 3]];
/// tentacle.apply(&[[0.0, 2.0, 0.0]], &mut tip)?;
/// assert!((tip[0][0] + 1.0).abs() < 1e-5);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub(in crate::deform) curve: Curve,
    pub(in crate::deform) fit: Fit,
    pub(in crate::deform) rolls: Vec<f32>,
    pub(in crate::deform) scales: Vec<f32>,
    pub(in crate::deform) up: Option<Point>,
}

impl Path {
    /// The most points in a path.
    pub const LIMIT: usize = 100_000;

    /// The curve through two or more different points. It is closed if it ends where it starts.
    pub fn new(points: &[[f32; 3]]) -> Result<Self> {
        let mut path = Self {
            curve: Curve::default(),
            fit: Fit::Stretch,
            rolls: Vec::new(),
            scales: Vec::new(),
            up: None,
        };
        path.set_points(points).map(|()| path)
    }

    /// A helix round an axis, which starts beside its origin on its `toward` side and rises by
    /// `pitch` each turn. With no pitch it is a circle. It is right-handed, unless `turns` is negative.
    pub fn helix(axis: Axis, radius: f32, pitch: f32, turns: f32) -> Result<Self> {
        require_positive("the radius", &[radius])?;
        require_of(&turns, turns.is_normal(), "the turns", "finite, and not zero")?;
        require_finite("the pitch", &[pitch])?;
        let spans = ((turns.abs() * POINTS_PER_TURN).ceil() as usize).max(4);
        require_at_most("points in a path", Self::LIMIT, spans.saturating_add(1))?;
        let aside = axis.direction().cross(&axis.toward());
        let point = |number: usize| {
            let turn = f64::from(turns) * number as f64 / spans as f64;
            let (sin, cos) = (turn * TAU).sin_cos();
            let outward = axis.toward() * cos as f32 + aside * sin as f32;
            (axis.origin() + outward * radius + axis.direction() * (pitch * turn.abs() as f32))
                .into()
        };
        Self::new(&Vec::from_iter((0..=spans).map(point)))
    }

    /// Replaces the points. It allocates only for more than it has had.
    pub fn set_points(&mut self, points: &[[f32; 3]]) -> Result<()> {
        require_at_most("points in a path", Self::LIMIT, points.len())?;
        require_all_finite("path point", points)?;
        let size = Bounds::of(points).map_or(0.0, |bounds| 2.0 * f64::from(bounds.radius()));
        require(size > 0.0 && size < 1e30, "a path", "through at least two different points")?;
        let is_same = |a: &Point, b: &Point| (a - b).norm() <= SAME_POINT * size;
        let kept = &mut self.curve.points;
        kept.clear();
        for &point in points {
            let point = Point::from(point.map(f64::from));
            if !kept.last().is_some_and(|last| is_same(last, &point)) {
                kept.push(point);
            }
        }
        self.curve.is_closed = kept.len() > 3 && is_same(&kept[0], &kept[kept.len() - 1]);
        kept.truncate(kept.len() - usize::from(self.curve.is_closed));
        Ok(())
    }

    /// Sets how the model's length is matched to the path's.
    #[must_use]
    pub fn with_fit(self, fit: Fit) -> Self {
        Self { fit, ..self }
    }

    /// Turns the cross-sections about the path, smoothly through angles in radians that are evenly spaced along it.
    pub fn with_roll(self, angles: &[f32]) -> Result<Self> {
        require_finite("each roll", angles)?;
        Ok(Self { rolls: angles.to_vec(), ..self })
    }

    /// Scales the cross-sections, smoothly through values that are evenly spaced along the path.
    pub fn with_scales(self, scales: &[f32]) -> Result<Self> {
        require_scales(scales)?;
        Ok(Self { scales: scales.to_vec(), ..self })
    }

    /// Keeps the side of the model that faces `up` facing that way, as a road needs. Where the
    /// path is nearly vertical it rolls over smoothly. Without this, it turns as little as it can.
    pub fn upright(self, up: impl Into<[f32; 3]>) -> Result<Self> {
        let up = Point::from(up.into().map(f64::from));
        require_of(&up.as_slice(), up.norm().is_normal(), "up", "a direction, not zero")?;
        Ok(Self { up: Some(up / up.norm()), ..self })
    }

    /// Becomes another path, in its own memory.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.curve.points.clone_from(&other.curve.points);
        self.curve.is_closed = other.curve.is_closed;
        self.rolls.clone_from(&other.rolls);
        self.scales.clone_from(&other.scales);
        self.up = other.up;
    }

    /// The curve's length.
    pub fn length(&self) -> f32 {
        self.curve.length() as f32
    }

    /// Whether it ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.curve.is_closed
    }
}
