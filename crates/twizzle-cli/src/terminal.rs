//! Talking to the person at the keyboard. Results go to standard output, and all else here.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

/// Prints to standard error, where a closed pipe is no reason to stop working.
pub fn say(message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(twizzle_io::printable).collect();
    _ = writeln!(std::io::stderr(), "{}", lines.join("\n"));
}

pub fn name(path: &Path) -> String {
    twizzle_io::printable(&path.to_string_lossy())
}
