use std::sync::Arc;

use crate::error::{
    Result, require, require_all_finite, require_finite, require_fractions, require_length,
};
use crate::model::Expression;

/// A target's or an expression's name, resolved. It drives every part that has a target of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(pub(super) usize);

/// How much of each target to apply. Any finite weight works, below 0 and above 1 too.
///
/// A VRM's expressions have weights too, from 0 to 1. They add to those of their targets, under
/// the file's rules: a binary one is off or on, and a smile may stop or weaken a blink.
///
/// A glTF can animate two nodes' targets of one name differently, so inside there is a slot for
/// each name and node.
#[derive(Debug, Default, PartialEq)]
pub struct Weights {
    /// As they were set.
    pub(super) slots: Vec<f32>,
    pub(super) expressions: Vec<f32>,
    /// The slots with the expressions added, or empty if there are no expressions.
    expressed: Vec<f32>,
    wiring: Arc<Wiring>,
}

/// Which slots each handle drives. The expressions' handles follow the targets'.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Wiring {
    /// The slots of each name.
    pub slots_of: Vec<Vec<usize>>,
    pub expressions: Vec<Expression>,
    /// Each expression's slots, with their shares.
    pub binds: Vec<Vec<(usize, f32)>>,
}

impl Weights {
    pub(super) fn new(slots: Vec<f32>, wiring: Wiring) -> Self {
        let expressions = vec![0.0; wiring.expressions.len()];
        let expressed = if expressions.is_empty() { Vec::new() } else { slots.clone() };
        Self { slots, expressions, expressed, wiring: wiring.into() }
    }

    pub(super) fn wiring(&self) -> &Wiring {
        &self.wiring
    }

    /// Must follow every change.
    pub(super) fn express(&mut self) {
        if self.expressed.is_empty() {
            return;
        }
        self.expressed.copy_from_slice(&self.slots);
        let outputs = Expression::outputs(&self.wiring.expressions, &self.expressions);
        for (output, binds) in outputs.zip(&self.wiring.binds) {
            for &(slot, share) in binds {
                self.expressed[slot] += output * share;
            }
        }
    }
    /// A target's or an expression's weight, as it was set.
    pub fn get(&self, target: Handle) -> Option<f32> {
        match self.wiring.slots_of.get(target.0) {
            Some(slots) => Some(self.slots[slots[0]]),
            None => self.expressions.get(target.0 - self.wiring.slots_of.len()).copied(),
        }
    }

    /// Sets a target's or an expression's weight.
    pub fn set(&mut self, target: Handle, weight: f32) -> Result<()> {
        require_finite("a weight", &[weight])?;
        require(
            self.get(target).is_some(),
            "a target's handle",
            "from the same blend as the weights",
        )?;
        match self.wiring.slots_of.get(target.0) {
            Some(slots) => {
                for &slot in slots {
                    self.slots[slot] = weight;
                }
            }
            None => self.expressions[target.0 - self.wiring.slots_of.len()] = weight,
        }
        self.express();
        Ok(())
    }

    /// Sets every target's weight, in the order of [`Blend::names`](super::Blend::names).
    pub fn set_all(&mut self, weights: &[f32]) -> Result<()> {
        require_length("weights", self.wiring.slots_of.len(), weights.len())?;
        require_all_finite("weight", weights.as_chunks::<1>().0)?;
        for (slots, &weight) in self.wiring.slots_of.iter().zip(weights) {
            for &slot in slots.iter() {
                self.slots[slot] = weight;
            }
        }
        self.express();
        Ok(())
    }

    /// Cross-fades: moves every weight `share` of the way to `other`'s.
    pub fn fade_to(&mut self, other: &Self, share: f32) -> Result<()> {
        require_length("weights", self.slots.len(), other.slots.len())?;
        require_fractions("a cross-fade's share", &[share])?;
        for (own, other) in
            [(&mut self.slots, &other.slots), (&mut self.expressions, &other.expressions)]
        {
            for (own, other) in own.iter_mut().zip(other) {
                *own = *own * (1.0 - share) + other * share;
            }
        }
        self.express();
        Ok(())
    }

    /// The weight in each slot, expressions included, for a shader that reads [`Blend::deltas`](super::Blend::deltas).
    pub fn slots(&self) -> &[f32] {
        if self.expressed.is_empty() { &self.slots } else { &self.expressed }
    }
}

impl Clone for Weights {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            expressions: self.expressions.clone(),
            expressed: self.expressed.clone(),
            wiring: self.wiring.clone(),
        }
    }

    /// Allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.expressions.clone_from(&source.expressions);
        self.expressed.clone_from(&source.expressed);
        self.wiring.clone_from(&source.wiring);
    }
}
