//! Runs any step's program over a tile.

use std::cell::Cell;

use fearless_simd::{Level, Simd};

use super::deformer::Deformer;
use super::recording::{Outputs, Variant, input};
use super::tile::{Tile, source};
use crate::real::tape::{Machine, Program, REGISTERS, Row};
use crate::real::{BLOCK, Lanes, Shuffle, Vec3, with_simd};

thread_local! {
    /// The interpreter's rows and uniforms. They grow to fit the largest formula, and are not on
    /// the stack, so that no formula can overflow that.
    static MEMORY: Cell<(Vec<Row>, Vec<f32>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

pub(super) fn run(level: Level, step: &Deformer, tile: &mut Tile<'_>) {
    let outputs = match (tile.normals.1.is_empty(), tile.tangents.1.is_empty()) {
        (true, _) => Outputs::Position,
        (false, true) => Outputs::Normal,
        (false, false) => Outputs::NormalAndTangent,
    };
    let variant =
        Variant { is_measured_elsewhere: !tile.measured.is_empty(), ..step.variant(outputs) };
    let program = &step.recording.compiled(variant).program;
    let (mut rows, mut uniforms) = MEMORY.take();
    if rows.len() < program.rows {
        rows.resize(program.rows, Row::ZERO);
    }
    program.prepare(&|input| step.uniform(input), &step.table, &mut uniforms);
    let mut machine = Machine { rows: &mut rows, uniforms: &uniforms, table: &step.table };
    with_simd!(level, simd => run_batches(simd, program, &mut machine, tile));
    MEMORY.set((rows, uniforms));
}

#[inline(always)]
fn run_batches<S: Simd>(
    simd: S,
    program: &Program,
    machine: &mut Machine<'_>,
    tile: &mut Tile<'_>,
) {
    let count = tile.positions.1.len();
    let lanes = Lanes::<S>::COUNT;
    let shuffle = Shuffle::new(simd);
    let mut first = 0;
    while first < count {
        // A short batch's registers overlap within it. So that they can, none is under a register.
        let mut end = count.min(first + REGISTERS * lanes);
        if (1..lanes).contains(&(count - end)) {
            end -= lanes;
        }
        const { assert!(BLOCK >= Lanes::<S>::COUNT) };
        let start_of = |register: usize| (first + register * lanes).min(end - lanes);

        let sources =
            [source(&tile.positions), source(&tile.normals), source(&tile.tangents), tile.measured];
        for (points, rows) in
            sources.into_iter().zip(machine.rows[..input::WEIGHT].as_chunks_mut::<3>().0)
        {
            for register in 0..if points.is_empty() { 0 } else { REGISTERS } {
                let Vec3 { x, y, z } = shuffle.load(points, start_of(register));
                rows[0].set(register, x);
                rows[1].set(register, y);
                rows[2].set(register, z);
            }
        }
        for register in 0..if tile.weights.is_empty() { 0 } else { REGISTERS } {
            machine.rows[input::WEIGHT]
                .set(register, Lanes::load_beside_points(simd, tile.weights, start_of(register)));
        }

        machine.run(simd, program);

        let targets = [&mut *tile.positions.1, &mut *tile.normals.1, &mut *tile.tangents.1];
        for (number, (target, rows)) in
            targets.into_iter().zip(program.outputs.as_chunks::<3>().0).enumerate()
        {
            let x = &machine.rows[rows[0]];
            let y = &machine.rows[rows[1]];
            let z = &machine.rows[rows[2]];
            for register in 0..(end - first).div_ceil(lanes).min(REGISTERS) {
                let vector =
                    Vec3::new(x.get(simd, register), y.get(simd, register), z.get(simd, register));
                shuffle.store(
                    if number == 0 { vector } else { vector.normalized() },
                    target,
                    start_of(register),
                );
            }
        }
        first = end;
    }
}
