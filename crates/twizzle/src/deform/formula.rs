//! What a deformer's author writes.

use crate::real::{Real, Vec3};

/// Where a [`Formula`] is asked for its offset.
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

impl<T: Real> Site<T> {
    /// The entry of the deformer's [table](super::Deformer::with_table) at `index`, rounded down
    /// and held to the table's ends. With no table it is zero.
    ///
    /// ```
    /// use twizzle::{Axis, Deform, Deformer, real::Vec3};
    ///
    /// twizzle::formula! {
    ///     /// Shifts each unit of length sideways by its own entry, with ramps in between.
    ///     struct Zigzag(site) {
    ///         let low = site.look_up(site.along);
    ///         let high = site.look_up(site.along + 1.0);
    ///         let shift = low + (high - low) * (site.along - site.along.floor());
    ///         Vec3::new(shift * site.amount, shift.constant(0.0), shift.constant(0.0))
    ///     }
    /// }
    ///
    /// let zigzag = Deformer::new(Zigzag, 1.0, Axis::Y, &[])?.with_table(&[0.0, 4.0, -2.0])?;
    /// let mut moved = [[0.0; 3]];
    /// zigzag.apply(&[[0.0, 1.5, 0.0]], &mut moved)?;
    /// assert_eq!(moved, [[1.0, 1.5, 0.0]]);
    /// # Ok::<(), twizzle::Error>(())
    /// ```
    pub fn look_up(&self, index: T) -> T {
        index.table_entry(None)
    }

    /// Like [`look_up`](Self::look_up), for a table that is rows of four numbers. A whole row
    /// takes about as long as one entry.
    pub fn look_up_row(&self, index: T) -> [T; 4] {
        [0, 1, 2, 3].map(|column| index.table_entry(Some(column)))
    }

    /// The sum of `term(0)`, `term(1)` and so on, for `count` terms. In a shader this is a loop,
    /// where a Rust loop would be written out in full.
    pub fn sum(&self, count: u32, term: impl Fn(T) -> Vec3<T>) -> Vec3<T> {
        self.amount.sum_of(count, &|index| term(index).into()).into()
    }
}

/// The maths of a deformer. [`formula!`](crate::formula) writes one that has no fields.
///
/// [`Deformer::new`](super::Deformer::new) calls [`offset`](Self::offset) to record what it does,
/// and it is never called again. So fields can shape it, but only parameters can change later.
pub trait Formula: 'static {
    /// What to call it.
    const NAME: &'static str;
    /// The names of its parameters, beyond the amount.
    const PARAMETERS: &'static [&'static str];

    /// How far a point moves, in the same frame as [`Site::p`].
    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T>;
}

/// Defines a [`Formula`](crate::deform::Formula) from one expression for a point's offset.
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

            // For the few built-in formulas that have SIMD loops of their own.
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
