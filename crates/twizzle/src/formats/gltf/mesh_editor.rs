//! Writes the parts of one node back into its mesh.

use std::collections::HashMap;

use serde_json::Value;

use super::accessor::Decoder;
use super::animation::Retargeting;
use super::builder::Builder;
use super::encode::{Changes, describe_targets};
use super::extensions::{DRACO, MANIFOLD, drop_outdated};
use super::json::{index, list, list_mut, push, remove, remove_extension};
use super::material::UvSource;
use super::pose::Pose;
use super::primitive;
use super::read::set_default_weights;
use super::rig::Rig;
use super::scene::{Placement, Scene};
use crate::formats::error::Result;
use crate::formats::text::quoted;
use crate::model::{Edit, Target};
use crate::{Mesh, Model, Part};

/// One of the document's primitives, and what the model now has for it.
#[derive(Clone, Copy)]
pub(super) struct Slot<'m> {
    pub placement: Placement,
    /// `None` if it was removed, or is hidden and could not be read.
    pub part: Option<&'m Part>,
    /// The index of its material, if that has changed.
    pub new_material: Option<usize>,
}

pub(super) struct MeshEditor<'a> {
    decoder: &'a Decoder<'a>,
    scene: &'a Scene<'a>,
    model: &'a Model,
    rig: &'a Rig<'a>,
    /// How many nodes still use each mesh.
    users: HashMap<usize, usize>,
    /// For each node whose morph targets have changed places.
    pub retargetings: HashMap<usize, Retargeting>,
}

impl<'a> MeshEditor<'a> {
    pub fn new(
        decoder: &'a Decoder<'a>,
        scene: &'a Scene<'a>,
        model: &'a Model,
        rig: &'a Rig<'a>,
    ) -> Self {
        let mut users = HashMap::new();
        for mesh in list(&scene.json["nodes"]).iter().filter_map(|node| index(&node["mesh"])) {
            *users.entry(mesh).or_default() += 1;
        }
        Self { decoder, scene, model, rig, users, retargetings: HashMap::new() }
    }

    /// `slots` are all those of one node.
    pub fn edit_node(&mut self, builder: &mut Builder<'_>, slots: &[Slot<'_>]) -> Result<()> {
        let first = slots[0].placement;
        if !first.is_shown && slots.iter().any(|slot| slot.part.is_none()) {
            return Ok(());
        }
        let original = &self.scene.json["meshes"][first.mesh];
        let mut edited = original.clone();
        let mut changed_targets = None;
        let mut target_counts = Vec::new();
        for &Slot { placement, part, new_material } in slots {
            let primitive = &mut edited["primitives"][placement.primitive];
            let Some(part) = part.filter(|part| !part.mesh.positions.is_empty()) else {
                *primitive = Value::Null;
                continue;
            };
            let old = self.edit_geometry(builder, placement, part, primitive)?;
            let label = |target: &Target| (target.name.clone(), target.weight);
            if !old.targets.iter().map(label).eq(part.mesh.targets.iter().map(label)) {
                changed_targets = Some((old.targets, &part.mesh.targets));
            }
            target_counts.push(part.mesh.targets.len());
            if let Some(material) = new_material {
                primitive["material"] = material.into();
            }
            if part.name != self.scene.name(placement) {
                builder.json["nodes"][first.node]["name"] = part.name.as_str().into();
            }
        }
        if let Some((old, new)) = changed_targets {
            if target_counts.iter().any(|&count| count != new.len()) {
                return Err(self.scene.node(first).error(format!(
                    "all parts of {} need the same morph targets",
                    quoted(self.scene.name(first))
                )));
            }
            describe_targets(&mut edited, new);
            remove(&mut builder.json["nodes"][first.node], "weights");
            self.retargetings.insert(first.node, Retargeting::between(&old, new));
        }
        if edited != *original {
            builder.notices.extend(drop_outdated(&mut edited, MANIFOLD));
            self.replace_mesh(&mut builder.json, first, edited);
        }
        Ok(())
    }

    /// Returns the mesh as it would be had nothing but the conversions been done to it.
    fn edit_geometry(
        &self,
        builder: &mut Builder<'_>,
        placement: Placement,
        part: &Part,
        json: &mut Value,
    ) -> Result<Mesh> {
        let item = self.scene.primitive(placement);
        let origin = self.decoder.document.origin;
        let mut old = primitive::decode(self.decoder, self.scene, placement)?;
        set_default_weights(self.scene, placement, &mut old)?;
        let pose = Pose::new(self.decoder, self.scene, placement, &old)?;
        pose.place(&mut old, origin);
        let mut unedited = Model { origin, ..old.into() };
        for edit in &self.model.history {
            if let Edit::Convert(conversion) = edit {
                unedited.apply_conversion(*conversion);
            }
        }
        let old = unedited.parts.remove(0).mesh;
        let has_same_scale =
            unedited.origin == self.model.origin && self.rig.replay.baked_scale == 1.0;
        let joints = index(&self.scene.node(placement).value["skin"])
            .and_then(|skin| self.rig.skins.get(&skin));
        let has_moved =
            if pose.is_skinned() { joints.is_some() } else { self.rig.has_moved(placement.node) };
        if has_same_scale && !has_moved && old == part.mesh {
            return Ok(old);
        }

        let mut local = part.mesh.clone();
        let pose = pose.moved(self.rig.worlds[placement.node], joints, &self.rig.replay.root);
        if pose.unplace(&mut local, self.model.origin).is_none() {
            let node = placement.node;
            builder.notice(format!(
                "left the mesh of nodes[{node}] as it was, since a scale of zero cannot be undone"
            ));
            return Ok(old);
        }
        if local.skin_sets().len() < old.skin_sets().len() {
            return Err(item.error("it is skinned, and its part has lost its joints and weights"));
        }
        // An accessor can stay only if the vertices are still those that it lists.
        let declared =
            item.get("attributes").get("POSITION").follow("accessors")?.get("count").whole()?;
        let was_compressed = remove_extension(json, DRACO).is_some();
        let is_comparable = has_same_scale
            && !was_compressed
            && [old.positions.len(), local.positions.len()] == [declared; 2];
        let mut changes = Changes::new(&part.mesh, is_comparable.then_some(&old));
        changes.positions |= has_moved;
        builder.encode(json, &local, &changes, &UvSource::of(&item)?);
        if !local.triangles.is_empty() && !local.lines.is_empty() {
            let name = quoted(&part.name);
            builder.notice(format!(
                "left out the lines of {name}, since its primitive draws triangles"
            ));
        }
        Ok(old)
    }

    /// A mesh that other nodes use is copied. Its last user changes it in place, which keeps
    /// the index that extensions know it by.
    fn replace_mesh(
        &mut self,
        json: &mut Value,
        Placement { node, mesh, .. }: Placement,
        mut edited: Value,
    ) {
        let primitives = list_mut(&mut edited, "primitives").iter_mut().map(Value::take);
        let primitives: Vec<Value> = primitives.filter(|kept| !kept.is_null()).collect();
        let users = self.users.entry(mesh).or_insert(1);
        *users -= 1;
        if primitives.is_empty() {
            for key in ["mesh", "skin", "weights"] {
                remove(&mut json["nodes"][node], key);
            }
            self.retargetings.insert(node, Retargeting::between(&[], &[]));
            return;
        }
        edited["primitives"] = primitives.into();
        if *users == 0 {
            json["meshes"][mesh] = edited;
        } else {
            json["nodes"][node]["mesh"] = push(json, "meshes", edited).into();
        }
    }
}
