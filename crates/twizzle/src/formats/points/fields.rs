//! Splitting a line into fields, however they are separated.

use crate::formats::text::{Cursor, Word, is_missing_value, parse_decimal};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// Any run of spaces and tabs.
    Blanks,
    /// Exactly one of these, so that a field can be empty or hold spaces.
    Byte(u8),
}

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub text: Word<'a>,
    pub number: Option<f64>,
    /// The number was written with a decimal comma.
    pub comma: bool,
}

impl Field<'_> {
    pub const EMPTY: Self = Self { text: b"", number: None, comma: false };

    /// Whether it is text that could not be a damaged number.
    pub fn is_label(&self) -> bool {
        let first = self.text.first();
        self.number.is_none()
            && first
                .is_some_and(|byte| byte.is_ascii_alphabetic() || *byte >= 0x80 || *byte == b'_')
    }
}

impl Separator {
    /// Tells the separator from one line.
    pub fn of(line: Cursor<'_>) -> Self {
        let mut fields = Vec::new();
        let mut count = |separator: Self| {
            separator.split(&mut { line }, &mut fields);
            (
                fields.iter().filter(|field| field.number.is_some()).count().min(3),
                fields.len().min(3),
            )
        };
        // Three numbers make a point. On a tie the earlier wins, since commas may be decimal.
        let candidates = [Self::Byte(b';'), Self::Byte(b'\t'), Self::Blanks, Self::Byte(b',')];
        let scores = candidates.map(|separator| (count(separator), separator));
        let commas = { line }.line().windows(2).any(|pair| pair == b", " || pair == b" ,");
        let plausible =
            scores.into_iter().filter(|&(_, separator)| !(commas && separator == Self::Blanks));
        let best =
            plausible.rev().max_by_key(|&(score, _)| score).map_or(Self::Blanks, |best| best.1);
        // Tabs that only line numbers up are blanks.
        if best == Self::Byte(b'\t')
            && count(Self::Blanks).0 == 3
            && fields.iter().all(|field| field.number.is_some())
        {
            return Self::Blanks;
        }
        best
    }

    /// Replaces `fields` with those of the cursor's line, up to any comment, and goes to the
    /// next line. Empty fields at the end are left out. Returns how many there were in all.
    #[inline]
    pub fn split<'a>(self, cursor: &mut Cursor<'a>, fields: &mut Vec<Field<'a>>) -> usize {
        fields.clear();
        loop {
            self.skip_padding(cursor);
            if starts_comment(cursor) || (self == Self::Blanks && cursor.at_line_end()) {
                break;
            }
            fields.push(self.field(cursor));
            if matches!(self, Self::Byte(separator) if !cursor.eat(separator)) {
                break;
            }
        }
        cursor.line();
        let count = fields.len();
        while fields.pop_if(|field| field.text.is_empty()).is_some() {}
        count
    }

    #[inline]
    fn skip_padding(self, cursor: &mut Cursor<'_>) {
        cursor.take_while(|byte| byte <= b' ' && self != Self::Byte(byte));
    }

    #[inline]
    fn ends_field(self, byte: u8) -> bool {
        match self {
            Self::Blanks => byte <= b' ',
            Self::Byte(separator) => byte == separator || matches!(byte, b'\n' | b'\r'),
        }
    }

    #[inline]
    fn field<'a>(self, cursor: &mut Cursor<'a>) -> Field<'a> {
        let mut after = *cursor;
        match after.leading_number() {
            Some(number) if self.ends_field(after.peek()) => {
                let text = &cursor.rest()[..cursor.rest().len() - after.rest().len()];
                *cursor = after;
                Field { text, number: Some(number), comma: false }
            }
            _ => self.unusual_field(cursor),
        }
    }

    /// Quoted, padded, with a decimal comma, or no number at all.
    fn unusual_field<'a>(self, cursor: &mut Cursor<'a>) -> Field<'a> {
        let start = *cursor;
        let mut inner = None;
        // A doubled quote stands for itself, and simply reopens the field.
        while cursor.eat(b'"') {
            inner = Some(cursor.take_while(|byte| byte != b'"'));
            cursor.eat(b'"');
        }
        let after = cursor.take_while(|byte| !self.ends_field(byte));
        let whole = &start.rest()[..start.rest().len() - cursor.rest().len()];
        let text = inner.filter(|_| after.trim_ascii().is_empty()).unwrap_or(whole);
        let comment = [&b"//"[..], b" #"]
            .into_iter()
            .filter_map(|mark| memchr::memmem::find(text, mark))
            .min();
        if comment.is_some() && inner.is_none() {
            cursor.take_while(|_| true);
        }
        let text = &text[..comment.unwrap_or(text.len())];
        let text = str::from_utf8(text).map_or(text, |text| {
            text.trim_matches(|c: char| c.is_whitespace() || c.is_control()).as_bytes()
        });
        let number = if is_missing_value(text) { Some(f64::NAN) } else { parse_decimal(text) };
        Field { text, number, comma: number.is_some() && text.contains(&b',') }
    }
}

#[inline]
pub(super) fn starts_comment(cursor: &Cursor<'_>) -> bool {
    matches!(cursor.peek(), b'#' | b'/' | b'%') && !is_spreadsheet_error(*cursor)
}

/// Such as `#DIV/0!`, `#NAME?` or `#N/A`. Taking one for a comment would drop its row unseen.
#[cold]
fn is_spreadsheet_error(mut cursor: Cursor<'_>) -> bool {
    let cell = cursor.take_while(|byte| byte.is_ascii_uppercase() || b"#/0!?".contains(&byte));
    matches!(cell, [b'#', b'A'..=b'Z', .., b'!' | b'?'] | b"#N/A")
}
