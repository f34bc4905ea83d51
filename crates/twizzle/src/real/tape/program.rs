//! A tape as code for a machine with one accumulator.
//!
//! The accumulator is several SIMD registers, so one instruction works on a hundred or so vertices.
//! A value that only the next instruction needs stays there. Any other is kept in a row of memory.

use super::op::{Outside, entries};
use super::tape::Tape;

/// Inputs below this number differ from vertex to vertex, and are the rows of the same numbers.
/// The rest are the same for all.
pub(crate) const VARYING_INPUTS: usize = 13;

/// The row that instructions may use while they work.
pub(super) const SPARE_ROW: u32 = VARYING_INPUTS as u32;

/// In place of a row's number, for a result that is not kept.
pub(super) const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Row(u32),
    /// One of the values that are the same for all vertices.
    Uniform(u32),
}

/// What an instruction does to the accumulator, `A`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Load(Operand),
    Neg,
    Abs,
    Sqrt,
    Round,
    Floor,
    Exp,
    Ln,
    LookUp,
    /// Puts the four numbers of a table's row in these rows.
    LookUpRow([u32; 4]),
    /// Leaves the sine, and puts the versine in this row.
    SineVersine(u32),
    Add(Operand),
    Sub(Operand),
    SubFrom(Operand),
    Mul(Operand),
    Div(Operand),
    DivInto(Operand),
    Min(Operand),
    Max(Operand),
    Atan2(Operand),
    /// `A * first + second`.
    MulAdd(Operand, Operand),
    /// `A + first * second`.
    AddProduct(Operand, Operand),
    /// The second where `A` is below the first, and the third elsewhere.
    IfBelow(Operand, Operand, Operand),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    /// The row to fill the accumulator from first.
    pub load: u32,
    pub action: Action,
    /// The row to keep the result in.
    pub store: u32,
}

/// A compiled [`Tape`].
#[derive(Debug)]
pub(crate) struct Program {
    /// Works out all that is the same for every vertex. Its nodes' values are the uniforms.
    pub(super) prologue: Tape,
    pub(super) instructions: Vec<Instruction>,
    /// How many rows it needs.
    pub rows: usize,
    /// The row that each output ends up in.
    pub outputs: Vec<usize>,
}

impl Program {
    /// Replaces `uniforms`, which a run needs. `input` gives those from [`VARYING_INPUTS`] on.
    pub fn prepare(&self, input: &dyn Fn(usize) -> f32, table: &[f32], uniforms: &mut Vec<f32>) {
        self.prologue.replay_floats(input, table, uniforms);
    }
}

impl Tape {
    /// [`replay`](Self::replay) on plain floats. The tape must have no loops.
    pub fn replay_floats(
        &self,
        input: &dyn Fn(usize) -> f32,
        table: &[f32],
        values: &mut Vec<f32>,
    ) {
        self.replay(values, &mut |outside| match outside {
            Outside::Input(number) => input(number),
            Outside::Constant(value) => value,
            Outside::LookUp(index, column) => {
                let (entries, stride) = entries(table, column);
                let last = entries.len().saturating_sub(1) / stride;
                entries.get((index as usize).min(last) * stride).copied().unwrap_or(0.0)
            }
            Outside::Counter { .. } | Outside::Sum { .. } => {
                unreachable!("only shaders have loops")
            }
        });
    }
}
