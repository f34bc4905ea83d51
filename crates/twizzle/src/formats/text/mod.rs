//! What the text formats share.

mod cursor;
mod print;

use std::borrow::Cow;

pub(super) use cursor::{Cursor, Word};
pub(super) use print::{PositionPrinter, Print, write_rows};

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

/// A name that cannot break out of its line, start a comment or continue onto the next, and that
/// is short enough to be read again.
pub(super) fn on_one_line(name: &str) -> String {
    let name: String = name.trim().chars().take(1000).collect();
    name.replace(|c: char| c.is_control() || matches!(c, '#' | '\\' | '\u{2028}' | '\u{2029}'), "_")
}

/// A name as one word.
pub(super) fn as_one_word(name: &str) -> String {
    on_one_line(name)
        .replace(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '/'), "_")
}

pub(super) fn string(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}
