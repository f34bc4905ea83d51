//! Lengths that a node's scale does not reach, and that must follow a change of unit themselves.

use std::collections::HashMap;

use serde_json::Value;

use super::accessor::Decoder;
use super::animation::rewrite_keys;
use super::builder::Builder;
use super::json::list;
use super::scene::Scene;

const LIGHTS: &str = "/extensions/KHR_lights_punctual/lights";

/// A list, a length in each of its entries, and which entries have it in world units.
type Length = (&'static str, &'static str, fn(&Value) -> bool);

const LENGTHS: [Length; 10] = [
    ("/cameras", "perspective/znear", |_| true),
    ("/cameras", "perspective/zfar", |_| true),
    ("/cameras", "orthographic/znear", |_| true),
    ("/cameras", "orthographic/zfar", |_| true),
    ("/cameras", "orthographic/xmag", |_| true),
    ("/cameras", "orthographic/ymag", |_| true),
    (LIGHTS, "range", |_| true),
    ("/materials", "extensions/KHR_materials_volume/attenuationDistance", |_| true),
    ("/materials", "extensions/VRMC_materials_mtoon/outlineWidthFactor", |material| {
        material["extensions"]["VRMC_materials_mtoon"]["outlineWidthMode"] == "worldCoordinates"
    }),
    ("/extensions/VRM/materialProperties", "floatProperties/_OutlineWidth", |material| {
        material["floatProperties"]["_OutlineWidthMode"].as_f64() == Some(1.0)
    }),
];

/// Scales the document's lengths, and the animations that drive them.
pub(super) fn scale(
    builder: &mut Builder<'_>,
    decoder: &Decoder<'_>,
    scene: &Scene<'_>,
    scale: f64,
) {
    let entries = |pointer| scene.json.pointer(pointer).map_or(&[][..], list).iter().enumerate();
    let mut factors = HashMap::new();
    for (owners, length, applies) in LENGTHS {
        for (number, _) in entries(owners).filter(|(_, entry)| applies(entry)) {
            factors.insert(format!("{owners}/{number}/{length}"), scale);
        }
    }
    // A lamp's light falls off with the square of the distance.
    for (number, _) in
        entries(LIGHTS).filter(|(_, it)| it["type"] == "point" || it["type"] == "spot")
    {
        factors.insert(format!("{LIGHTS}/{number}/intensity"), scale * scale);
        if let Some(Value::Object(light)) = builder.json.pointer_mut(&format!("{LIGHTS}/{number}"))
        {
            light.entry("intensity").or_insert(1.into());
        }
    }
    for (pointer, &factor) in &factors {
        multiply(builder.json.pointer_mut(pointer), factor);
    }
    let pick = |channel: &_| factors.get(super::channels::pointer(channel)?);
    rewrite_keys(builder, decoder, scene, pick, |factor, keys| {
        for value in &mut keys.values {
            *value = (f64::from(*value) * factor) as f32;
        }
    });
}

/// Multiplies a number, if there is one.
pub(super) fn multiply(number: Option<&mut Value>, factor: f64) {
    if let Some(number) = number.filter(|_| factor != 1.0)
        && let Some(value) = number.as_f64()
    {
        *number = (value * factor).into();
    }
}
