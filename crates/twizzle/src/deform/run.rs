//! Runs a stack over memory: across threads, then tile by tile, then step by step.

use fearless_simd::Level;

use super::deformer::Deformer;
use super::interpreted;
use super::tile::{Channel, Tile, source};
use crate::parallel::{Split, for_pieces};
use crate::real::{BLOCK, padded, simd_level};

/// Vertices that go through all the steps while they are in the first-level cache.
const TILE: usize = 512;

/// The work from which a second thread pays for waking, in vertices of a twist. Measured with one
/// call a frame, when the pool is asleep.
const WORTH_THREADS: usize = 250_000;

/// The interpreter does about this many operations in a twist's time.
const OPERATIONS_PER_TWIST: usize = 12;

/// Each attribute's source and its target, which is as long. With no source, the target is changed in place. Tangents need normals.
#[derive(Default)]
pub(crate) struct Job<'a> {
    pub positions: Channel<'a>,
    pub normals: Channel<'a>,
    pub tangents: (&'a [[f32; 4]], &'a mut [[f32; 4]]),
    /// Where the vertices start in the steps' weights.
    pub first: usize,
}

impl Split for Job<'_> {
    fn len(&self) -> usize {
        self.positions.1.len()
    }

    fn split_at(self, index: usize) -> (Self, Self) {
        let first = self.first;
        let second = self.first + index.min(self.len());
        let positions = self.positions.split_at(index);
        let normals = self.normals.split_at(index);
        let tangents = self.tangents.split_at(index);
        (
            Self { positions: positions.0, normals: normals.0, tangents: tangents.0, first },
            Self {
                positions: positions.1,
                normals: normals.1,
                tangents: tangents.1,
                first: second,
            },
        )
    }
}

/// The vertices from which threads pay, if each also takes `extra` twists' time.
pub(super) fn worth_threads(steps: &[Deformer], has_normals: bool, extra: usize) -> usize {
    let cost = |step: &Deformer| match step.kernel {
        Some(_) if step.falloff.is_none() && step.weights.is_none() => 1,
        _ => 2 + step.recording.len() / OPERATIONS_PER_TWIST,
    };
    // Normals triple the work.
    let cost = steps.iter().map(cost).sum::<usize>() * if has_normals { 3 } else { 1 };
    (WORTH_THREADS / (cost + extra).max(1)).max(TILE)
}

pub(crate) fn run(steps: &[Deformer], job: Job<'_>) {
    let worth_threads = worth_threads(steps, !job.normals.1.is_empty(), 0);
    for_pieces(job, worth_threads, |_, piece| run_on_this_thread(simd_level(), steps, piece));
}

pub(super) fn run_on_this_thread(level: Level, steps: &[Deformer], mut job: Job<'_>) {
    // A store across two cache lines costs double, so long runs start on one.
    let address = job.positions.1.as_ptr().addr();
    let unaligned =
        (0..BLOCK).find(|skip| (address + skip * size_of::<[f32; 3]>()).is_multiple_of(64));
    let head = unaligned.filter(|&skip| skip > 0 && job.len() > 4 * TILE).map(|skip| skip + BLOCK);
    let whole = if steps.len() == 1 && job.tangents.1.is_empty() { usize::MAX } else { TILE };
    let mut size = head.unwrap_or(whole);
    while job.len() > 0 {
        let tile;
        (tile, job) = job.split_at(size);
        size = whole;
        if tile.len() < BLOCK {
            run_padded(level, steps, tile);
        } else {
            run_tile(level, steps, tile);
        }
    }
}

/// Less than a block goes through the same kernel, so a vertex gets the same bits wherever it lies.
fn run_padded(level: Level, steps: &[Deformer], job: Job<'_>) {
    let Job { positions, normals, tangents, first } = job;
    let mut blocks =
        (padded(source(&positions)), padded(source(&normals)), padded(source(&tangents)));
    let room = |count: usize| if count == 0 { 0 } else { BLOCK };
    let job = Job {
        positions: (&[], &mut blocks.0),
        normals: (&[], &mut blocks.1[..room(normals.1.len())]),
        tangents: (&[], &mut blocks.2[..room(tangents.1.len())]),
        first,
    };
    run_tile(level, steps, job);
    positions.1.copy_from_slice(&blocks.0[..positions.1.len()]);
    normals.1.copy_from_slice(&blocks.1[..normals.1.len()]);
    tangents.1.copy_from_slice(&blocks.2[..tangents.1.len()]);
}

