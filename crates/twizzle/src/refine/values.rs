//! All that a vertex carries, as one row of numbers to compare.

use crate::Mesh;

/// Differences that nobody can see: in a normal or a colour, in a UV, and in anything else, as a
/// share of its size.
const SHADE: f64 = 2e-3;
const TEXEL: f64 = 2e-5;
const SHARE: f64 = 1e-5;

/// A number, and how far another may be from it and count as the same. A label allows nothing.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub number: f64,
    pub allowed: f64,
}

impl Value {
    pub fn is_near(self, number: f64, rounding: f64) -> bool {
        (self.number - number).abs() <= self.allowed + rounding
            || (self.number.is_nan() && number.is_nan())
    }
}

/// Replaces `row` with a vertex's values. Morph targets may differ by `distance`.
pub(super) fn read(mesh: &Mesh, vertex: u32, distance: f32, row: &mut Vec<Value>) {
    let place = vertex as usize;
    row.clear();
    let mut add = |list: &[f32], width: usize, place: Option<usize>, allowed: f64| {
        for component in 0..if list.is_empty() { 0 } else { width } {
            row.push(Value {
                number: place.map_or(0.0, |place| list[place * width + component].into()),
                allowed,
            });
        }
    };
    add(mesh.normals.as_flattened(), 3, Some(place), SHADE);
    add(mesh.tangents.as_flattened(), 4, Some(place), SHADE);
    add(mesh.colors.as_flattened(), 4, Some(place), SHADE);
    add(mesh.uvs.as_flattened(), 2, Some(place), TEXEL);
    for target in &mesh.targets {
        let entry = target.vertices.binary_search(&vertex).ok();
        add(target.positions.as_flattened(), 3, entry, distance.into());
        add(target.normals.as_flattened(), 3, entry, SHADE);
        add(target.tangents.as_flattened(), 3, entry, SHADE);
    }
    let lists = mesh.targets.iter().map(|target| &target.attributes);
    for attribute in lists.chain([&mesh.attributes]).flatten() {
        let is_label = attribute.is_label() || attribute.name.starts_with("JOINTS_");
        for &number in &attribute.values[place * attribute.width..][..attribute.width] {
            row.push(Value {
                number,
                allowed: if is_label { 0.0 } else { SHARE * number.abs().max(SHADE) },
            });
        }
    }
}
