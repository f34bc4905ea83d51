//! The morph formula over memory.

use std::cell::Cell;

use fearless_simd::Simd;

use super::formula::{Moment, between};
use super::stream;
use crate::parallel::for_pieces;
use crate::real::{BLOCK, Lanes, Shuffle, Vec3, padded, simd_level, streaming_level, with_simd};

/// Floats from which threads pay for waking, with one call a frame.
const WORTH_THREADS: usize = 750_000;

type Block = [f32; BLOCK];

thread_local! {
    /// Each pass starts where the last one ended, on the data that is still in the cache.
    static BACKWARDS: Cell<bool> = const { Cell::new(false) };
}

/// When all points share one `t`, coordinates needn't be told apart, so nothing is shuffled.
pub(super) fn blend_floats(from: &[f32], to: &[f32], t: f32, out: &mut [f32]) {
    let is_huge = out.len() >= stream::WORTH_STREAMING;
    for_pieces(((from, to), out), WORTH_THREADS, |_, ((from, to), out)| {
        if out.len() >= BLOCK {
            return with_simd!(streaming_level(), simd => blend_run(from, to, Lanes::splat(simd, t), out, is_huge));
        }
        let mut block = [0.0; BLOCK];
        blend_floats(&padded(from), &padded(to), t, &mut block);
        out.copy_from_slice(&block[..out.len()]);
    });
}

#[inline(always)]
fn blend_run<S: Simd>(from: &[f32], to: &[f32], t: Lanes<S>, out: &mut [f32], is_huge: bool) {
    // A store across two cache lines costs double, so the middle is aligned and the ends overlap it.
    for start in [0, out.len() - BLOCK] {
        out[start..][..BLOCK].copy_from_slice(&blended(&from[start..], &to[start..], t));
    }
    let skip = out.as_ptr().addr().wrapping_neg() % 64 / size_of::<f32>();
    let from: &[Block] = from[skip..].as_chunks().0;
    let to: &[Block] = to[skip..].as_chunks().0;
    let out = out[skip..].as_chunks_mut::<BLOCK>().0;
    if is_huge {
        stream::fill(
            out,
            #[inline(always)]
            |block| blended(&from[block], &to[block], t),
        );
    } else if BACKWARDS.replace(!BACKWARDS.get()) {
        for ((from, to), out) in from.iter().zip(to).zip(out).rev() {
            *out = blended(from, to, t);
        }
    } else {
        for ((from, to), out) in from.iter().zip(to).zip(out) {
            *out = blended(from, to, t);
        }
    }
}

#[inline(always)]
fn blended<S: Simd>(from: &[f32], to: &[f32], t: Lanes<S>) -> Block {
    let mut block = [0.0; BLOCK];
    for register in 0..BLOCK / Lanes::<S>::COUNT {
        let start = register * Lanes::<S>::COUNT;
        between(Lanes::load(t.simd(), from, start), Lanes::load(t.simd(), to, start), t)
            .store(&mut block, start);
    }
    block
}

/// Points that each have their own timing or path. `delays` and `launches` may be empty.
#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    pub from: &'a [[f32; 3]],
    pub to: &'a [[f32; 3]],
    pub delays: &'a [f32],
    pub launches: &'a [[f32; 3]],
}

impl Paths<'_> {
    pub fn write(self, moment: &Moment<f32>, out: &mut [[f32; 3]]) {
        let lists = ((self.from, self.to), (self.delays, self.launches));
        for_pieces(
            (lists, out),
            WORTH_THREADS / 6,
            |_, (((from, to), (delays, launches)), out)| {
                let whole = out.len() / BLOCK * BLOCK;
                let (out, tail) = out.split_at_mut(whole);
                with_simd!(simd_level(), simd => Paths { from, to, delays, launches }.write_blocks(simd, moment, out));
                if !tail.is_empty() {
                    let [from, to, launches] = [from, to, launches]
                        .map(|list| padded(list.get(whole..).unwrap_or_default()));
                    let delays = padded(delays.get(whole..).unwrap_or_default());
                    let mut block = from;
                    Paths { from: &from, to: &to, delays: &delays, launches: &launches }
                        .write(moment, &mut block);
                    tail.copy_from_slice(&block[..tail.len()]);
                }
            },
        );
    }

    #[inline(always)]
    fn write_blocks<S: Simd>(self, simd: S, moment: &Moment<f32>, out: &mut [[f32; 3]]) {
        let block = moment.block();
        let swirls = moment.swirl[0] != 0.0;
        let zero = Lanes::splat(simd, 0.0);
        let moment = Moment::from_block(
            #[inline(always)]
            |index| Lanes::splat(simd, block.as_flattened()[index]),
        );
        let shuffle = Shuffle::new(simd);
        for start in (0..out.len()).step_by(Lanes::<S>::COUNT) {
            let delay = if self.delays.is_empty() {
                zero
            } else {
                Lanes::load_beside_points(simd, self.delays, start)
            };
            let launch = if self.launches.is_empty() {
                Vec3::new(zero, zero, zero)
            } else {
                shuffle.load(self.launches, start)
            };
            let progress = moment.progress(delay);
            let point = moment.unswirled(
                shuffle.load(self.from, start),
                shuffle.load(self.to, start),
                launch,
                progress,
            );
            shuffle.store(if swirls { moment.swirled(point, progress) } else { point }, out, start);
        }
    }
}

/// Mixes two shapes' colours or normals by each point's progress. `absent` stands in for an empty list.
pub(super) fn blend_attribute<const N: usize>(
    [from, to]: [&[[f32; N]]; 2],
    absent: [f32; N],
    moment: &Moment<f32>,
    delays: &[f32],
    out: &mut [[f32; N]],
    finish: impl Fn([f32; N]) -> [f32; N] + Sync,
) {
    for_pieces(out, WORTH_THREADS / 12, |start, out| {
        for (start, out) in (start..).step_by(BLOCK).zip(out.chunks_mut(BLOCK)) {
            // An overshooting point keeps its goal's look.
            let progress = padded(delays.get(start..).unwrap_or_default())
                .map(|delay| moment.progress(delay).clamp(0.0, 1.0));
            for ((point, out), progress) in (start..).zip(out).zip(progress) {
                let from = from.get(point).unwrap_or(&absent);
                let to = to.get(point).unwrap_or(&absent);
                *out = finish(std::array::from_fn(|i| between(from[i], to[i], progress)));
            }
        }
    });
}
