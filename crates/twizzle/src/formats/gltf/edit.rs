//! Writes what has changed in a model's parts back into the document that they came from.

use std::collections::{HashMap, HashSet};
use std::io;

use nalgebra::Matrix4;
use serde_json::{Value, json};

use super::accessor::Decoder;
use super::builder::Builder;
use super::document::Document;
use super::json::{index, list_mut, member, push};
use super::mesh_editor::{MeshEditor, Slot};
use super::rig::{Replay, Rig};
use super::scene::Scene;
use super::{animation, extensions, lengths, vrm};
use crate::formats::Attachments;
use crate::formats::text::quoted;
use crate::{Model, Part};

/// The document with the model's edits, and the parts that have no place in it.
pub(super) fn apply<'d>(
    document: &'d Document,
    model: &'d Model,
    attachments: &mut dyn Attachments,
) -> io::Result<(Builder<'d>, Vec<&'d Part>)> {
    let decoder = Decoder::new(document);
    let mut scene = Scene::new(&decoder).map_err(io::Error::other)?;
    let (mut slots, unlinked) = link(document, model, &scene);
    // Avatars' runtimes disagree about a scaled root, and VRM 0.x forbids it.
    let replay = Replay::new(model, document.origin, vrm::is_avatar(&document.json));
    let root = replay.root;
    let scale = replay.scale;

    let mut builder = Builder::of(document, &scene.json);
    let rig = Rig::follow(replay, &mut builder, &decoder, &scene).map_err(io::Error::other)?;
    if !rig.replay.is_still() {
        vrm::follow_rig(&mut builder.json, &rig);
    }
    edit_materials(&mut builder, document, &scene, &mut slots, attachments)?;
    let mut editor = MeshEditor::new(&decoder, &scene, model, &rig);
    for slots in slots.chunk_by(|a, b| a.placement.node == b.placement.node) {
        editor.edit_node(&mut builder, slots).map_err(io::Error::other)?;
    }
    let retargetings = editor.retargetings;
    let mut is_reshaped = builder.json != *scene.json;
    if !is_reshaped {
        // Instances that nothing touched stay instances.
        scene.json = std::borrow::Cow::Borrowed(&document.json);
        builder.json = document.json.clone();
    }

    if scale != 1.0 {
        lengths::scale(&mut builder, &decoder, &scene, scale);
    }
    animation::retarget(&mut builder, &decoder, &scene, &retargetings);
    let has_dropped = vrm::retarget(&mut builder, &scene.json, &retargetings);
    // Edited expressions are written afresh.
    if has_dropped && !model.expressions.iter().any(|expression| expression.is_edited) {
        builder.notice("left out the expressions' binds to morph targets that are gone");
    }
    if root != Matrix4::identity() || !unlinked.is_empty() {
        super::scene::ensure_scene(&mut builder.json);
    }
    if root != Matrix4::identity() {
        if vrm::is_avatar(&document.json) {
            builder.notice("turned a VRM, whose runtimes can only pose one that is Y-up");
        }
        add_root(&mut builder.json, &root);
        is_reshaped = true;
    }
    extensions::update_declarations(&mut builder.json, &document.json);
    let unknown = Vec::from_iter(extensions::unknown(&builder.json).into_iter().map(quoted));
    if is_reshaped && !unknown.is_empty() {
        builder.notice(format!(
            "kept extensions as they were, though the edit may have outdated them: {}",
            unknown.join(", ")
        ));
    }
    Ok((builder, unlinked))
}

/// A slot for each of the scene's placements, and the parts that have none.
fn link<'m>(
    document: &Document,
    model: &'m Model,
    scene: &Scene<'_>,
) -> (Vec<Slot<'m>>, Vec<&'m Part>) {
    let empty = |&placement| Slot { placement, part: None, new_material: None };
    let mut slots: Vec<_> = scene.placements.iter().map(empty).collect();
    let mut unlinked = Vec::new();
    for part in model.all_parts() {
        let link = part.source.link.filter(|link| link.document == document.id);
        match link.and_then(|link| slots.get_mut(link.part)) {
            Some(Slot { part: vacant @ None, .. }) => *vacant = Some(part),
            _ => unlinked.push(part),
        }
    }
    (slots, unlinked)
}

/// Writes changed materials. One that all its parts have changed alike keeps its index, which
/// pointers, variants and avatars know it by.
fn edit_materials(
    builder: &mut Builder<'_>,
    document: &Document,
    scene: &Scene<'_>,
    slots: &mut [Slot<'_>],
    attachments: &mut dyn Attachments,
) -> io::Result<()> {
    let old_index = |placement| index(&scene.primitive(placement).value["material"]);
    let mut versions: HashMap<_, HashSet<_>> = HashMap::new();
    for slot in slots.iter().filter(|slot| slot.placement.is_shown) {
        versions
            .entry(old_index(slot.placement))
            .or_default()
            .extend(slot.part.map(|part| part.material.identity()));
    }
    let mut written = HashMap::new();
    for (slot, was) in slots.iter_mut().zip(&document.materials) {
        let Some(part) = slot.part.filter(|part| part.material != *was) else { continue };
        let old = old_index(slot.placement);
        let key = (old, part.material.identity());
        let new = match written.get(&key) {
            Some(&new) => new,
            None => {
                let was = old.map(|old| (&scene.json["materials"][old], was));
                let json = builder.describe_material(&part.material, was, attachments)?;
                match old.filter(|&old| versions[&Some(old)].len() == 1) {
                    Some(old) => {
                        builder.json["materials"][old] = json;
                        old
                    }
                    None => push(&mut builder.json, "materials", json),
                }
            }
        };
        written.insert(key, new);
        slot.new_material = Some(new);
    }
    Ok(())
}

/// Puts every tree of nodes under a node with this matrix, so that skins, animations, cameras
/// and lights all follow.
fn add_root(json: &mut Value, matrix: &Matrix4<f64>) {
    let lists: Vec<Value> =
        list_mut(json, "scenes").iter().map(|scene| scene["nodes"].clone()).collect();
    let only_one = lists.len() == 1;
    let mut roots = HashMap::new();
    for (scene, nodes) in lists.iter().enumerate() {
        let Some(nodes) = nodes.as_array().filter(|nodes| !nodes.is_empty()) else { continue };
        // Scenes can share nodes, and a node can have only one parent.
        let groups = nodes.chunks(if only_one { nodes.len() } else { 1 });
        let mut root = |children: &[Value]| {
            *roots.entry(index(&children[0])).or_insert_with(|| {
                push(json, "nodes", json!({ "matrix": matrix.as_slice(), "children": children }))
            })
        };
        let new: Value = groups.map(&mut root).collect();
        *member(&mut json["scenes"][scene], "nodes") = new;
    }
}
