//! The morph formula over memory.

use std::cell::Cell;

use fearless_simd::{Simd, dispatch};

use super::formula::between;
use crate::parallel::for_pieces;
use crate::real::{BLOCK, Lanes, streaming_level};

/// Floats from which threads pay for waking.
const WORTH_THREADS: usize = 300_000;

type Block = [f32; BLOCK];

thread_local! {
    /// Each pass starts where the last one ended, on the data that is still in the cache.
    static BACKWARDS: Cell<bool> = const { Cell::new(false) };
}

/// When all points share one `t`, coordinates needn't be told apart, so nothing is shuffled.
pub(super) fn blend_floats(from: &[f32], to: &[f32], t: f32, out: &mut [f32]) {
    for_pieces(((from, to), out), WORTH_THREADS, |_, ((from, to), out)| {
        if out.len() >= BLOCK {
            return dispatch!(streaming_level(), simd => blend_run(from, to, Lanes::splat(simd, t), out));
        }
        let padded = |values: &[f32]| -> Block {
            std::array::from_fn(|i| values.get(i).copied().unwrap_or(0.0))
        };
        let mut block = [0.0; BLOCK];
        blend_floats(&padded(from), &padded(to), t, &mut block);
        out.copy_from_slice(&block[..out.len()]);
    });
}

#[inline(always)]
fn blend_run<S: Simd>(from: &[f32], to: &[f32], t: Lanes<S>, out: &mut [f32]) {
    // A store across two cache lines costs double, so the middle is aligned and the ends overlap it.
    for start in [0, out.len() - BLOCK] {
        blend_block(&from[start..], &to[start..], t, &mut out[start..]);
    }
    let skip = out.as_ptr().addr().wrapping_neg() % 64 / size_of::<f32>();
    let (from, to): (&[Block], &[Block]) = (from[skip..].as_chunks().0, to[skip..].as_chunks().0);
    let blocks = from.iter().zip(to).zip(out[skip..].as_chunks_mut::<BLOCK>().0);
    if BACKWARDS.replace(!BACKWARDS.get()) {
        for ((from, to), out) in blocks.rev() {
            blend_block(from, to, t, out);
        }
    } else {
        for ((from, to), out) in blocks {
            blend_block(from, to, t, out);
        }
    }
}

#[inline(always)]
fn blend_block<S: Simd>(from: &[f32], to: &[f32], t: Lanes<S>, out: &mut [f32]) {
    let mut block = [0.0; BLOCK];
    for register in 0..BLOCK / Lanes::<S>::COUNT {
        let start = register * Lanes::<S>::COUNT;
        between(Lanes::load(t.simd(), from, start), Lanes::load(t.simd(), to, start), t)
            .store(&mut block, start);
    }
    out[..BLOCK].copy_from_slice(&block);
}
