use std::sync::Arc;

use super::axis::Axis;
use super::detail::Detail;
use super::falloff::Falloff;
use super::formula::Formula;
use super::frame::Order;
use super::inlined::Kernel;
use super::recording::{Outputs, Recording, Variant};
use super::repeats::Repeats;
use super::stage::{HEADER, Header};
use crate::error::{
    Error, Result, require_all_finite, require_at_most, require_finite, require_fractions,
    require_length, require_of, require_positive,
};
use crate::real::tape::VARYING_INPUTS;

/// One formula with its axis and parameters. [`Deform`](super::Deform) runs it.
///
/// Making one allocates; changing its amount or parameters doesn't, and leaves its shader text as it was.
///
/// ```
/// use twizzle::{Axis, Deform, Deformer};
///
/// let mut taper = Deformer::taper(0.0, Axis::Y.with_range(0.0..2.0)?)?;
/// taper.set_amount(1.0)?; // every frame
/// let mut moved = [[0.0; 3]];
/// taper.apply(&[[3.0, 2.0, 0.0]], &mut moved)?;
/// assert_eq!(moved, [[6.0, 2.0, 0.0]]);
/// # Ok::<(), twizzle::Error>(())
/// ```
pub struct Deformer {
    pub(super) recording: Arc<Recording>,
    pub(super) kernel: Option<Kernel>,
    pub(super) axis: Axis,
    pub(super) amount: f32,
    /// Turns the amount into what the formula takes: one over the range's length, or just one.
    pub(super) amount_scale: f32,
    pub(super) range_use: RangeUse,
    /// Its axis has been moved, so it runs the one program that suits every direction.
    pub(super) is_moving: bool,
    /// What it was made from, where its table cannot tell.
    pub(super) source: Source,
    /// The least amount that makes sense, and how to say so.
    pub(super) least_amount: (f32, &'static str),
    pub(super) parameters: Vec<f32>,
    pub(super) table: Vec<f32>,
    pub(super) falloff: Option<Falloff>,
    pub(super) weights: Option<Arc<[f32]>>,
    /// Its range is measured on the points as the step before measured them, so that it acts on
    /// its own part of the model wherever that step has moved the rest.
    pub(crate) is_beside_previous: bool,
    pub(crate) detail: Detail,
    pub(super) repeats: Option<Repeats>,
    /// Follows the axis, amount and falloff, so that short runs needn't work it out.
    pub(super) header: Header,
}

/// What a formula does with its axis's range.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RangeUse {
    Any,
    /// It needs both ends.
    Closed,
    /// Its amount is spread between them.
    Spread,
    /// It was built round the range that it has.
    Fixed,
}

#[derive(Clone)]
pub(super) enum Source {
    Parameters,
    Noise {
        octaves: u32,
        seed: u64,
    },
    /// With the axis that it was made on. Its table is in that frame, wherever it has moved since.
    Path(Arc<super::Path>, Axis),
}

impl Deformer {
    /// The most entries in a [table](Self::with_table).
    pub const TABLE_LIMIT: usize = 1 << 22;

    /// Places a formula of your own, with a value for each of its parameters.
    pub fn new<F: Formula>(
        formula: F,
        amount: f32,
        axis: Axis,
        parameters: &[f32],
    ) -> Result<Self> {
        Self::recorded(Recording::of(&formula)?, amount, axis, parameters)
    }

    fn recorded(
        recording: Arc<Recording>,
        amount: f32,
        axis: Axis,
        parameters: &[f32],
    ) -> Result<Self> {
        require_length(
            "values for the formula's parameters",
            recording.parameter_names.len(),
            parameters.len(),
        )?;
        for (name, &value) in recording.parameter_names.iter().zip(parameters) {
            require_finite(name, &[value])?;
        }
        require_finite("the amount", &[amount])?;
        Ok(Self {
            recording,
            kernel: None,
            table: Vec::new(),
            axis: axis.slid(),
            amount,
            amount_scale: 1.0,
            range_use: RangeUse::Any,
            is_moving: false,
            source: Source::Parameters,
            least_amount: (f32::MIN, "finite"),
            parameters: parameters.to_vec(),
            falloff: None,
            weights: None,
            is_beside_previous: false,
            detail: Detail::default(),
            repeats: None,
            header: Header::new(&axis.slid(), amount, None),
        })
    }

    /// The same deformer with an amount that is spread over its range, where its formula takes one
    /// for each unit of length.
    pub(super) fn spread(mut self, amount: f32) -> Result<Self> {
        self.amount_scale = self.axis.closed_length()?.recip();
        self.using_range(RangeUse::Spread).with_amount(amount)
    }

    pub(super) fn using_range(self, range_use: RangeUse) -> Self {
        Self { range_use, ..self }
    }

    pub(super) fn with_amount(mut self, amount: f32) -> Result<Self> {
        self.set_amount(amount).map(|()| self)
    }

    pub(super) fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// Gives its formula numbers to [look up](super::Site::look_up). In a shader they are a part
    /// of the parameter block, which every driver lets hold about 4,000.
    pub fn with_table(mut self, table: &[f32]) -> Result<Self> {
        require_at_most("table entries", Self::TABLE_LIMIT, table.len())?;
        self.table.resize(table.len(), 0.0);
        self.set_table(table).map(|()| self)
    }

    /// Changes the table's numbers, but not how many there are.
    pub fn set_table(&mut self, table: &[f32]) -> Result<()> {
        require_length("table entries, as `with_table` was given", self.table.len(), table.len())?;
        require_all_finite("table entry", table.as_chunks::<1>().0)?;
        self.table.copy_from_slice(table);
        Ok(())
    }

