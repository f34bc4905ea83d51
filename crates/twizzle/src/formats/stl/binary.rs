use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::Part;
use crate::formats::error::{Place, Result};
use crate::formats::origin::Positions;
use crate::parallel::for_pieces;

pub(super) const HEADER: usize = 80;
pub(super) const RECORD: usize = 50;
const FIRST_RECORD: usize = HEADER + 4;

fn declared_count(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER..)?.first_chunk()?).into())
}

pub(super) fn has_exact_length(bytes: &[u8]) -> bool {
    declared_count(bytes)
        .is_some_and(|count| FIRST_RECORD as u64 + count * RECORD as u64 == bytes.len() as u64)
}

/// The corners, and the one solid with its first corner.
pub(super) fn read(
    bytes: &[u8],
    notices: &mut Vec<String>,
) -> Result<(Positions, Vec<(Part, usize)>)> {
    let end = Place::Byte(bytes.len());
    let declared = declared_count(bytes)
        .ok_or_else(|| end.clone().error("the file ends inside its header"))?;
    let (records, stray) = bytes[FIRST_RECORD..].as_chunks::<RECORD>();
    let present = records.len();
    // Some exporters never go back to fill in the count. A file that was cut off seldom ends
    // exactly on a triangle.
    let is_miscounted = stray.is_empty()
        && present > 0
        && records.get(declared as usize).map_or(present as u64 != declared, looks_like_a_triangle);
    if is_miscounted {
        notices.push(format!(
            "read the {present} triangles that the file has, though it declares {declared}"
        ));
    } else if (present as u64) < declared {
        return Err(end.error(format!(
            "the file ends after {present} of the {declared} triangles that it declares"
        )));
    }
    let (records, more) = records.split_at(if is_miscounted { present } else { declared as usize });
    if let ignored @ 1.. = more.len() * RECORD + stray.len() {
        notices.push(format!("ignored {ignored} bytes after the last triangle"));
    }

    let mut triangles = vec![[[0.0; 3]; 3]; records.len()];
    let faulty = AtomicUsize::new(usize::MAX);
    let varied = AtomicBool::new(false);
    for_pieces((records, &mut triangles[..]), 50_000, |start, (piece, triangles)| {
        for (number, (record, triangle)) in (start..).zip(piece.iter().zip(triangles)) {
            *triangle = corners(record);
            if !triangle
                .as_flattened()
                .iter()
                .fold(true, |finite, value| finite & value.is_finite())
            {
                faulty.fetch_min(number, Relaxed);
            }
            if record[48..] != records[0][48..] && !varied.load(Relaxed) {
                varied.store(true, Relaxed);
            }
        }
    });
    if let triangle @ ..usize::MAX = faulty.into_inner() {
        return Err(Place::Byte(FIRST_RECORD + triangle * RECORD)
            .error(format!("triangle {triangle} has a corner that is not finite")));
    }

    let mut part = Part::default();
    // Materialise's mark for the colour of the whole.
    let whole = memchr::memmem::find(&bytes[..HEADER - 4], b"COLOR=").map(|at| {
        let [red, green, blue] = [6, 7, 8].map(|channel| f32::from(bytes[at + channel]) / 255.0);
        [red, green, blue, 1.0]
    });
    let is_varied = varied.into_inner();
    let own = |record| own_color(record, whole.is_some());
    let fallback = whole.unwrap_or([1.0; 4]);
    if !is_varied {
        // Most exporters leave these bytes at zero, which does not mean black.
        let first = records.first().filter(|record| record[48..] != [0, 0]);
        part.material.color = first.and_then(own).unwrap_or(fallback);
    } else if records.iter().any(|record| own(record).is_some()) {
        part.mesh.colors =
            records.iter().flat_map(|record| [own(record).unwrap_or(fallback); 3]).collect();
    } else {
        notices.push("left out the triangles' attribute bytes, which may be colours".to_owned());
    }
    Ok((Positions::exact(triangles.into_flattened()), vec![(part, 0)]))
}

/// A triangle's own colour, at five bits a channel. VisCAM and SolidView set the top bit where
/// there is one, and start from blue. Materialise clears it, and starts from red.
fn own_color(record: &[u8; RECORD], is_materialise: bool) -> Option<[f32; 4]> {
    let bits = u16::from_le_bytes([record[48], record[49]]);
    let [low, green, high] = [0, 5, 10].map(|shift| f32::from(bits >> shift & 31) / 31.0);
    match (is_materialise, bits >> 15) {
        (true, 0) => Some([low, green, high, 1.0]),
        (false, 1) => Some([high, green, low, 1.0]),
        _ => None,
    }
}

#[inline]
fn corners(record: &[u8; RECORD]) -> [[f32; 3]; 3] {
    let floats = record[12..48].as_chunks::<4>().0;
    std::array::from_fn(|corner| {
        std::array::from_fn(|axis| f32::from_le_bytes(floats[3 * corner + axis]))
    })
}

/// Tells a wrong count from padding or a signature that happens to be as long as a triangle.
fn looks_like_a_triangle(record: &[u8; RECORD]) -> bool {
    let [a, b, c] = corners(record);
    a != b
        && b != c
        && !record.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
        && [a, b, c]
            .as_flattened()
            .iter()
            .all(|value| *value == 0.0 || (1e-20..1e12).contains(&value.abs()))
}
