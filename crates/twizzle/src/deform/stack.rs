//! Running deformers over memory.

use fearless_simd::Level;

use super::kernel::Channel;
use super::{Deformer, shader};
use crate::error::{Result, require_all_finite, require_length};
use crate::parallel::{Split, for_pieces};
use crate::real::{BLOCK, simd_level};
use crate::{Language, Model};

/// Vertices that go through all the steps while they are in the first-level cache.
const TILE: usize = 512;

/// Vertices, times steps, from which threads pay for waking.
const WORTH_THREADS: usize = 60_000;

/// A [`Deformer`], or a stack of them: a slice, array or `Vec`, applied first to last.
pub trait Deform {
    /// The steps, in order.
    fn steps(&self) -> &[Deformer];

    /// Writes where each of `positions` goes into `out`, which must be as long.
    fn apply(&self, positions: &[[f32; 3]], out: &mut [[f32; 3]]) -> Result<()> {
        require_length("output positions", positions.len(), out.len())?;
        run(self.steps(), ((positions, out), (&[], &mut [])));
        Ok(())
    }

    /// Like [`apply`](Self::apply), and writes the deformed surface's unit normals too.
    fn apply_with_normals(
        &self,
        positions: &[[f32; 3]],
        normals: &[[f32; 3]],
        out_positions: &mut [[f32; 3]],
        out_normals: &mut [[f32; 3]],
    ) -> Result<()> {
        require_length("normals", positions.len(), normals.len())?;
        require_length("output positions", positions.len(), out_positions.len())?;
        require_length("output normals", positions.len(), out_normals.len())?;
        run(self.steps(), ((positions, out_positions), (normals, out_normals)));
        Ok(())
    }

    /// Deforms every part of a model, normals included. On an error the model is unchanged.
    fn deform(&self, model: &mut Model) -> Result<()> {
        let mut results = Vec::new();
        for mesh in model.meshes() {
            let mut positions = vec![[0.0; 3]; mesh.positions.len()];
            let mut normals = vec![[0.0; 3]; mesh.normals.len()];
            run(self.steps(), ((&mesh.positions, &mut positions), (&mesh.normals, &mut normals)));
            require_all_finite("deformed position", &positions)?;
            require_all_finite("deformed normal", &normals)?;
            results.push((positions, normals));
        }
        for (part, result) in model.parts.iter_mut().zip(results) {
            (part.mesh.positions, part.mesh.normals) = result;
        }
        Ok(())
    }

    /// Self-contained shader code: a function `twizzle_deform` and its parameter block.
    /// It depends only on the kinds of step, never on their values.
    fn shader(&self, language: Language) -> String {
        shader::text(self.steps(), language)
    }

    /// A number that stacks share when they share their [`shader`](Self::shader), to cache programs by.
    fn shader_key(&self) -> u64 {
        shader::key(self.steps())
    }

    /// Replaces `block` with the current values of the [`shader`](Self::shader)'s parameters.
    fn shader_parameters(&self, block: &mut Vec<[f32; 4]>) {
        shader::parameters(self.steps(), block);
    }
}

impl Deform for Deformer {
    fn steps(&self) -> &[Deformer] {
        std::slice::from_ref(self)
    }
}

impl Deform for [Deformer] {
    fn steps(&self) -> &[Deformer] {
        self
    }
}

/// Positions and normals.
type Job<'a> = (Channel<'a>, Channel<'a>);

fn run(steps: &[Deformer], job: Job<'_>) {
    let cost = steps.len().max(1) * if job.1.1.is_empty() { 1 } else { 2 };
    for_pieces(job, WORTH_THREADS / cost, |_, piece| {
        run_on_this_thread(simd_level(), steps, piece)
    });
}

pub(super) fn run_on_this_thread(level: Level, steps: &[Deformer], job: Job<'_>) {
    // A store across two cache lines costs double, so long runs start on one.
    let address = job.0.1.as_ptr().addr();
    let unaligned =
        (0..BLOCK).find(|skip| (address + skip * size_of::<[f32; 3]>()).is_multiple_of(64));
    let head = unaligned.filter(|_| job.len() > TILE).unwrap_or(0);
    let (head, rest) = job.split_at(head);
    let whole_blocks = rest.len() / BLOCK * BLOCK;
    let (mut body, tail) = rest.split_at(whole_blocks);
    run_padded(level, steps, head);
    while body.len() > 0 {
        let (tile, rest) = body.split_at(if steps.len() == 1 { usize::MAX } else { TILE });
        run_tile(level, steps, tile);
        body = rest;
    }
    run_padded(level, steps, tail);
}

/// Less than a block goes through the same kernel, so a vertex gets the same bits wherever it lies.
fn run_padded(level: Level, steps: &[Deformer], (positions, normals): Job<'_>) {
    if positions.len() == 0 {
        return;
    }
    let mut padded = [[[0.0; 3]; BLOCK]; 2];
    let [padded_positions, padded_normals] = &mut padded;
    run_tile(level, steps, (pad(&positions, padded_positions), pad(&normals, padded_normals)));
    for ((_, target), result) in [positions, normals].into_iter().zip(&padded) {
        target.copy_from_slice(&result[..target.len()]);
    }
}

fn pad<'a>((source, _): &Channel<'_>, block: &'a mut [[f32; 3]; BLOCK]) -> Channel<'a> {
    block[..source.len()].copy_from_slice(source);
    (&[], if source.is_empty() { &mut [] } else { block })
}

fn run_tile(level: Level, steps: &[Deformer], (mut positions, mut normals): Job<'_>) {
    for step in steps.iter().filter(|step| step.amount != 0.0) {
        // Only the first step reads the source; the rest work in place.
        let sources = (std::mem::take(&mut positions.0), std::mem::take(&mut normals.0));
        step.formula.run(level, step, (sources.0, positions.1), (sources.1, normals.1));
    }
    for (unread, target) in [positions, normals] {
        target[..unread.len()].copy_from_slice(unread);
    }
}
