use crate::Bounds;
use crate::error::{Result, require_finite, require_of, require_positive};
use crate::real::{Real, Vec3, each, smoothstep};

/// A soft region that a deformer is limited to. Its amount is full inside, and fades smoothly to
/// nothing at `softness` outside.
///
/// ```
/// use twizzle::{Axis, Deform, Deformer, deform::Falloff};
///
/// let near_origin = Falloff::sphere([0.0; 3], 1.0, 0.5)?;
/// let twist = Deformer::twist_rate(1.0, Axis::Y)?.with_falloff(near_origin);
/// let mut moved = [[0.0; 3]];
/// twist.apply(&[[3.0, 3.0, 0.0]], &mut moved)?;
/// assert_eq!(moved, [[3.0, 3.0, 0.0]]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Falloff {
    // A sphere and a box are both a box with rounded corners.
    pub(crate) center: [f32; 3],
    pub(super) half_size: [f32; 3],
    pub(super) radius: f32,
    pub(crate) softness: f32,
}

impl Falloff {
    pub(super) const EVERYWHERE: Self =
        Self { center: [0.0; 3], half_size: [f32::MAX; 3], radius: 1.0, softness: 1.0 };

    /// A sphere, whose radius may be zero.
    pub fn sphere(center: impl Into<[f32; 3]>, radius: f32, softness: f32) -> Result<Self> {
        Self { center: center.into(), half_size: [0.0; 3], radius, softness }.checked()
    }

    /// An axis-aligned box.
    pub fn cuboid(bounds: Bounds, softness: f32) -> Result<Self> {
        Self {
            center: bounds.center().into(),
            half_size: (bounds.size() / 2.0).into(),
            radius: 0.0,
            softness,
        }
        .checked()
    }

    pub(super) fn checked(self) -> Result<Self> {
        require_positive("a falloff's softness", &[self.softness])?;
        require_finite("a falloff's place and size", &self.block())?;
        require_of(
            &(self.radius, self.half_size),
            self.radius >= 0.0 && self.half_size.iter().all(|&half| half >= 0.0),
            "a falloff's size",
            "zero or more",
        )
        .map(|()| self)
    }

    /// The centre and the radius, then the half size and the inverse of the softness.
    pub(super) fn block(&self) -> [f32; 8] {
        let [x, y, z] = self.center;
        let [a, b, c] = self.half_size;
        [x, y, z, self.radius, a, b, c, self.softness.recip()]
    }
}

/// The share of the amount that reaches `point`, given a [`Falloff::block`].
pub(super) fn strength<T: Real>(block: [T; 8], point: Vec3<T>) -> T {
    let [x, y, z, radius, a, b, c, sharpness] = block;
    let zero = x.constant(0.0);
    let one = x.constant(1.0);
    let outside = each!(
        each!(point - Vec3::new(x, y, z), |offset| offset.abs()) - Vec3::new(a, b, c),
        |gap| gap.max(zero)
    );
    smoothstep((radius - outside.dot(outside).sqrt()).mul_add(sharpness, one).max(zero).min(one))
}
