use crate::Part;
use crate::blend::find;
use crate::error::Result;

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

/// Whether each part is among those named. No names pick all.
pub(super) fn picked(parts: &[&Part], names: &[String]) -> Result<Vec<bool>> {
    let mut is_picked = vec![names.is_empty(); parts.len()];
    let known = Vec::from_iter(
        parts
            .iter()
            .map(|part| part.name.as_str())
            .chain(parts.iter().map(|part| part.material.name.as_str())),
    );
    for name in names {
        let first = find("part", name, &known, parts.len()).map_err(without_repeats)?;
        is_picked[first % parts.len()] = true;
        // A material's name counts only if no part has that name.
        let same_kind = &known[first - first % parts.len()..][..parts.len()];
        for (is_picked, known) in is_picked.iter_mut().zip(same_kind) {
            *is_picked |= known == name;
        }
    }
    Ok(is_picked)
}

fn without_repeats(mut error: crate::Error) -> crate::Error {
    if let crate::Error::UnknownName { close, .. } = &mut error {
        close.retain(|name| !name.is_empty());
        close.dedup();
    }
    error
}
