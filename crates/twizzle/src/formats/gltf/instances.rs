//! Gives each GPU instance a node of its own, so that nothing else has to know of them.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::{Value, json};

use super::accessor::Decoder;
use super::channels::{self, Property};
use super::extensions::INSTANCING;
use super::json::{Item, index, list, member, push, remove, remove_extension};
use crate::formats::assemble::check_part_count;
use crate::formats::error::Result;

/// About what a copied channel or a number takes as JSON in memory.
const CHANNEL_BYTES: u64 = 2048;
const NUMBER_BYTES: u64 = size_of::<Value>() as u64;

/// The document with instances as nodes, and with every animation of weights aimed at a node.
pub(super) fn expand<'a>(decoder: &Decoder<'a>) -> Result<Cow<'a, Value>> {
    let root = Item::root(&decoder.document.json);
    let mut json = Cow::Borrowed(root.value);
    let mut instances_of = HashMap::new();
    let mut total = 0;
    for (number, node) in root.get("nodes").items().enumerate() {
        let Some(instancing) = node.extension(INSTANCING) else { continue };
        let instances = instances(decoder, &node, &instancing, &mut total)?;
        if instances.is_empty() {
            continue;
        }
        let json = json.to_mut();
        let added: Vec<usize> = instances.into_iter().map(|it| push(json, "nodes", it)).collect();
        let node = &mut member(json, "nodes")[number];
        for &child in &added {
            push(node, "children", child);
        }
        for key in ["mesh", "skin", "weights"] {
            remove(node, key);
        }
        remove_extension(node, INSTANCING);
        instances_of.insert(number, added);
    }

    // Drafts of the pointer extension let a channel drive a mesh's weights.
    let mut users: HashMap<usize, Vec<usize>> = HashMap::new();
    for (number, node) in list(&json["nodes"]).iter().enumerate() {
        if let Some(mesh) = index(&node["mesh"]).filter(|_| node["weights"].is_null()) {
            users.entry(mesh).or_default().push(number);
        }
    }
    for (owners, heirs) in [("nodes", instances_of), ("meshes", users)] {
        let channels = list(&root.value["animations"]).iter().flat_map(|it| list(&it["channels"]));
        let driven = channels.filter_map(|channel| channels::driven(channel, owners));
        let weights = driven.filter(|(_, property)| *property != Property::Translation);
        let copies: usize = weights.filter_map(|(owner, _)| heirs.get(&owner)).map(Vec::len).sum();
        if copies > 0 {
            decoder.spend(copies as u64 * CHANNEL_BYTES, &root.get("animations"))?;
            channels::hand_down_weights(json.to_mut(), owners, &heirs);
        }
    }
    Ok(json)
}

/// A node for each of one node's instances. `total` counts those of all nodes.
fn instances(
    decoder: &Decoder<'_>,
    node: &Item<'_>,
    instancing: &Item<'_>,
    total: &mut usize,
) -> Result<Vec<Value>> {
    let mut template = json!({});
    for (key, list) in [("mesh", "meshes"), ("skin", "skins")] {
        if let Some(reference) = node.optional(key) {
            template[key] = reference.index_into(list)?.into();
        }
    }
    let weights: Vec<f64> =
        node.get("weights").items().map(|it| it.number()).collect::<Result<_>>()?;
    if !weights.is_empty() {
        template["weights"] = weights.as_slice().into();
    }
    let mut instances: Vec<Value> = Vec::new();
    for (semantic, reference) in instancing.get("attributes").members() {
        let accessor = decoder.booked_accessor(&reference)?;
        *total += accessor.count.saturating_sub(instances.len());
        check_part_count(*total)?;
        let numbers = accessor.count as u64 * (accessor.width + weights.len()) as u64;
        decoder.spend(numbers * NUMBER_BYTES, &reference)?;
        instances.resize(accessor.count.max(instances.len()), template.clone());
        let values = accessor.values::<f64>(None);
        for (instance, value) in instances.iter_mut().zip(values.chunks(accessor.width)) {
            match semantic {
                "TRANSLATION" | "SCALE" => instance[semantic.to_lowercase()] = value.into(),
                "ROTATION" => {
                    let length = value.iter().map(|part| part * part).sum::<f64>().sqrt();
                    instance["rotation"] = value.iter().map(|part| part / length).collect();
                }
                // A node has no attributes, so an instance's ID or colour is kept as an extra.
                _ => instance["extras"][semantic] = value.into(),
            }
        }
    }
    Ok(instances)
}
