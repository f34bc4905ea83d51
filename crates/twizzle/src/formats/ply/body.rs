//! A PLY's body as columns of numbers, a few thousand rows at a time, whatever its encoding.

use super::header::{Element, Encoding, Property};
use crate::formats::error::{Place, ReadError, Result};
use crate::formats::text::{Cursor, quoted};
use crate::model::NumberType;
use crate::parallel::pipeline;

const ROWS: usize = 4096;

/// Some consecutive rows of one element.
pub(super) struct Rows {
    pub first: usize,
    pub count: usize,
    /// A column for each property.
    pub columns: Vec<Column>,
}

#[derive(Clone, Default)]
pub(super) struct Column {
    pub values: Vec<f64>,
    /// For a list, where each row's values end.
    ends: Vec<usize>,
}

impl Column {
    pub fn list(&self, row: usize) -> &[f64] {
        &self.values[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }
}

impl Rows {
    fn new(element: &Element, first: usize, count: usize) -> Self {
        Self { first, count, columns: vec![Column::default(); element.properties.len()] }
    }

    pub fn error(&self, element: &Element, row: usize, cause: impl std::fmt::Display) -> ReadError {
        Place::Item(format!("{} {}", element.name.escape_debug(), self.first + row)).error(cause)
    }
}

pub(super) struct Body<'a> {
    encoding: Encoding,
    cursor: Cursor<'a>,
    bytes: &'a [u8],
    file_length: usize,
}

impl<'a> Body<'a> {
    pub fn new(encoding: Encoding, cursor: Cursor<'a>, file_length: usize) -> Self {
        Self { encoding, cursor, bytes: cursor.rest(), file_length }
    }

    /// Reads the next element. `convert` runs on any thread, and `take` gets its results in order.
    pub fn read<R: Send>(
        &mut self,
        element: &Element,
        convert: impl Fn(Rows) -> Result<R> + Sync,
        mut take: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        if element.properties.is_empty() {
            return Ok(());
        }
        let total = usize::try_from(element.count).unwrap_or(usize::MAX);
        let runs = (0..total).step_by(ROWS).map(|first| (first, ROWS.min(total - first)));
        let cut_off = |place: Place, found: usize| {
            place.error(format!(
                "the file ends after {found} of the {} {} rows that it declares",
                element.count,
                quoted(&element.name)
            ))
        };
        match self.encoding {
            Encoding::Text => {
                let chunks = runs.map(|(first, count)| {
                    let lines = cut_lines(&mut self.cursor, count)
                        .map_err(|found| (self.cursor.last_line(), first + found));
                    (first, count, lines)
                });
                let parse = |(first, count, lines): (_, _, Result<_, (Cursor<'_>, _)>)| {
                    let lines = lines
                        .map_err(|(end, found)| cut_off(Place::Line(end.line_number()), found))?;
                    convert(parse_text(element, lines, Rows::new(element, first, count))?)
                };
                pipeline(chunks, parse, |result| take(result?))
            }
            Encoding::Binary { big_endian } => {
                let chunks = runs.map(|(first, count)| {
                    (first, count, cut_records(&mut self.bytes, element, count, big_endian))
                });
                let parse = |(first, count, records): (_, _, Result<_, usize>)| {
                    let (bytes, uniform) = records
                        .map_err(|found| cut_off(Place::Byte(self.file_length), first + found))?;
                    convert(parse_binary(
                        element,
                        bytes,
                        uniform,
                        big_endian,
                        Rows::new(element, first, count),
                    ))
                };
                pipeline(chunks, parse, |result| take(result?))
            }
        }
    }

    /// Rows past the declared ones mean that a count is wrong.
    pub fn finish(mut self) -> Result<()> {
        if self.encoding == Encoding::Text {
            self.cursor.skip_blank_lines();
            if { self.cursor }.leading_number().is_some() {
                return Err(self.cursor.error("there are more rows than the header declares"));
            }
        } else if self.bytes.iter().any(|&byte| byte > b' ') {
            let place = Place::Byte(self.file_length - self.bytes.len());
            return Err(place.error(format!(
                "{} bytes follow the rows that the header declares",
                self.bytes.len()
            )));
        }
        Ok(())
    }
}

/// The next `count` lines with anything on them, or else how many there were.
fn cut_lines<'a>(cursor: &mut Cursor<'a>, count: usize) -> Result<Cursor<'a>, usize> {
    let start = *cursor;
    for found in 0..count {
        cursor.skip_blank_lines();
        if cursor.is_done() {
            return Err(found);
        }
        cursor.line();
    }
    Ok(start.up_to(cursor))
}

