//! Between the attributes of `KHR_gaussian_splatting` and those that a mesh holds splats in.

use nalgebra::{Quaternion, UnitQuaternion};
use serde_json::{Value, json};

use crate::Mesh;
use crate::model::{Attribute, LEAST_RADIUS, NumberType, linear_to_srgb};

/// An opacity of exactly 0 or 1 has no logit. This one rounds to either as an `f32`.
const LARGEST_LOGIT: f64 = 20.0;

pub(super) const SPLATS: &str = "KHR_gaussian_splatting";

/// One of the extension's attributes.
struct Semantic {
    name: String,
    /// The mesh's scalar for each of its components.
    scalars: Vec<String>,
    to_mesh: fn(f64) -> f64,
    to_gltf: fn(f64) -> f64,
}

/// The attributes of splats that have `per_channel` coefficients beyond the base colour.
fn semantics(per_channel: usize) -> Vec<Semantic> {
    let plain = |name: &str, prefix: &str, numbers: &[usize]| Semantic {
        name: format!("{SPLATS}:{name}"),
        scalars: numbers.iter().map(|number| format!("{prefix}{number}")).collect(),
        to_mesh: |value| value,
        to_gltf: |value| value,
    };
    let mut all = vec![plain("SH_DEGREE_0_COEF_0", "f_dc_", &[0, 1, 2])];
    for coefficient in 0..per_channel {
        let degree = (coefficient + 1).isqrt();
        let name = format!("SH_DEGREE_{degree}_COEF_{}", coefficient + 1 - degree * degree);
        all.push(plain(
            &name,
            "f_rest_",
            &[0, 1, 2].map(|channel| channel * per_channel + coefficient),
        ));
    }
    all.push(Semantic {
        scalars: vec!["opacity".to_owned()],
        to_mesh: |opacity| (opacity / (1.0 - opacity)).ln().clamp(-LARGEST_LOGIT, LARGEST_LOGIT),
        to_gltf: |logit| 1.0 / (1.0 + (-logit).exp()),
        ..plain("OPACITY", "", &[])
    });
    all.push(Semantic {
        to_mesh: |radius| radius.max(LEAST_RADIUS).ln(),
        to_gltf: f64::exp,
        ..plain("SCALE", "scale_", &[0, 1, 2])
    });
    all.push(plain("ROTATION", "rot_", &[1, 2, 3, 0]));
    all
}

/// Whether a primitive has splats as only a draft of the extension laid them out.
pub(super) fn has_unknown_layout(primitive: &Value) -> bool {
    let lacks = |name: &&str| primitive["attributes"][format!("{SPLATS}:{name}")].is_null();
    !primitive["extensions"][SPLATS].is_null() && ["ROTATION", "SCALE"].iter().any(lacks)
}

/// Turns any of the extension's attributes into the mesh's own, and gives it their colours.
pub(super) fn decode(primitive: &Value, mesh: &mut Mesh) {
    let higher = format!("{SPLATS}:SH_DEGREE_");
    let coefficients = mesh.attributes.iter().filter(|it| it.name.starts_with(&higher)).count();
    if primitive["extensions"][SPLATS].is_null() || has_unknown_layout(primitive) {
        return;
    }
    let mut scalars = Vec::new();
    for semantic in semantics(coefficients.saturating_sub(1)) {
        let is_it = |it: &Attribute| it.name == semantic.name && it.width == semantic.scalars.len();
        let Some(place) = mesh.attributes.iter().position(is_it) else { continue };
        let Attribute { width, values, .. } = mesh.attributes.remove(place);
        for (component, name) in semantic.scalars.iter().enumerate() {
            let values =
                values.chunks(width).map(|row| (semantic.to_mesh)(row[component])).collect();
            scalars.push(Attribute {
                stored_as: Some(NumberType::F32),
                ..Attribute::scalar(name, values)
            });
        }
    }
    // Readers of splat PLYs expect each family in order.
    for family in scalars.chunk_by_mut(|a, b| a.name[..3] == b.name[..3]) {
        family.sort_by_cached_key(|scalar| (scalar.name.len(), scalar.name.clone()));
    }
    mesh.attributes.extend(scalars);
    if mesh.colors.is_empty() {
        mesh.colors = mesh.splat_colors().unwrap_or_default();
        if primitive["extensions"][SPLATS]["colorSpace"] == "lin_rec709_display" {
            for [rgb @ .., _] in &mut mesh.colors {
                *rgb = rgb.map(linear_to_srgb);
            }
        }
    }
}

/// The mesh's attributes with its splats as the extension has them, which the primitive is given.
pub(super) fn encode(primitive: &mut Value, mesh: &Mesh) -> Vec<Attribute> {
    let count = mesh.positions.len();
    let mut is_taken = vec![false; mesh.attributes.len()];
    let mut attributes = Vec::new();
    for semantic in semantics(mesh.numbered_scalars("f_rest_").len() / 3) {
        let width = semantic.scalars.len();
        // A flat splat's third radius stays zero.
        let mut values = vec![0.0; count * width];
        let mut is_there = false;
        for (component, name) in semantic.scalars.iter().enumerate() {
            let Some(place) =
                mesh.attributes.iter().position(|it| it.name == *name && it.width == 1)
            else {
                continue;
            };
            (is_taken[place], is_there) = (true, true);
            for (row, &value) in values.chunks_mut(width).zip(&mesh.attributes[place].values) {
                // One broken splat, which training does leave, must not cost the whole attribute.
                row[component] = Some((semantic.to_gltf)(value))
                    .filter(|it| (*it as f32).is_finite())
                    .unwrap_or(0.0);
            }
        }
        if semantic.name.ends_with("ROTATION") {
            for rotation in values.as_chunks_mut::<4>().0 {
                *rotation = UnitQuaternion::try_new(Quaternion::from(*rotation), 0.0)
                    .unwrap_or_default()
                    .coords
                    .into();
            }
        }
        if is_there {
            attributes.push(Attribute {
                name: semantic.name,
                width,
                values,
                stored_as: Some(NumberType::F32),
            });
        }
    }
    let extension = super::json::member(super::json::member(primitive, "extensions"), SPLATS);
    if extension.is_null() {
        *extension = json!({ "kernel": "ellipse", "colorSpace": "srgb_rec709_display" });
    }
    let others = mesh.attributes.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    attributes.extend(others.map(|(other, _)| other.clone()));
    attributes
}
