//! What a deformer's author writes.

use std::hash::Hash;

use crate::real::{Real, Vec3};

/// Where a formula is asked for its offset.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site<T> {
    /// The point, from the axis's origin: `z` runs along the axis and `x` along its `toward`.
    pub p: Vec3<T>,
    /// `p.z`, clamped to the axis's range.
    pub along: T,
    /// Both ends of that range.
    pub range: [T; 2],
    /// How strongly to deform. Zero must give no offset.
    pub amount: T,
}

/// The maths of a deformer. Write one with [`formula!`](crate::formula).
pub trait Formula: Send + Sync + 'static {
    /// What to call it.
    const NAME: &'static str;
    /// The names of its parameters, beyond the amount.
    const PARAMETERS: &'static [&'static str];
    /// Whether it takes hundreds of operations, beside which special loops would save nothing.
    const IS_LONG: bool = false;

    /// Whatever in `self` changes what [`offset`](Self::offset) computes. A formula with fields
    /// must return them, because they are written into its shader, which is cached by this.
    fn structure(&self) -> impl Hash {}

    /// How far a point moves, in the same frame as [`Site::p`]. This must be `#[inline(always)]`.
    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T>;
}

/// Defines a [`Formula`](crate::deform::Formula) from one expression for a point's offset, and
/// sees to the inlining that its speed depends on.
///
/// The first argument is the [`Site`](crate::deform::Site) and any others are parameters. All are
/// [`Real`](crate::real::Real) numbers.
///
/// ```
/// use twizzle::{Axis, Deform, Deformer, real::Vec3};
///
/// twizzle::formula! {
///     /// Leans sideways, more and more along the axis.
///     struct Lean(site, curve) {
///         let zero = site.amount.constant(0.0);
///         Vec3::new(site.amount * site.along * (curve * site.along + 1.0), zero, zero)
///     }
/// }
///
/// let lean = Deformer::new(Lean, 0.5, Axis::Y, &[1.0])?;
/// let mut moved = [[0.0; 3]];
/// lean.apply(&[[0.0, 2.0, 0.0]], &mut moved)?;
/// assert_eq!(moved, [[3.0, 2.0, 0.0]]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[macro_export]
macro_rules! formula {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident($site:ident $(, $parameter:ident)* $(,)?) $body:block) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name;

        impl $crate::deform::Formula for $name {
            const NAME: &'static str = stringify!($name);
            const PARAMETERS: &'static [&'static str] = &[$(stringify!($parameter)),*];

            #[inline(always)]
            fn offset<T: $crate::real::Real>(
                &self,
                $site: $crate::deform::Site<T>,
                _parameter: impl Fn(usize) -> T,
            ) -> $crate::real::Vec3<T> {
                let mut _count = 0;
                $(
                    let $parameter = _parameter(_count);
                    _count += 1;
                )*
                $body
            }
        }
    };
}
