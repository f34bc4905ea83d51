//! A VRM's expressions, 0.x and 1.0: reading them, and writing back those that were edited.

use serde_json::{Value, json};

use super::json::{index, list, member, push, remove};
use super::vrm::{NEW, OLD};
use crate::model::{Bind, Expression, Group, Override, Target};
use crate::{Model, Part};

/// Each preset's name in VRM 1.0 and in 0.x, and its group.
const PRESETS: [(&str, &str, Option<Group>); 18] = [
    ("happy", "joy", None),
    ("angry", "angry", None),
    ("sad", "sorrow", None),
    ("relaxed", "fun", None),
    ("surprised", UNKNOWN, None),
    ("neutral", "neutral", None),
    ("aa", "a", Some(Group::Mouth)),
    ("ih", "i", Some(Group::Mouth)),
    ("ou", "u", Some(Group::Mouth)),
    ("ee", "e", Some(Group::Mouth)),
    ("oh", "o", Some(Group::Mouth)),
    ("blink", "blink", Some(Group::Blink)),
    ("blinkLeft", "blink_l", Some(Group::Blink)),
    ("blinkRight", "blink_r", Some(Group::Blink)),
    ("lookUp", "lookup", Some(Group::Look)),
    ("lookDown", "lookdown", Some(Group::Look)),
    ("lookLeft", "lookleft", Some(Group::Look)),
    ("lookRight", "lookright", Some(Group::Look)),
];

/// VRM 0.x's preset name for an expression that is none.
const UNKNOWN: &str = "unknown";

/// VRM 1.0's keys for the overrides, in the order of [`Group`].
const OVERRIDES: [&str; 3] = ["overrideMouth", "overrideBlink", "overrideLookAt"];

/// VRM 0.x gives weights in percent.
const OLD_FULL: f64 = 100.0;

/// The most binds that are read. A face with every target in every expression has a few thousand.
const MOST_BINDS: usize = 1_000_000;

/// `json` is the scene's. A bind that names no target is left out.
pub(super) fn read(json: &Value, model: &Model) -> Vec<Expression> {
    let mut by_node = std::collections::BTreeMap::new();
    for part in model.all_parts().filter(|part| !part.mesh.targets.is_empty()) {
        by_node.extend(part.source.node().map(|node| (node, &part.mesh.targets)));
    }
    let mut nodes_of: std::collections::HashMap<_, Vec<usize>> = Default::default();
    for &node in by_node.keys() {
        nodes_of.entry(index(&json["nodes"][node]["mesh"])).or_default().push(node);
    }
    let mut room = MOST_BINDS;
    let mut binds = |entries: &Value, is_old: bool| {
        let mut binds = Vec::new();
        for entry in list(entries) {
            let own = Vec::from_iter(index(&entry["node"]));
            let nodes = if is_old { nodes_of.get(&index(&entry["mesh"])) } else { Some(&own) };
            let full = if is_old { OLD_FULL } else { 1.0 };
            let weight = (entry["weight"].as_f64().unwrap_or(0.0) / full).clamp(0.0, 1.0) as f32;
            for &node in nodes.into_iter().flatten().take(room) {
                room -= 1;
                let target = by_node
                    .get(&node)
                    .zip(index(&entry["index"]))
                    .and_then(|(all, at)| all.get(at));
                binds.extend(target.map(|it| Bind {
                    node: Some(node),
                    target: it.name.clone(),
                    weight,
                }));
            }
        }
        binds
    };

    let mut expressions: Vec<Expression> = Vec::new();
    for kind in ["preset", "custom"] {
        for (name, entry) in
            json["extensions"][NEW]["expressions"][kind].as_object().into_iter().flatten()
        {
            let preset = PRESETS.iter().find(|preset| preset.0 == name && kind == "preset");
            expressions.push(Expression {
                name: name.clone(),
                is_preset: kind == "preset",
                group: preset.and_then(|preset| preset.2),
                is_binary: entry["isBinary"] == true,
                overrides: OVERRIDES.map(|key| match entry[key].as_str() {
                    Some("block") => Override::Block,
                    Some("blend") => Override::Blend,
                    _ => Override::None,
                }),
                binds: binds(&entry["morphTargetBinds"], false),
                ..Expression::default()
            });
        }
    }
    if json["extensions"][NEW].is_null() {
        let mut is_taken = [false; PRESETS.len()];
        for entry in list(&json["extensions"][OLD]["blendShapeMaster"]["blendShapeGroups"]) {
            let [own, old] =
                ["name", "presetName"].map(|key| entry[key].as_str().unwrap_or_default());
            let preset = PRESETS
                .iter()
                .position(|preset| preset.1.eq_ignore_ascii_case(old) && preset.1 != UNKNOWN);
            let preset = preset
                .filter(|&at| !std::mem::replace(&mut is_taken[at], true))
                .map(|at| PRESETS[at]);
            expressions.push(Expression {
                name: preset.map_or(own, |preset| preset.0).to_owned(),
                aliases: preset
                    .iter()
                    .flat_map(|preset| [own, preset.1])
                    .map(str::to_owned)
                    .collect(),
                is_preset: preset.is_some(),
                group: preset.and_then(|preset| preset.2),
                is_binary: entry["isBinary"] == true,
                binds: binds(&entry["binds"], true),
                ..Expression::default()
            });
        }
    }
    expressions
}

