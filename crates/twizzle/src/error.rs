//! What can be wrong with geometry or parameters, and the checks that find it.

use std::fmt::{self, Debug};

/// Geometry or a parameter that cannot be used. Its message names the cause.
///
/// ```
/// let error = twizzle::Axis::Y.with_range(2.0..1.0).unwrap_err();
/// assert_eq!(error.to_string(), "the range must be from a lower number to a higher one; it is 2.0..1.0");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside what it can be.
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it can be.
        expected: &'static str,
        /// What it was, if that is a value.
        found: Option<String>,
    },
    /// A list does not have the length that its partner needs.
    Length {
        /// What the list holds.
        what: &'static str,
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A list holds an infinity or a NaN.
    NotFinite {
        /// What the list holds.
        what: &'static str,
        /// The first such item, counted from 0.
        index: usize,
    },
    /// Something refers to a vertex that is not there.
    Index {
        /// The vertex, counted from 0.
        index: u32,
        /// How many there are.
        vertices: usize,
    },
    /// The two ends of a morph cannot be paired point for point.
    UnequalCounts {
        /// Points at the start.
        from: usize,
        /// Points at the end.
        to: usize,
    },
    /// Nothing has this name.
    UnknownName {
        /// What was looked for.
        what: &'static str,
        /// The name given.
        name: String,
        /// The names most like it, closest first.
        close: Vec<String>,
    },
    /// A shape cannot take part in a solid morph. A point morph takes any shape.
    NotSolid {
        /// The shape, counted from 0.
        shape: usize,
        /// What it is instead.
        found: &'static str,
    },
    /// Two models do not lie on each other, so no morph target can pass between them.
    Apart {
        /// The least distance between them.
        distance: f32,
        /// The diagonals of the one with the targets, and of the other.
        sizes: [f32; 2],
    },
    /// No point goes to the one given, or space is crushed or inside out there.
    NoInverse,
    /// A progress callback asked to stop.
    Cancelled,
    /// The job is past a stated limit.
    Limit {
        /// What is counted.
        what: &'static str,
        /// The most allowed.
        limit: usize,
        /// How many the job was found to need before it was refused.
        found: usize,
    },
}

// By hand, since a derive macro would add a tenth to the core's build time.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Parameter { name, expected, found: None } => {
                write!(f, "{name} must be {expected}")
            }
            Self::Parameter { name, expected, found: Some(found) } => {
                write!(f, "{name} must be {expected}; it is {found}")
            }
            Self::Length { what, expected, found } => {
                write!(f, "expected {expected} {what}, but got {found}")
            }
            Self::NotFinite { what, index } => write!(f, "{what} {index} is not finite"),
            Self::Index { index, vertices } => {
                write!(f, "vertex {index} is used, but there are only {vertices} vertices")
            }
            Self::UnequalCounts { from, to } => {
                write!(
                    f,
                    "cannot pair {from} points with {to}: sample both shapes to the same number first"
                )
            }
            Self::UnknownName { what, name, close } => {
                write!(f, "there is no {what} called {name:?}; ")?;
                let Some((closest, others)) = close.split_first() else {
                    return write!(f, "there are none");
                };
                write!(f, "the closest are {closest:?}")?;
                others.iter().try_for_each(|other| write!(f, ", {other:?}"))
            }
            Self::NotSolid { shape, found } => write!(
                f,
                "shape {} cannot be made solid: it is {found}; a point morph takes any shape",
                shape + 1
            ),
            Self::Apart { distance, sizes: [from, onto] } => write!(
                f,
                "the models do not overlap: they are {distance} apart, and {from} and {onto} across"
            ),
            Self::NoInverse => write!(f, "the stack has no inverse at this point"),
            Self::Cancelled => write!(f, "cancelled"),
            // A count that has overflowed says nothing.
            Self::Limit { what, limit, found: usize::MAX } => {
                write!(f, "this needs more than the limit of {limit} {what}")
            }
            Self::Limit { what, limit, found } => {
                write!(f, "this needs more than the limit of {limit} {what} (at least {found})")
            }
        }
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn carry_on(answer: std::ops::ControlFlow<()>) -> Result<()> {
    if answer.is_break() { Err(Error::Cancelled) } else { Ok(()) }
}

pub(crate) fn require(holds: bool, name: &'static str, expected: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Parameter { name, expected, found: None }) }
}

/// Like [`require`], with the value to show if it is wrong.
#[inline]
pub(crate) fn require_of(
    value: &dyn Debug,
    holds: bool,
    name: &'static str,
    expected: &'static str,
) -> Result<()> {
    if holds { Ok(()) } else { Err(wrong_value(value, name, expected)) }
}

#[cold]
fn wrong_value(value: &dyn Debug, name: &'static str, expected: &'static str) -> Error {
    Error::Parameter { name, expected, found: Some(format!("{value:?}")) }
}

pub(crate) fn require_each(
    name: &'static str,
    values: &[f32],
    expected: &'static str,
    holds: fn(f32) -> bool,
) -> Result<()> {
    match values.iter().find(|&&value| !holds(value)) {
        Some(value) => Err(wrong_value(value, name, expected)),
        None => Ok(()),
    }
}

pub(crate) fn require_finite(name: &'static str, values: &[f32]) -> Result<()> {
    require_each(name, values, "finite", f32::is_finite)
}

pub(crate) fn require_positive(name: &'static str, values: &[f32]) -> Result<()> {
    require_each(name, values, "finite and above zero", |value| value.is_finite() && value > 0.0)
}

pub(crate) fn require_fractions(name: &'static str, values: &[f32]) -> Result<()> {
    require_each(name, values, "from 0 to 1", |value| (0.0..=1.0).contains(&value))
}

#[inline]
pub(crate) fn require_length(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

pub(crate) fn require_at_most(what: &'static str, limit: usize, count: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::Limit { what, limit, found: count }) }
}

pub(crate) fn require_all_finite<const N: usize>(
    what: &'static str,
    items: &[[f32; N]],
) -> Result<()> {
    require_rows_finite(what, items.as_flattened(), N)
}

pub(crate) fn require_rows_finite(what: &'static str, values: &[f32], width: usize) -> Result<()> {
    // A pass with no early exit vectorises; the search only runs on failure.
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let index = values.iter().take_while(|value| value.is_finite()).count() / width;
    Err(Error::NotFinite { what, index })
}
