use std::sync::Arc;

use super::kernel::Compiled;
use super::{Axis, Formula};
use crate::error::{Result, require_finite, require_length};

/// One formula with its axis and parameters. [`Deform`](super::Deform) runs it.
///
/// Making one allocates; changing its amount doesn't, and leaves its shader text as it was.
#[derive(Clone)]
pub struct Deformer {
    pub(super) formula: Arc<dyn Compiled>,
    pub(super) axis: Axis,
    pub(super) amount: f32,
    /// Turns the amount into what the formula takes: one over the range's length, or just one.
    pub(super) amount_scale: f32,
    pub(super) parameters: Vec<f32>,
}

impl Deformer {
    /// Places a formula of your own, with a value for each of its parameters.
    pub fn new<F: Formula>(
        formula: F,
        amount: f32,
        axis: Axis,
        parameters: &[f32],
    ) -> Result<Self> {
        require_length("parameters", F::PARAMETERS.len(), parameters.len())?;
        require_finite("each parameter", parameters)?;
        require_finite("the amount", &[amount])?;
        Ok(Self {
            formula: Arc::new(formula),
            axis: axis.slid(),
            amount,
            amount_scale: 1.0,
            parameters: parameters.to_vec(),
        })
    }

    /// A deformer whose formula takes the amount for each unit of its range.
    pub(super) fn spread(formula: impl Formula, amount: f32, axis: Axis) -> Result<Self> {
        let mut deformer = Self::new(formula, 0.0, axis, &[])?;
        deformer.amount_scale = axis.closed_length()?.recip();
        deformer.set_amount(amount)?;
        Ok(deformer)
    }

    /// Where it acts.
    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// How strongly it acts, in the unit that its constructor took.
    pub fn amount(&self) -> f32 {
        self.amount
    }

    /// Changes the [`amount`](Self::amount).
    pub fn set_amount(&mut self, amount: f32) -> Result<()> {
        require_finite("the amount", &[amount * self.amount_scale])?;
        self.amount = amount;
        Ok(())
    }
}

impl std::fmt::Debug for Deformer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct(self.formula.name())
            .field("amount", &self.amount)
            .field("axis", &self.axis)
            .finish_non_exhaustive()
    }
}
