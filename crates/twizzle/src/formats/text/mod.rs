//! What the text formats share.

mod cursor;
mod names;
mod numbers;
mod print;

use std::borrow::Cow;

pub(super) use cursor::{Cursor, Word};
pub(super) use names::{NAME_LIMIT, Names, starts_comment_in_name};
pub(super) use numbers::{is_missing_value, parse_decimal};
pub(super) use print::{PositionPrinter, Print, write_rows, write_runs};

/// UTF-8, or whatever a byte-order mark says.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file's text for a message: quoted, short, and safe to print on a terminal.
pub(super) fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    let start: String = text.chars().take(60).collect();
    let more = if start.len() < text.len() { "..." } else { "" };
    format!("{start:?}{more}")
}

pub(super) fn string(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}
