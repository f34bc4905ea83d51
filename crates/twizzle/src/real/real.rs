use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{Add, Div, Mul, Neg, Sub};

pub(crate) const TURNS_PER_RADIAN: f32 = 1.0 / TAU;

/// The exponential of this, or of its negative, is still a normal `f32`.
pub(super) const LARGEST_EXPONENT: f32 = 87.0;

/// A number that a formula can compute with. A plain `f32` may stand on the right of an operator.
///
/// ```
/// use twizzle::real::Real;
///
/// /// One at zero, and fading to nothing on both sides.
/// fn bell<T: Real>(x: T) -> T {
///     (-x * x).exp()
/// }
/// assert_eq!(bell(0.0), 1.0);
/// ```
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

    /// The square root. That of a negative number is NaN.
    fn sqrt(self) -> Self;

    /// The nearest whole number, with ties to even. It is a primitive because shader compilers
    /// optimise the arithmetic tricks for it away.
    fn round_even(self) -> Self;

    /// The largest whole number that is not above this one.
    fn floor(self) -> Self;

    /// e to this power. A power past ±87 counts as that, so the result is finite and above zero.
    fn exp(self) -> Self;

    /// The natural logarithm. Anything below 1.2e-38 counts as that, so the result is finite.
    fn ln(self) -> Self;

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

    /// This number to a power. If it is negative, only a whole power gives a meaningful result.
    /// Zero to any power but zero is zero, so the result is finite.
    fn pow(self, power: Self) -> Self {
        let [zero, one, least] = [0.0, 1.0, f32::MIN_POSITIVE].map(|value| self.constant(value));
        let half = power * 0.5;
        let parity = (half - half.round_even()).abs() * -4.0 + 1.0;
        // Of all powers, only the first has a slope at zero that is finite and not zero.
        let linear = (power - 1.0).abs().if_below(least, self, zero);
        let of_zero = power.abs().if_below(least, one, linear);
        self.abs().if_below(
            least,
            of_zero,
            (self.abs().ln() * power).exp() * self.if_below(zero, parity, one),
        )
    }

    /// The angle of the point `(x, self)`, from -π to π and within 1e-6. That of `(0, 0)` is zero.
    #[cfg_attr(optimised, inline(always))]
    fn atan2(self, x: Self) -> Self {
        polynomial_atan2(self, x)
    }

    /// The sine and the versine, `1 - cos`, of an angle in whole turns. Both are within 1e-6, and
    /// the versine keeps its digits near zero, where a cosine cannot.
    #[cfg_attr(optimised, inline(always))]
    fn sin_versine_turns(self) -> (Self, Self) {
        polynomial_sin_versine(self)
    }

    /// The sine and the cosine of an angle in radians.
    #[cfg_attr(optimised, inline(always))]
    fn sin_cos(self) -> (Self, Self) {
        let (sin, versine) = (self * TURNS_PER_RADIAN).sin_versine_turns();
        (sin, -versine + 1.0)
    }

    /// What [`Site::look_up`](crate::deform::Site::look_up) calls or, with a column,
    /// [`Site::look_up_row`](crate::deform::Site::look_up_row). Only a recording has a table.
    #[doc(hidden)]
    fn table_entry(self, _column: Option<u8>) -> Self {
        self.constant(0.0)
    }

    /// What [`Site::sum`](crate::deform::Site::sum) calls.
    #[doc(hidden)]
    fn sum_of(self, count: u32, term: &dyn Fn(Self) -> [Self; 3]) -> [Self; 3] {
        let add = |[a, b, c]: [Self; 3], [x, y, z]: [Self; 3]| [a + x, b + y, c + z];
        (0..count).map(|index| term(self.constant(index as f32))).fold([self.constant(0.0); 3], add)
    }
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn polynomial_sin_versine<T: Real>(turns: T) -> (T, T) {
    // Minimax fits, by turns in ±1/2, to √2 times the sine and cosine of half the angle.
    const SINE: [f32; 5] = [4.442_883, -7.308_245, 3.606_339_7, -0.846_007_8, 0.109_609_04];
    const COSINE: [f32; 5] =
        [std::f32::consts::SQRT_2, -6.978_854_7, 5.739_516_7, -1.883_865_2, 0.311_241_06];
    let turns = turns - turns.round_even();
    let square = turns * turns;
    let half_sine = turns * quartic(square, SINE);
    (half_sine * quartic(square, COSINE), half_sine * half_sine)
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn polynomial_atan2<T: Real>(y: T, x: T) -> T {
    // A Chebyshev fit to atan(t) / t in t², for angles up to π/8.
    const ARC_TANGENT: [f32; 5] = [1.0, -0.33332786, 0.19974083, -0.1384849, 0.07976292];
    const TAN_PI_8: f32 = std::f32::consts::SQRT_2 - 1.0;
    let zero = x.constant(0.0);
    let low = x.abs().min(y.abs());
    let high = x.abs().max(y.abs()).max(x.constant(f32::MIN_POSITIVE));
    // Past π/8, the angle is measured from the diagonal.
    let limit = high * TAN_PI_8;
    let tangent = limit.if_below(low, low - high, low) / limit.if_below(low, low + high, high);
    let from = limit.if_below(low, x.constant(PI / 4.0), zero);
    let angle = tangent.mul_add(quartic(tangent * tangent, ARC_TANGENT), from);
    let angle = x.abs().if_below(y.abs(), -angle + FRAC_PI_2, angle);
    let angle = x.if_below(zero, -angle + PI, angle);
    y.if_below(zero, -angle, angle)
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn mix<T: Real>(from: T, to: T, t: T) -> T {
    (to - from).mul_add(t, from)
}

/// [`mix`] for each number of a list.
#[inline(always)]
pub(crate) fn lerp<const N: usize>(mut from: [f32; N], to: [f32; N], t: f32) -> [f32; N] {
    for index in 0..N {
        from[index] = mix(from[index], to[index], t);
    }
    from
}

/// Rises from 0 to 1 as `x` does, and is level at both ends.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn smoothstep<T: Real>(x: T) -> T {
    x * x * x.mul_add(x.constant(-2.0), x.constant(3.0))
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn quartic<T: Real>(x: T, coefficients: [f32; 5]) -> T {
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

    fn floor(self) -> Self {
        f32::floor(self)
    }

    fn exp(self) -> Self {
        f32::exp(self.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT))
    }

    fn ln(self) -> Self {
        f32::ln(f32::max(self, f32::MIN_POSITIVE))
    }

    #[cfg_attr(optimised, inline(always))]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        if self < limit { then } else { otherwise }
    }
}

/// Gives a backend its operators from one expression each, and their `f32` forms with them.
macro_rules! operators {
    (impl$generics:tt $backend:ty; |$a:ident, $b:ident| { neg: $neg:expr, add: $add:expr, sub: $sub:expr, mul: $mul:expr, div: $div:expr $(,)? }) => {
        $crate::real::real::operators!(@neg $generics $backend, $a, $neg);
        $crate::real::real::operators!(@binary $generics $backend, Add::add, $a, $b, $add);
        $crate::real::real::operators!(@binary $generics $backend, Sub::sub, $a, $b, $sub);
        $crate::real::real::operators!(@binary $generics $backend, Mul::mul, $a, $b, $mul);
        $crate::real::real::operators!(@binary $generics $backend, Div::div, $a, $b, $div);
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
pub(super) use operators;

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