fn run_tile(
    level: Level,
    steps: &[Deformer],
    Job { positions, normals, tangents: (tangents, out_tangents), first }: Job<'_>,
) {
    if out_tangents.is_empty() {
        return run_steps(level, steps, [positions, normals, Default::default()], first);
    }
    out_tangents[..tangents.len()].copy_from_slice(tangents);
    let directions = &mut [[0.0; 3]; TILE][..out_tangents.len()];
    for (direction, &[x, y, z, _]) in directions.iter_mut().zip(&*out_tangents) {
        *direction = [x, y, z];
    }
    run_steps(level, steps, [positions, normals, (&[], directions)], first);
    for ([out @ .., _], direction) in out_tangents.iter_mut().zip(&*directions) {
        *out = *direction;
    }
}

fn run_steps(level: Level, steps: &[Deformer], mut channels: [Channel<'_>; 3], first: usize) {
    let count = channels[0].1.len();
    let mut kept = None;
    for (number, step) in steps.iter().enumerate() {
        let starts_group = !step.is_beside_previous || number == 0;
        if starts_group && steps.get(number + 1).is_some_and(|next| next.is_beside_previous) {
            kept.get_or_insert([[0.0; 3]; TILE])[..count].copy_from_slice(source(&channels[0]));
        }
        if step.amount == 0.0 {
            continue;
        }
        let measured =
            kept.as_ref().filter(|_| !starts_group).map_or(&[][..], |kept| &kept[..count]);
        let last_weights;
        let mut weights = step.weights.as_deref().map_or(&[][..], |weights| &weights[first..]);
        if (1..count).contains(&weights.len()) {
            last_weights = padded(weights);
            weights = &last_weights;
        }
        // Only the first step reads the source; the rest work in place.
        let [positions, normals, tangents] =
            channels.each_mut().map(|(source, target)| (std::mem::take(source), &mut **target));
        let is_plain = step.falloff.is_none()
            && weights.is_empty()
            && measured.is_empty()
            && tangents.1.is_empty();
        let tile = &mut Tile { positions, normals, tangents, weights, measured };
        if !(is_plain && step.kernel.is_some_and(|kernel| kernel(level, &step.header, tile))) {
            interpreted::run(level, step, tile);
        }
    }
    for (unread, target) in channels {
        target[..unread.len()].copy_from_slice(unread);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Axis, Deform, deform::Falloff, shapes};

    #[test]
    fn every_instruction_set_agrees() {
        let mesh = shapes::sphere(1.0, 19, 11).unwrap();
        let positions = &mesh.positions[..];
        let normals = &mesh.normals[..];
        let axis = Axis::new([0.1; 3], [1.0, 2.0, 3.0]).unwrap().with_range(-0.7..0.6).unwrap();
        let weights: Vec<f32> = positions.iter().map(|point| point[0].abs()).collect();
        let limited = Deformer::twist(3.0, axis)
            .unwrap()
            .with_falloff(Falloff::sphere([0.5; 3], 0.3, 1.0).unwrap());
        let stack =
            [limited.with_weights(weights).unwrap(), Deformer::bend_rate(0.4, Axis::Y).unwrap()];
        let mut expected = [positions.to_vec(), normals.to_vec()];
        let [out_positions, out_normals] = &mut expected;
        stack.apply_with_normals(positions, normals, out_positions, out_normals).unwrap();

        let mut levels = vec![Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(simd_level().as_avx2().map(fearless_simd::Simd::level));
        for level in levels.drain(..) {
            let mut got = [positions.to_vec(), normals.to_vec()];
            let [a, b] = &mut got;
            run_on_this_thread(
                level,
                &stack,
                Job { positions: (positions, a), normals: (normals, b), ..Job::default() },
            );
            approx::assert_abs_diff_eq!(
                got.concat().as_flattened(),
                expected.concat().as_flattened(),
                epsilon = 1e-5
            );
        }
    }
}
