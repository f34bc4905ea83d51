/// Which parts a [`Transfer`](super::Transfer) ties together, and how.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The parts to follow, each by its name, its material's or its number. Default: all but those
    /// that are to follow.
    pub from_parts: Vec<String>,
    /// The parts that get the targets, named likewise. Default: all.
    pub onto_parts: Vec<String>,
    /// Lay one model on the other by position and scale first. Neither is changed by that, and the
    /// targets are scaled to suit. Default: off.
    pub fit: bool,
    /// The distance from the surface at which vertices stay still, in the units of the model that
    /// has the targets. They follow fully up to 40% of it. Default: a quarter of the diagonal of the
    /// parts that move.
    pub reach: Option<f32>,
}
