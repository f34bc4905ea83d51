//! The titles, column names and count that may come before the points.

use super::columns::{self, COLUMN_LIMIT};
use super::fields::{Field, Separator, starts_comment};
use crate::formats::text::Cursor;

/// A line that says how many points follow it.
pub(super) struct Count<'a> {
    pub line: Cursor<'a>,
    pub declared: u128,
    pub rows_before: usize,
}

/// What comes before the first point.
#[derive(Default)]
pub(super) struct Preamble<'a> {
    pub count: Option<Count<'a>>,
    pub headings: Option<(Cursor<'a>, Vec<String>)>,
    /// The count is a `Vertices: N` line, after which there are no more titles.
    pub lesson: bool,
    /// The last title line that could be a damaged point.
    pub doubtful: Option<Cursor<'a>>,
    /// The rows under the headings that hold only separators.
    pub empty_rows: usize,
}

impl<'a> Preamble<'a> {
    /// Leaves `cursor` on the first line that looks like a point, even a faulty one.
    pub fn read(cursor: &mut Cursor<'a>) -> Self {
        let mut preamble = Self::default();
        let mut named = false;
        let mut fields = Vec::new();
        while !cursor.is_done() {
            let line = *cursor;
            let mut content = line;
            content.skip_blanks();
            let commented = starts_comment(&content);
            content.take_while(|byte| matches!(byte, b'#' | b'/' | b'%'));
            Separator::of(content).split(&mut { content }, &mut fields);
            let numbers = fields.iter().filter(|field| field.number.is_some()).count();

            let names = if numbers == 0 { headings(content) } else { None };
            let numbered = || {
                numbered_headings(&fields, line).filter(|_| preamble.count.is_none() && !commented)
            };
            if let Some(headings) = names.or_else(numbered) {
                (preamble.headings, named) = (Some((line, headings)), !commented);
            } else if commented || fields.is_empty() || { line }
                .line()
                .iter()
                .all(|byte| b",;".contains(byte))
            {
                let text = { line }.line();
                let is_row = text.len() >= 2 && text.iter().all(|byte| b",;".contains(byte));
                preamble.empty_rows += usize::from(named && is_row);
            } else if let Some((declared, lesson)) = count(&fields) {
                (preamble.count, preamble.lesson) =
                    (Some(Count { line, declared, rows_before: 0 }), lesson);
            } else if preamble.lesson
                || (named && numbers > 0)
                || numbers >= 3.min(fields.len())
                || (numbers == 2 && fields.len() == 3)
                || is_labelled_count(&fields)
            {
                break;
            } else if fields.len() >= 3 && fields.iter().all(starts_as_number) {
                preamble.doubtful = Some(line);
            }
            cursor.line();
        }
        preamble
    }
}

/// Names for the columns of a data frame that does not call them x, y and z: `,0,1,2` from pandas, and
/// `"","V1","V2","V3"` from R. The empty heading is that of the index.
fn numbered_headings(fields: &[Field<'_>], mut line: Cursor<'_>) -> Option<Vec<String>> {
    let has_index = fields.first()?.text.is_empty();
    let numbered = &fields[usize::from(has_index)..];
    let counts_from = |prefix: &str, first: usize| {
        (first..)
            .zip(numbered)
            .all(|(number, field)| field.text == format!("{prefix}{number}").as_bytes())
    };
    // Without the index, `0,1,2` could be a point. Among numbers that all have decimals, it is not.
    let mut is_unlike_the_next = || {
        line.line();
        let mut next = Vec::new();
        Separator::of(line).split(&mut line, &mut next);
        next.len() == fields.len() && next.iter().all(|field| field.text.contains(&b'.'))
    };
    let is_frame = (3..=COLUMN_LIMIT).contains(&numbered.len())
        && ((has_index && numbered.iter().all(Field::is_label))
            || counts_from("V", 1)
            || counts_from("X", 1)
            || (counts_from("", 0) && (has_index || is_unlike_the_next())));
    is_frame.then(|| {
        let names = ["x", "y", "z"].into_iter().chain(std::iter::repeat("")).take(numbered.len());
        has_index.then_some("").into_iter().chain(names).map(str::to_owned).collect()
    })
}

fn starts_as_number(field: &Field<'_>) -> bool {
    field.text.iter().take(2).any(u8::is_ascii_digit)
}

/// The line's column names, if they include x, y and z.
fn headings(line: Cursor<'_>) -> Option<Vec<String>> {
    let mut fields = Vec::new();
    [Separator::Byte(b';'), Separator::Byte(b'\t'), Separator::Byte(b','), Separator::Blanks]
        .into_iter()
        .find_map(|separator| {
            separator.split(&mut { line }, &mut fields);
            // In "X [m] Y [m] Z [m]" the units are no columns.
            fields.retain(|field| {
                separator != Separator::Blanks || !matches!(field.text, [b'(' | b'[', ..])
            });
            let names: Vec<String> = fields
                .iter()
                .take(COLUMN_LIMIT)
                .map(|field| String::from_utf8_lossy(field.text).into_owned())
                .collect();
            columns::position_columns(&names).map(|_| names)
        })
}

const COUNT_LABEL: &[u8] = b"vertices";

pub(super) fn is_labelled_count(fields: &[Field<'_>]) -> bool {
    let label = fields.first().and_then(|field| field.text.get(..COUNT_LABEL.len()));
    let colon = || fields.iter().take(2).any(|field| field.text.contains(&b':'));
    label.is_some_and(|label| label.eq_ignore_ascii_case(COUNT_LABEL)) && colon()
}

/// The number on a line such as `486` or `Vertices: 486`, and whether it had that label.
pub(super) fn count(fields: &[Field<'_>]) -> Option<(u128, bool)> {
    let line =
        fields.iter().flat_map(|field| field.text).map(u8::to_ascii_lowercase).collect::<Vec<u8>>();
    let labelled = line
        .strip_prefix(COUNT_LABEL)
        .map(|rest| rest.strip_prefix(b":").or(rest.strip_prefix(b"=")).unwrap_or(rest));
    let digits = labelled.or((fields.len() == 1).then_some(&line))?;
    let digits = str::from_utf8(digits).ok()?.trim_matches([' ', '\t', ':', ',', ';']);
    let whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let one_number = fields.iter().filter(|field| field.number.is_some()).count() <= 1;
    (whole && one_number).then(|| (digits.parse().unwrap_or(u128::MAX), labelled.is_some()))
}
