//! Runs a [`Program`] on SIMD lanes.

use fearless_simd::prelude::*;

use super::program::{Action, Operand, Program, SPARE_ROW};
use crate::real::lanes::TWO_TO_23;
use crate::real::{Lanes, Real};

/// SIMD registers in the accumulator. Eight hide an operation's latency and an instruction's
/// decoding, and leave AVX2 half of its registers to work with.
pub(crate) const REGISTERS: usize = 8;

/// The lanes of the widest register.
const MOST_LANES: usize = 16;

/// One value for each lane of the accumulator.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row([f32; REGISTERS * MOST_LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; REGISTERS * MOST_LANES]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, register: usize) -> Lanes<S> {
        Lanes::load(simd, &self.0, register * Lanes::<S>::COUNT)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, register: usize, value: Lanes<S>) {
        value.store(&mut self.0, register * Lanes::<S>::COUNT);
    }
}

/// What a program works on.
pub(crate) struct Machine<'a> {
    /// Its working memory, which starts with the inputs.
    pub rows: &'a mut [Row],
    /// The values that all vertices share, from [`Program::prepare`].
    pub uniforms: &'a [f32],
    pub table: &'a [f32],
}

impl Machine<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, program: &Program) {
        let Self { rows, uniforms, table } = self;
        let mut accumulator = [Lanes::splat(simd, 0.0); REGISTERS];

        let mut fetched = None;

        // Sets each register of the accumulator, `$a`, with a loop for each mix of rows and uniforms.
        macro_rules! update {
            (|$a:ident $(, $operand:ident)*| $value:expr) => { update!(@choose $a [] [$($operand)*] $value) };
            (@choose $a:ident [$($chosen:tt)*] [$operand:ident $($rest:ident)*] $value:expr) => {
                match $operand {
                    Operand::Row(row) => {
                        let $operand = &rows[row as usize];
                        update!(@choose $a [$($chosen)* $operand] [$($rest)*] $value)
                    }
                    Operand::Uniform(uniform) => {
                        let $operand = Lanes::splat(simd, uniforms[uniform as usize]);
                        update!(@choose $a [$($chosen)*] [$($rest)*] $value)
                    }
                }
            };
            (@choose $a:ident [$($row:ident)*] [] $value:expr) => {
                for register in 0..REGISTERS {
                    let $a = accumulator[register];
                    $(let $row = $row.get(simd, register);)*
                    accumulator[register] = $value;
                }
            };
        }
        macro_rules! store {
            ($row:expr) => {{
                let row = $row;
                for register in 0..REGISTERS {
                    row.set(register, accumulator[register]);
                }
            }};
        }
        // A long operation works in memory. If its loop were not unrolled and indexed the
        // accumulator, that could not stay in registers for any instruction.
        macro_rules! in_spare_row {
            (|$register:ident, $a:ident| $value:expr) => {{
                store!(&mut rows[SPARE_ROW as usize]);
                for $register in 0..std::hint::black_box(REGISTERS).min(REGISTERS) {
                    let $a = rows[SPARE_ROW as usize].get(simd, $register);
                    let value = $value;
                    rows[SPARE_ROW as usize].set($register, value);
                }
                let spare = &rows[SPARE_ROW as usize];
                update!(@choose _a [spare] [] spare)
            }};
        }

