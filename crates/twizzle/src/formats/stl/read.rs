use super::{binary, text};
use crate::formats::Loaded;
use crate::formats::error::Result;
use crate::{Mesh, Model, Part, Up};

pub fn read(bytes: &[u8]) -> Result<Loaded> {
    let mut notices = Vec::new();
    let (positions, mut solids) = if is_text(bytes) {
        text::read(bytes, &mut notices)?
    } else {
        binary::read(bytes, &mut notices)?
    };
    let (origin, mut positions) = positions.finish();
    for (part, start) in solids.iter_mut().rev() {
        let corners =
            if *start == 0 { std::mem::take(&mut positions) } else { positions.split_off(*start) };
        crate::error::require_at_most("vertices", Mesh::LIMIT, corners.len())?;
        let triangles = (0..corners.len() as u32 / 3)
            .map(|triangle| [3 * triangle, 3 * triangle + 1, 3 * triangle + 2])
            .collect();
        part.mesh.positions = corners;
        part.mesh.triangles = triangles;
    }
    let parts: Vec<Part> = solids.into_iter().map(|(part, _)| part).collect();
    Ok(Loaded { model: Model { origin, up: Up::Z, ..Model::new(parts) }, notices })
}

/// A binary header may start with "solid" too, but the numbers after it give it away.
fn is_text(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(400)];
    let marked = encoding_rs::Encoding::for_bom(bytes).is_some();
    !binary::has_exact_length(bytes)
        && (marked || start.iter().all(|&byte| byte >= b' ' || b"\t\n\r\x1a".contains(&byte)))
}
