//! The command, run as a user runs it.

mod common;
mod files;
mod points;