        for instruction in &program.instructions {
            if let Some(row) = rows.get(instruction.load as usize) {
                update!(@choose _a [row] [] row);
            }
            match instruction.action {
                Action::Load(b) => update!(|_a, b| b),
                Action::Neg => update!(|a| -a),
                Action::Abs => update!(|a| a.abs()),
                Action::Sqrt => update!(|a| a.sqrt()),
                Action::Add(b) => update!(|a, b| a + b),
                Action::Sub(b) => update!(|a, b| a - b),
                Action::SubFrom(b) => update!(|a, b| b - a),
                Action::Mul(b) => update!(|a, b| a * b),
                Action::Div(b) => update!(|a, b| a / b),
                Action::DivInto(b) => update!(|a, b| b / a),
                Action::Min(b) => update!(|a, b| a.min(b)),
                Action::Max(b) => update!(|a, b| a.max(b)),
                Action::MulAdd(b, c) => update!(|a, b, c| a.mul_add(b, c)),
                Action::AddProduct(b, c) => update!(|a, b, c| b.mul_add(c, a)),
                Action::IfBelow(b, c, d) => update!(|a, b, c, d| a.if_below(b, c, d)),
                Action::Round => in_spare_row!(|register, a| a.round_even()),
                Action::Floor => update!(|a| a.floor()),
                Action::Exp => in_spare_row!(|register, a| a.exp()),
                Action::Ln => in_spare_row!(|register, a| a.ln()),
                Action::SineVersine(row) => in_spare_row!(|register, a| {
                    let (sine, versine) = a.sin_versine_turns();
                    rows[row as usize].set(register, versine);
                    sine
                }),
                Action::Atan2(x) => in_spare_row!(|register, a| a.atan2(match x {
                    Operand::Row(row) => rows[row as usize].get(simd, register),
                    Operand::Uniform(uniform) => a.constant(uniforms[uniform as usize]),
                })),
                Action::LookUp => in_spare_row!(|register, a| look_up(table, a)),
                Action::LookUpRow(targets) => {
                    store!(&mut rows[SPARE_ROW as usize]);
                    look_up_rows(simd, table, rows, targets, &mut fetched);
                }
            }
            if let Some(row) = rows.get_mut(instruction.store as usize) {
                store!(row);
            }
        }
    }
}

#[inline(always)]
fn look_up<S: Simd>(table: &[f32], index: Lanes<S>) -> Lanes<S> {
    let Some(last) = table.len().checked_sub(1) else { return index.constant(0.0) };
    let mut entries = [0.0; MOST_LANES];
    (index.floor().max(index.constant(0.0)).min(index.constant(last as f32)) + TWO_TO_23)
        .store(&mut entries, 0);
    for entry in &mut entries[..Lanes::<S>::COUNT] {
        *entry = table[(entry.to_bits().wrapping_sub(TWO_TO_23.to_bits()) as usize).min(last)];
    }
    Lanes::load(index.simd(), &entries, 0)
}

/// Copies each lane's row of the table, by the indices in the spare row, and then sorts the copies into columns.
#[inline(always)]
fn look_up_rows<S: Simd>(
    simd: S,
    table: &[f32],
    rows: &mut [Row],
    targets: [u32; 4],
    fetched: &mut Option<[[f32; 4]; REGISTERS * MOST_LANES]>,
) {
    let lanes = Lanes::<S>::COUNT;
    let table = table.as_chunks::<4>().0;
    let last = table.len().saturating_sub(1);
    let indices = &mut rows[SPARE_ROW as usize];
    for register in 0..REGISTERS {
        let index = indices.get(simd, register).floor();
        let held = index.max(index.constant(0.0)).min(index.constant(last as f32));
        let biased: S::u32s = (held + TWO_TO_23).0.bitcast();
        indices.set(register, Lanes::<S>((biased - TWO_TO_23.to_bits()).bitcast()));
    }
    let fetched = fetched.get_or_insert([[0.0; 4]; _]);
    // Four at a time, since this loop is most of the work.
    let groups = indices.0[..REGISTERS * lanes].as_chunks::<4>().0;
    for (outs, indices) in fetched.as_chunks_mut::<4>().0.iter_mut().zip(groups) {
        for (out, index) in outs.iter_mut().zip(indices) {
            let Some(row) = table.get(index.to_bits() as usize) else { break };
            *out = *row;
        }
    }
    for register in 0..std::hint::black_box(REGISTERS).min(REGISTERS) {
        let values = fetched[register * lanes..][..lanes].as_flattened();
        // `Lanes::load` goes lane by lane under debug assertions, and each would be shuffled on its own.
        let (a, b) = values.split_at(2 * lanes);
        let front = S::f32s::from_slice(simd, &a[..lanes])
            .deinterleave(S::f32s::from_slice(simd, &a[lanes..]));
        let back = S::f32s::from_slice(simd, &b[..lanes])
            .deinterleave(S::f32s::from_slice(simd, &b[lanes..]));
        let (first, third) = front.0.deinterleave(back.0);
        let (second, fourth) = front.1.deinterleave(back.1);
        for (target, column) in targets.into_iter().zip([first, second, third, fourth]) {
            rows[target as usize].set(register, Lanes::<S>(column));
        }
    }
}
