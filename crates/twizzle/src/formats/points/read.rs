use super::columns::{self, COLUMN_LIMIT, Column};
use super::fields::{Field, Separator};
use super::preamble::{Count, Preamble, count, is_labelled_count};
use crate::formats::error::{Place, Result};
use crate::formats::origin::Positions;
use crate::formats::text::{Cursor, decode, is_missing_value, quoted};
use crate::formats::{Loaded, gaps};
use crate::parallel::pipeline;
use crate::{Mesh, Model, Up};

/// Reads a point list, whatever its separators, line ends and byte-order mark.
///
/// Title lines, a line of column names, count lines and comments may come with the points.
/// A count is only ever checked against the points, so it cannot cause an allocation.
pub fn read(bytes: &[u8]) -> Result<Loaded> {
    let text = decode(bytes);
    let mut cursor = Cursor::new(text.as_bytes());
    let preamble = Preamble::read(&mut cursor);
    let mut table = Table {
        counts: preamble.count.into_iter().collect(),
        gaps: preamble.empty_rows,
        empty_rows: preamble.empty_rows,
        ..Table::default()
    };
    let mut notices = Vec::from_iter(preamble.doubtful.map(|mut line| {
        format!("took line {} as a title, not a point: {}", line.line_number(), quoted(line.line()))
    }));
    let mut columns = Vec::new();
    if !cursor.is_done() {
        let layout = Layout::new(cursor, preamble.headings)?;
        pipeline(
            cursor.chunks(|_| true),
            |chunk| layout.read(chunk),
            |rows| rows.map(|rows| table.append(rows)),
        )?;
        columns = layout.columns(std::mem::take(&mut table.further), &mut notices);
        table.check_decimal_marks()?;
        if layout.headings.is_none()
            && layout.position[0] == 0
            && layout.width > 3
            && table.first_column_jumps == 0
        {
            const ADVICE: &str = "name the columns on a first line such as \"id x y z\"";
            match table.positions.len() {
                0 | 1 => {}
                // With so few rows, the pattern could be chance.
                2..5 => notices.push(format!(
                    "took the first column as x, though it counts the rows; if it is not, {ADVICE}"
                )),
                _ => {
                    return Err(cursor.error(format!(
                        "the first column counts the rows, so it may not be x; {ADVICE}"
                    )));
                }
            }
        }
    } else if table.counts.is_empty() && preamble.headings.is_none() {
        return Err(Place::File.error("no points found: expected lines of at least three numbers"));
    }
    table.check_counts(cursor)?;
    if table.gaps > 0 {
        notices.push(gaps::notice(table.gaps, 0));
    }

    let (origin, positions) = table.positions.finish();
    let is_counted = !table.counts.is_empty();
    let mesh = columns::attach(Mesh::cloud(positions)?, columns, is_counted, &mut notices)?;
    // The lesson's shapes stand along Y; surveys and scans along Z.
    let up = if preamble.lesson { Up::Y } else { Up::Z };
    Ok(Loaded { model: Model { origin, up, ..mesh.into() }, notices })
}

/// How the rows are laid out, learnt from the first one.
struct Layout {
    separator: Separator,
    headings: Option<Vec<String>>,
    width: usize,
    position: [usize; 3],
    /// The columns besides x, y and z.
    further: Vec<usize>,
    /// For each column, whether it starts with a label and has no heading.
    is_label: Vec<bool>,
}

