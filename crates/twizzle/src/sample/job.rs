use std::ops::ControlFlow;

use crate::error::{Error, Result};

/// One shape being sampled.
pub(super) struct Job<'a> {
    pub count: usize,
    pub seed: u64,
    pub progress: &'a mut dyn FnMut(f32) -> ControlFlow<()>,
}

impl Job<'_> {
    pub fn report(&mut self, share: f32) -> Result<()> {
        crate::error::carry_on((self.progress)(share))
    }
}

/// The error for a shape with nothing to put points on.
pub(super) const EMPTY: Error = Error::Parameter {
    name: "a shape to sample",
    expected: "neither empty nor wholly transparent",
    found: None,
};
