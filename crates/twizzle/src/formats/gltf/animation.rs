//! Animations of morph weights.

use std::collections::HashMap;

use serde_json::Value;

use super::accessor::Decoder;
use super::builder::Builder;
use super::json::{Item, index, list_mut, push, remove};
use crate::Part;
use crate::formats::error::Result;
use crate::model::{Interpolation, Target, Track};

/// Each animation that drives weights, by name. A faulty track costs only itself.
pub(super) fn read(
    decoder: &Decoder<'_>,
    parts: &[Part],
    notices: &mut Vec<String>,
) -> Vec<(String, Vec<Track>)> {
    let targets: HashMap<_, _> = parts
        .iter()
        .filter(|part| !part.mesh.targets.is_empty())
        .map(|part| (part.source.node(), &part.mesh.targets))
        .collect();
    let mut animations = Vec::new();
    for (number, animation) in
        Item::root(&decoder.document.json).get("animations").items().enumerate()
    {
        let mut tracks = Vec::new();
        for channel in animation
            .get("channels")
            .items()
            .filter(|channel| channel.value["target"]["path"] == "weights")
        {
            let node = index(&channel.value["target"]["node"]);
            let (Some(node), Some(targets)) = (node, targets.get(&node)) else { continue };
            match channel.get("sampler").whole().and_then(|sampler| {
                track(decoder, &animation.get("samplers").at(sampler), node, targets)
            }) {
                Ok(track) => tracks.push(track),
                Err(error) => notices.push(format!("left out an animation of weights: {error}")),
            }
        }
        if !tracks.is_empty() {
            animations.push((
                animation.value["name"].as_str().map_or(number.to_string(), str::to_owned),
                tracks,
            ));
        }
    }
    animations
}

fn track(
    decoder: &Decoder<'_>,
    sampler: &Item<'_>,
    node: usize,
    targets: &[Target],
) -> Result<Track> {
    let (interpolation, rows) = match sampler.get("interpolation").text() {
        "STEP" => (Interpolation::Step, 1),
        "LINEAR" | "" => (Interpolation::Linear, 1),
        "CUBICSPLINE" => (Interpolation::Cubic, 3),
        _ => return Err(sampler.error("its interpolation is not STEP, LINEAR or CUBICSPLINE")),
    };
    let numbers = |key| {
        decoder.booked_accessor(&sampler.get(key))?.vectors::<1>(None).map(Vec::into_flattened)
    };
    let (times, values) = (numbers("input")?, numbers("output")?);
    if times.is_empty() || !times.is_sorted() {
        return Err(sampler.error("its times do not rise"));
    } else if values.len() != times.len() * rows * targets.len() {
        return Err(sampler.error(format!(
            "it has {} values for {} keys of {} targets",
            values.len(),
            times.len(),
            targets.len()
        )));
    }
    Ok(Track {
        node,
        targets: targets.iter().map(|target| target.name.clone()).collect(),
        interpolation,
        times,
        values,
    })
}

fn drives_weights(channel: &Value, node: usize) -> bool {
    channel["target"]["path"] == "weights" && index(&channel["target"]["node"]) == Some(node)
}

/// Makes the animations of a node's `old_count` weights fit its `targets`. New ones hold still.
pub(super) fn resize_weights(
    builder: &mut Builder<'_>,
    decoder: &Decoder<'_>,
    node: usize,
    old_count: usize,
    targets: &[Target],
) -> Result<()> {
    if targets.is_empty() {
        remove_weights(&mut builder.json, node);
    }
    if targets.is_empty() || old_count == targets.len() || old_count == 0 {
        return Ok(());
    }
    for (number, animation) in
        Item::root(&decoder.document.json).get("animations").items().enumerate()
    {
        let Some(channel) =
            animation.get("channels").items().find(|channel| drives_weights(channel.value, node))
        else {
            continue;
        };
        let sampler = animation.get("samplers").at(channel.get("sampler").whole()?);
        let is_cubic = sampler.get("interpolation").text() == "CUBICSPLINE";
        let old =
            decoder.booked_accessor(&sampler.get("output"))?.values(None, |weight| weight as f32);
        let row = |(row, old): (usize, &[f32])| {
            // A cubic key is a slope, a value and a slope.
            let still =
                |target: &Target| if is_cubic && row % 3 != 1 { 0.0 } else { target.weight };
            targets
                .iter()
                .enumerate()
                .map(|(i, target)| old.get(i).copied().unwrap_or(still(target)))
                .collect::<Vec<f32>>()
        };
        let mut resized = sampler.value.clone();
        resized["output"] = builder
            .add_keys(&old.chunks(old_count).enumerate().flat_map(row).collect::<Vec<f32>>())
            .into();
        let Some(animation) = list_mut(&mut builder.json, "animations").get_mut(number) else {
            continue;
        };
        let new_sampler = push(animation, "samplers", resized);
        list_mut(animation, "channels")
            .iter_mut()
            .filter(|channel| drives_weights(channel, node))
            .for_each(|channel| channel["sampler"] = new_sampler.into());
    }
    Ok(())
}

/// Removes the channels that drive a node's weights.
pub(super) fn remove_weights(json: &mut Value, node: usize) {
    for channels in list_mut(json, "animations")
        .iter_mut()
        .filter_map(|animation| animation.get_mut("channels")?.as_array_mut())
    {
        channels.retain(|channel| !drives_weights(channel, node));
    }
}

/// Removes the animations that have no channels left, which glTF forbids.
pub(super) fn remove_empty(json: &mut Value) {
    let Some(animations) = json.get_mut("animations").and_then(Value::as_array_mut) else { return };
    animations.retain(|animation| !animation["channels"][0].is_null());
    if animations.is_empty() {
        remove(json, "animations");
    }
}
