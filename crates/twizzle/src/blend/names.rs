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
        let names: Vec<&str> = names.collect();
        let unlikeness =
            |known: &&str| -strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase());
        let order = crate::sorting::ascending(&mut names.iter().map(unlikeness));
        Error::UnknownName {
            what,
            name: name.to_owned(),
            close: order.iter().take(4).map(|&place| names[place].to_owned()).collect(),
        }
    })
}
