//! A PLY's `vertex` element.

use super::body::{Body, Rows};
use super::header::Element;
use crate::Mesh;
use crate::formats::color::full_scale;
use crate::formats::error::{Place, Result};
use crate::formats::origin::Positions;
use crate::formats::scalar::Scalar;
use crate::model::Attribute;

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

    /// Brings raw colours to the range from 0 to 1.
    pub fn scale(&self, element: &Element, colors: &mut [[f32; 4]]) {
        let full = |column: usize, channels: std::ops::Range<usize>| {
            let values = colors.iter().flat_map(|color| &color[channels.clone()]).copied();
            match element.properties[column].kind {
                Scalar::U8 => 255.0,
                Scalar::F32 | Scalar::F64 => full_scale(values),
                _ => full_scale(values).max(255.0),
            }
        };
        let (rgb, alpha) =
            (full(self.rgb[0], 0..3), self.alpha.map_or(1.0, |column| full(column, 3..4)));
        for color in colors {
            *color = [color[0] / rgb, color[1] / rgb, color[2] / rgb, color[3] / alpha];
        }
    }
}

/// The origin, and the vertices as a cloud.
pub(super) fn read(
    body: &mut Body<'_>,
    element: &Element,
    notices: &mut Vec<String>,
) -> Result<([f64; 3], Mesh)> {
    let position = element
        .find_all(&[["x", "y", "z"]])
        .ok_or_else(|| Place::File.error("the vertices have no x, y and z"))?;
    let normal = element.find_all(&NORMAL);
    let uv = element.find_all(&UV);
    let color = ColorColumns::find(element);
    let mut used: Vec<usize> = position
        .into_iter()
        .chain(normal.into_iter().flatten())
        .chain(uv.into_iter().flatten())
        .collect();
    used.extend(color.iter().flat_map(ColorColumns::columns));
    let is_further =
        |column: &usize| !used.contains(column) && element.properties[*column].list.is_none();
    let further: Vec<usize> = (0..element.properties.len()).filter(is_further).collect();
    super::read::note_unused(element, used.iter().chain(&further).copied(), notices);

    let convert = |mut rows: Rows| {
        // Normals that a scanner could not estimate are NaN, which says no more than zero does.
        for column in normal.into_iter().flatten() {
            rows.columns[column]
                .values
                .iter_mut()
                .filter(|value| value.is_nan())
                .for_each(|value| *value = 0.0);
        }
        for &column in &used {
            let values = &rows.columns[column].values;
            if !values.iter().fold(true, |finite, &value| finite & (value as f32).is_finite()) {
                let row = values.iter().take_while(|&&value| (value as f32).is_finite()).count();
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
    let attributes = further
        .iter()
        .map(|&column| Attribute::scalar(&element.properties[column].name, Vec::new()))
        .collect();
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
    if let Some(color) = color {
        color.scale(element, &mut all.colors);
    }
    let (origin, positions) = positions.finish();
    Ok((origin, Mesh { positions, ..all }))
}
