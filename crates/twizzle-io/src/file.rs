//! Files that appear whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

#[cfg(not(target_family = "wasm"))]
use atomic_write_file::AtomicWriteFile;

/// A browser has no files to write, so saving by path fails there.
#[cfg(target_family = "wasm")]
type AtomicWriteFile = std::fs::File;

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

/// The most links in a row, as on Linux.
const LINK_LIMIT: usize = 40;

/// Where a chain of symbolic links ends, even if nothing is there yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..LINK_LIMIT {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = target.parent().unwrap_or(Path::new("")).join(target.read_link()?);
    }
    Err(io::Error::other("this is a loop of symbolic links"))
}

/// A file being written. Dropped without a [`commit`](Self::commit), it leaves no trace.
pub(crate) struct Draft(BufWriter<AtomicWriteFile>);

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        // Writing through a link keeps the link.
        let target = follow_links(path)?;
        if let Ok(metadata) = target.metadata() {
            if !metadata.is_file() {
                return Err(io::Error::other("this exists and is not a regular file"));
            } else if metadata.permissions().readonly() {
                return Err(io::Error::new(
                    io::ErrorKind::PermissionDenied,
                    "this file is read-only",
                ));
            }
            // Replacing a file needs only its folder's permission, so ask for its own too.
            std::fs::OpenOptions::new().write(true).open(&target)?;
        }
        Ok(Self(BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(target)?)))
    }

    pub fn commit(self) -> io::Result<()> {
        let file = self.0.into_inner().map_err(io::IntoInnerError::into_error)?;
        #[cfg(target_family = "wasm")]
        return file.sync_all();
        #[cfg(not(target_family = "wasm"))]
        file.commit()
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
