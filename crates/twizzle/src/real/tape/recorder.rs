//! Numbers that only remember how they were made.
//!
//! The recording belongs to the thread, so that such a number is four bytes. An unoptimised formula
//! has a stack slot for each of its values, and stays small that way.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use rustc_hash::FxHashMap;

use super::op::{Node, Op};
use super::tape::Tape;
use crate::real::Real;
use crate::real::real::{polynomial_atan2, polynomial_sin_versine};

/// What a tape is recorded for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Sums are unrolled, so that whatever depends only on their counters is worked out once.
    #[default]
    Processor,
    /// Sums stay loops.
    Looped,
    /// Likewise, and trigonometry is spelt out, since drivers' own is too rough.
    Printing,
}

/// The number of a node in this thread's recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Expr(u32);

#[derive(Default)]
struct Recorder {
    purpose: Purpose,
    nodes: Vec<Node>,
    /// Finds repeats, so that each value is computed once.
    known: FxHashMap<Node, u32>,
    /// The counter of the loop that is being recorded.
    counter: Option<Expr>,
    /// Terms of unrolled sums, which take time even if they add no node.
    terms: usize,
    limit: usize,
}

thread_local! {
    static RECORDER: RefCell<Recorder> = RefCell::default();
}

/// The tape of all that it takes to compute what `outputs` returns.
pub(crate) fn record(purpose: Purpose, outputs: &mut dyn FnMut() -> Vec<Expr>) -> Tape {
    record_at_most(usize::MAX, purpose, outputs).unwrap_or_default()
}

/// Like [`record`], or `None` if that takes more than `limit` operations.
pub(crate) fn record_at_most(
    limit: usize,
    purpose: Purpose,
    outputs: &mut dyn FnMut() -> Vec<Expr>,
) -> Option<Tape> {
    // A formula may itself make a deformer.
    let outer = RECORDER.replace(Recorder { purpose, limit, ..Recorder::default() });
    let outputs = outputs().iter().map(|output| output.0).collect();
    let recorder = RECORDER.replace(outer);
    (!recorder.is_full()).then(|| Tape::pruned(&recorder.nodes, outputs))
}

impl Recorder {
    fn is_full(&self) -> bool {
        self.nodes.len().max(self.terms) > self.limit
    }

    fn add(&mut self, op: Op, arguments: &[Expr]) -> Expr {
        if self.is_full() {
            return Expr(0);
        } else if let Some(simpler) = self.simplified(op, arguments) {
            return simpler;
        }
        let mut node = Node { op, slots: [0; 4] };
        for (slot, argument) in node.slots.iter_mut().zip(arguments) {
            *slot = argument.0;
        }
        let next = self.nodes.len() as u32;
        // Counters are never shared: two loops of one length are still two loops.
        let number = if matches!(op, Op::Counter { .. }) {
            next
        } else {
            *self.known.entry(node).or_insert(next)
        };
        if number == next {
            self.nodes.push(node);
        }
        Expr(number)
    }

    fn constant(&mut self, value: f32) -> Expr {
        self.add(Op::Constant(value.to_bits()), &[])
    }

