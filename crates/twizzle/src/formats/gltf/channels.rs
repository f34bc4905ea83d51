//! What an animation's channels drive, whether by a path or by a pointer.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::extensions::POINTER;
use super::json::{index, list, list_mut, member, remove};

/// A property of a node that an edit can outdate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Translation,
    Weights,
    /// One target's weight.
    Weight(usize),
}

/// The JSON pointer that a channel drives, if it has one.
pub(super) fn pointer(channel: &Value) -> Option<&str> {
    channel["target"]["extensions"][POINTER]["pointer"].as_str()
}

/// The entry of the list `nodes` or `meshes` that a channel drives, and which property of it.
pub(super) fn driven(channel: &Value, list: &str) -> Option<(usize, Property)> {
    let (entry, path) = match pointer(channel) {
        Some(pointer) => {
            let (entry, path) = pointer
                .strip_prefix('/')?
                .strip_prefix(list)?
                .strip_prefix('/')?
                .split_once('/')?;
            (entry.parse().ok()?, path)
        }
        None if list == "nodes" => {
            (index(&channel["target"]["node"])?, channel["target"]["path"].as_str()?)
        }
        None => return None,
    };
    let property = match path {
        "translation" => Property::Translation,
        "weights" => Property::Weights,
        _ => Property::Weight(path.strip_prefix("weights/")?.parse().ok()?),
    };
    Some((entry, property))
}

/// Makes a channel drive this, in the way that it has.
pub(super) fn aim(channel: &mut Value, node: usize, property: Property) {
    let path = match property {
        Property::Translation => "translation".to_owned(),
        Property::Weights => "weights".to_owned(),
        Property::Weight(target) => format!("weights/{target}"),
    };
    if pointer(channel).is_some() {
        channel["target"]["extensions"][POINTER]["pointer"] =
            format!("/nodes/{node}/{path}").into();
    } else {
        *member(channel, "target") = json!({ "node": node, "path": path });
    }
}

/// Replaces each channel that drives the weights of a node or mesh with one for each of its heirs.
pub(super) fn hand_down_weights(json: &mut Value, list: &str, heirs: &HashMap<usize, Vec<usize>>) {
    for animation in list_mut(json, "animations") {
        let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) else {
            continue;
        };
        for mut channel in std::mem::take(channels) {
            let weights =
                driven(&channel, list).filter(|(_, property)| *property != Property::Translation);
            match weights.and_then(|(entry, property)| Some((heirs.get(&entry)?, property))) {
                Some((nodes, property)) => {
                    for &node in nodes {
                        aim(&mut channel, node, property);
                        channels.push(channel.clone());
                    }
                }
                None => channels.push(channel),
            }
        }
    }
}

/// Removes the samplers that no channel uses, so that their data can go, and the animations that
/// have no channels left, which glTF forbids.
pub(super) fn tidy(json: &mut Value) {
    let Some(animations) = json.get_mut("animations").and_then(Value::as_array_mut) else { return };
    animations.retain(|animation| !animation["channels"][0].is_null());
    for animation in animations.iter_mut() {
        let mut is_used = vec![false; list(&animation["samplers"]).len()];
        for sampler in list(&animation["channels"]).iter().filter_map(|it| index(&it["sampler"])) {
            if let Some(is_used) = is_used.get_mut(sampler) {
                *is_used = true;
            }
        }
        let kept: Vec<usize> = (0..is_used.len()).filter(|&sampler| is_used[sampler]).collect();
        for channel in list_mut(animation, "channels") {
            if let Some(Ok(new)) = index(&channel["sampler"]).map(|old| kept.binary_search(&old)) {
                channel["sampler"] = new.into();
            }
        }
        animation["samplers"] =
            kept.iter().map(|&old| animation["samplers"][old].clone()).collect();
    }
    if animations.is_empty() {
        remove(json, "animations");
    }
}
