//! Paths and pictures, in temporary folders.

mod models;
mod pictures;
mod projects;
