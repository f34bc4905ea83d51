//! The command, run as a user runs it.

mod common;
mod deforming;
mod files;
#[cfg(target_os = "linux")]
mod hardship;
mod morphing;
mod points;
mod rendering;
