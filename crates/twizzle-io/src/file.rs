//! Files that appear whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// The extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The largest file that is read: 100 million points as text, several times over.
const SIZE_LIMIT: u64 = 32 << 30;

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    } else if metadata.len() > SIZE_LIMIT {
        return Err(io::Error::other("the file is past the limit of 32 GiB"));
    }
    std::fs::read(path)
}

/// A file being written. Dropped without a [`commit`](Self::commit), it leaves no trace.
pub(crate) struct Draft(BufWriter<AtomicWriteFile>);

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        // Writing through a link keeps the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if target.exists() && !target.is_file() {
            return Err(io::Error::other("this exists and is not a regular file"));
        }
        Ok(Self(BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(target)?)))
    }

    pub fn commit(self) -> io::Result<()> {
        self.0.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
