use std::path::{Path, PathBuf};

use twizzle::formats::ReadError;

/// A file that could not be opened or saved.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", printable(&.path.to_string_lossy()))]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A model's contents are faulty.
    #[error(transparent)]
    Model(#[from] ReadError),
    /// It holds no curve that a path can follow.
    #[error(transparent)]
    Curve(#[from] twizzle::deform::StepError),
    /// A picture could not be decoded or encoded.
    #[error("{0}")]
    Picture(String),
    /// A project's text is faulty, or of a newer version.
    #[error("{0}")]
    Project(String),
    /// The name does not end in an extension that suits the job.
    #[error("the name must end in one of {0}")]
    Extension(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Runs `work` and blames any failure on `path`.
pub(crate) fn at<T>(path: &Path, work: impl FnOnce() -> Result<T, Cause>) -> Result<T> {
    work().map_err(|cause| Error { path: path.to_owned(), cause })
}

/// A name or path with its control characters escaped, so that a terminal shows it as text.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}
