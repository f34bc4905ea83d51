use super::op::{Node, Op, Outside};
use crate::real::{Interval, Real};

/// Straight-line code: each node uses only earlier ones, and all of them lead to an output.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Tape {
    pub(super) nodes: Vec<Node>,
    pub(super) outputs: Vec<u32>,
}

impl Tape {
    /// The part of `nodes` that the outputs need.
    pub(super) fn pruned(nodes: &[Node], mut outputs: Vec<u32>) -> Self {
        let mut is_needed = vec![false; nodes.len()];
        for &output in &outputs {
            is_needed[output as usize] = true;
        }
        for (number, node) in nodes.iter().enumerate().rev() {
            for &argument in node.arguments() {
                is_needed[argument as usize] |= is_needed[number];
            }
        }
        let mut places = vec![0; nodes.len()];
        let mut kept = Vec::new();
        for (number, node) in nodes.iter().enumerate() {
            if is_needed[number] {
                places[number] = kept.len() as u32;
                kept.push(node.renumbered(&places));
            }
        }
        for output in &mut outputs {
            *output = places[*output as usize];
        }
        Self { nodes: kept, outputs }
    }

    /// How many operations it has.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it has a constant that is not a number.
    pub fn has_nan(&self) -> bool {
        self.nodes
            .iter()
            .any(|node| matches!(node.op, Op::Constant(bits) if f32::from_bits(bits).is_nan()))
    }

    /// Replaces `values` with each node's value as another kind of number.
    pub fn replay<T: Real>(&self, values: &mut Vec<T>, outside: &mut dyn FnMut(Outside<T>) -> T) {
        values.clear();
        for node in &self.nodes {
            values.push(node.evaluate(values, outside));
        }
    }

    /// Like [`replay`](Self::replay) on intervals, but knows what is left of a number after its own
    /// whole part is taken away. Intervals alone forget that the two are related, which would make
    /// the bounds of any noise enormous.
    pub fn bound(
        &self,
        values: &mut Vec<Interval>,
        outside: &mut dyn FnMut(Outside<Interval>) -> Interval,
    ) {
        values.clear();
        for node in &self.nodes {
            let mut value = node.evaluate(values, outside);
            if node.op == Op::Sub
                && self.nodes[node.slots[1] as usize].arguments() == &node.slots[..1]
            {
                let taken = self.nodes[node.slots[1] as usize].op;
                if taken == Op::Floor || taken == Op::Round {
                    let low = if taken == Op::Floor { 0.0 } else { -0.5 };
                    value = Interval { low: value.low.max(low), high: value.high.min(low + 1.0) };
                }
            }
            values.push(value);
        }
    }

    /// One of the outputs, among the values of a [`replay`](Self::replay).
    pub fn output<T: Copy>(&self, values: &[T], number: usize) -> T {
        values[self.outputs[number] as usize]
    }
}
