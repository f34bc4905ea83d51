use super::real::{Real, operators};

/// A number that knows when it is the constant zero.
///
/// Compilers may not drop `0 * x`, since `x` could be infinite. The flag is known at compile time
/// once a formula is inlined, so the empty entries of a Jacobian cost nothing, flag included.
#[derive(Clone, Copy)]
pub(crate) struct Sparse<T> {
    pub value: T,
    zero: bool,
}

impl<T> Sparse<T> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(value: T) -> Self {
        Self { value, zero: false }
    }
}

operators!(impl[T: Real] Sparse<T>; |a, b| {
    neg: if a.zero { a } else { Self::new(-a.value) },
    add: if a.zero { b } else if b.zero { a } else { Self::new(a.value + b.value) },
    sub: if a.zero { -b } else if b.zero { a } else { Self::new(a.value - b.value) },
    mul: if a.zero { a } else if b.zero { b } else { Self::new(a.value * b.value) },
    div: if a.zero { a } else { Self::new(a.value / b.value) },
});

impl<T: Real> Real for Sparse<T> {
    #[cfg_attr(optimised, inline(always))]
    fn constant(self, value: f32) -> Self {
        Self { value: self.value.constant(value), zero: value == 0.0 }
    }

    #[cfg_attr(optimised, inline(always))]
    fn sqrt(self) -> Self {
        Self::new(self.value.sqrt())
    }

    #[cfg_attr(optimised, inline(always))]
    fn round_even(self) -> Self {
        Self::new(self.value.round_even())
    }

    fn floor(self) -> Self {
        Self::new(self.value.floor())
    }

    fn exp(self) -> Self {
        Self::new(self.value.exp())
    }

    fn ln(self) -> Self {
        Self::new(self.value.ln())
    }

    fn atan2(self, x: Self) -> Self {
        Self::new(self.value.atan2(x.value))
    }

    #[cfg_attr(optimised, inline(always))]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        if then.zero && otherwise.zero {
            then
        } else {
            Self::new(self.value.if_below(limit.value, then.value, otherwise.value))
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        if self.zero || factor.zero {
            addend
        } else if addend.zero {
            Self::new(self.value * factor.value)
        } else {
            Self::new(self.value.mul_add(factor.value, addend.value))
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn min(self, other: Self) -> Self {
        Self::new(self.value.min(other.value))
    }

    #[cfg_attr(optimised, inline(always))]
    fn max(self, other: Self) -> Self {
        Self::new(self.value.max(other.value))
    }

    #[cfg_attr(optimised, inline(always))]
    fn abs(self) -> Self {
        Self::new(self.value.abs())
    }

    #[cfg_attr(optimised, inline(always))]
    fn sin_versine_turns(self) -> (Self, Self) {
        let (sin, versine) = self.value.sin_versine_turns();
        (Self::new(sin), Self::new(versine))
    }
}
