//! Writes what has changed in a model's parts back into the document that they came from.

use std::collections::HashMap;
use std::io;

use nalgebra::Matrix4;
use serde_json::{Value, json};

use super::accessor::Decoder;
use super::builder::Builder;
use super::document::{DRACO, Document};
use super::encode::{Changes, describe_targets};
use super::json::{index, list_mut, member, push, remove, remove_extension};
use super::material::UvSource;
use super::pose::Pose;
use super::primitive;
use super::read::set_default_weights;
use super::scene::{Placement, Scene};
use crate::formats::Attachments;
use crate::formats::text::quoted;
use crate::{Mesh, Model, Part};

pub(super) struct Editor<'a> {
    document: &'a Document,
    decoder: &'a Decoder<'a>,
    scene: &'a Scene<'a>,
    model: &'a Model,
    /// What the model's conversions come to.
    root: Matrix4<f64>,
    /// How many nodes still use each mesh.
    users: HashMap<usize, usize>,
    changed: bool,
}

impl<'a> Editor<'a> {
    /// The document with the model's edits, and the parts that have no place in it.
    pub fn apply<'d>(
        document: &'d Document,
        model: &'d Model,
        attachments: &mut dyn Attachments,
    ) -> io::Result<(Builder<'d>, Vec<&'d Part>)> {
        let decoder = Decoder::new(document);
        let scene = Scene::new(&decoder).map_err(io::Error::other)?;
        let mut builder = Builder::new(scene.json.clone().into_owned());
        builder.buffers = document.buffers.iter().map(|buffer| buffer.into()).collect();
        let files = document.image_files.iter().enumerate();
        builder.image_files = files
            .filter_map(|(image, file)| Some((image, file.as_ref()?.as_ref().ok()?.into())))
            .collect();

        let (mut linked, mut unlinked) = (vec![None; scene.placements.len()], Vec::new());
        for part in &model.parts {
            match part
                .source
                .link
                .filter(|link| link.document == document.id)
                .and_then(|link| linked.get_mut(link.part))
            {
                Some(slot @ None) => *slot = Some(part),
                _ => unlinked.push(part),
            }
        }
        let mut users = HashMap::new();
        for mesh in
            list_mut(&mut builder.json, "nodes").iter().filter_map(|node| index(&node["mesh"]))
        {
            *users.entry(mesh).or_default() += 1;
        }
        let root = model.conversions.iter().fold(Matrix4::identity(), |root, conversion| {
            conversion.matrix().to_homogeneous() * root
        });
        let mut editor = Editor {
            document,
            decoder: &decoder,
            scene: &scene,
            model,
            root,
            users,
            changed: false,
        };
        let mut first = 0;
        for placements in scene.placements.chunk_by(|a, b| a.node == b.node) {
            editor.edit_node(&mut builder, first, placements, &linked[first..], attachments)?;
            first += placements.len();
        }
        if !editor.changed {
            // Instances that nothing touched stay instances.
            builder.json = document.json.clone();
        }
        if root != Matrix4::identity() || !unlinked.is_empty() {
            super::scene::ensure_scene(&mut builder.json);
        }
        if root != Matrix4::identity() {
            add_root(&mut builder.json, &root);
        }
        Ok((builder, unlinked))
    }

    fn edit_node(
        &mut self,
        builder: &mut Builder<'_>,
        first: usize,
        placements: &[Placement],
        parts: &[Option<&Part>],
        attachments: &mut dyn Attachments,
    ) -> io::Result<()> {
        let Placement { node, mesh, .. } = placements[0];
        let original = &self.scene.json["meshes"][mesh];
        let mut edited = original.clone();
        let mut new_targets = None;
        for ((number, &placement), part) in (first..).zip(placements).zip(parts) {
            let primitive = &mut edited["primitives"][placement.primitive];
            let Some(part) = part.filter(|part| !part.mesh.positions.is_empty()) else {
                *primitive = Value::Null;
                continue;
            };
            let old = self
                .edit_geometry(builder, placement, part, primitive)
                .map_err(io::Error::other)?;
            let described = |mesh: &Mesh| {
                mesh.targets
                    .iter()
                    .map(|target| (target.name.clone(), target.weight))
                    .collect::<Vec<_>>()
            };
            if described(&old) != described(&part.mesh) {
                new_targets = Some((&part.mesh.targets, old.targets.len()));
            }
            if part.material != self.document.materials[number] {
                let was = index(&primitive["material"]).map(|was| {
                    (&self.scene.json["materials"][was], &self.document.materials[number])
                });
                primitive["material"] =
                    builder.add_material(&part.material, was, attachments)?.into();
            }
            if part.name != self.scene.name(placement) {
                builder.json["nodes"][node]["name"] = part.name.as_str().into();
                self.changed = true;
            }
        }
        if let Some((targets, old_count)) = new_targets {
            if parts[..placements.len()]
                .iter()
                .flatten()
                .any(|part| part.mesh.targets.len() != targets.len())
            {
                return Err(io::Error::other(format!(
                    "all parts of the glTF node {} need the same morph targets",
                    quoted(self.scene.name(placements[0]))
                )));
            }
            describe_targets(&mut edited, targets);
            remove(&mut builder.json["nodes"][node], "weights");
            super::animation::resize_weights(builder, self.decoder, node, old_count, targets)
                .map_err(io::Error::other)?;
            self.changed = true;
        }
        if edited != *original {
            self.replace_mesh(&mut builder.json, node, mesh, edited);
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
    ) -> Result<Mesh, crate::formats::ReadError> {
        let item = self.scene.primitive(placement);
        let mut old = primitive::decode(self.decoder, self.scene, placement)?;
        set_default_weights(self.scene, placement, &mut old)?;
        let pose = Pose::new(self.decoder, self.scene, placement, &old)?;
        pose.place(&mut old, self.document.origin);
        let mut unedited = Model { origin: self.document.origin, ..old.into() };
        self.model.conversions.iter().for_each(|&conversion| unedited.apply_conversion(conversion));
        let (old, same_origin) =
            (unedited.parts.remove(0).mesh, unedited.origin == self.model.origin);
        if same_origin && old == part.mesh {
            return Ok(old);
        }

        let mut local = part.mesh.clone();
        if pose.under(&self.root).unplace(&mut local, self.model.origin).is_none() {
            builder.notice(format!(
                "left {} as it was, since its node's scale of zero cannot be undone",
                quoted(&part.name)
            ));
            return Ok(old);
        }
        if local.skin_sets().len() < old.skin_sets().len() {
            return Err(item.error("it is skinned, and its part has lost its joints and weights"));
        }
        // An accessor can stay only if the vertices are still those that it lists.
        let declared =
            item.get("attributes").get("POSITION").follow("accessors")?.get("count").whole()?;
        let compressed = remove_extension(json, DRACO).is_some();
        let comparable = same_origin
            && !compressed
            && [old.positions.len(), local.positions.len()] == [declared; 2];
        builder.encode(
            json,
            &local,
            &Changes::new(&part.mesh, comparable.then_some(&old)),
            &UvSource::of(&item)?,
        );
        if !local.triangles.is_empty() && !local.lines.is_empty() {
            builder.notice(format!(
                "left out the lines of {}, since its primitive draws triangles",
                quoted(&part.name)
            ));
        }
        Ok(old)
    }

    /// A mesh that other nodes use is copied. Its last user changes it in place, which keeps
    /// the index that extensions know it by.
    fn replace_mesh(&mut self, json: &mut Value, node: usize, mesh: usize, mut edited: Value) {
        self.changed = true;
        let primitives: Vec<Value> = list_mut(&mut edited, "primitives")
            .iter_mut()
            .map(Value::take)
            .filter(|kept| !kept.is_null())
            .collect();
        let users = self.users.entry(mesh).or_insert(1);
        *users -= 1;
        if primitives.is_empty() {
            ["mesh", "skin", "weights"]
                .into_iter()
                .for_each(|key| _ = remove(&mut json["nodes"][node], key));
            return super::animation::remove_weights(json, node);
        }
        edited["primitives"] = primitives.into();
        if *users == 0 {
            json["meshes"][mesh] = edited
        } else {
            json["nodes"][node]["mesh"] = push(json, "meshes", edited).into()
        }
    }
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
