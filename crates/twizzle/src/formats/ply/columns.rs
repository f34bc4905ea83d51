//! The properties that a mesh is saved with: their names, types and order.

use std::ops::Range;

use super::layout::Layout;
use super::vertices::has_meaning;
use crate::formats::text::Names;
use crate::model::{Attribute, NumberType};
use crate::{Mesh, Model};

pub(super) struct Column<'a> {
    pub name: String,
    pub kind: NumberType,
    /// Its numbers in some rows.
    pub values: Box<dyn Fn(Range<usize>) -> Vec<f64> + Sync + 'a>,
}

impl<'a> Column<'a> {
    fn new<T: Sync>(
        name: &str,
        kind: NumberType,
        items: &'a [T],
        value: impl Fn(&T) -> f64 + Sync + 'a,
    ) -> Self {
        let values = move |rows: Range<usize>| items[rows].iter().map(&value).collect();
        Self { name: name.to_owned(), kind, values: Box::new(values) }
    }
}

/// A model that came from a PLY gets that file's names, types and order, wherever they still fit.
pub(super) fn of_vertices<'a>(model: &Model, mesh: &'a Mesh, names: &mut Names) -> Vec<Column<'a>> {
    let layout = Layout::of(model);
    let stored = |name: &str| layout.and_then(|layout| layout.property(name));
    let name_of = |name: &'static str| stored(name).map_or(name, |stored| &stored.0);
    let float_type = |name: &str| match stored(name) {
        Some((_, NumberType::F64)) => NumberType::F64,
        _ => NumberType::F32,
    };
    let mut columns = Vec::new();
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let kind = if model.origin == [0.0; 3] { float_type(name) } else { NumberType::F64 };
        let origin = model.origin[axis];
        let coordinate = move |position: &[f32; 3]| {
            // Adding zero would lose the sign of a negative zero.
            if origin == 0.0 { position[axis].into() } else { origin + f64::from(position[axis]) }
        };
        columns.push(Column::new(name_of(name), kind, &mesh.positions, coordinate));
    }
    for (axis, name) in
        ["nx", "ny", "nz"].into_iter().enumerate().filter(|_| !mesh.normals.is_empty())
    {
        columns.push(Column::new(name_of(name), float_type(name), &mesh.normals, move |normal| {
            normal[axis].into()
        }));
    }
    if !mesh.uvs.is_empty() {
        columns.push(Column::new(name_of("s"), float_type("s"), &mesh.uvs, |uv| uv[0].into()));
        columns
            .push(Column::new(name_of("t"), float_type("t"), &mesh.uvs, |uv| (1.0 - uv[1]).into()));
    }
    // Splats have their colours among their own values.
    if !mesh.colors.is_empty() && (stored("red").is_some() || mesh.splat_colors().is_none()) {
        let has_alpha =
            stored("alpha").is_some() || mesh.colors.iter().any(|color| color[3] != 1.0);
        for (channel, name) in ["red", "green", "blue", "alpha"]
            .into_iter()
            .enumerate()
            .take(3 + usize::from(has_alpha))
        {
            let own = stored(name)
                .zip(layout)
                .map(|(stored, layout)| (stored.1, layout.color_scales[channel / 3]));
            let (kind, full) = own.unwrap_or((NumberType::U8, 255.0));
            let rounding = if kind.is_integer() { 0.5 } else { 0.0 };
            let level = move |color: &[f32; 4]| f64::from(color[channel] * full + rounding);
            columns.push(Column::new(name_of(name), kind, &mesh.colors, level));
        }
    }
    add_attributes(&mut columns, &mesh.attributes, names, has_meaning);
    let rank = |column: &Column<'_>| layout.map_or(0, |layout| layout.rank(&column.name)) as f64;
    let order = crate::sorting::ascending(&mut columns.iter().map(rank));
    let mut columns: Vec<_> = columns.into_iter().map(Some).collect();
    order.into_iter().filter_map(|place| columns[place].take()).collect()
}

pub(super) fn of_faces<'a>(mesh: &'a Mesh, names: &mut Names) -> Vec<Column<'a>> {
    let mut columns = Vec::new();
    add_attributes(&mut columns, &mesh.face_attributes, names, |key, _| {
        matches!(key, "vertex_indices" | "texnumber")
    });
    columns
}

/// `is_reserved` says whether a name, after some others, would be read as more than a plain value.
fn add_attributes<'a>(
    columns: &mut Vec<Column<'a>>,
    attributes: &'a [Attribute],
    names: &mut Names,
    is_reserved: fn(&str, &[String]) -> bool,
) {
    let mut keys: Vec<String> = columns.iter().map(|column| column.name.to_lowercase()).collect();
    for attribute in attributes.iter().filter(|attribute| attribute.width == 1) {
        let name = names.as_one_word(&attribute.name, |word| {
            let mut name = word.replace("end_header", "end-header");
            let is_taken =
                |key: String| key.is_empty() || keys.contains(&key) || is_reserved(&key, &keys);
            while is_taken(name.to_lowercase()) {
                name.push('_');
            }
            name
        });
        keys.push(name.to_lowercase());
        columns.push(Column::new(&name, type_for(attribute), &attribute.values, |&value| value));
    }
}

/// The attribute's own type if that still holds it, or else the smallest float that does.
fn type_for(attribute: &Attribute) -> NumberType {
    // Text such as 0.85 has more bits than a float, but no more digits.
    let fits_f32 = |&value: &f64| {
        value.is_nan()
            || f64::from(value as f32) == value
            || (value as f32).to_string().parse() == Ok(value)
    };
    attribute.stored_as.filter(|kind| kind.holds(&attribute.values)).unwrap_or_else(|| {
        if attribute.values.iter().all(fits_f32) { NumberType::F32 } else { NumberType::F64 }
    })
}
