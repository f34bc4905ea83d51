//! What can be wrong with geometry or parameters, and the checks that find it.

/// Geometry or a parameter that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside what it can be.
    #[error("{name} must be {expected}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it can be.
        expected: &'static str,
    },
    /// A list does not have the length that its partner needs.
    #[error("expected {expected} {what}, but got {found}")]
    Length {
        /// What the list holds.
        what: &'static str,
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A list holds an infinity or a NaN.
    #[error("{what} {index} is not finite")]
    NotFinite {
        /// What the list holds.
        what: &'static str,
        /// The first such item, counted from 0.
        index: usize,
    },
    /// Something refers to a vertex that is not there.
    #[error("vertex {index} is used, but there are only {vertices} vertices")]
    Index {
        /// The vertex, counted from 0.
        index: u32,
        /// How many there are.
        vertices: usize,
    },
    /// The two ends of a morph cannot be paired point for point.
    #[error("cannot pair {from} points with {to}: sample both shapes to the same number first")]
    UnequalCounts {
        /// Points at the start.
        from: usize,
        /// Points at the end.
        to: usize,
    },
    /// Nothing has this name.
    #[error("there is no {what} called {name:?}; {}", suggest(.close))]
    UnknownName {
        /// What was looked for.
        what: &'static str,
        /// The name given.
        name: String,
        /// The names most like it, closest first.
        close: Vec<String>,
    },
    /// A progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The job is past a stated limit.
    #[error("this needs more than the limit of {limit} {what}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The most allowed.
        limit: usize,
    },
}

fn suggest(close: &[String]) -> String {
    let quoted: Vec<String> = close.iter().map(|name| format!("{name:?}")).collect();
    if close.is_empty() {
        "the model has none".to_owned()
    } else {
        format!("the closest are {}", quoted.join(", "))
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn carry_on(answer: std::ops::ControlFlow<()>) -> Result<()> {
    if answer.is_break() { Err(Error::Cancelled) } else { Ok(()) }
}

pub(crate) fn require(holds: bool, name: &'static str, expected: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Parameter { name, expected }) }
}

pub(crate) fn require_finite(name: &'static str, values: &[f32]) -> Result<()> {
    require(values.iter().all(|value| value.is_finite()), name, "finite")
}

pub(crate) fn require_positive(name: &'static str, values: &[f32]) -> Result<()> {
    let positive = values.iter().all(|&value| value.is_finite() && value > 0.0);
    require(positive, name, "finite and above zero")
}

#[inline]
pub(crate) fn require_length(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

pub(crate) fn require_at_most(what: &'static str, limit: usize, count: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}

pub(crate) fn require_all_finite<const N: usize>(
    what: &'static str,
    items: &[[f32; N]],
) -> Result<()> {
    let values = items.as_flattened();
    // A pass with no early exit vectorises; the search only runs on failure.
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let index = values.iter().take_while(|value| value.is_finite()).count() / N;
    Err(Error::NotFinite { what, index })
}
