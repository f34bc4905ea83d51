//! Writes the animations of weights that were edited, or that came from another model.

use serde_json::{Value, json};

use super::builder::Builder;
use super::channels::{self, Property};
use super::json::{list, push};
use crate::model::{Interpolation, Target, Track};
use crate::{Model, Part};

/// The straight pieces that stand for a cubic one, where tracks with different keys are joined.
const PIECES: u32 = 8;

/// `placed` has a part of each node. The file's animations must still have their numbers.
pub(super) fn write(builder: &mut Builder<'_>, model: &Model, placed: &[(usize, &Part)]) {
    for animation in &model.animations {
        for &(node, part) in placed {
            let tracks =
                Vec::from_iter(animation.tracks.iter().filter(|it| it.node == part.source.node()));
            if !tracks.iter().any(|track| track.is_edited) {
                continue;
            }
            let named = list(&builder.json["animations"])
                .iter()
                .position(|it| it["name"] == *animation.name);
            let number = animation.number.or(named).unwrap_or_else(|| {
                push(&mut builder.json, "animations", json!({ "name": animation.name }))
            });
            let mut json = builder.json["animations"][number].take();
            if let Some(Value::Array(all)) = json.get_mut("channels") {
                all.retain(|channel| {
                    channels::driven(channel, "nodes").is_none_or(|(driven, property)| {
                        driven != node || property == Property::Translation
                    })
                });
            }
            if let Some(Track { interpolation, times, values, .. }) =
                joined(&tracks, &part.mesh.targets)
            {
                let target = json!({ "node": node, "path": "weights" });
                builder.add_channel(&mut json, target, interpolation, &times, &values, 1);
            }
            builder.json["animations"][number] = json;
        }
    }
}

/// One track for all of a node's targets, as a glTF needs it. Those that none drives hold still.
fn joined(tracks: &[&Track], targets: &[Target]) -> Option<Track> {
    let source = |target: &Target| {
        tracks.iter().rev().find_map(|&track| {
            Some((track, track.targets.iter().position(|name| *name == target.name)?))
        })
    };
    let sources = Vec::from_iter(targets.iter().map(source));
    let used = Vec::from_iter(sources.iter().flatten().map(|source| source.0));
    let first = *used.first()?;
    let mut values = Vec::new();
    let has_same_rule = used.iter().all(|track| track.interpolation == first.interpolation);
    if has_same_rule && used.iter().all(|track| track.times == first.times) {
        for row in 0..first.values.len() / first.targets.len() {
            let is_slope = first.interpolation == Interpolation::Cubic && row % 3 != 1;
            values.extend(sources.iter().zip(targets).map(|(source, target)| match source {
                Some((track, column)) => track.values[row * track.targets.len() + column],
                None if is_slope => 0.0,
                None => target.weight,
            }));
        }
        return Some(Track { values, ..first.clone() });
    }

    let mut times = Vec::new();
    for track in tracks {
        times.extend(&track.times);
        for &[from, to] in track.times.array_windows() {
            match track.interpolation {
                Interpolation::Linear => {}
                Interpolation::Step => times.push(to.next_down().max(from)),
                Interpolation::Cubic => {
                    times.extend(
                        (1..PIECES).map(|piece| from + (to - from) * piece as f32 / PIECES as f32),
                    );
                }
            }
        }
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    for &time in &times {
        values.extend(sources.iter().zip(targets).map(|(source, target)| {
            source
                .and_then(|(track, column)| track.sample(time).nth(column))
                .unwrap_or(target.weight)
        }));
    }
    Some(Track { interpolation: Interpolation::Linear, times, values, ..first.clone() })
}

impl Builder<'_> {
    pub fn add_channel(
        &mut self,
        animation: &mut Value,
        target: Value,
        interpolation: Interpolation,
        times: &[f32],
        values: &[f32],
        width: usize,
    ) {
        let input = self.add_keys(times, 1);
        self.json["accessors"][input]["min"] = json!([times.first()]);
        self.json["accessors"][input]["max"] = json!([times.last()]);
        let output = self.add_keys(values, width);
        let interpolation = match interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::Cubic => "CUBICSPLINE",
        };
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = push(animation, "samplers", sampler);
        push(animation, "channels", json!({ "sampler": sampler, "target": target }));
    }
}
