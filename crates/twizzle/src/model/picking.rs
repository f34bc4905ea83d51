//! Finding parts by what people call them.

use super::{Model, Part};
use crate::error::{Error, Result};
use crate::names::find;

impl Model {
    /// Whether each part, the hidden ones last, is among those named. No names pick all.
    pub(crate) fn parts_called(&self, names: &[impl AsRef<str>]) -> Result<Vec<bool>> {
        let parts: Vec<&Part> = self.all_parts().collect();
        let mut is_picked = vec![names.is_empty(); parts.len()];
        let materials = parts.iter().map(|part| part.material.name.as_str());
        let known = Vec::from_iter(parts.iter().map(|part| part.name.as_str()).chain(materials));
        for name in names.iter().map(AsRef::as_ref) {
            let first = find("part", name, &known, parts.len()).map_err(without_repeats)?;
            is_picked[first % parts.len()] = true;
            // A material's name counts only if no part has that name.
            let same_kind = &known[first - first % parts.len()..][..parts.len()];
            for (is_picked, &known) in is_picked.iter_mut().zip(same_kind) {
                *is_picked |= known == name;
            }
        }
        Ok(is_picked)
    }
}

fn without_repeats(mut error: Error) -> Error {
    if let Error::UnknownName { close, .. } = &mut error {
        close.retain(|name| !name.is_empty());
        close.dedup();
    }
    error
}
