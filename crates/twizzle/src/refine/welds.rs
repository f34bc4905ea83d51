//! Welding a deformed model's ends.

use super::surface::NONE;
use super::values;
use crate::error::{Result, require_length};
use crate::model::{gather, gather_attributes};
use crate::{Mesh, Model};

/// A vertex is compared with this many of the others in its place. A tip can have thousands.
const MOST_COMPARED: usize = 16;

/// A vertex or a triangle, by its part and its number there.
pub(super) type Item = [u32; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Welds {
    /// Sets of vertices that all take the first one's place.
    pub vertices: Vec<Vec<Item>>,
    /// Triangles that end up inside.
    pub caps: Vec<Item>,
    /// Each part's vertices and triangles, counted.
    pub counts: Vec<[usize; 2]>,
}

impl Welds {
    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty()
    }

    /// That the model is the one that these were found on.
    pub fn check(&self, model: &Model) -> Result<()> {
        if !self.is_empty() {
            require_length("parts, as were subdivided", self.counts.len(), model.parts.len())?;
            for (mesh, &[vertices, triangles]) in model.meshes().zip(&self.counts) {
                require_length("vertices, as were subdivided", vertices, mesh.positions.len())?;
                require_length("triangles, as were subdivided", triangles, mesh.triangles.len())?;
            }
        }
        Ok(())
    }

    pub fn apply(&self, model: &mut Model) {
        if self.is_empty() {
            return;
        }
        let mut in_file =
            model.file_order().map(|order| Vec::from_iter(0..order.firsts.len() as u32));
        // What each welded vertex becomes: itself, or one that carries the same.
        let mut stand_ins = Vec::from_iter(self.counts.iter().map(|counts| vec![NONE; counts[0]]));
        let mut is_cap = Vec::from_iter(self.counts.iter().map(|counts| vec![false; counts[1]]));
        let mut rows = [Vec::new(), Vec::new()];
        let slack = model.bounds().map_or(0.0, |bounds| 1e-5 * bounds.radius());
        for set in &self.vertices {
            let leader = &model.parts[set[0][0] as usize].mesh;
            let place = leader.positions[set[0][1] as usize];
            let file_index = leader.file_indices.get(set[0][1] as usize).copied();
            let mut kept = Vec::<Item>::new();
            for &[part, vertex] in set {
                let mesh = &mut model.parts[part as usize].mesh;
                mesh.positions[vertex as usize] = place;
                if let (Some(in_file), Some(index)) = (&mut in_file, file_index) {
                    in_file[mesh.file_indices[vertex as usize] as usize] = index;
                }
                let [own, other] = &mut rows;
                values::read(mesh, vertex, slack, own);
                let alike = kept.iter().take(MOST_COMPARED).find(|known| {
                    known[0] == part && {
                        values::read(mesh, known[1], slack, other);
                        own.iter().zip(&*other).all(|(own, other)| own.is_near(other.number, 0.0))
                    }
                });
                let stand_in = alike.map_or(vertex, |known| known[1]);
                stand_ins[part as usize][vertex as usize] = stand_in;
                kept.extend((stand_in == vertex).then_some([part, vertex]));
            }
        }
        for &[part, triangle] in &self.caps {
            is_cap[part as usize][triangle as usize] = true;
        }
        for ((part, stand_ins), is_cap) in model.parts.iter_mut().zip(&stand_ins).zip(&is_cap) {
            part.mesh = welded(&part.mesh, stand_ins, is_cap);
        }
        renumber_file(model, in_file.as_deref().unwrap_or_default());
    }
}

/// Without the caps, the triangles that have collapsed, and the vertices that only those used.
fn welded(mesh: &Mesh, stand_ins: &[u32], is_cap: &[bool]) -> Mesh {
    let stand_in = |vertex: u32| {
        Some(stand_ins[vertex as usize]).filter(|&other| other != NONE).unwrap_or(vertex)
    };
    let mut is_kept = Vec::from_iter(stand_ins.iter().map(|&other| other == NONE));
    let mut sources = Vec::new();
    for (triangle, number) in mesh.triangles.iter().zip(0..) {
        let has_collapsed = (0..3).any(|side| {
            let [a, b] = [triangle[side] as usize, triangle[(side + 1) % 3] as usize];
            stand_ins[a] != NONE && mesh.positions[a] == mesh.positions[b]
        });
        if is_cap[number as usize] {
            for &vertex in triangle {
                is_kept[vertex as usize] = false;
            }
        } else if !has_collapsed {
            sources.push(number);
        }
    }
    let mut elements = Mesh {
        triangles: gather(&mesh.triangles, &sources),
        lines: mesh.lines.clone(),
        outline: mesh.outline.clone(),
        face_attributes: gather_attributes(&mesh.face_attributes, &sources),
        ..Mesh::default()
    };
    let mut indices = [
        elements.triangles.as_flattened_mut(),
        elements.lines.as_flattened_mut(),
        elements.outline.as_flattened_mut(),
    ];
    for index in indices.iter_mut().flat_map(|list| list.iter_mut()) {
        *index = stand_in(*index);
        is_kept[*index as usize] = true;
    }
    let (kept, places) = compacted(&is_kept);
    for index in indices.iter_mut().flat_map(|list| list.iter_mut()) {
        *index = places[*index as usize];
    }
    Mesh {
        file_indices: gather(&mesh.file_indices, &kept),
        ..mesh.gather(&kept).with_elements(elements)
    }
}

/// Gives welded vertices one number in the file, and closes the gaps. With no `leaders`, the file's order was not known.
fn renumber_file(model: &mut Model, leaders: &[u32]) {
    let mut is_used = vec![false; leaders.len()];
    for part in &mut model.parts {
        part.mesh.file_indices = gather(leaders, &part.mesh.file_indices);
        for &index in &part.mesh.file_indices {
            is_used[index as usize] = true;
        }
    }
    let places = compacted(&is_used).1;
    for part in &mut model.parts {
        part.mesh.file_indices = gather(&places, &part.mesh.file_indices);
    }
}

/// The items that are kept, and each item's place among those.
fn compacted(is_kept: &[bool]) -> (Vec<u32>, Vec<u32>) {
    let mut kept = Vec::new();
    let mut places = Vec::new();
    for (&is_kept, item) in is_kept.iter().zip(0..) {
        places.push(kept.len() as u32);
        kept.extend(is_kept.then_some(item));
    }
    (kept, places)
}
