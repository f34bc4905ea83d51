//! Makes parts out of one list of vertices and groups of elements, as OBJ and PLY have them.

use super::error::Result;
use super::polygon::Triangulator;
use crate::model::gather;
use crate::{Material, Mesh, Part};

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

/// Elements of any shape, stored as runs of equal ones.
#[derive(Default)]
pub(super) struct Elements {
    pub corners: Vec<u32>,
    /// Each shape, and how many corners in a row belong to elements of it.
    runs: Vec<(Shape, usize)>,
}

impl Elements {
    #[inline]
    pub fn add(&mut self, shape: Shape, corners: impl IntoIterator<Item = u32>) {
        let before = self.corners.len();
        self.corners.extend(corners);
        let added = self.corners.len() - before;
        match self.runs.last_mut() {
            Some((last, length)) if *last == shape => *length += added,
            _ => self.runs.push((shape, added)),
        }
    }

    /// Triangles and lines, and then loose points.
    fn resolve(mut self, positions: &[[f32; 3]]) -> (Mesh, Vec<u32>) {
        let (mut mesh, mut points) = (Mesh::default(), Vec::new());
        if let [(Shape::Polygon(3), _)] = self.runs[..] {
            self.corners.shrink_to_fit();
            mesh.triangles = bytemuck::try_cast_vec(self.corners)
                .unwrap_or_else(|(_, corners)| corners.as_chunks().0.to_vec());
            return (mesh, points);
        }
        let (mut triangulator, mut rest) = (Triangulator::default(), &self.corners[..]);
        for (shape, length) in self.runs {
            let corners;
            (corners, rest) = rest.split_at(length);
            match shape {
                Shape::Point => points.extend(corners),
                Shape::Line(size) => {
                    let pairs = corners.chunks(size as usize).flat_map(|chain| chain.windows(2));
                    mesh.lines.extend(pairs.map(|pair| [pair[0], pair[1]]));
                }
                Shape::Polygon(3) => mesh.triangles.extend(corners.as_chunks::<3>().0),
                Shape::Polygon(size) => {
                    corners.chunks(size as usize).for_each(|polygon| {
                        triangulator.add(polygon, positions, &mut mesh.triangles)
                    });
                }
            }
        }
        (mesh, points)
    }
}

#[derive(Default)]
pub(super) struct Group {
    pub name: String,
    pub material: Material,
    pub elements: Elements,
}

/// Each part gets the vertices that it uses, in order. The first also keeps those that none uses.
pub(super) fn parts(vertices: Mesh, groups: Vec<Group>) -> Result<Vec<Part>> {
    let mut drafts: Vec<(Part, Vec<u32>)> = Vec::new();
    for Group { name, material, elements } in groups {
        let (mesh, points) = elements.resolve(&vertices.positions);
        let part = Part { name, material, ..Part::default() };
        if !mesh.is_cloud() {
            drafts.push((Part { mesh, ..part.clone() }, Vec::new()));
        }
        if !points.is_empty() {
            drafts.push((part, points));
        }
    }
    if drafts.len() <= 1 {
        let part = drafts.pop().unwrap_or_default().0;
        return Ok(vec![Part {
            mesh: Mesh { triangles: part.mesh.triangles, lines: part.mesh.lines, ..vertices },
            ..part
        }]);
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
        (0..).zip(&used).for_each(|(place, &vertex)| marks[vertex as usize] = place);
        part.mesh.indices_mut().for_each(|index| *index = marks[*index as usize]);
        part.mesh = Mesh {
            triangles: part.mesh.triangles,
            lines: part.mesh.lines,
            ..vertices.gather(&used)
        };
        part.mesh.file_indices = if vertices.file_indices.is_empty() {
            used
        } else {
            gather(&vertices.file_indices, &used)
        };
        part
    };
    Ok(drafts.into_iter().map(finish).collect())
}
