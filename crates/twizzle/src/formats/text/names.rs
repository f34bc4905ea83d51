//! Names in formats that have no way to quote them.

use super::quoted;

/// The most bytes in a name.
pub(in crate::formats) const NAME_LIMIT: usize = 4096;

/// Whether a comment starts here, after a name. `Material #25` is a name, as 3ds Max writes them.
pub(in crate::formats) fn starts_comment_in_name(rest: &[u8]) -> bool {
    rest.starts_with(b" #") && !rest.get(2).is_some_and(u8::is_ascii_digit)
}

/// Makes names safe to write, and says which it had to change.
#[derive(Default)]
pub(in crate::formats) struct Names {
    pub notices: Vec<String>,
}

impl Names {
    /// A name that cannot break out of its line, start a comment or continue onto the next.
    pub fn on_one_line(&mut self, name: &str) -> String {
        self.changed(name, on_one_line(name))
    }

    /// A name as one word, which `adjust` may change further.
    pub fn as_one_word(&mut self, name: &str, adjust: impl FnOnce(String) -> String) -> String {
        let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '/' | '#');
        self.changed(name, adjust(on_one_line(name).replace(is_separator, "_")))
    }

    pub fn changed(&mut self, name: &str, written: String) -> String {
        if written != name && !name.is_empty() {
            let how = if name.len() > NAME_LIMIT {
                format!(", cut to {NAME_LIMIT} bytes")
            } else {
                String::new()
            };
            self.notices.push(format!(
                "wrote the name {} as {}{how}",
                quoted(name),
                quoted(&written)
            ));
        }
        written
    }
}

fn on_one_line(name: &str) -> String {
    let name = name.trim();
    let safe = |(at, c): (usize, char)| {
        let starts_comment =
            c == '#' && (at == 0 || starts_comment_in_name(&name.as_bytes()[at - 1..]));
        let continues = c == '\\' && (at + 1 == name.len() || at + 4 >= NAME_LIMIT);
        let breaks = c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        if starts_comment || continues || breaks { '_' } else { c }
    };
    name.char_indices().take_while(|(at, c)| at + c.len_utf8() <= NAME_LIMIT).map(safe).collect()
}
