//! The operations that a tape is made of.

use crate::real::Real;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// A number from outside, by its place among the tape's inputs.
    Input(u32),
    /// The bits of an `f32`.
    Constant(u32),
    /// A loop's counter, from 0 to below `count`. Its argument is the enclosing loop's counter, or
    /// a constant. Only tapes for shaders have loops.
    Counter {
        count: u32,
    },
    /// The first argument, summed over all values of the counter that is the second.
    Sum,
    /// The table's entry at an index. With a column, the index counts rows of four.
    LookUp(Option<u8>),
    Neg,
    Abs,
    Sqrt,
    Round,
    Floor,
    Exp,
    Ln,
    /// The sine of an angle in turns. The versine, 1 - cosine, takes turns too.
    Sine,
    Versine,
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Atan2,
    MulAdd,
    IfBelow,
}

/// An operation on earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub op: Op,
    /// Those past the operation's arity are zero.
    pub slots: [u32; 4],
}

/// What a replay must supply, because it is no arithmetic.
pub(crate) enum Outside<T> {
    Input(usize),
    Constant(f32),
    LookUp(T, Option<u8>),
    Counter { count: u32, enclosing: T },
    Sum { term: T, counter: T },
}

/// The entries of a table that an [`Op::LookUp`] chooses from: every one, or one of each row.
pub(crate) fn entries(table: &[f32], column: Option<u8>) -> (&[f32], usize) {
    match column {
        Some(column) => (table[..table.len() / 4 * 4].get(column.into()..).unwrap_or(&[]), 4),
        None => (table, 1),
    }
}

impl Node {
    pub fn arguments(&self) -> &[u32] {
        use Op::*;
        let arity = match self.op {
            Input(_) | Constant(_) => 0,
            Counter { .. }
            | LookUp(_)
            | Neg
            | Abs
            | Sqrt
            | Round
            | Floor
            | Exp
            | Ln
            | Sine
            | Versine => 1,
            Sum | Add | Sub | Mul | Div | Min | Max | Atan2 => 2,
            MulAdd => 3,
            IfBelow => 4,
        };
        &self.slots[..arity]
    }

    /// The same operation, on the nodes that its arguments have become.
    pub fn renumbered(mut self, places: &[u32]) -> Self {
        for place in 0..self.arguments().len() {
            self.slots[place] = places[self.slots[place] as usize];
        }
        self
    }

    /// Its value, given those of the earlier nodes.
    #[inline]
    pub fn evaluate<T: Real>(&self, earlier: &[T], outside: &mut dyn FnMut(Outside<T>) -> T) -> T {
        let argument = |place: usize| earlier[self.slots[place] as usize];
        match self.op {
            Op::Input(number) => outside(Outside::Input(number as usize)),
            Op::Constant(bits) => outside(Outside::Constant(f32::from_bits(bits))),
            Op::Counter { count } => outside(Outside::Counter { count, enclosing: argument(0) }),
            Op::Sum => outside(Outside::Sum { term: argument(0), counter: argument(1) }),
            Op::LookUp(column) => outside(Outside::LookUp(argument(0), column)),
            Op::Neg => -argument(0),
            Op::Abs => argument(0).abs(),
            Op::Sqrt => argument(0).sqrt(),
            Op::Round => argument(0).round_even(),
            Op::Floor => argument(0).floor(),
            Op::Exp => argument(0).exp(),
            Op::Ln => argument(0).ln(),
            Op::Sine | Op::Versine => {
                let (sine, versine) = argument(0).sin_versine_turns();
                if self.op == Op::Sine { sine } else { versine }
            }
            Op::Add => argument(0) + argument(1),
            Op::Sub => argument(0) - argument(1),
            Op::Mul => argument(0) * argument(1),
            Op::Div => argument(0) / argument(1),
            Op::Min => argument(0).min(argument(1)),
            Op::Max => argument(0).max(argument(1)),
            Op::Atan2 => argument(0).atan2(argument(1)),
            Op::MulAdd => argument(0).mul_add(argument(1), argument(2)),
            Op::IfBelow => argument(0).if_below(argument(1), argument(2), argument(3)),
        }
    }
}