/// Writes the binds of the edited expressions, and the whole of those that the file lacks.
/// `placed` has a part of each node.
pub(super) fn write(json: &mut Value, model: &Model, placed: &[(usize, &Part)]) {
    let is_old = json["extensions"][NEW].is_null();
    for (number, expression) in model.expressions.iter().enumerate().filter(|(_, it)| it.is_edited)
    {
        let mut binds = Vec::new();
        for Bind { node: key, target, weight } in &expression.binds {
            for (node, part) in placed.iter().filter(|(_, part)| part.source.node() == *key) {
                let Some(at) =
                    part.mesh.targets.iter().map(Target::name).position(|name| name == target)
                else {
                    continue;
                };
                let bind = if is_old {
                    json!({ "mesh": json["nodes"][node]["mesh"], "index": at, "weight": weight * OLD_FULL as f32 })
                } else {
                    json!({ "node": node, "index": at, "weight": weight })
                };
                // Nodes can share a mesh.
                if !(is_old && binds.contains(&bind)) {
                    binds.push(bind);
                }
            }
        }
        if is_old {
            *member(old_entry(json, number, expression), "binds") = binds.into();
        } else if binds.is_empty() {
            remove(new_entry(json, expression), "morphTargetBinds");
        } else {
            *member(new_entry(json, expression), "morphTargetBinds") = binds.into();
        }
    }
}

/// The file's expressions come first in the model, in their order.
fn old_entry<'a>(json: &'a mut Value, number: usize, expression: &Expression) -> &'a mut Value {
    let master = member(&mut json["extensions"][OLD], "blendShapeMaster");
    while list(&master["blendShapeGroups"]).len() <= number {
        let preset =
            PRESETS.iter().find(|preset| preset.0 == expression.name && expression.is_preset);
        let entry = json!({
            "name": expression.name,
            "presetName": preset.map_or(UNKNOWN, |preset| preset.1),
            "materialValues": [],
            "isBinary": expression.is_binary,
        });
        push(master, "blendShapeGroups", entry);
    }
    &mut master["blendShapeGroups"][number]
}

fn new_entry<'a>(json: &'a mut Value, expression: &Expression) -> &'a mut Value {
    let kind = if expression.is_preset { "preset" } else { "custom" };
    let entry =
        member(member(member(&mut json["extensions"][NEW], "expressions"), kind), &expression.name);
    let is_new = entry.is_null();
    if is_new || expression.is_binary {
        *member(entry, "isBinary") = expression.is_binary.into();
    }
    for (key, rule) in OVERRIDES.into_iter().zip(expression.overrides) {
        *member(entry, key) = match rule {
            Override::None => "none",
            Override::Block => "block",
            Override::Blend => "blend",
        }
        .into();
    }
    entry
}
