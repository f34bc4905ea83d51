//! A PLY's `vertex` element.

use super::body::{Body, Rows};
use super::header::Element;
use super::layout::Layout;
use crate::Mesh;
use crate::formats::color::full_scale;
use crate::formats::error::{Place, Result};
use crate::formats::origin::Positions;
use crate::model::NumberType;

const NORMAL: [[&str; 3]; 2] = [["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]];
const UV: [[&str; 2]; 4] =
    [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];
const COLOR: [[&str; 3]; 3] =
    [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
const ALPHA: [&str; 3] = ["alpha", "a", "diffuse_alpha"];

/// Whether a property called `key`, after those called `earlier`, would be read as more than a
/// plain value. All are in lower case.
pub(super) fn has_meaning(key: &str, earlier: &[String]) -> bool {
    let is_there = |name: &&str| *name == key || earlier.iter().any(|known| known == name);
    let mut sets =
        NORMAL.iter().chain(&COLOR).map(|set| &set[..]).chain(UV.iter().map(|set| &set[..]));
    sets.any(|set| set.contains(&key) && set.iter().all(is_there))
        || (ALPHA.contains(&key) && COLOR.iter().any(|set| set.iter().all(is_there)))
}

/// Which columns hold a colour.
pub(super) struct ColorColumns {
    rgb: [usize; 3],
    alpha: Option<usize>,
}

impl ColorColumns {
    pub fn find(element: &Element) -> Option<Self> {
        let rgb = element.find_all(&COLOR)?;
        Some(Self { rgb, alpha: element.find(&ALPHA, false) })
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.rgb.into_iter().chain(self.alpha)
    }

    /// A colour as the file has it.
    pub fn raw(&self, rows: &Rows, row: usize) -> [f32; 4] {
        let [red, green, blue] = self.rgb.map(|column| rows.columns[column].values[row] as f32);
        [red, green, blue, self.alpha.map_or(1.0, |column| rows.columns[column].values[row] as f32)]
    }

    /// Brings raw colours to the range from 0 to 1, and returns what full colour and alpha were.
    pub fn scale(&self, element: &Element, colors: &mut [[f32; 4]]) -> [f32; 2] {
        let full = |column: usize, channels: std::ops::Range<usize>| {
            let values = colors.iter().flat_map(|color| &color[channels.clone()]).copied();
            match element.properties[column].kind {
                NumberType::U8 => 255.0,
                NumberType::F32 | NumberType::F64 => full_scale(values),
                NumberType::I8
                | NumberType::I16
                | NumberType::U16
                | NumberType::I32
                | NumberType::U32
                | NumberType::I64
                | NumberType::U64 => full_scale(values).max(255.0),
            }
        };
        let rgb = full(self.rgb[0], 0..3);
        let alpha = self.alpha.map_or(1.0, |column| full(column, 3..4));
        for color in colors {
            *color = [color[0] / rgb, color[1] / rgb, color[2] / rgb, color[3] / alpha];
        }
        [rgb, alpha]
    }
}

/// The origin, the vertices as a cloud, and how they were stored.
pub(super) fn read(
    body: &mut Body<'_>,
    element: &Element,
    notices: &mut Vec<String>,
) -> Result<([f64; 3], Mesh, Layout)> {
    let position = element
        .find_all(&[["x", "y", "z"]])
        .ok_or_else(|| Place::File.error("the vertices have no x, y and z"))?;
    let normal = element.find_all(&NORMAL);
    let uv = element.find_all(&UV);
    let color = ColorColumns::find(element);
    let mut standard = Vec::from_iter(["x", "y", "z"].into_iter().zip(position));
    standard.extend(NORMAL[0].into_iter().zip(normal.into_iter().flatten()));
    standard.extend(UV[0].into_iter().zip(uv.into_iter().flatten()));
    standard.extend(
        COLOR[0].into_iter().chain(["alpha"]).zip(color.iter().flat_map(ColorColumns::columns)),
    );
    let used: Vec<usize> = standard.iter().map(|(_, column)| *column).collect();
    let (further, attributes): (Vec<usize>, _) =
        element.further_columns(&used, notices).into_iter().unzip();

    let convert = |mut rows: Rows| {
        // Normals that a scanner could not estimate are NaN, which says no more than zero does.
        for column in normal.into_iter().flatten() {
            for value in rows.columns[column].values.iter_mut().filter(|value| value.is_nan()) {
                *value = 0.0;
            }
        }
        for &column in &used {
            let values = &rows.columns[column].values;
            if values.iter().fold(true, |finite, &value| finite & (value as f32).is_finite()) {
                continue;
            }
            // A point with no position is left out later, whatever else it holds.
            let has_position = |row: usize| {
                position.iter().all(|&axis| rows.columns[axis].values[row].is_finite())
            };
            if let Some(row) =
                (0..rows.count).find(|&row| !(values[row] as f32).is_finite() && has_position(row))
            {
                let name = element.properties[column].name.escape_debug();
                return Err(rows.error(
                    element,
                    row,
                    format!("{name} is {:e}, which is not finite as a 32-bit float", values[row]),
                ));
            }
        }
        let value = |column: usize, row: usize| rows.columns[column].values[row];
        let each = || 0..rows.count;
        let positions = Positions::new(
            &each().map(|row| position.map(|column| value(column, row))).collect::<Vec<_>>(),
        );
        let mut mesh = Mesh::default();
        if let Some(normal) = normal {
            mesh.normals =
                each().map(|row| normal.map(|column| value(column, row) as f32)).collect();
        }
        if let Some([u, v]) = uv {
            mesh.uvs =
                each().map(|row| [value(u, row) as f32, (1.0 - value(v, row)) as f32]).collect();
        }
        if let Some(color) = &color {
            mesh.colors = each().map(|row| color.raw(&rows, row)).collect();
        }
        Ok((positions, mesh, rows))
    };

    let mut positions = Positions::default();
    let mut all = Mesh { attributes, ..Mesh::default() };
    body.read(element, convert, |(more, mesh, rows)| {
        positions.append(&more);
        all.normals.extend(mesh.normals);
        all.uvs.extend(mesh.uvs);
        all.colors.extend(mesh.colors);
        for (attribute, &column) in all.attributes.iter_mut().zip(&further) {
            attribute.values.extend(&rows.columns[column].values);
        }
        Ok(())
    })?;
    let color_scales = color.map_or([255.0; 2], |color| color.scale(element, &mut all.colors));
    let (origin, positions) = positions.finish();
    all.positions = positions;
    if all.colors.is_empty() {
        all.colors = all.splat_colors().unwrap_or_default();
    }
    Ok((origin, all, Layout::new(element, standard, color_scales)))
}
