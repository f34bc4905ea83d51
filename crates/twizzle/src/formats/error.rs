use std::fmt;

/// Where in a file something is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A line, counted from 1.
    Line(usize),
    /// A byte, counted from 0.
    Byte(usize),
    /// Something that the format itself can name, such as `accessors[3]` or `face 12`.
    Item(String),
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// Where the fault is.
    pub place: Place,
    /// What it is. Text quoted from the file has its control characters escaped.
    pub cause: String,
}

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

impl Place {
    pub(super) fn error(self, cause: impl fmt::Display) -> ReadError {
        ReadError { place: self, cause: cause.to_string() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::File => write!(f, "{}", self.cause),
            Place::Byte(byte) => write!(f, "byte {byte}: {}", self.cause),
            Place::Item(item) => write!(f, "{item}: {}", self.cause),
            Place::Line(line) => write!(f, "line {line}: {}", self.cause),
        }
    }
}

impl From<crate::Error> for ReadError {
    fn from(error: crate::Error) -> Self {
        Place::File.error(error)
    }
}

impl std::error::Error for ReadError {}