fn parse_text(element: &Element, mut cursor: Cursor<'_>, mut rows: Rows) -> Result<Rows> {
    // Not every column has to be finite: scanners write NaN for values that they lack.
    let number = |cursor: &mut Cursor<'_>| {
        cursor.skip_blanks();
        let start = *cursor;
        match cursor.leading_integer().map(|whole| whole as f64).filter(|_| cursor.peek() <= b' ') {
            Some(whole) => Ok(whole),
            None => {
                *cursor = start;
                cursor.leading_number().filter(|_| cursor.peek() <= b' ').map_or_else(
                    || {
                        *cursor = start;
                        cursor.measurement()
                    },
                    Ok,
                )
            }
        }
    };
    for _ in 0..rows.count {
        cursor.skip_blank_lines();
        for (property, column) in element.properties.iter().zip(&mut rows.columns) {
            let value = number(&mut cursor)?;
            if property.list.is_none() {
                column.values.push(value);
                continue;
            } else if value < 0.0 || value.fract() != 0.0 {
                return Err(cursor.error(format!("{value} is not the length of a list")));
            }
            for _ in 0..value as u64 {
                column.values.push(number(&mut cursor)?);
            }
            column.ends.push(column.values.len());
        }
        if !cursor.word().is_empty() {
            return Err(cursor.error(format!(
                "this {} row has more values than the header declares",
                quoted(&element.name)
            )));
        }
    }
    Ok(rows)
}

/// Where a property's values start, given its own start, and how many there are.
#[inline]
fn extent(
    property: &Property,
    bytes: &[u8],
    at: usize,
    big_endian: bool,
) -> Option<(usize, usize)> {
    let Some(kind) = property.list else { return Some((at, 1)) };
    let field = bytes.get(at..at.checked_add(kind.size())?)?;
    let mut length = f64::from(field[0]);
    if kind != NumberType::U8 {
        kind.read_strided(field, 0, big_endian, std::slice::from_mut(&mut length));
    }
    (0.0..=bytes.len() as f64).contains(&length).then_some((at + kind.size(), length as usize))
}

/// The next `count` records and whether all are laid out alike, or else how many there were.
fn cut_records<'a>(
    rest: &mut &'a [u8],
    element: &Element,
    count: usize,
    big_endian: bool,
) -> Result<(&'a [u8], bool), usize> {
    let bytes = *rest;
    let mut lists = Vec::new();
    let record = |start: usize, mut lists: Option<&mut Vec<(usize, usize)>>| {
        let end = element.properties.iter().try_fold(start, |at, property| {
            let (values, length) = extent(property, bytes, at, big_endian)?;
            for lists in lists.iter_mut().filter(|_| values > at) {
                lists.push((at, values));
            }
            values.checked_add(length.checked_mul(property.kind.size())?)
        });
        end.filter(|&end| end <= bytes.len())
    };
    let stride = record(0, Some(&mut lists)).ok_or(0_usize)?;
    let alike =
        |row: &[u8]| lists.iter().all(|&(start, end)| (start..end).all(|at| row[at] == bytes[at]));
    let uniform = stride
        .checked_mul(count)
        .and_then(|end| bytes.get(..end))
        .is_some_and(|rows| rows.chunks_exact(stride).all(alike));
    let end = if uniform {
        stride * count
    } else {
        (0..count).try_fold(0, |at, found| record(at, None).ok_or(found))?
    };
    *rest = &bytes[end..];
    Ok((&bytes[..end], uniform))
}

fn parse_binary(
    element: &Element,
    bytes: &[u8],
    uniform: bool,
    big_endian: bool,
    mut rows: Rows,
) -> Rows {
    // Records that are alike are read a column at a time, which is much faster.
    let (passes, repeats, stride) =
        if uniform { (1, rows.count, bytes.len() / rows.count) } else { (rows.count, 1, 0) };
    let mut at = 0;
    let mut items = vec![0.0; repeats];
    for _ in 0..passes {
        for (property, Column { values, ends }) in element.properties.iter().zip(&mut rows.columns)
        {
            let (start, length) = extent(property, bytes, at, big_endian).unwrap_or_default();
            let size = property.kind.size();
            let before = values.len();
            values.resize(before + repeats * length, 0.0);
            if length == 1 {
                property.kind.read_strided(
                    &bytes[start..],
                    stride,
                    big_endian,
                    &mut values[before..],
                );
            } else if repeats == 1 {
                property.kind.read_strided(
                    &bytes[start..],
                    size,
                    big_endian,
                    &mut values[before..],
                );
            } else {
                for item in 0..length {
                    property.kind.read_strided(
                        &bytes[start + item * size..],
                        stride,
                        big_endian,
                        &mut items,
                    );
                    for (row, &value) in items.iter().enumerate() {
                        values[before + row * length + item] = value;
                    }
                }
            }
            if property.list.is_some() {
                ends.extend((1..=repeats).map(|row| before + row * length));
            }
            at = start + length * size;
        }
    }
    rows
}
