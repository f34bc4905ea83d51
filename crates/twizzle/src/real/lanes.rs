//! As many `f32` as fit a SIMD register.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Real, operators};

/// A multiple of every instruction set's lane count, and the least that a kernel takes.
pub(crate) const BLOCK: usize = 32;

/// The first block of `items`, filled out with zeros.
#[inline]
pub(crate) fn padded<T: Copy + Default>(items: &[T]) -> [T; BLOCK] {
    items.first_chunk().copied().unwrap_or_else(|| {
        std::array::from_fn(|index| items.get(index).copied().unwrap_or_default())
    })
}

/// The best instruction set that this processor has, short of any that the build has turned off.
#[inline]
pub(crate) fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| dispatch!(Level::new(), simd => simd.level()));
    *LEVEL
}

/// The best one for a loop that only waits for memory. Every unaligned AVX-512 load crosses a
/// cache line, but only every other AVX2 load does.
#[inline]
pub(crate) fn streaming_level() -> Level {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd_level().as_avx2() {
        return avx2.level();
    }
    simd_level()
}

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(pub S::f32s);

impl<S: Simd> Lanes<S> {
    pub const COUNT: usize = S::f32s::LEN;

    #[cfg_attr(optimised, inline(always))]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(S::f32s::splat(simd, value))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn simd(self) -> S {
        self.0.token()
    }

    /// The values from `start` on, in order.
    #[cfg_attr(optimised, inline(always))]
    pub fn load(simd: S, values: &[f32], start: usize) -> Self {
        Self(S::f32s::from_slice(simd, &values[start..][..Self::COUNT]))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn store(self, values: &mut [f32], start: usize) {
        self.0.store_slice(&mut values[start..][..Self::COUNT]);
    }

    /// One value for each of the points from `start` on, in the lanes that [`Shuffle`] gives those.
    #[cfg_attr(optimised, inline(always))]
    pub fn load_beside_points(simd: S, values: &[f32], start: usize) -> Self {
        let values = &values[start..][..Self::COUNT];
        // 3 times 11 is 1, modulo any lane count.
        Self(S::f32s::from_fn(
            simd,
            #[cfg_attr(optimised, inline(always))]
            |lane| values[lane * 11 % Self::COUNT],
        ))
    }
}

operators!(impl[S: Simd] Lanes<S>; |a, b| {
    neg: Self(-a.0),
    add: Self(a.0 + b.0),
    sub: Self(a.0 - b.0),
    mul: Self(a.0 * b.0),
    div: Self(a.0 / b.0),
});

impl<S: Simd> Real for Lanes<S> {
    #[cfg_attr(optimised, inline(always))]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.simd(), value)
    }

    #[cfg_attr(optimised, inline(always))]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[cfg_attr(optimised, inline(always))]
    fn round_even(self) -> Self {
        Self(self.0.round_ties_even())
    }

    #[cfg_attr(optimised, inline(always))]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        Self(self.0.simd_lt(limit.0).select(then.0, otherwise.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(self.0.mul_add(factor.0, addend.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
}
