//! Points with no position, which depth cameras write wherever they saw nothing.

use crate::model::{gather, gather_attributes};
use crate::{Mesh, Part};

pub(super) fn is_gap(position: &[f32; 3]) -> bool {
    !position.iter().all(|value| value.is_finite())
}

/// Takes the gaps out of the parts, with the faces and lines that use them, and says so.
pub(super) fn leave_out(parts: &mut [Part]) -> Option<String> {
    // Without an early exit, this vectorises.
    let has_gaps = |part: &Part| {
        let values = part.mesh.positions.as_flattened().iter();
        values.fold(false, |found, value| found | !value.is_finite())
    };
    if !parts.iter().any(has_gaps) {
        return None;
    }
    let mut gaps_in_file: Vec<u32> = Vec::new();
    let mut triangles = 0;
    for Part { mesh, .. } in &mut *parts {
        let gaps = (0..).zip(&mesh.positions).filter(|(_, position)| is_gap(position));
        gaps_in_file.extend(
            gaps.map(|(vertex, _)| *mesh.file_indices.get(vertex as usize).unwrap_or(&vertex)),
        );
        triangles += mesh.triangles.len();
        *mesh = without_gaps(mesh);
        triangles -= mesh.triangles.len();
    }
    gaps_in_file.sort_unstable();
    gaps_in_file.dedup();
    for index in parts.iter_mut().flat_map(|part| &mut part.mesh.file_indices) {
        *index -= gaps_in_file.partition_point(|gap| gap < index) as u32;
    }
    Some(notice(gaps_in_file.len(), triangles))
}

pub(super) fn notice(points: usize, triangles: usize) -> String {
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let faces = if triangles > 0 {
        format!(", and {} with them", counted(triangles, "triangle"))
    } else {
        String::new()
    };
    format!("left out {} whose position is missing or not finite{faces}", counted(points, "point"))
}

fn without_gaps(mesh: &Mesh) -> Mesh {
    let is_there = |vertex: &u32| !is_gap(&mesh.positions[*vertex as usize]);
    let vertices: Vec<u32> = (0..mesh.positions.len() as u32).filter(is_there).collect();
    let is_whole = |triangle: &u32| mesh.triangles[*triangle as usize].iter().all(is_there);
    let triangles: Vec<u32> = (0..mesh.triangles.len() as u32).filter(is_whole).collect();
    let mut kept = Mesh {
        triangles: gather(&mesh.triangles, &triangles),
        lines: mesh.lines.iter().copied().filter(|line| line.iter().all(is_there)).collect(),
        face_attributes: gather_attributes(&mesh.face_attributes, &triangles),
        file_indices: gather(&mesh.file_indices, &vertices),
        ..mesh.gather(&vertices)
    };
    let mut places = vec![0; mesh.positions.len()];
    for (place, &vertex) in (0..).zip(&vertices) {
        places[vertex as usize] = place;
    }
    for index in kept.indices_mut() {
        *index = places[*index as usize];
    }
    kept
}
