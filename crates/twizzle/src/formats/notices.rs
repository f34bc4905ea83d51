//! Keeps a file with hundreds of like faults from getting hundreds of notices.

use std::collections::{HashMap, HashSet};

/// Notices of one pattern are each given up to this many. More are summed up.
const MOST_ALIKE: usize = 2;

/// Drops repeats, and folds many notices that differ only in names and numbers into the first.
pub fn condense_notices(notices: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut place_of_pattern = HashMap::new();
    let mut groups: Vec<Vec<&String>> = Vec::new();
    for notice in notices.iter().filter(|notice| seen.insert(*notice)) {
        let place = *place_of_pattern.entry(pattern(notice)).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(notice);
    }
    let mut condensed = Vec::new();
    for group in groups {
        if group.len() <= MOST_ALIKE {
            condensed.extend(group.into_iter().cloned());
        } else {
            condensed.push(format!("{} (and {} more like it)", group[0], group.len() - 1));
        }
    }
    condensed
}

/// A notice without its digits and what it quotes.
fn pattern(notice: &str) -> String {
    let unescaped = notice.replace("\\\\", "").replace("\\\"", "");
    let outside_quotes = unescaped.split('"').step_by(2).flat_map(str::chars);
    outside_quotes.filter(|c| !c.is_ascii_digit() && *c != '.').collect()
}
