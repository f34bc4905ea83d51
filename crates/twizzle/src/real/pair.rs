use super::{Real, Vec3, operators};

/// Two numbers computed side by side. A formula is one long chain of dependent operations, and
/// two chains interleaved keep the processor's pipelines full.
#[derive(Clone, Copy)]
pub(crate) struct Pair<T>(pub T, pub T);

impl<T: Real> Pair<T> {
    #[inline(always)]
    pub fn zip(a: Vec3<T>, b: Vec3<T>) -> Vec3<Self> {
        Vec3::new(Self(a.x, b.x), Self(a.y, b.y), Self(a.z, b.z))
    }
}

operators!(impl[T: Real] Pair<T>; |a, b| {
    neg: Self(-a.0, -a.1),
    add: Self(a.0 + b.0, a.1 + b.1),
    sub: Self(a.0 - b.0, a.1 - b.1),
    mul: Self(a.0 * b.0, a.1 * b.1),
    div: Self(a.0 / b.0, a.1 / b.1),
});

macro_rules! on_both {
    ($($method:ident($($argument:ident),*);)*) => {$(
        #[inline(always)]
        fn $method(self $(, $argument: Self)*) -> Self {
            Self(self.0.$method($($argument.0),*), self.1.$method($($argument.1),*))
        }
    )*};
}

impl<T: Real> Real for Pair<T> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(self.0.constant(value), self.0.constant(value))
    }

    on_both! {
        sqrt();
        round_even();
        if_below(limit, then, otherwise);
        mul_add(factor, addend);
        min(other);
        max(other);
        abs();
    }
}
