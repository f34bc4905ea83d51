//! Paths and pictures, in temporary folders.

mod pictures;
