//! Which extensions a document can be read with, and which stay true through an edit.

use std::collections::BTreeSet;

use serde_json::Value;

use super::json::{list, remove, remove_extension};
use super::splats::SPLATS;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const LEVELS_OF_DETAIL: &str = "MSFT_lod";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const OUTLINE: &str = "CESIUM_primitive_outline";
pub(super) const POINTER: &str = "KHR_animation_pointer";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
/// These two list a mesh's edges or vertices in ways that an edit cannot follow.
pub(super) const EDGE_VISIBILITY: &str = "EXT_mesh_primitive_edge_visibility";
pub(super) const MANIFOLD: &str = "EXT_mesh_manifold";

/// Extensions that we follow, or that say nothing of the geometry. A final `_` stands for a family.
const KNOWN: &[&str] = &[
    DRACO,
    INSTANCING,
    LEVELS_OF_DETAIL,
    MESHOPT[0],
    MESHOPT[1],
    OUTLINE,
    POINTER,
    SPLATS,
    VISIBILITY,
    "EXT_lights_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_texture_",
    "KHR_xmp",
    "KHR_xmp_",
    "MSFT_packing_",
    "MSFT_texture_",
    "VRM",
    "VRMC_materials_",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_vrm",
];

fn is_known(name: &str) -> bool {
    KNOWN.iter().any(|known| name == *known || (known.ends_with('_') && name.starts_with(known)))
}

/// Whether a file that requires this extension can be read.
pub(super) fn is_readable(name: &str) -> bool {
    is_known(name) || name.starts_with("VRM")
}

/// The name of every extension that something in the document has.
pub(super) fn in_use(json: &Value) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let mut waiting = vec![json];
    while let Some(value) = waiting.pop() {
        waiting.extend(list(value));
        for (key, member) in value.as_object().into_iter().flatten() {
            if key == "extensions" {
                names.extend(
                    member.as_object().into_iter().flatten().map(|(name, _)| name.as_str()),
                );
            }
            if key != "extras" && (member.is_object() || member.is_array()) {
                waiting.push(member);
            }
        }
    }
    names
}

/// Those in the document that an edit may have outdated.
pub(super) fn unknown(json: &Value) -> Vec<&str> {
    let mut primitives = list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let has_odd_splats = primitives.any(super::splats::has_unknown_layout);
    let mut names = in_use(json);
    names.extend(list(&json["extensionsUsed"]).iter().filter_map(Value::as_str));
    names
        .into_iter()
        .filter(|&name| !is_known(name) || (name == SPLATS && has_odd_splats))
        .collect()
}

/// Takes an extension off an object, and returns a notice if it was there.
pub(super) fn drop_outdated(object: &mut Value, name: &str) -> Option<String> {
    remove_extension(object, name)
        .map(|_| format!("left out the extension {name}, which the edit has outdated"))
}

/// Declares the extensions that an edit can add, and no longer those that it has removed.
pub(super) fn update_declarations(json: &mut Value, original: &Value) {
    let [before, now] = [original, json].map(in_use);
    let gone: Vec<String> = before.difference(&now).map(|&name| name.to_owned()).collect();
    if now.contains(SPLATS) && !list(&json["extensionsUsed"]).iter().any(|name| name == SPLATS) {
        super::json::push(json, "extensionsUsed", SPLATS);
    }
    for key in ["extensionsUsed", "extensionsRequired"] {
        let Some(names) = json.get_mut(key).and_then(Value::as_array_mut) else { continue };
        names.retain(|name| !gone.iter().any(|gone| name == gone));
        if names.is_empty() {
            remove(json, key);
        }
    }
}
