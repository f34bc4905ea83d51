//! The command, run as a user runs it.

mod common;
mod deforming;
mod files;
mod points;
mod rendering;
