//! Writing a list that is too large to stay in the cache. An ordinary store would first read each
//! cache line from memory, only to replace all of it.

use crate::real::BLOCK;

/// Floats from which a morph's three lists crowd each other out of a last-level cache.
pub(super) const WORTH_STREAMING: usize = 2_000_000;

/// Sets each block of `out` to `block(index)`.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "stores that bypass the cache have no safe form")]
#[inline(always)]
pub(super) fn fill(out: &mut [[f32; BLOCK]], block: impl Fn(usize) -> [f32; BLOCK]) {
    use std::arch::x86_64::{__m128, _mm_sfence, _mm_stream_ps};

    struct Fence;
    impl Drop for Fence {
        fn drop(&mut self) {
            // SAFETY: every x86-64 processor has SSE.
            unsafe { _mm_sfence() }
        }
    }

    assert!(out.is_empty() || out.as_ptr().cast::<__m128>().is_aligned());
    let _fence = Fence;
    for (index, out) in out.iter_mut().enumerate() {
        for (out, &four) in
            out.as_chunks_mut::<4>().0.iter_mut().zip(block(index).as_chunks::<4>().0)
        {
            // SAFETY: `out` is four aligned floats, which nothing else can reach before the fence.
            unsafe { _mm_stream_ps(out.as_mut_ptr(), bytemuck::cast(four)) }
        }
    }
}

/// Sets each block of `out` to `block(index)`.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(super) fn fill(out: &mut [[f32; BLOCK]], block: impl Fn(usize) -> [f32; BLOCK]) {
    for (index, out) in out.iter_mut().enumerate() {
        *out = block(index);
    }
}
