use std::ops::{Bound, RangeBounds};

use nalgebra::{Point3, Vector3};

use super::sideways::sideways;
use crate::error::{Result, require, require_finite, require_of};

/// Where a deformer acts: a line through an origin, and a range along that line.
///
/// Under a twist, bend, taper or stretch, the cross-section through the origin stays put, and
/// whatever lies past the range follows rigidly. An origin outside the range slides along the line
/// to the range's nearer end.
///
/// ```
/// let arm = twizzle::Axis::new([0.0, 1.5, 0.0], [2.0, 0.0, 0.0])?
///     .with_range(0.2..0.8)?
///     .with_toward([0.0, 0.0, 1.0])?;
/// assert_eq!(arm.direction().x, 1.0);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    origin: Point3<f32>,
    direction: Vector3<f32>,
    toward: Vector3<f32>,
    range: [f32; 2],
}

impl Axis {
    /// The X axis, with an endless range. It bends toward +Y.
    pub const X: Self = Self::principal(Vector3::new(1.0, 0.0, 0.0), Vector3::new(0.0, 1.0, 0.0));
    /// The Y axis, with an endless range. It bends toward +X.
    pub const Y: Self = Self::principal(Vector3::new(0.0, 1.0, 0.0), Vector3::new(1.0, 0.0, 0.0));
    /// The Z axis, with an endless range. It bends toward +X.
    pub const Z: Self = Self::principal(Vector3::new(0.0, 0.0, 1.0), Vector3::new(1.0, 0.0, 0.0));

    const fn principal(direction: Vector3<f32>, toward: Vector3<f32>) -> Self {
        Self {
            origin: Point3::new(0.0, 0.0, 0.0),
            direction,
            toward,
            range: [f32::NEG_INFINITY, f32::INFINITY],
        }
    }

    /// The line through `origin` along `direction`, which may have any length but zero.
    /// The range is endless.
    ///
    /// It bends toward +X, or toward +Y if it runs along X. That side turns smoothly as the
    /// direction sways, except round the one direction (0, -0.6, -0.8).
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>) -> Result<Self> {
        Self::preferring(direction.into(), [0, 1])?.with_origin(origin)
    }

    /// A line through zero that bends toward the first of two coordinate axes, or else the second.
    pub(super) fn preferring(direction: [f32; 3], sides: [usize; 2]) -> Result<Self> {
        let direction = unit("the axis", direction)?;
        Self { direction: direction.cast(), ..Self::Z }
            .with_toward(sideways(direction, sides).cast())
    }

    /// Moves the line to pass through `origin`. The range moves with it.
    pub fn with_origin(self, origin: impl Into<[f32; 3]>) -> Result<Self> {
        let origin = origin.into();
        require_finite("the origin", &origin)?;
        Ok(Self { origin: origin.into(), ..self })
    }

    /// Sets the range, as distances from the origin along the line. Either end may be open:
    /// `0.0..2.0`, `-0.6..` or `..`.
    pub fn with_range(self, range: impl RangeBounds<f32>) -> Result<Self> {
        let end = |bound: Bound<&f32>, open| match bound {
            Bound::Included(&end) | Bound::Excluded(&end) => end,
            Bound::Unbounded => open,
        };
        let range =
            [end(range.start_bound(), f32::NEG_INFINITY), end(range.end_bound(), f32::INFINITY)];
        require_of(
            &(range[0]..range[1]),
            range[0] < range[1],
            "the range",
            "from a lower number to a higher one",
        )?;
        Ok(Self { range, ..self })
    }

    /// Sets the sideways direction of a bend or wave. Only its part across the line counts.
    pub fn with_toward(self, toward: impl Into<[f32; 3]>) -> Result<Self> {
        let toward = unit("toward", toward.into())?;
        let along = self.direction.cast::<f64>();
        let across = toward - along * toward.dot(&along);
        require(across.norm() > 1e-4, "toward", "across the axis, not along it")?;
        Ok(Self { toward: across.normalize().cast(), ..self })
    }

    /// The point that the range is measured from.
    pub fn origin(&self) -> Point3<f32> {
        self.origin
    }

    /// The line's direction, at length 1.
    pub fn direction(&self) -> Vector3<f32> {
        self.direction
    }

    /// The sideways direction, at length 1.
    pub fn toward(&self) -> Vector3<f32> {
        self.toward
    }

    /// Both ends of the range. An open end is infinite.
    pub fn range(&self) -> [f32; 2] {
        self.range
    }

    /// The range's length, for a deformer that spreads an amount over it.
    pub(super) fn closed_length(&self) -> Result<f32> {
        let length = self.range[1] - self.range[0];
        require_of(
            &(self.range[0]..self.range[1]),
            length.is_normal(),
            "the axis's range",
            "closed at both ends, to spread an amount over it",
        )?;
        Ok(length)
    }

    /// The same axis with its origin inside its range.
    pub(super) fn slid(self) -> Self {
        let slide = 0_f32.clamp(self.range[0], self.range[1]);
        Self {
            origin: self.origin + self.direction * slide,
            range: self.range.map(|end| end - slide),
            ..self
        }
    }
}

fn unit(name: &'static str, vector: [f32; 3]) -> Result<Vector3<f64>> {
    require_finite(name, &vector)?;
    require(vector != [0.0; 3], name, "a direction, not zero")?;
    Ok(Vector3::from(vector.map(f64::from)).normalize())
}
