use crate::error::{Error, Result};

/// The place of `name` among `names` or, failing that, the place below `numbered` that it spells.
pub(crate) fn find(
    what: &'static str,
    name: &str,
    names: &[&str],
    numbered: usize,
) -> Result<usize> {
    let named = names.iter().position(|&known| known == name);
    named.or(name.parse().ok().filter(|&index| index < numbered)).ok_or_else(|| {
        let wanted = name.to_lowercase();
        // Exporters put long prefixes on names.
        let unlikeness = |known: &&str| {
            let known = known.to_lowercase();
            -strsim::jaro_winkler(&known, &wanted) - f64::from(u8::from(known.contains(&wanted)))
        };
        let order = crate::sorting::ascending(&mut names.iter().map(unlikeness));
        Error::UnknownName {
            what,
            name: name.to_owned(),
            close: order.iter().take(4).map(|&place| names[place].to_owned()).collect(),
        }
    })
}
