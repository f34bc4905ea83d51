//! Parses a run of an OBJ's lines, knowing nothing of those before it.

use crate::formats::assemble::Shape;
use crate::formats::error::Result;
use crate::formats::origin::Positions;
use crate::formats::polygon::CORNER_LIMIT;
use crate::formats::text::{Cursor, NAME_LIMIT, quoted, starts_comment_in_name, string};

/// A corner with no UV or no normal.
pub(super) const NONE: u32 = u32::MAX;

/// Stands for the colour of a vertex that has none, among some that have.
pub(super) const NO_COLOR: [f32; 4] = [f32::NAN; 4];

pub(super) enum Event {
    /// This many corners make elements of one shape.
    Elements(Shape, usize),
    Object(String),
    Group(String),
    Material(String),
    Library(String),
    /// Zero turns smoothing off.
    Smoothing(u32),
    Curve,
    /// A statement that we do not read, by its keyword.
    Unknown(String),
}

/// The corners' indices into one of the three lists: positions, UVs or normals.
#[derive(Default)]
pub(super) struct Indices<'a> {
    /// Each corner's index, from 0. The list ends at the last corner that has one.
    pub values: Vec<u32>,
    /// The corners whose index still counts from the start of this run of lines.
    pub relative: Vec<u32>,
    /// The highest index as written, and the lowest relative one, with their lines.
    pub highest: Option<(i64, Cursor<'a>)>,
    pub lowest: Option<(i64, Cursor<'a>)>,
}

#[derive(Default)]
pub(super) struct Statements<'a> {
    pub positions: Positions,
    /// Each vertex's colour. The list ends at the last vertex that has one.
    pub colors: Vec<[f32; 4]>,
    /// ZBrush's mask, red, green and blue for each vertex, from its `#MRGB` lines.
    pub polypaint: Vec<[u8; 4]>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    pub indices: [Indices<'a>; 3],
    pub events: Vec<Event>,
    points: Vec<[f64; 3]>,
}

impl<'a> Statements<'a> {
    pub fn parse(mut cursor: Cursor<'a>) -> Result<Self> {
        let mut all = Self::default();
        while !cursor.is_done() {
            let cursor = &mut cursor;
            match cursor.word() {
                b"v" | b"V" => all.vertex(cursor)?,
                b"f" | b"F" | b"fo" => all.element(cursor, Shape::Polygon, 3)?,
                b"vn" | b"VN" => {
                    // A normal that could not be estimated says no more than zero does.
                    let normal = numbers(cursor, Cursor::measurement)?.map(|value| value as f32);
                    all.normals.push(if normal.iter().any(|value| value.is_nan()) {
                        [0.0; 3]
                    } else {
                        normal
                    });
                }
                b"vt" | b"VT" => {
                    let [u] = numbers(cursor, Cursor::number)?;
                    let v = if has_more(cursor) { cursor.number()? } else { 0.0 };
                    // OBJ counts v from the bottom.
                    all.uvs.push([u as f32, (1.0 - v) as f32]);
                }
                b"l" | b"L" => all.element(cursor, Shape::Line, 2)?,
                b"p" | b"P" => all.element(cursor, |_| Shape::Point, 1)?,
                b"#MRGB" => {
                    let digits = cursor.word().as_chunks::<8>().0.iter();
                    let words = digits.map_while(|digits| {
                        u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
                    });
                    all.polypaint.extend(words.map(u32::to_be_bytes));
                }
                [] | [b'#', ..] => {}
                keyword => all.setting(keyword, *cursor)?,
            }
            cursor.line();
        }
        all.positions = Positions::new(&std::mem::take(&mut all.points));
        Ok(all)
    }

    #[inline]
    fn vertex(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let position = numbers(cursor, Cursor::measurement)?;
        let mut more = [1.0; 4];
        let mut count = 0;
        while count < 4 && has_more(cursor) {
            more[count] = if position.iter().any(|value| value.is_nan()) {
                cursor.measurement()?
            } else {
                cursor.number()?
            } as f32;
            count += 1;
        }
        // One more number is a curve's weight.
        if count >= 3 {
            self.colors.resize(self.points.len(), NO_COLOR);
            self.colors.push(more);
        } else if count == 2 {
            return Err(
                cursor.error("a vertex has 5 numbers: expected a position, and perhaps a colour")
            );
        }
        self.points.push(position);
        Ok(())
    }

    #[inline]
    fn element(
        &mut self,
        cursor: &mut Cursor<'a>,
        shape: impl Fn(u32) -> Shape,
        least: usize,
    ) -> Result<()> {
        let first = self.indices[0].values.len();
        while has_more(cursor) {
            let mut start = *cursor;
            if self.corner(cursor).is_none()
                || !(cursor.peek() <= b' ' || matches!(cursor.peek(), b'#' | b'\\'))
            {
                let word = quoted(start.word());
                return Err(start.error(format!(
                    "{word} is not a corner such as 7, 7/2 or 7/2/5, which count from 1"
                )));
            }
        }
        let count = self.indices[0].values.len() - first;
        let shape = shape(count as u32);
        if count < least {
            return Err(
                cursor.error(format!("expected at least {least} corners, but found {count}"))
            );
        } else if count > CORNER_LIMIT && matches!(shape, Shape::Polygon(_)) {
            return Err(cursor
                .error(format!("a face has {count} corners, and the limit is {CORNER_LIMIT}")));
        }
        match self.events.last_mut() {
            Some(Event::Elements(last, corners)) if *last == shape => *corners += count,
            _ => self.events.push(Event::Elements(shape, count)),
        }
        Ok(())
    }

    #[inline]
    fn corner(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        let corner = self.indices[0].values.len();
        let vertex = cursor.leading_integer().filter(|&index| index != 0)?;
        self.indices[0].push(corner, vertex, self.points.len(), cursor);
        for (list, count) in [(1, self.uvs.len()), (2, self.normals.len())] {
            if !cursor.eat(b'/') {
                break;
            }
            // Some exporters write 0 for "none".
            if matches!(cursor.peek(), b'0'..=b'9' | b'-')
                && let index @ (..=-1 | 1..) = cursor.leading_integer()?
            {
                self.indices[list].values.resize(corner, NONE);
                self.indices[list].push(corner, index, count, cursor);
            }
        }
        Some(())
    }

    fn setting(&mut self, keyword: &[u8], mut cursor: Cursor<'a>) -> Result<()> {
        let line = cursor;
        let name = name(&mut cursor);
        self.events.push(match keyword.to_ascii_lowercase().as_slice() {
            // Each part keeps a copy.
            b"o" | b"g" | b"usemtl" if name.len() > NAME_LIMIT => {
                return Err(line.error(format!("the name is past the limit of {NAME_LIMIT} bytes")));
            }
            b"o" => Event::Object(name),
            b"g" => Event::Group(name),
            b"usemtl" => Event::Material(name),
            b"mtllib" => Event::Library(name),
            b"s" => {
                Event::Smoothing(name.parse().unwrap_or(name.eq_ignore_ascii_case("on").into()))
            }
            b"curv" | b"curv2" | b"surf" | b"vp" | b"cstype" | b"deg" | b"bmat" | b"step"
            | b"parm" | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" | b"ctech"
            | b"stech" => Event::Curve,
            // Skipping a mangled vertex would shift every index after it.
            [b'v' | b'f', b'-' | b'.' | b',' | b';' | b'0'..=b'9' | 0x80.., ..] => {
                return Err(line.error(format!(
                    "{} is not a statement: is a space missing?",
                    quoted(keyword)
                )));
            }
            // The rest of a statement that a backslash has continued.
            [b'-' | b'.' | b'0'..=b'9', ..] => return Ok(()),
            _ => Event::Unknown(quoted(keyword)),
        });
        Ok(())
    }
}

impl<'a> Indices<'a> {
    #[inline]
    fn push(&mut self, corner: usize, index: i64, count_so_far: usize, line: &Cursor<'a>) {
        if index > 0 {
            if self.highest.is_none_or(|(highest, _)| index > highest) {
                self.highest = Some((index, *line));
            }
            self.values.push((index - 1) as u32);
        } else {
            let index = count_so_far as i64 + index;
            if self.lowest.is_none_or(|(lowest, _)| index < lowest) {
                self.lowest = Some((index, *line));
            }
            self.relative.push(corner as u32);
            self.values.push(index as u32);
        }
    }
}

/// The rest of the line, without any comment.
pub(super) fn name(cursor: &mut Cursor<'_>) -> String {
    let line = cursor.line();
    let comment =
        memchr::memmem::find_iter(line, b" #").find(|&at| starts_comment_in_name(&line[at..]));
    string(comment.map_or(line, |comment| line[..comment].trim_ascii()))
}

/// Steps to the statement's next word, which a backslash can put on the next line.
#[inline(always)]
fn has_more(cursor: &mut Cursor<'_>) -> bool {
    loop {
        cursor.skip_blanks();
        match cursor.peek() {
            b'\n' | b'\r' | b'#' => return false,
            b'\\' if continues(cursor) => {}
            _ => return true,
        }
    }
}

#[cold]
fn continues(cursor: &mut Cursor<'_>) -> bool {
    let mut next = *cursor;
    let alone = next.line() == b"\\";
    if alone {
        *cursor = next;
    }
    alone
}

#[inline(always)]
fn numbers<'a, const N: usize>(
    cursor: &mut Cursor<'a>,
    read: impl Fn(&mut Cursor<'a>) -> Result<f64>,
) -> Result<[f64; N]> {
    let mut values = [0.0; N];
    for value in &mut values {
        has_more(cursor);
        *value = read(cursor)?;
    }
    Ok(values)
}