impl Layout {
    fn new(first_row: Cursor<'_>, headings: Option<(Cursor<'_>, Vec<String>)>) -> Result<Self> {
        let mut fields = Vec::new();
        // Under headings, tabs that give each of them a field are no mere padding.
        let tabs = Separator::Byte(b'\t');
        let tabbed = tabs.split(&mut { first_row }, &mut fields);
        let is_tabbed = headings.as_ref().is_some_and(|(_, names)| names.len() == tabbed);
        let separator = if is_tabbed { tabs } else { Separator::of(first_row) };
        let with_empty = separator.split(&mut { first_row }, &mut fields);
        if is_labelled_count(&fields) {
            return Err(first_row.error(format!(
                "{} does not give a whole number of vertices",
                quoted({ first_row }.line())
            )));
        }
        let mut width = fields.len().max(3);
        let mut headings = headings;
        if let Some((line, names)) = &headings {
            if (width..=with_empty.max(3)).contains(&names.len()) {
                width = names.len();
            } else if { *line }.word().first().is_some_and(|byte| b"#/%".contains(byte)) {
                // Only a comment that mentions x, y and z.
                headings = None;
            } else {
                let named = names.len();
                let heading_line = line.line_number();
                return Err(first_row.error(format!(
                    "{} values, but line {heading_line} names {named} columns",
                    fields.len()
                )));
            }
        }
        if width > COLUMN_LIMIT {
            return Err(first_row.error(format!(
                "{width} columns, and the limit is {COLUMN_LIMIT}: is each point on its own line?"
            )));
        }
        let headings = headings.map(|(_, names)| names);
        let labels = fields.iter().take_while(|field| field.is_label()).count();
        let first = if labels + 3 <= fields.len() { labels } else { 0 };
        let position = headings.as_deref().and_then(columns::position_columns).unwrap_or([
            first,
            first + 1,
            first + 2,
        ]);
        // A data frame's index has no heading, and says nothing of the points.
        let has_index = headings.as_ref().is_some_and(|names| names[0].is_empty());
        let further =
            (usize::from(has_index)..width).filter(|index| !position.contains(index)).collect();
        let is_label = (0..width)
            .map(|index| headings.is_none() && fields.get(index).is_some_and(Field::is_label))
            .collect();
        Ok(Self { separator, headings, width, position, further, is_label })
    }

    fn read<'a>(&self, mut cursor: Cursor<'a>) -> Result<Table<'a>> {
        let mut table = Table { further: vec![Vec::new(); self.further.len()], ..Table::default() };
        let mut points = Vec::<[f64; 3]>::new();
        let mut fields = Vec::new();
        while !cursor.is_done() {
            let line = cursor;
            let with_empty = self.separator.split(&mut cursor, &mut fields);
            if fields.len() > self.width || with_empty < self.width {
                if let Some((declared, _)) = count(&fields) {
                    table.counts.push(Count {
                        line,
                        declared,
                        rows_before: points.len() + table.gaps,
                    });
                } else if !fields.is_empty() {
                    return Err(line.error(format!(
                        "expected {} values, but found {}",
                        self.width,
                        fields.len()
                    )));
                }
                continue;
            }
            let mut point = [0.0; 3];
            for (value, &index) in point.iter_mut().zip(&self.position) {
                let field = fields.get(index).unwrap_or(&Field::EMPTY);
                let is_missing = field.number.map_or(field.text.is_empty(), |number| {
                    !number.is_finite() && is_missing_value(field.text)
                });
                *value =
                    if is_missing { f64::NAN } else { line.finite(field.number, || field.text)? };
                if field.comma {
                    table.comma.get_or_insert((line, *field));
                } else if table.point.is_none() && field.text.contains(&b'.') {
                    table.point = Some(line);
                }
            }
            if point.iter().any(|value| value.is_nan()) {
                table.gaps += 1;
                table.empty_rows += usize::from(fields.is_empty());
                continue;
            }
            for (values, &index) in table.further.iter_mut().zip(&self.further) {
                let field = fields.get(index);
                // Without a heading, text among numbers is more likely a fault than a label.
                if let (None, Some(field @ Field { number: None, .. })) = (&self.headings, field)
                    && !self.is_label[index]
                    && values.last().is_some_and(|last| !last.is_nan())
                    && !field.text.is_empty()
                {
                    line.finite(None, || field.text)?;
                }
                values.push(field.and_then(|field| field.number).unwrap_or(f64::NAN));
            }
            table.first_column_jumps +=
                usize::from(points.last().is_some_and(|last| point[0] != last[0] + 1.0));
            points.push(point);
        }
        table.positions = Positions::new(&points);
        Ok(table)
    }

    fn columns(&self, further: Vec<Vec<f64>>, notices: &mut Vec<String>) -> Vec<Column> {
        let column = |(values, &index): (Vec<f64>, &usize)| {
            let heading = self.headings.as_ref().map(|headings| headings[index].clone());
            let is_label = self.is_label[index];
            let has_numbers = !is_label && values.iter().any(|value| !value.is_nan());
            if !has_numbers {
                let content = if is_label { "labels" } else { "no numbers" };
                notices.push(format!("left out column {}, which holds {content}", index + 1));
            }
            has_numbers.then_some(Column { index, heading, values })
        };
        further.into_iter().zip(&self.further).filter_map(column).collect()
    }
}

/// Some or all of the rows.
#[derive(Default)]
struct Table<'a> {
    positions: Positions,
    further: Vec<Vec<f64>>,
    counts: Vec<Count<'a>>,
    /// The first coordinate with a decimal comma, and the first line with a decimal point.
    comma: Option<(Cursor<'a>, Field<'a>)>,
    point: Option<Cursor<'a>>,
    /// How often the first column fails to go up by one.
    first_column_jumps: usize,
    /// The rows that were left out for having no position.
    gaps: usize,
    /// Those of them that hold only separators. Spreadsheets pad a table so, past its count.
    empty_rows: usize,
}

impl<'a> Table<'a> {
    fn append(&mut self, rows: Self) {
        let before = self.positions.len() + self.gaps;
        self.gaps += rows.gaps;
        self.empty_rows += rows.empty_rows;
        self.counts.extend(
            rows.counts
                .into_iter()
                .map(|count| Count { rows_before: before + count.rows_before, ..count }),
        );
        self.positions.append(&rows.positions);
        self.further.resize(rows.further.len(), Vec::new());
        for (all, values) in self.further.iter_mut().zip(rows.further) {
            all.extend(values);
        }
        (self.comma, self.point) = (self.comma.or(rows.comma), self.point.or(rows.point));
        self.first_column_jumps += rows.first_column_jumps;
    }

    fn check_decimal_marks(&self) -> Result<()> {
        let (Some((line, field)), Some(point)) = (self.comma, self.point) else { return Ok(()) };
        Err(line.error(format!(
            "the comma in {} is ambiguous, since line {} uses a decimal point; use one decimal mark and no thousands separator",
            quoted(field.text),
            point.line_number()
        )))
    }

    /// A PTS file has a count before each of its scans.
    fn check_counts(&self, text: Cursor<'_>) -> Result<()> {
        if let Some(count) = self.counts.first().filter(|count| count.rows_before > 0) {
            return Err(count.line.error("expected a point, but found only one value"));
        }
        for (index, count) in self.counts.iter().enumerate() {
            let next = self.counts.get(index + 1);
            let found = next.map_or(self.positions.len() + self.gaps, |next| next.rows_before)
                - count.rows_before;
            let declared = count.declared;
            if (found as u128) < declared {
                let line = count.line.line_number();
                let end = next.map_or(text.last_line(), |next| next.line);
                return Err(end.error(format!(
                    "the points end after {found} of the {declared} that line {line} declares"
                )));
            } else if found.saturating_sub(self.empty_rows) as u128 > declared {
                return Err(count
                    .line
                    .error(format!("declares {declared} points, but {found} follow")));
            }
        }
        Ok(())
    }
}
