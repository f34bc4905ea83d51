//! The number that formulas are written over.
//!
//! A formula is written once, without branches, over [`Real`]. Run on SIMD lanes it is the fast
//! path, on dual numbers it gives its own derivatives, and on a recorder it prints itself as a
//! shader. You only need this module to write a deformer of your own.
//!
//! SIMD instructions are chosen at run time, and only code inlined into the chosen loop may use
//! them. [`formula!`](crate::formula) sees to that; mark any function that a formula calls
//! `#[inline(always)]`.

mod dual;
mod interval;
mod lanes;
mod recorder;
mod shuffle;
mod sparse;
mod vec3;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub(crate) use dual::Dual;
pub(crate) use interval::Interval;
pub(crate) use lanes::{BLOCK, Lanes, padded, simd_level, streaming_level};
pub use recorder::Language;
pub(crate) use recorder::{Expr, Recorder};
pub(crate) use shuffle::Shuffle;
pub(crate) use sparse::Sparse;
pub use vec3::Vec3;
pub(crate) use vec3::each;

pub(crate) const TURNS_PER_RADIAN: f32 = 1.0 / std::f32::consts::TAU;

/// A number that a formula can compute with. A plain `f32` may stand on the right of an operator.
pub trait Real:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    /// `value` as the same kind of number as `self`.
    fn constant(self, value: f32) -> Self;

    /// The square root.
    fn sqrt(self) -> Self;

    /// The nearest whole number, with ties to even. It is a primitive because shader compilers
    /// optimise the arithmetic tricks for it away.
    fn round_even(self) -> Self;

    /// `then` where `self < limit`, and `otherwise` elsewhere.
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self;

    /// `self * factor + addend`, fused where the processor can.
    #[cfg_attr(optimised, inline(always))]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }

    /// The smaller of the two.
    #[cfg_attr(optimised, inline(always))]
    fn min(self, other: Self) -> Self {
        self.if_below(other, self, other)
    }

    /// The larger of the two.
    #[cfg_attr(optimised, inline(always))]
    fn max(self, other: Self) -> Self {
        other.if_below(self, self, other)
    }

    /// The distance from zero.
    #[cfg_attr(optimised, inline(always))]
    fn abs(self) -> Self {
        self.max(-self)
    }

    /// The sine and the versine, `1 - cos`, of an angle in whole turns. Both are within 1e-6, and
    /// the versine keeps its digits near zero, where a cosine cannot.
    #[cfg_attr(optimised, inline(always))]
    fn sin_versine_turns(self) -> (Self, Self) {
        // Minimax fits, by turns in ±1/2, to √2 times the sine and cosine of half the angle.
        const SINE: [f32; 5] = [4.442_883, -7.308_245, 3.606_339_7, -0.846_007_8, 0.109_609_04];
        const COSINE: [f32; 5] =
            [std::f32::consts::SQRT_2, -6.978_854_7, 5.739_516_7, -1.883_865_2, 0.311_241_06];
        let turns = self - self.round_even();
        let square = turns * turns;
        let half_sine = turns * quartic(square, SINE);
        (half_sine * quartic(square, COSINE), half_sine * half_sine)
    }

    /// The sine and the cosine of an angle in radians.
    #[cfg_attr(optimised, inline(always))]
    fn sin_cos(self) -> (Self, Self) {
        let (sin, versine) = (self * TURNS_PER_RADIAN).sin_versine_turns();
        (sin, -versine + 1.0)
    }
}

#[cfg_attr(optimised, inline(always))]
fn quartic<T: Real>(x: T, coefficients: [f32; 5]) -> T {
    let [a, b, c, d, e] = coefficients;
    let sum = x.mul_add(x.constant(e), x.constant(d));
    sum.mul_add(x, x.constant(c)).mul_add(x, x.constant(b)).mul_add(x, x.constant(a))
}

impl Real for f32 {
    #[cfg_attr(optimised, inline(always))]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[cfg_attr(optimised, inline(always))]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[cfg_attr(optimised, inline(always))]
    fn round_even(self) -> Self {
        self.round_ties_even()
    }

    #[cfg_attr(optimised, inline(always))]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        if self < limit { then } else { otherwise }
    }
}

/// Gives a backend its operators from one expression each, and their `f32` forms with them.
macro_rules! operators {
    (impl$generics:tt $backend:ty; |$a:ident, $b:ident| { neg: $neg:expr, add: $add:expr, sub: $sub:expr, mul: $mul:expr, div: $div:expr $(,)? }) => {
        $crate::real::operators!(@neg $generics $backend, $a, $neg);
        $crate::real::operators!(@binary $generics $backend, Add::add, $a, $b, $add);
        $crate::real::operators!(@binary $generics $backend, Sub::sub, $a, $b, $sub);
        $crate::real::operators!(@binary $generics $backend, Mul::mul, $a, $b, $mul);
        $crate::real::operators!(@binary $generics $backend, Div::div, $a, $b, $div);
    };
    (@neg [$($generics:tt)*] $backend:ty, $a:ident, $body:expr) => {
        impl<$($generics)*> std::ops::Neg for $backend {
            type Output = Self;
            #[cfg_attr(optimised, inline(always))]
            fn neg(self) -> Self {
                let $a = self;
                $body
            }
        }
    };
    (@binary [$($generics:tt)*] $backend:ty, $trait:ident::$method:ident, $a:ident, $b:ident, $body:expr) => {
        impl<$($generics)*> std::ops::$trait for $backend {
            type Output = Self;
            #[cfg_attr(optimised, inline(always))]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
        impl<$($generics)*> std::ops::$trait<f32> for $backend {
            type Output = Self;
            #[cfg_attr(optimised, inline(always))]
            fn $method(self, value: f32) -> Self {
                std::ops::$trait::$method(self, $crate::real::Real::constant(self, value))
            }
        }
    };
}
use operators;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sine_and_versine_match_f64() {
        for step in -200_000..=200_000 {
            let angle = step as f32 * 1e-5;
            let (sin, versine) = angle.sin_versine_turns();
            let (true_sin, true_cos) = (f64::from(angle) * std::f64::consts::TAU).sin_cos();
            let allowed = 1e-6;
            assert!((f64::from(sin) - true_sin).abs() < allowed, "sin {angle}");
            assert!((f64::from(versine) - (1.0 - true_cos)).abs() < allowed, "versine {angle}");
        }
    }

    #[test]
    fn versine_keeps_its_digits_near_zero() {
        assert_eq!(0_f32.sin_versine_turns(), (0.0, 0.0));
        approx::assert_relative_eq!(
            (1e-6 * TURNS_PER_RADIAN).sin_versine_turns().1,
            5e-13,
            epsilon = 0.0,
            max_relative = 1e-6
        );
    }
}
