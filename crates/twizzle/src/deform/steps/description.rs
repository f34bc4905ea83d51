use super::key::Key;
use super::placing::Placing;
use crate::deform::deformer::Deformer;
use crate::error::Result;

/// All that is particular to one kind of step.
pub(in crate::deform) struct Description {
    pub name: &'static str,
    pub amount: Key,
    /// Its own keys. Every step also takes those that limit it to a region.
    pub keys: &'static [Key],
    pub example: &'static str,
    /// Whether points end up elsewhere along the axis, so that later percentages must be measured anew.
    pub shifts_along_axis: bool,
    /// Makes the deformer, measuring whatever the step leaves out.
    pub place: fn(&mut Placing<'_>) -> Result<Deformer>,
}
