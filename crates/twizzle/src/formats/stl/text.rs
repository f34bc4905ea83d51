use crate::Part;
use crate::formats::assemble::check_part_count;
use crate::formats::error::{Place, Result};
use crate::formats::origin::Positions;
use crate::formats::text::{Cursor, decode, quoted, string};
use crate::parallel::pipeline;

#[derive(Default)]
struct Facets {
    positions: Positions,
    /// Each solid's name and first corner.
    solids: Vec<(String, usize)>,
    /// Whether the last thing seen, if anything was, ended a solid.
    closed: Option<bool>,
    has_color_lines: bool,
}

/// The corners, and each solid with its first corner.
pub(super) fn read(
    bytes: &[u8],
    notices: &mut Vec<String>,
) -> Result<(Positions, Vec<(Part, usize)>)> {
    let text = decode(bytes);
    let cursor = Cursor::new(text.as_bytes());
    let mut all = Facets::default();
    let ends_facet = |line: &[u8]| {
        line.eq_ignore_ascii_case(b"endfacet") || line.eq_ignore_ascii_case(b"end facet")
    };
    pipeline(cursor.chunks(ends_facet), parse, |facets| {
        facets.map(|facets| {
            all.solids.extend(
                facets.solids.into_iter().map(|(name, start)| (name, all.positions.len() + start)),
            );
            all.positions.append(&facets.positions);
            all.closed = facets.closed.or(all.closed);
            all.has_color_lines |= facets.has_color_lines;
        })
    })?;
    if all.solids.first().is_none_or(|solid| solid.1 > 0) {
        return Err(
            Place::File.error("not an STL: expected \"solid\" at the start, or a binary header")
        );
    } else if all.closed != Some(true) {
        return Err(cursor.last_line().error("the file is cut off: \"endsolid\" is missing"));
    }
    check_part_count(all.solids.len())?;
    if all.has_color_lines {
        notices.push("left out the \"color\" lines".to_owned());
    }
    Ok((
        all.positions,
        all.solids
            .into_iter()
            .map(|(name, start)| (Part { name, ..Part::default() }, start))
            .collect(),
    ))
}

fn parse(mut cursor: Cursor<'_>) -> Result<Facets> {
    let mut facets = Facets::default();
    let mut points = Vec::new();
    let mut in_loop = 0;
    while !cursor.is_done() {
        // Nearly every line is one of these, as it stands.
        cursor.skip_blank_lines();
        if cursor.eat_text(b"vertex ") {
            points.push([cursor.number()?, cursor.number()?, cursor.number()?]);
            in_loop += 1;
            continue;
        } else if in_loop == 0 && (cursor.eat_text(b"outer loop") || cursor.eat_text(b"endfacet")) {
            facets.closed = Some(false);
            continue;
        }
        let mut word = cursor.word();
        if word.eq_ignore_ascii_case(b"end") {
            let mut after = cursor;
            let next = after.word();
            let spellings: [&[u8]; 2] = [b"endloop", b"endfacet"];
            if let Some(joined) =
                spellings.into_iter().find(|joined| joined[3..].eq_ignore_ascii_case(next))
            {
                (word, cursor) = (joined, after);
            }
        }
        let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
        if word.is_empty() || word[0] == b'#' {
            cursor.line();
            continue;
        }
        facets.closed = Some(false);
        if is(b"vertex") {
            points.push([cursor.number()?, cursor.number()?, cursor.number()?]);
            in_loop += 1;
        } else if is(b"endloop") && in_loop == 3 {
            in_loop = 0;
        } else if is(b"endloop") || in_loop > 0 {
            return Err(cursor.error(format!(
                "expected 3 vertices and \"endloop\", but found {in_loop} and {}",
                quoted(word)
            )));
        } else if is(b"normal") {
            // The corners' order says the same, and exporters write anything here.
            cursor.take_while(|byte| !matches!(byte, b'o' | b'O'));
        } else if is(b"solid") {
            facets.solids.push((string(cursor.line()), points.len()));
        } else if word.get(..8).is_some_and(|start| start.eq_ignore_ascii_case(b"endsolid"))
            || is(b"end")
        {
            facets.closed = Some(true);
            cursor.line();
        } else if is(b"color") {
            facets.has_color_lines = true;
            cursor.line();
        } else if !(is(b"facet") || is(b"outer") || is(b"loop") || is(b"endfacet")) {
            return Err(cursor.error(format!("{} is not a word of STL", quoted(word))));
        }
    }
    if in_loop > 0 {
        return Err(cursor.last_line().error("the file is cut off inside a facet"));
    }
    Ok(Facets { positions: Positions::new(&points), ..facets })
}
