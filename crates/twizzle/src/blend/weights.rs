use std::sync::Arc;

use crate::error::{
    Result, require, require_all_finite, require_finite, require_fractions, require_length,
};

/// A target's name, resolved. It drives every part that has a target of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(pub(super) usize);

/// How much of each target to apply. Any finite weight works, below 0 and above 1 too.
///
/// A glTF can animate two nodes' targets of one name differently, so inside there is a slot for
/// each name and node.
#[derive(Debug, Default, PartialEq)]
pub struct Weights {
    pub(super) slots: Vec<f32>,
    /// The slots of each name.
    pub(super) slots_of: Arc<[Vec<usize>]>,
}

impl Weights {
    /// A target's weight.
    pub fn get(&self, target: Handle) -> Option<f32> {
        self.slots_of.get(target.0).map(|slots| self.slots[slots[0]])
    }

    /// Sets a target's weight.
    pub fn set(&mut self, target: Handle, weight: f32) -> Result<()> {
        require_finite("a weight", &[weight])?;
        require(
            target.0 < self.slots_of.len(),
            "a target's handle",
            "from the same blend as the weights",
        )?;
        for &slot in self.slots_of[target.0].iter() {
            self.slots[slot] = weight;
        }
        Ok(())
    }

    /// Sets every weight, in the order of [`Blend::names`](super::Blend::names).
    pub fn set_all(&mut self, weights: &[f32]) -> Result<()> {
        require_length("weights", self.slots_of.len(), weights.len())?;
        require_all_finite("weight", weights.as_chunks::<1>().0)?;
        for (slots, &weight) in self.slots_of.iter().zip(weights) {
            for &slot in slots.iter() {
                self.slots[slot] = weight;
            }
        }
        Ok(())
    }

    /// Cross-fades: moves every weight `share` of the way to `other`'s.
    pub fn fade_to(&mut self, other: &Self, share: f32) -> Result<()> {
        require_length("weights", self.slots.len(), other.slots.len())?;
        require_fractions("a cross-fade's share", &[share])?;
        for (own, other) in self.slots.iter_mut().zip(&other.slots) {
            *own = *own * (1.0 - share) + other * share;
        }
        Ok(())
    }

    /// The weight in each slot, for a shader that reads [`Blend::deltas`](super::Blend::deltas).
    pub fn slots(&self) -> &[f32] {
        &self.slots
    }
}

impl Clone for Weights {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), slots_of: self.slots_of.clone() }
    }

    /// Allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.slots_of.clone_from(&source.slots_of);
    }
}
