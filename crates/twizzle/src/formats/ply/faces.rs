//! A PLY's `face`, `tristrips` and `edge` elements.

use super::body::{Body, Rows};
use super::header::Element;
use super::vertices::ColorColumns;
use crate::Mesh;
use crate::formats::assemble::{Group, Shape};
use crate::formats::error::{Place, Result};
use crate::formats::polygon::CORNER_LIMIT;
use crate::model::{Attribute, Seams};

/// The bits of a corner's UV and of its face's colour.
type Corner = ([u32; 2], [u32; 4]);

pub(super) struct Faces<'h> {
    vertex_count: usize,
    /// The faces of each texture, or all of them in one group.
    groups: Vec<Group>,
    seams: Seams<Corner>,
    has_uvs: bool,
    colors: Option<(&'h Element, ColorColumns)>,
    /// The faces' further properties. Row 0 is for triangles that come from strips.
    values: Vec<Attribute>,
}

impl<'h> Faces<'h> {
    pub fn new(vertex_count: usize, groups: Vec<Group>) -> Self {
        Self {
            vertex_count,
            groups,
            seams: Seams::default(),
            has_uvs: false,
            colors: None,
            values: Vec::new(),
        }
    }

    /// Vertex colours win over face colours, so `wants_colors` is for files without them.
    pub fn read_faces(
        &mut self,
        body: &mut Body<'_>,
        element: &'h Element,
        wants_colors: bool,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        let indices = index_list(element)?;
        let uvs = element.find(&["texcoord"], true);
        let texture = element.find(&["texnumber"], false);
        let color = ColorColumns::find(element).filter(|_| wants_colors);
        let mut used: Vec<usize> = [indices].into_iter().chain(uvs).chain(texture).collect();
        used.extend(color.iter().flat_map(ColorColumns::columns));
        let further = element.further_columns(&used, notices);
        self.values =
            further.iter().map(|(_, attribute)| attribute.with_values(vec![0.0])).collect();
        let has_only_corners = used.len() == 1 && further.is_empty();

        let vertex_count = self.vertex_count;
        let convert = |rows: Rows| {
            let column = &rows.columns[indices];
            let mut runs: Vec<(usize, usize)> = Vec::new();
            for row in 0..rows.count {
                let size = column.list(row).len();
                check_indices(column.list(row), vertex_count)
                    .map_err(|cause| rows.error(element, row, cause))?;
                if size > CORNER_LIMIT {
                    return Err(rows.error(
                        element,
                        row,
                        format!("it has {size} corners, and the limit is {CORNER_LIMIT}"),
                    ));
                }
                match runs.last_mut() {
                    Some((last, count)) if *last == size && has_only_corners => *count += 1,
                    _ => runs.push((size, 1)),
                }
            }
            Ok((column.values.iter().map(|&index| index as u32).collect::<Vec<u32>>(), runs, rows))
        };
        body.read(element, convert, |(mut corners, runs, rows)| {
            let mut rest = &mut corners[..];
            let mut row = 0;
            for (size, count) in runs {
                let corners = rest.split_off_mut(..size * count).unwrap_or_default();
                if uvs.is_some() || color.is_some() {
                    let uvs = uvs.map_or(&[][..], |uvs| rows.columns[uvs].list(row));
                    let color = color.as_ref().map_or([0.0; 4], |color| color.raw(&rows, row));
                    self.split_at_seams(corners, uvs, color)
                        .map_err(|cause| rows.error(element, row, cause))?;
                }
                let group = texture
                    .map_or(0, |texture| rows.columns[texture].values[row] as usize)
                    .min(self.groups.len() - 1);
                let shape = match size as u32 {
                    0 | 1 => Shape::Point,
                    2 => Shape::Line(2),
                    size => Shape::Polygon(size),
                };
                let values = if further.is_empty() { 0 } else { 1 + rows.first + row };
                self.groups[group].elements.add(shape, values as u32, corners.iter().copied());
                row += count;
            }
            for (attribute, (column, _)) in self.values.iter_mut().zip(&further) {
                attribute.values.extend(&rows.columns[*column].values);
            }
            Ok(())
        })?;
        (self.has_uvs, self.colors) = (uvs.is_some(), color.map(|color| (element, color)));
        Ok(())
    }

