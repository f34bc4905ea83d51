//! As many `f32` as fit a SIMD register.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*};

use super::real::{LARGEST_EXPONENT, Real, operators, quartic};

/// From here up to twice this, a float's low 23 bits are a whole number.
pub(crate) const TWO_TO_23: f32 = (1 << 23) as f32;

/// Evaluates an expression with `$simd` as the token of an instruction set, compiled for that set.
///
/// Each set costs build time, so the few x86-64 processors that have SSE4.2 but no AVX2 get SSE2.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some($simd), ..) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            (_, Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            (.., Some($simd)) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            _ => unreachable!("every x86-64 processor has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $work);
        result
    }};
}
pub(crate) use with_simd;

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

/// One SIMD register of floats.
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
        let values = &values[start..][..Self::COUNT];
        // With debug assertions on, as in a game's usual profile, `from_slice` copies through the stack.
        // Without them it is better, since LLVM may split the lanes' loads for AVX2.
        if !cfg!(debug_assertions) {
            return Self(S::f32s::from_slice(simd, values));
        }
        Self(S::f32s::from_fn(
            simd,
            #[cfg_attr(optimised, inline(always))]
            |lane| values[lane],
        ))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn store(self, values: &mut [f32], start: usize) {
        self.0.store_slice(&mut values[start..][..Self::COUNT]);
    }

    /// One value for each of the points from `start` on, in the lanes that a `Shuffle` gives those.
    #[cfg_attr(optimised, inline(always))]
    pub fn load_beside_points(simd: S, values: &[f32], start: usize) -> Self {
        let values = &values[start..][..Self::COUNT];
        // Multiplying by 11 undoes multiplying by 3, modulo any lane count up to 32.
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
    fn floor(self) -> Self {
        Self(self.0.floor())
    }

    #[cfg_attr(optimised, inline(always))]
    fn exp(self) -> Self {
        // ln 2 in two parts, of which the first has so few bits that its multiples are exact.
        const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
        // A Chebyshev fit to (exp(r) - 1 - r) / r², for r within ±ln(2) / 2.
        const TAIL: [f32; 5] = [0.5, 0.16666578, 0.041666556, 0.008363173, 0.0013926176];
        let x = self.max(self.constant(-LARGEST_EXPONENT)).min(self.constant(LARGEST_EXPONENT));
        let doublings = (x * std::f32::consts::LOG2_E).round_even();
        let rest =
            doublings.mul_add(x.constant(-LN_2[1]), doublings.mul_add(x.constant(-LN_2[0]), x));
        let biased: S::u32s = (doublings + (TWO_TO_23 + 127.0)).0.bitcast();
        ((rest * rest).mul_add(quartic(rest, TAIL), rest) + 1.0) * Self((biased << 23).bitcast())
    }

    #[cfg_attr(optimised, inline(always))]
    fn ln(self) -> Self {
        // The series of ln((1 + s) / (1 - s)) / s, in s².
        const SERIES: [f32; 5] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0];
        // With this added to its bits, a float's exponent steps at √2 instead of at 2.
        const SHIFT: u32 = 1_f32.to_bits() - std::f32::consts::FRAC_1_SQRT_2.to_bits();
        let bits: S::u32s = self.max(self.constant(f32::MIN_POSITIVE)).0.bitcast();
        let biased = (bits + SHIFT) >> 23;
        let doublings = Self((biased | TWO_TO_23.to_bits()).bitcast()) - (TWO_TO_23 + 127.0);
        let mantissa = Self((bits + 1_f32.to_bits() - (biased << 23)).bitcast());
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        doublings.mul_add(s.constant(std::f32::consts::LN_2), s * quartic(s * s, SERIES))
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