    fn value(&self, expr: Expr) -> Option<f32> {
        match self.nodes[expr.0 as usize].op {
            Op::Constant(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    /// The arguments of `expr`, if it is this operation.
    fn operands(&self, expr: Expr, op: Op) -> Option<[Expr; 2]> {
        let node = self.nodes[expr.0 as usize];
        (node.op == op).then_some([Expr(node.slots[0]), Expr(node.slots[1])])
    }

    /// A cheaper way to the same bits. The exception is that zero times anything counts as zero,
    /// which is what makes the empty entries of a Jacobian free.
    fn simplified(&mut self, op: Op, arguments: &[Expr]) -> Option<Expr> {
        let mut values = [0.0; 4];
        let mut is_constant = !matches!(
            op,
            Op::Input(_) | Op::Constant(_) | Op::Counter { .. } | Op::Sum | Op::LookUp(_)
        );
        for (value, &argument) in values.iter_mut().zip(arguments) {
            is_constant &= self.value(argument).map(|known| *value = known).is_some();
        }
        if is_constant {
            let value = Node { op, slots: [0, 1, 2, 3] }.evaluate(&values, &mut |_| 0.0);
            return Some(self.constant(value));
        }
        let is = |expr: Expr, value: f32| self.value(expr) == Some(value);
        Some(match (op, arguments) {
            (Op::Add | Op::Sub, &[a, b]) if is(b, 0.0) => a,
            (Op::Add, &[a, b]) if is(a, 0.0) => b,
            (Op::Sub, &[a, b]) if is(a, 0.0) => self.add(Op::Neg, &[b]),
            (Op::Mul | Op::Div | Op::Sum, &[a, b]) if is(a, 0.0) || is(b, 1.0) => a,
            (Op::Mul, &[a, b]) if is(b, 0.0) || is(a, 1.0) => b,
            (Op::MulAdd, &[a, b, c]) if is(a, 0.0) || is(b, 0.0) => c,
            (Op::MulAdd, &[a, b, c]) if is(c, 0.0) => self.add(Op::Mul, &[a, b]),
            (Op::MulAdd, &[a, b, c]) if is(a, 1.0) => self.add(Op::Add, &[b, c]),
            (Op::MulAdd, &[a, b, c]) if is(b, 1.0) => self.add(Op::Add, &[a, c]),
            (Op::IfBelow, &[_, _, then, otherwise]) if then == otherwise => then,
            (Op::IfBelow, &[a, limit, then, otherwise]) => {
                if self.value(a)? < self.value(limit)? {
                    then
                } else {
                    otherwise
                }
            }
            (Op::Neg, &[a]) => self.operands(a, Op::Neg)?[0],
            (Op::Add, &[a, b]) => self.add(Op::Sub, &[a, self.operands(b, Op::Neg)?[0]]),
            (Op::Sub, &[a, b]) => self.add(Op::Add, &[a, self.operands(b, Op::Neg)?[0]]),
            _ => return None,
        })
    }

    /// One step of an unrolled sum. A term that is a product is fused with its addition.
    fn accumulate(&mut self, sum: Expr, term: Expr) -> Expr {
        match self.operands(term, Op::Mul) {
            Some([a, b]) => self.add(Op::MulAdd, &[a, b, sum]),
            None => self.add(Op::Add, &[sum, term]),
        }
    }
}

impl Expr {
    #[inline(never)]
    fn new(op: Op, arguments: &[Self]) -> Self {
        RECORDER.with_borrow_mut(|recorder| recorder.add(op, arguments))
    }

    fn purpose() -> Purpose {
        RECORDER.with_borrow(|recorder| recorder.purpose)
    }

    /// A number from outside the tape.
    pub fn input(number: usize) -> Self {
        Self::new(Op::Input(number as u32), &[])
    }

    pub fn literal(value: f32) -> Self {
        Self::new(Op::Constant(value.to_bits()), &[])
    }

    /// Starts a loop, inside the one whose counter is `enclosing` unless that is a constant.
    pub fn counter(count: u32, enclosing: Self) -> Self {
        Self::new(Op::Counter { count }, &[enclosing])
    }

    pub fn summed_over(self, counter: Self) -> Self {
        Self::new(Op::Sum, &[self, counter])
    }
}

macro_rules! binary_operators {
    ($($trait:ident::$method:ident),*) => {$(
        impl $trait for Expr {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self::new(Op::$trait, &[self, other])
            }
        }
        impl $trait<f32> for Expr {
            type Output = Self;
            fn $method(self, value: f32) -> Self {
                Self::new(Op::$trait, &[self, Self::literal(value)])
            }
        }
    )*};
}
binary_operators!(Add::add, Sub::sub, Mul::mul, Div::div);

impl Neg for Expr {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(Op::Neg, &[self])
    }
}

/// Methods that record one operation each.
macro_rules! operations {
    ($($method:ident($($argument:ident),*) => $op:ident),* $(,)?) => {$(
        fn $method(self $(, $argument: Self)*) -> Self {
            Self::new(Op::$op, &[self $(, $argument)*])
        }
    )*};
}

impl Real for Expr {
    operations! {
        abs() => Abs,
        sqrt() => Sqrt,
        round_even() => Round,
        floor() => Floor,
        exp() => Exp,
        ln() => Ln,
        min(other) => Min,
        max(other) => Max,
        mul_add(factor, addend) => MulAdd,
        if_below(limit, then, otherwise) => IfBelow,
    }

    fn constant(self, value: f32) -> Self {
        Self::literal(value)
    }

    fn table_entry(self, column: Option<u8>) -> Self {
        Self::new(Op::LookUp(column), &[self])
    }

    fn atan2(self, x: Self) -> Self {
        if Self::purpose() == Purpose::Printing {
            polynomial_atan2(self, x)
        } else {
            Self::new(Op::Atan2, &[self, x])
        }
    }

    fn sin_versine_turns(self) -> (Self, Self) {
        if Self::purpose() == Purpose::Printing {
            return polynomial_sin_versine(self);
        }
        (Self::new(Op::Sine, &[self]), Self::new(Op::Versine, &[self]))
    }

    fn sum_of(self, count: u32, term: &dyn Fn(Self) -> [Self; 3]) -> [Self; 3] {
        let zero = Self::literal(0.0);
        if Self::purpose() != Purpose::Processor {
            let enclosing = RECORDER.with_borrow(|recorder| recorder.counter);
            let counter = Self::counter(count, enclosing.unwrap_or(zero));
            RECORDER.with_borrow_mut(|recorder| recorder.counter = Some(counter));
            let terms = term(counter);
            RECORDER.with_borrow_mut(|recorder| recorder.counter = enclosing);
            return terms.map(|term| term.summed_over(counter));
        }
        let mut sums = [zero; 3];
        for index in 0..count {
            let terms = term(Self::literal(index as f32));
            let is_full = RECORDER.with_borrow_mut(|recorder| {
                for (sum, term) in sums.iter_mut().zip(terms) {
                    *sum = recorder.accumulate(*sum, term);
                }
                recorder.terms += 1;
                recorder.is_full()
            });
            if is_full {
                break;
            }
        }
        sums
    }
}