    fn split_at_seams(
        &mut self,
        corners: &mut [u32],
        uvs: &[f64],
        color: [f32; 4],
    ) -> Result<(), String> {
        if !uvs.is_empty() && uvs.len() != 2 * corners.len() {
            return Err(format!(
                "it has {} corners, but {} texture coordinates",
                corners.len(),
                uvs.len()
            ));
        } else if !uvs.iter().map(|&value| value as f32).chain(color).all(f32::is_finite) {
            return Err("a texture coordinate or colour is not finite".to_owned());
        }
        for (i, corner) in corners.iter_mut().enumerate() {
            let uv = uvs
                .get(2 * i..2 * i + 2)
                .map_or([0.0; 2], |uv| [uv[0] as f32, (1.0 - uv[1]) as f32]);
            *corner = self.seams.corner(*corner, (uv.map(f32::to_bits), color.map(f32::to_bits)));
        }
        Ok(())
    }

    /// -1 starts a new strip, and every other triangle is wound the other way.
    pub fn read_strips(
        &mut self,
        body: &mut Body<'_>,
        element: &Element,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        let indices = index_list(element)?;
        notices.extend(element.notice_of_unused(&[indices]));
        body.read(element, Ok, |rows| {
            for row in 0..rows.count {
                for strip in rows.columns[indices].list(row).split(|&index| index == -1.0) {
                    check_indices(strip, self.vertex_count)
                        .map_err(|cause| rows.error(element, row, cause))?;
                    let triangles =
                        crate::formats::polygon::strip(strip.len(), |i| strip[i] as u32);
                    self.groups[0].elements.add(Shape::Polygon(3), 0, triangles.flatten());
                }
            }
            Ok(())
        })
    }

    pub fn read_edges(
        &mut self,
        body: &mut Body<'_>,
        element: &Element,
        ends: [usize; 2],
    ) -> Result<()> {
        body.read(element, Ok, |rows| {
            for row in 0..rows.count {
                let ends = ends.map(|column| rows.columns[column].values[row]);
                check_indices(&ends, self.vertex_count)
                    .map_err(|cause| rows.error(element, row, cause))?;
                self.groups[0].elements.add(Shape::Line(2), 0, ends.map(|end| end as u32));
            }
            Ok(())
        })
    }

    /// Gives `vertices` the faces' UVs and colours, and returns the groups and the face values.
    pub fn finish(mut self, vertices: &mut Mesh) -> (Vec<Group>, Vec<Attribute>) {
        if !self.seams.is_empty() {
            let keys = self.seams.finish(
                vertices,
                self.groups.iter_mut().flat_map(|group| &mut group.elements.corners),
            );
            if self.has_uvs {
                vertices.uvs =
                    keys.iter().map(|key| key.unwrap_or_default().0.map(f32::from_bits)).collect();
            }
            if let Some((element, color)) = self.colors {
                vertices.colors =
                    keys.iter().map(|key| key.unwrap_or_default().1.map(f32::from_bits)).collect();
                color.scale(element, &mut vertices.colors);
                let unused = vertices.colors.iter_mut().zip(&keys).filter(|(_, key)| key.is_none());
                for (color, _) in unused {
                    *color = [1.0; 4];
                }
            }
        }
        (self.groups, self.values)
    }
}

fn index_list(element: &Element) -> Result<usize> {
    let found = element.find(&["vertex_indices", "vertex_index", "vertex_list"], true);
    found.ok_or_else(|| {
        Place::File.error(format!("the {} element has no list called vertex_indices", element.name))
    })
}

#[inline]
fn check_indices(indices: &[f64], vertex_count: usize) -> Result<(), String> {
    match indices
        .iter()
        .find(|&&index| f64::from(index as u32) != index || index >= vertex_count as f64)
    {
        Some(index) => Err(format!("there is no vertex {index} in the file")),
        None => Ok(()),
    }
}
