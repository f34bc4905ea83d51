//! Makes parts out of one list of vertices and groups of elements, as OBJ and PLY have them.

use super::error::Result;
use super::gaps;
use super::polygon::Triangulator;
use crate::model::{Attribute, gather, gather_attributes};
use crate::{Material, Mesh, Model, Part};

/// The most parts in a model.
const PART_LIMIT: usize = 1_000_000;

pub(super) fn check_part_count(count: usize) -> Result<()> {
    Ok(crate::error::require_at_most("parts", PART_LIMIT, count)?)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Point,
    /// A chain through this many corners.
    Line(u32),
    Polygon(u32),
}

/// Elements in a row that have one shape and the same face values.
struct Run {
    shape: Shape,
    /// The row of the face values that they share.
    row: u32,
    corner_count: usize,
}

/// Elements of any shape.
#[derive(Default)]
pub(super) struct Elements {
    pub corners: Vec<u32>,
    runs: Vec<Run>,
}

impl Elements {
    /// Adds elements of one shape, whose values are in this row of the table of face values.
    #[inline]
    pub fn add(&mut self, shape: Shape, row: u32, corners: impl IntoIterator<Item = u32>) {
        let before = self.corners.len();
        self.corners.extend(corners);
        let corner_count = self.corners.len() - before;
        match self.runs.last_mut() {
            Some(last) if (last.shape, last.row) == (shape, row) => {
                last.corner_count += corner_count
            }
            _ => self.runs.push(Run { shape, row, corner_count }),
        }
    }

    /// Triangles and lines, and then loose points.
    fn resolve(mut self, positions: &[[f32; 3]], face_values: &[Attribute]) -> (Mesh, Vec<u32>) {
        let mut mesh = Mesh::default();
        let mut points = Vec::new();
        if let ([Run { shape: Shape::Polygon(3), .. }], []) = (&self.runs[..], face_values) {
            self.corners.shrink_to_fit();
            mesh.triangles = bytemuck::try_cast_vec(self.corners)
                .unwrap_or_else(|(_, corners)| corners.as_chunks().0.to_vec());
            return (mesh, points);
        }
        let mut triangulator = Triangulator::default();
        let mut rest = &self.corners[..];
        let mut rows = Vec::new();
        for Run { shape, row, corner_count } in self.runs {
            let corners;
            (corners, rest) = rest.split_at(corner_count);
            match shape {
                Shape::Point => points.extend(corners),
                Shape::Line(size) => {
                    mesh.lines.extend(
                        corners.chunks(size as usize).flat_map(|chain| chain.array_windows()),
                    );
                }
                Shape::Polygon(3) => mesh.triangles.extend(corners.as_chunks::<3>().0),
                Shape::Polygon(size) => {
                    for polygon in corners.chunks(size as usize) {
                        triangulator.add(polygon, positions, &mut mesh.triangles);
                    }
                }
            }
            if !face_values.is_empty() {
                rows.resize(mesh.triangles.len(), row);
            }
        }
        if !rows.is_empty() {
            mesh.face_attributes = gather_attributes(face_values, &rows);
        }
        (mesh, points)
    }
}

#[derive(Default)]
pub(super) struct Group {
    pub name: String,
    /// The OBJ object that it is a named group of, or empty.
    pub object: String,
    pub material: Material,
    pub elements: Elements,
}

/// A model with a part for each group. Vertices whose position is not finite are left out.
pub(super) fn model(
    vertices: Mesh,
    groups: Vec<Group>,
    face_values: &[Attribute],
    notices: &mut Vec<String>,
) -> Result<Model> {
    let mut runs = groups.iter().flat_map(|group| &group.elements.runs);
    let had_polygons = runs.any(|run| matches!(run.shape, Shape::Polygon(4..)));
    let mut parts = parts(vertices, groups, face_values)?;
    notices.extend(gaps::leave_out(&mut parts));
    Ok(Model { had_polygons, ..Model::new(parts) })
}

/// Each part gets the vertices that it uses, in order. The first also keeps those that none uses.
fn parts(vertices: Mesh, groups: Vec<Group>, face_values: &[Attribute]) -> Result<Vec<Part>> {
    let mut drafts: Vec<(Part, Vec<u32>)> = Vec::new();
    for Group { name, object, material, elements } in groups {
        let (mesh, points) = elements.resolve(&vertices.positions, face_values);
        let mut part = Part { name, material, ..Part::default() };
        part.source.object = object;
        if !mesh.is_cloud() {
            drafts.push((Part { mesh, ..part.clone() }, Vec::new()));
        }
        if !points.is_empty() {
            drafts.push((part, points));
        }
    }
    if drafts.len() <= 1 {
        let part = drafts.pop().unwrap_or_default().0;
        return Ok(vec![Part { mesh: vertices.with_elements(part.mesh), ..part }]);
    }
    check_part_count(drafts.len())?;

    // Which part last used each vertex, and later where in that part it went.
    const UNUSED: u32 = u32::MAX;
    let mut marks = vec![UNUSED; vertices.positions.len()];
    for (number, (part, used)) in (0..).zip(&mut drafts) {
        let indices =
            std::mem::take(used).into_iter().chain(part.mesh.indices_mut().map(|index| *index));
        *used = indices
            .filter(|&vertex| std::mem::replace(&mut marks[vertex as usize], number) != number)
            .collect();
    }
    drafts[0]
        .1
        .extend((0..).zip(&marks).filter(|(_, mark)| **mark == UNUSED).map(|(vertex, _)| vertex));
    let finish = |(mut part, mut used): (Part, Vec<u32>)| {
        used.sort_unstable();
        for (place, &vertex) in (0..).zip(&used) {
            marks[vertex as usize] = place;
        }
        for index in part.mesh.indices_mut() {
            *index = marks[*index as usize];
        }
        part.mesh = vertices.gather(&used).with_elements(part.mesh);
        part.mesh.file_indices = if vertices.file_indices.is_empty() {
            used
        } else {
            gather(&vertices.file_indices, &used)
        };
        part
    };
    Ok(drafts.into_iter().map(finish).collect())
}
