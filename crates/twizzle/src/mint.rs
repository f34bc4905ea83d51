//! Lists of mint's vectors and points, as the arrays that bulk calls take.
//!
//! Single values need none of this: whatever takes `impl Into<[f32; 3]>` takes mint's, and the
//! nalgebra types that calls return convert into mint's.
//!
//! ```
//! use twizzle::mint::{arrays, arrays_mut};
//! use twizzle::{Axis, Deform, Deformer};
//!
//! let rest = [mint::Point3 { x: 1.0, y: 1.0, z: 0.0 }];
//! let mut moved = rest;
//! Deformer::taper_rate(1.0, Axis::Y)?.apply(arrays(&rest), arrays_mut(&mut moved))?;
//! assert_eq!(moved[0].x, 2.0);
//! let up: mint::Vector3<f32> = Axis::Y.direction().into();
//! # Ok::<(), twizzle::Error>(())
//! ```
#![expect(unsafe_code, reason = "mint has no safe casts")]

/// A mint type that is laid out as `N` floats.
pub trait Floats<const N: usize>: sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for mint::Point3<f32> {}
    impl Sealed for mint::Vector3<f32> {}
    impl Sealed for mint::Vector4<f32> {}
}

impl Floats<3> for mint::Point3<f32> {}
impl Floats<3> for mint::Vector3<f32> {}
impl Floats<4> for mint::Vector4<f32> {}

/// The same memory, as arrays.
pub fn arrays<T: Floats<N>, const N: usize>(items: &[T]) -> &[[f32; N]] {
    const { assert!(size_of::<T>() == size_of::<[f32; N]>()) };
    // SAFETY: each of the sealed types is a `repr(C)` struct of floats, and of this size.
    unsafe { std::slice::from_raw_parts(items.as_ptr().cast(), items.len()) }
}

/// Likewise, to write into.
pub fn arrays_mut<T: Floats<N>, const N: usize>(items: &mut [T]) -> &mut [[f32; N]] {
    const { assert!(size_of::<T>() == size_of::<[f32; N]>()) };
    // SAFETY: as above, and any floats are valid for them.
    unsafe { std::slice::from_raw_parts_mut(items.as_mut_ptr().cast(), items.len()) }
}
