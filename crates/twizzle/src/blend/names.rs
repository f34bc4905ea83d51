use crate::error::{Error, Result};

/// The place of `name` among `names` or, failing that, the place that it spells as a number.
pub(super) fn find<'a>(
    what: &'static str,
    name: &str,
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Result<usize> {
    let found = names
        .clone()
        .position(|known| known == name)
        .or(name.parse().ok().filter(|&index| index < names.len()));
    found.ok_or_else(|| {
        let mut close: Vec<_> = names
            .map(|known| (strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase()), known))
            .collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0));
        Error::UnknownName {
            what,
            name: name.to_owned(),
            close: close.iter().take(4).map(|close| close.1.to_owned()).collect(),
        }
    })
}
