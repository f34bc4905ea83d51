//! The GLB wrapper round a document's JSON and its first buffer.

use std::io::{self, Write};

use crate::formats::error::{Place, Result};

const MAGIC: &[u8; 4] = b"glTF";
const JSON: &[u8; 4] = b"JSON";
const BIN: &[u8; 4] = b"BIN\0";

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Json,
    Binary,
    Vrm,
}

/// The JSON, and the binary chunk if there is one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes, None));
    }
    let cut_off = || Place::Byte(bytes.len()).error("the file is cut off");
    let word = |at: usize| {
        bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .map(|&word| u32::from_le_bytes(word) as usize)
            .ok_or_else(cut_off)
    };
    match (word(4)?, word(8)?) {
        (2, length) if length <= bytes.len() => {
            let mut json = None;
            let mut bin = None;
            let mut at = 12;
            while at + 8 <= length {
                let chunk = bytes[at + 8..].get(..word(at)?).ok_or_else(cut_off)?;
                match &bytes[at + 4..at + 8] {
                    kind if kind == JSON => _ = json.get_or_insert(chunk),
                    kind if kind == BIN => _ = bin.get_or_insert(chunk),
                    _ => {}
                }
                at += 8 + chunk.len();
            }
            Ok((json.ok_or_else(|| Place::Byte(12).error("there is no JSON chunk"))?, bin))
        }
        (2, length) => Err(Place::Byte(bytes.len())
            .error(format!("the file is cut off: it declares {length} bytes"))),
        (version, _) => {
            Err(Place::Byte(4)
                .error(format!("this is glTF {version}, and only glTF 2 is supported")))
        }
    }
}

pub(super) fn join(json: &[u8], bin: &[&[u8]], out: &mut dyn Write) -> io::Result<()> {
    let bin_length: usize = bin.iter().map(|piece| piece.len()).sum();
    let chunks = [(JSON, &[json][..], json.len(), b' '), (BIN, bin, bin_length, 0)];
    let chunks = &chunks[..if bin_length == 0 { 1 } else { 2 }];
    let total: usize =
        12 + chunks.iter().map(|chunk| 8 + chunk.2.next_multiple_of(4)).sum::<usize>();
    let total = u32::try_from(total).map_err(|_| {
        io::Error::other("a GLB holds at most 4 GiB; a .gltf or a .ply can hold more")
    })?;
    out.write_all([*MAGIC, 2_u32.to_le_bytes(), total.to_le_bytes()].as_flattened())?;
    for &(kind, pieces, length, padding) in chunks {
        let padded = length.next_multiple_of(4);
        out.write_all([(padded as u32).to_le_bytes(), *kind].as_flattened())?;
        pieces.iter().try_for_each(|piece| out.write_all(piece))?;
        out.write_all(&[padding; 3][..padded - length])?;
    }
    Ok(())
}