    /// Where it acts.
    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// Moves it, and keeps its amount and its shader. A path, a wrap with turns, and those that
    /// ignore the range keep the one that they have. A path's curve moves along with its axis, and
    /// so do the pattern of a noise, the centre of a spherify and the box of a lattice.
    pub fn set_axis(&mut self, axis: Axis) -> Result<()> {
        let mut axis = axis.slid();
        match self.range_use {
            RangeUse::Any => {}
            RangeUse::Closed => _ = axis.closed_length()?,
            RangeUse::Spread => {
                let scale = axis.closed_length()?.recip();
                require_finite("the amount", &[self.amount * scale])?;
                self.amount_scale = scale;
            }
            RangeUse::Fixed => {
                axis = axis.with_range(self.axis.range()[0]..self.axis.range()[1])?
            }
        }
        self.axis = axis;
        self.is_moving = true;
        self.update_header();
        Ok(())
    }

    /// How strongly it acts, in the unit that its constructor took.
    pub fn amount(&self) -> f32 {
        self.amount
    }

    /// Changes the [`amount`](Self::amount).
    pub fn set_amount(&mut self, amount: f32) -> Result<()> {
        require_finite("the amount", &[amount * self.amount_scale])?;
        require_of(&amount, amount >= self.least_amount.0, "the amount", self.least_amount.1)?;
        self.amount = amount;
        self.update_header();
        Ok(())
    }

    pub(super) fn update_header(&mut self) {
        self.header = Header::new(&self.axis, self.amount * self.amount_scale, self.falloff);
        if self.is_moving {
            self.header.order = Order::Tilted;
        }
    }

    /// Changes one of the formula's own parameters, such as a wave's `phase`.
    pub fn set_parameter(&mut self, name: &str, value: f32) -> Result<()> {
        let index = self.parameter_index(name).ok_or_else(|| Error::UnknownName {
            what: "parameter",
            name: name.to_owned(),
            close: self.recording.parameter_names.iter().map(|&known| known.to_owned()).collect(),
        })?;
        let is_size = self.detail.hull.is_some() && matches!(name, "length" | "radius");
        let require = if is_size { require_positive } else { require_finite };
        require(self.recording.parameter_names[index], &[value])?;
        self.parameters[index] = value;
        Ok(())
    }

    /// One of the formula's own parameters.
    pub fn parameter(&self, name: &str) -> Option<f32> {
        self.parameter_index(name).map(|index| self.parameters[index])
    }

    /// For calls that only suit one kind of deformer.
    pub(super) fn require_formula(&self, name: &'static str) -> Result<()> {
        require_of(&self.recording.name, self.recording.name == name, "the deformer's kind", name)
    }

    fn parameter_index(&self, name: &str) -> Option<usize> {
        self.recording.parameter_names.iter().position(|known| *known == name)
    }

    pub(super) fn variant(&self, outputs: Outputs) -> Variant {
        Variant {
            order: self.header.order,
            has_falloff: self.falloff.is_some(),
            has_weights: self.weights.is_some(),
            is_measured_elsewhere: self.is_beside_previous,
            outputs,
        }
    }

    /// An input of its tape that is the same for every vertex.
    #[inline]
    pub(super) fn uniform(&self, input: usize) -> f32 {
        match input - VARYING_INPUTS {
            index @ ..HEADER => self.header.floats[index],
            index => self.parameters[index - HEADER],
        }
    }

    /// Limits it to a soft region, placed in the space that earlier steps leave.
    #[must_use]
    pub fn with_falloff(mut self, falloff: Falloff) -> Self {
        self.set_falloff(Some(falloff));
        self
    }

    /// Moves its soft region. Adding the first, or taking it away, changes its shader.
    pub fn set_falloff(&mut self, falloff: Option<Falloff>) {
        self.falloff = falloff;
        self.update_header();
    }

    /// Its soft region, if it has one.
    pub fn falloff(&self) -> Option<Falloff> {
        self.falloff
    }

    /// Scales its amount at each vertex by a weight from 0 to 1. For a model, the weights run
    /// through all its parts in order.
    pub fn with_weights(self, weights: impl Into<Arc<[f32]>>) -> Result<Self> {
        let weights: Arc<[f32]> = weights.into();
        require_fractions("each weight", &weights)?;
        Ok(Self { weights: Some(weights), ..self })
    }

    /// Its per-vertex weights, if it has them.
    pub fn weights(&self) -> Option<&Arc<[f32]>> {
        self.weights.as_ref()
    }

    fn cloned_into(&self, mut parameters: Vec<f32>, mut table: Vec<f32>) -> Self {
        parameters.clone_from(&self.parameters);
        table.clone_from(&self.table);
        Self {
            recording: self.recording.clone(),
            parameters,
            table,
            weights: self.weights.clone(),
            source: self.source.clone(),
            ..*self
        }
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
        self.cloned_into(Vec::new(), Vec::new())
    }

    /// Allocates nothing if it has room for the parameters and the table.
    fn clone_from(&mut self, source: &Self) {
        *self = source
            .cloned_into(std::mem::take(&mut self.parameters), std::mem::take(&mut self.table));
    }
}

impl std::fmt::Debug for Deformer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct(self.recording.name)
            .field("amount", &self.amount)
            .field("axis", &self.axis)
            .finish_non_exhaustive()
    }
}
