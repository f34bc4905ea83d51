//! A glTF as its file has it, with all its buffers and pictures at hand.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use serde_json::Value;

use super::container;
use super::extensions::{self, MESHOPT};
use super::json::{Item, list};
use crate::formats::companions::picture_kind;
use crate::formats::error::{Place, Result};
use crate::formats::text::{decode, quoted};
use crate::formats::{Companions, Role};
use crate::{Material, Model};

pub(super) struct Document {
    pub id: u64,
    pub json: Value,
    /// Empty for a buffer that only stands in for compressed data.
    pub buffers: Vec<Vec<u8>>,
    /// For each image that has a URI, its file or why there is none.
    pub image_files: Vec<Option<Result<Vec<u8>, String>>>,
    /// The size of the file and its buffers.
    pub size: usize,
    /// The model's origin, and each part's material, as they were read.
    pub origin: [f64; 3],
    pub materials: Vec<Material>,
}

impl Document {
    pub fn parse(bytes: &[u8], companions: &mut dyn Companions) -> Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        if bytes.is_empty() {
            return Err(Place::File.error("the file is empty".to_owned()));
        }
        let (text, mut bin) = container::split(bytes)?;
        let json: Value =
            serde_json::from_str(decode(text).trim_end_matches('\0')).map_err(|error| {
                Place::File.error(format!("not glTF, since its JSON is faulty: {error}"))
            })?;
        let root = Item::root(&json);
        let version = root.get("asset").get("version");
        if !version.text().starts_with("2.") {
            return Err(version.error("only glTF 2 is supported"));
        }
        for name in root.get("extensionsRequired").items() {
            if !extensions::is_readable(name.text()) {
                return Err(name.error(format!(
                    "the file cannot be read without the extension {}",
                    quoted(name.text())
                )));
            }
        }

        let mut size = bytes.len();
        let mut buffers = Vec::new();
        let mut fetch = |uri: &Item<'_>, role| fetch(uri.text(), role, companions);
        for buffer in root.get("buffers").items() {
            let is_fallback =
                MESHOPT.iter().any(|name| buffer.value["extensions"][name]["fallback"] == true);
            let mut data = match (buffer.optional("uri"), bin.take()) {
                _ if is_fallback => Vec::new(),
                (Some(uri), _) => fetch(&uri, Role::Buffer)
                    .map_err(|cause| uri.error(format!("{}: {cause}", quoted(uri.text()))))?,
                (None, bin) => bin.unwrap_or_default().to_vec(),
            };
            let declared = buffer.get("byteLength").whole()?;
            if data.len() < declared
                && (!data.is_empty() || (buffer.optional("uri").is_some() && !is_fallback))
            {
                return Err(buffer
                    .error(format!("it is cut off after {} of its {declared} bytes", data.len())));
            }
            data.truncate(declared);
            size += data.len();
            buffers.push(data);
        }
        let mut picture = |uri| {
            fetch(&uri, Role::Picture).and_then(|file| {
                picture_kind(&file).map(|_| file).ok_or("not a picture".to_owned())
            })
        };
        let image_files = root
            .get("images")
            .items()
            .map(|image| image.optional("uri").map(&mut picture))
            .collect();
        let id = COUNT.fetch_add(1, Ordering::Relaxed);
        Ok(Self { id, json, buffers, image_files, size, origin: [0.0; 3], materials: Vec::new() })
    }

    /// The document that a model was read from, if it was a glTF.
    pub fn of(model: &Model) -> Option<Arc<Self>> {
        model.document.clone()?.downcast().ok()
    }

    /// The bytes that a buffer view, or a compression extension in one, points at.
    pub fn bytes(&self, range: &Item<'_>) -> Result<&[u8]> {
        let buffer = &self.buffers[range.get("buffer").index_into("buffers")?];
        let offset = range.whole_or("byteOffset", 0)?;
        let length = range.get("byteLength").whole()?;
        let bytes = buffer.get(offset..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| {
            range.error(format!("it reaches past the {} bytes of its buffer", buffer.len()))
        })
    }
}

fn fetch(uri: &str, role: Role, companions: &mut dyn Companions) -> Result<Vec<u8>, String> {
    match uri.strip_prefix("data:") {
        Some(data) => {
            let (_, encoded) = data.split_once(";base64,").ok_or("a data URI must be in base64")?;
            STANDARD_PAD_INDIFFERENT
                .decode(encoded)
                .map_err(|error| format!("faulty base64: {error}"))
        }
        None => {
            companions.read(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy(), role)
        }
    }
}

/// What a model's glTF has beyond its parts, and so only another glTF can keep.
pub fn structure(model: &Model) -> Vec<&'static str> {
    let Some(document) = Document::of(model) else { return Vec::new() };
    let json = &document.json;
    let has_more_than_color = |material: &Value| {
        let pbr = &material["pbrMetallicRoughness"];
        let has = |key: &str| !material[key].is_null();
        ["normalTexture", "occlusionTexture", "emissiveTexture", "extensions"].into_iter().any(has)
            || !pbr["metallicRoughnessTexture"].is_null()
            || pbr["metallicFactor"].as_f64() != Some(0.0)
            || list(&material["emissiveFactor"]).iter().any(|channel| channel.as_f64() != Some(0.0))
    };
    let has = |list: &str| !json[list][0].is_null();
    let has_extension = |start: &str| {
        json["extensions"]
            .as_object()
            .is_some_and(|all| all.keys().any(|name| name.contains(start)))
    };
    let found = [
        ("skins", has("skins")),
        ("animations", has("animations")),
        ("cameras", has("cameras")),
        ("lights", has_extension("_lights_")),
        (
            "the hierarchy of nodes",
            list(&json["nodes"]).iter().any(|node| !node["children"][1].is_null()),
        ),
        ("hidden nodes, levels of detail and other scenes", !model.hidden_parts.is_empty()),
        ("the avatar's data and licence", has_extension("VRM")),
        ("the copyright notice", json["asset"]["copyright"].is_string()),
        ("outlines", model.meshes().any(|mesh| !mesh.outline.is_empty())),
        ("extensions' data", !extensions::unknown(json).is_empty()),
        (
            "material properties beyond the base colour",
            list(&json["materials"]).iter().any(has_more_than_color),
        ),
    ];
    found.into_iter().filter_map(|(name, found)| found.then_some(name)).collect()
}
