//! Animations of morph weights, and the rewriting of any channel's keys.

use std::collections::HashMap;

use super::accessor::Decoder;
use super::builder::Builder;
use super::channels::{self, Property};
use super::json::{Item, list_mut, push};
use super::scene::Scene;
use crate::Part;
use crate::formats::error::Result;
use crate::model::{Animation, Interpolation, Target, Track};

/// Each animation that drives weights, by name. A faulty track costs only itself.
pub(super) fn read(
    decoder: &Decoder<'_>,
    scene: &Scene<'_>,
    parts: &[Part],
    notices: &mut Vec<String>,
) -> Vec<Animation> {
    let with_targets = parts.iter().filter(|part| !part.mesh.targets.is_empty());
    let targets_of: HashMap<_, _> =
        with_targets.map(|part| (part.source.node(), &part.mesh.targets[..])).collect();
    let mut animations = Vec::new();
    for (number, animation) in Item::root(&scene.json).get("animations").items().enumerate() {
        let mut tracks = Vec::new();
        for channel in animation.get("channels").items() {
            let Some((node, property)) = channels::driven(channel.value, "nodes") else { continue };
            let targets = targets_of.get(&Some(node)).and_then(|&all| match property {
                Property::Weights => Some(all),
                Property::Weight(target) => all.get(target).map(std::slice::from_ref),
                Property::Translation => None,
            });
            let Some(targets) = targets else { continue };
            match sampler_of(&animation, &channel)
                .and_then(|sampler| track(decoder, &sampler, node, targets))
            {
                Ok(track) => tracks.push(track),
                Err(error) => notices.push(format!("left out an animation of weights: {error}")),
            }
        }
        if !tracks.is_empty() {
            let name = animation.value["name"].as_str().map_or(number.to_string(), str::to_owned);
            animations.push(Animation { name, number: Some(number), tracks });
        }
    }
    animations
}

fn sampler_of<'a>(animation: &Item<'a>, channel: &Item<'a>) -> Result<Item<'a>> {
    Ok(animation.get("samplers").at(channel.get("sampler").whole()?))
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
    let times = numbers("input")?;
    let values = numbers("output")?;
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
    let targets = targets.iter().map(|target| target.name.clone()).collect();
    Ok(Track { node: Some(node), is_edited: false, targets, interpolation, times, values })
}

/// A channel's values, to be changed.
pub(super) struct Keys {
    pub values: Vec<f32>,
    /// Each key is then three items: the slope in, the value and the slope out.
    pub is_cubic: bool,
}

/// Calls `change` on the keys of each channel that `pick` gives something for, and writes those
/// that it has changed. The channels must still be in the scene's order.
pub(super) fn rewrite_keys<T>(
    builder: &mut Builder<'_>,
    decoder: &Decoder<'_>,
    scene: &Scene<'_>,
    pick: impl Fn(&serde_json::Value) -> Option<T>,
    change: impl Fn(T, &mut Keys),
) {
    for (number, animation) in Item::root(&scene.json).get("animations").items().enumerate() {
        for (place, channel) in animation.get("channels").items().enumerate() {
            let Some(picked) = pick(channel.value) else { continue };
            let old = sampler_of(&animation, &channel).and_then(|sampler| {
                Ok((decoder.booked_accessor(&sampler.get("output"))?, sampler))
            });
            let Ok((output, sampler)) = old.inspect_err(|error| {
                builder.notice(format!("left an animation as it was: {error}"));
            }) else {
                continue;
            };
            let values = output.values::<f32>(None);
            let is_cubic = sampler.get("interpolation").text() == "CUBICSPLINE";
            let mut keys = Keys { values: values.clone(), is_cubic };
            change(picked, &mut keys);
            if keys.values != values && !keys.values.is_empty() {
                // Other channels may share the old sampler.
                let mut rewritten = sampler.value.clone();
                rewritten["output"] = builder.add_keys(&keys.values, output.width).into();
                let animation = &mut builder.json["animations"][number];
                animation["channels"][place]["sampler"] =
                    push(animation, "samplers", rewritten).into();
            }
        }
    }
}

/// What has become of a node's morph targets.
pub(super) struct Retargeting {
    /// The new place of each old target, if it is still there.
    pub places: Vec<Option<usize>>,
    /// Each new target's default weight.
    pub weights: Vec<f32>,
}

impl Retargeting {
    /// Targets are known by their names. One that has given its place to a new name, with their
    /// number the same, has been renamed.
    pub fn between(old: &[Target], new: &[Target]) -> Self {
        let place_of: HashMap<&str, usize> = new.iter().map(Target::name).zip(0..).collect();
        let by_name = |(own, target): (usize, &Target)| {
            let is_replaced =
                new.len() == old.len() && old.iter().all(|it| it.name != new[own].name);
            place_of.get(target.name()).copied().or(is_replaced.then_some(own))
        };
        Self {
            places: old.iter().enumerate().map(by_name).collect(),
            weights: new.iter().map(Target::weight).collect(),
        }
    }
}

/// Makes the animations of weights fit their nodes' new targets. New ones hold still. This removes
/// channels, so it must come after any other rewriting of keys.
pub(super) fn retarget(
    builder: &mut Builder<'_>,
    decoder: &Decoder<'_>,
    scene: &Scene<'_>,
    changes: &HashMap<usize, Retargeting>,
) {
    let pick = |channel: &_| match channels::driven(channel, "nodes")? {
        (node, Property::Weights) => changes.get(&node).filter(|it| !it.places.is_empty()),
        _ => None,
    };
    rewrite_keys(builder, decoder, scene, pick, |Retargeting { places, weights }, keys| {
        for (number, old) in std::mem::take(&mut keys.values).chunks(places.len()).enumerate() {
            let start = keys.values.len();
            let is_slope = keys.is_cubic && number % 3 != 1;
            keys.values.extend(weights.iter().map(|&weight| if is_slope { 0.0 } else { weight }));
            for (place, &value) in places.iter().zip(old) {
                if let Some(place) = place {
                    keys.values[start + place] = value;
                }
            }
        }
    });
    let mut has_dropped = false;
    for animation in list_mut(&mut builder.json, "animations") {
        let Some(all) = animation.get_mut("channels").and_then(|it| it.as_array_mut()) else {
            continue;
        };
        all.retain_mut(|channel| {
            let Some((node, property)) = channels::driven(channel, "nodes") else { return true };
            let is_kept = match (changes.get(&node), property) {
                (None, _) | (_, Property::Translation) => true,
                (Some(change), Property::Weights) => !change.weights.is_empty(),
                (Some(change), Property::Weight(old)) => {
                    let new = change.places.get(old).copied().flatten();
                    new.map(|new| channels::aim(channel, node, Property::Weight(new))).is_some()
                }
            };
            has_dropped |= !is_kept;
            is_kept
        });
    }
    if has_dropped {
        builder.notice("left out the animations of morph targets that are gone");
    }
}
