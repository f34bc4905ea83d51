use std::ops::{Add, Mul, Sub};

use super::Real;

/// A point or direction inside a formula. It adds, subtracts, and multiplies by a number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the components explain themselves")]
pub struct Vec3<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

impl<T: Real> Vec3<T> {
    /// A vector from its components.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    /// The dot product.
    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> T {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The cross product.
    #[cfg_attr(optimised, inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y.mul_add(other.z, -(self.z * other.y)),
            self.z.mul_add(other.x, -(self.x * other.z)),
            self.x.mul_add(other.y, -(self.y * other.x)),
        )
    }

    /// `self * factor + addend`.
    #[cfg_attr(optimised, inline(always))]
    pub fn mul_add(self, factor: T, addend: Self) -> Self {
        Self::new(
            self.x.mul_add(factor, addend.x),
            self.y.mul_add(factor, addend.y),
            self.z.mul_add(factor, addend.z),
        )
    }

    /// The same direction at length 1. Zero stays zero.
    #[cfg_attr(optimised, inline(always))]
    pub fn normalized(self) -> Self {
        let square = self.dot(self);
        self * (square.constant(1.0) / square.max(square.constant(1e-36)).sqrt())
    }

    /// `values` as the same kind of number as `like`.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn constant(like: T, [x, y, z]: [f32; 3]) -> Self {
        Self::new(like.constant(x), like.constant(y), like.constant(z))
    }
}

impl<T> From<[T; 3]> for Vec3<T> {
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x, y, z }
    }
}

impl<T> From<Vec3<T>> for [T; 3] {
    fn from(Vec3 { x, y, z }: Vec3<T>) -> Self {
        [x, y, z]
    }
}

impl<T: Real> Add for Vec3<T> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Real> Sub for Vec3<T> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Real> Mul<T> for Vec3<T> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// Applies an expression to each component. A closure might not be inlined.
macro_rules! each {
    ($vector:expr, |$component:ident| $body:expr) => {{
        let $crate::real::Vec3 { x, y, z } = $vector;
        $crate::real::Vec3 {
            x: {
                let $component = x;
                $body
            },
            y: {
                let $component = y;
                $body
            },
            z: {
                let $component = z;
                $body
            },
        }
    }};
}
pub(crate) use each;
