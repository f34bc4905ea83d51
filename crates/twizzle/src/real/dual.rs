use super::real::{Real, operators};
use super::vec3::{Vec3, each};

/// A value with its derivatives along three inputs: forward-mode automatic differentiation.
#[derive(Clone, Copy)]
pub(crate) struct Dual<T> {
    pub value: T,
    pub gradient: Vec3<T>,
}

impl<T: Real> Dual<T> {
    /// A value that depends on no input.
    #[cfg_attr(optimised, inline(always))]
    pub fn fixed(value: T) -> Self {
        Self { value, gradient: Vec3::constant(value, [0.0; 3]) }
    }

    /// The three inputs themselves.
    #[cfg_attr(optimised, inline(always))]
    pub fn inputs(p: Vec3<T>) -> Vec3<Self> {
        Vec3::new(
            Self { value: p.x, gradient: Vec3::constant(p.x, [1.0, 0.0, 0.0]) },
            Self { value: p.y, gradient: Vec3::constant(p.y, [0.0, 1.0, 0.0]) },
            Self { value: p.z, gradient: Vec3::constant(p.z, [0.0, 0.0, 1.0]) },
        )
    }

    /// The chain rule, for a function with this `value` and `slope` at `self`.
    #[cfg_attr(optimised, inline(always))]
    pub fn chain(self, value: T, slope: T) -> Self {
        Self { value, gradient: self.gradient * slope }
    }
}

operators!(impl[T: Real] Dual<T>; |a, b| {
    neg: Self { value: -a.value, gradient: each!(a.gradient, |slope| -slope) },
    add: Self { value: a.value + b.value, gradient: a.gradient + b.gradient },
    sub: Self { value: a.value - b.value, gradient: a.gradient - b.gradient },
    mul: Self { value: a.value * b.value, gradient: a.gradient.mul_add(b.value, b.gradient * a.value) },
    div: {
        let value = a.value / b.value;
        Self { value, gradient: b.gradient.mul_add(-value, a.gradient) * (value.constant(1.0) / b.value) }
    },
});

impl<T: Real> Real for Dual<T> {
    #[cfg_attr(optimised, inline(always))]
    fn constant(self, value: f32) -> Self {
        Self::fixed(self.value.constant(value))
    }

    #[cfg_attr(optimised, inline(always))]
    fn sqrt(self) -> Self {
        let root = self.value.sqrt();
        // The floor gives the tip of a cone a gradient of zero instead of NaN.
        self.chain(root, root.constant(0.5) / root.max(root.constant(1e-18)))
    }

    #[cfg_attr(optimised, inline(always))]
    fn round_even(self) -> Self {
        Self::fixed(self.value.round_even())
    }

    fn floor(self) -> Self {
        Self::fixed(self.value.floor())
    }

    fn exp(self) -> Self {
        let value = self.value.exp();
        self.chain(value, value)
    }

    fn ln(self) -> Self {
        let x = self.value;
        // Below the least float the value is held level. Above it, the slope is kept from overflowing.
        let slope = x.constant(1.0) / x.max(x.constant(1e-18));
        self.chain(x.ln(), x.if_below(x.constant(f32::MIN_POSITIVE), x.constant(0.0), slope))
    }

    fn atan2(self, x: Self) -> Self {
        let square = x.value.mul_add(x.value, self.value * self.value);
        let scale = square.constant(1.0) / square.max(square.constant(1e-36));
        Self {
            value: self.value.atan2(x.value),
            gradient: (self.gradient * x.value - x.gradient * self.value) * scale,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        let a = self.value;
        let b = limit.value;
        let gradient = Vec3::new(
            a.if_below(b, then.gradient.x, otherwise.gradient.x),
            a.if_below(b, then.gradient.y, otherwise.gradient.y),
            a.if_below(b, then.gradient.z, otherwise.gradient.z),
        );
        Self { value: a.if_below(b, then.value, otherwise.value), gradient }
    }

    // Choosing the value by a comparison, as the gradient is, would loosen its interval bounds.
    #[cfg_attr(optimised, inline(always))]
    fn min(self, other: Self) -> Self {
        Self { value: self.value.min(other.value), ..self.if_below(other, self, other) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn max(self, other: Self) -> Self {
        Self { value: self.value.max(other.value), ..other.if_below(self, self, other) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn abs(self) -> Self {
        Self { value: self.value.abs(), ..self.max(-self) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self {
            value: self.value.mul_add(factor.value, addend.value),
            gradient: self
                .gradient
                .mul_add(factor.value, factor.gradient.mul_add(self.value, addend.gradient)),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn sin_versine_turns(self) -> (Self, Self) {
        let (sin, versine) = self.value.sin_versine_turns();
        let radians = self.chain(self.value, self.value.constant(std::f32::consts::TAU));
        (radians.chain(sin, -versine + 1.0), radians.chain(versine, sin))
    }
}
