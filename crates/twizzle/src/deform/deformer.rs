use std::sync::Arc;

use super::kernel::Compiled;
use super::stage::Header;
use super::{Axis, Falloff, Formula};
use crate::error::{Error, Result, require, require_finite, require_length};

/// One formula with its axis and parameters. [`Deform`](super::Deform) runs it.
///
/// Making one allocates; changing its amount or parameters doesn't, and leaves its shader text as it was.
pub struct Deformer {
    pub(super) formula: Arc<dyn Compiled>,
    pub(super) axis: Axis,
    pub(super) amount: f32,
    /// Turns the amount into what the formula takes: one over the range's length, or just one.
    pub(super) amount_scale: f32,
    /// The least amount that makes sense, and how to say so.
    pub(super) least_amount: (f32, &'static str),
    pub(super) parameters: Vec<f32>,
    pub(super) falloff: Option<Falloff>,
    pub(super) weights: Option<Arc<[f32]>>,
    /// Its range is measured on the points as the step before measured them, so that it acts on
    /// its own part of the model wherever that step has moved the rest.
    pub(crate) is_beside_previous: bool,
    /// Follows the axis, amount and falloff, so that short runs needn't work it out.
    pub(super) header: Header,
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
            least_amount: (f32::MIN, "finite"),
            parameters: parameters.to_vec(),
            falloff: None,
            weights: None,
            is_beside_previous: false,
            header: Header::new(&axis.slid(), amount, None),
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
        require(amount >= self.least_amount.0, "the amount", self.least_amount.1)?;
        self.amount = amount;
        self.update_header();
        Ok(())
    }

    pub(super) fn update_header(&mut self) {
        self.header = Header::new(&self.axis, self.amount * self.amount_scale, self.falloff);
    }

    /// Changes one of the formula's own parameters, such as a wave's `phase`.
    pub fn set_parameter(&mut self, name: &str, value: f32) -> Result<()> {
        let index = self.parameter_index(name);
        require_finite("a parameter", &[value])?;
        self.parameters[index.ok_or(Error::Parameter {
            name: "a parameter's name",
            expected: "one of the deformer's own",
        })?] = value;
        Ok(())
    }

    /// One of the formula's own parameters.
    pub fn parameter(&self, name: &str) -> Option<f32> {
        self.parameter_index(name).map(|index| self.parameters[index])
    }

    fn parameter_index(&self, name: &str) -> Option<usize> {
        self.formula.parameter_names().iter().position(|known| *known == name)
    }

    /// Limits it to a soft region, placed in the space that earlier steps leave.
    #[must_use]
    pub fn with_falloff(mut self, falloff: Falloff) -> Self {
        self.falloff = Some(falloff);
        self.update_header();
        self
    }

    /// Its soft region, if it has one.
    pub fn falloff(&self) -> Option<Falloff> {
        self.falloff
    }

    /// Scales its amount at each vertex by a weight from 0 to 1. For a model, the weights run
    /// through all its parts in order.
    pub fn with_weights(self, weights: impl Into<Arc<[f32]>>) -> Result<Self> {
        let weights: Arc<[f32]> = weights.into();
        require(
            weights.iter().all(|weight| (0.0..=1.0).contains(weight)),
            "each weight",
            "from 0 to 1",
        )?;
        Ok(Self { weights: Some(weights), ..self })
    }

    /// Its per-vertex weights, if it has them.
    pub fn weights(&self) -> Option<&Arc<[f32]>> {
        self.weights.as_ref()
    }

    fn cloned_into(&self, mut parameters: Vec<f32>) -> Self {
        parameters.clone_from(&self.parameters);
        Self { formula: self.formula.clone(), parameters, weights: self.weights.clone(), ..*self }
    }

    /// The same deformer for other vertices. `remap` is called only if it has weights.
    pub(crate) fn reweighted(&self, remap: impl FnOnce(&[f32]) -> Vec<f32>) -> Self {
        Self {
            weights: self.weights.as_deref().map(|weights| remap(weights).into()),
            ..self.clone()
        }
    }
}

impl Clone for Deformer {
    fn clone(&self) -> Self {
        self.cloned_into(Vec::new())
    }

    /// Allocates nothing if it has room for the parameters.
    fn clone_from(&mut self, source: &Self) {
        *self = source.cloned_into(std::mem::take(&mut self.parameters));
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
