//! Which primitives the default scene shows, and where.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3};
use serde_json::{Value, json};

use super::accessor::Decoder;
use super::document::INSTANCING;
use super::json::{Item, index, member, push, remove, remove_extension};
use crate::formats::assemble::check_part_count;
use crate::formats::error::Result;

/// One primitive of one node's mesh: what becomes a part.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub node: usize,
    pub mesh: usize,
    pub primitive: usize,
    /// Another of the mesh's primitives has the same positions. Avatars draw one vertex list in
    /// many pieces, and then each part takes only the vertices that it uses.
    pub shares_vertices: bool,
}

pub(super) struct Scene<'a> {
    /// The document's, except that instances have become nodes.
    pub json: Cow<'a, Value>,
    /// Each node's matrix to the world.
    pub worlds: Vec<Matrix4<f64>>,
    pub placements: Vec<Placement>,
}

impl<'a> Scene<'a> {
    pub fn new(decoder: &Decoder<'a>) -> Result<Self> {
        let json = expand_instances(decoder)?;
        let root = Item::root(&json);
        let nodes: Vec<Item<'_>> = root.get("nodes").items().collect();
        let node_list = |list: Item<'_>| {
            list.items().map(|node| node.index_into("nodes")).collect::<Result<Vec<_>>>()
        };
        let children =
            nodes.iter().map(|node| node_list(node.get("children"))).collect::<Result<Vec<_>>>()?;
        let (worlds, tops) = worlds(&nodes, &children)?;
        let mut waiting = match root.optional("scene") {
            Some(scene) => node_list(scene.follow("scenes")?.get("nodes"))?,
            None if root.value["scenes"][0].is_object() => {
                node_list(root.entry("scenes", 0).get("nodes"))?
            }
            None => tops,
        };

        let (mut placements, mut seen) = (Vec::new(), vec![false; nodes.len()]);
        waiting.reverse();
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut seen[node], true) {
                continue;
            }
            waiting.extend(children[node].iter().rev());
            let Some(mesh) =
                nodes[node].optional("mesh").map(|mesh| mesh.index_into("meshes")).transpose()?
            else {
                continue;
            };
            let primitives = root.value["meshes"][mesh]["primitives"]
                .as_array()
                .into_iter()
                .flatten()
                .enumerate();
            // The specification has a primitive without positions skipped.
            let drawn =
                primitives.filter(|(_, primitive)| !primitive["attributes"]["POSITION"].is_null());
            let position = |primitive: &Value| index(&primitive["attributes"]["POSITION"]);
            let mut uses = HashMap::new();
            drawn.clone().for_each(|(_, json)| *uses.entry(position(json)).or_insert(0) += 1);
            placements.extend(drawn.map(|(primitive, json)| Placement {
                node,
                mesh,
                primitive,
                shares_vertices: !json["indices"].is_null() && uses[&position(json)] > 1,
            }));
            check_part_count(placements.len())?;
        }
        Ok(Self { json, worlds, placements })
    }

    pub fn node(&self, placement: Placement) -> Item<'_> {
        Item::root(&self.json).entry("nodes", placement.node)
    }

    pub fn mesh(&self, placement: Placement) -> Item<'_> {
        Item::root(&self.json).entry("meshes", placement.mesh)
    }

    pub fn primitive(&self, placement: Placement) -> Item<'_> {
        self.mesh(placement).get("primitives").at(placement.primitive)
    }

    /// The node's name, or else its mesh's.
    pub fn name(&self, placement: Placement) -> &str {
        let names = [
            &self.json["nodes"][placement.node]["name"],
            &self.json["meshes"][placement.mesh]["name"],
        ];
        names.into_iter().find_map(Value::as_str).unwrap_or_default()
    }
}

/// Each node's world matrix, and the nodes that have no parent. No recursion, so any depth works.
fn worlds(nodes: &[Item<'_>], children: &[Vec<usize>]) -> Result<(Vec<Matrix4<f64>>, Vec<usize>)> {
    let mut has_parent = vec![false; nodes.len()];
    for &child in children.iter().flatten() {
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(nodes[child].error("it has two parents, or is in a cycle"));
        }
    }
    let tops: Vec<usize> = (0..nodes.len()).filter(|&node| !has_parent[node]).collect();
    let mut worlds = vec![None; nodes.len()];
    let mut waiting: Vec<_> = tops.iter().map(|&node| (node, Matrix4::identity())).collect();
    while let Some((node, parent)) = waiting.pop() {
        let world = *worlds[node].insert(parent * local_matrix(&nodes[node])?);
        waiting.extend(children[node].iter().map(|&child| (child, world)));
    }
    let reached = worlds.into_iter().zip(nodes).map(|(world, node)| {
        world.ok_or_else(|| node.error("it is in, or under, a cycle of nodes"))
    });
    Ok((reached.collect::<Result<_>>()?, tops))
}

fn local_matrix(node: &Item<'_>) -> Result<Matrix4<f64>> {
    if node.optional("matrix").is_some() {
        return Ok(Matrix4::from_column_slice(&node.numbers_or("matrix", [0.0; 16])?));
    }
    let rotation =
        UnitQuaternion::try_new(Quaternion::from(node.numbers_or("rotation", [0.0; 4])?), 0.0)
            .unwrap_or_default();
    let scale =
        Matrix4::new_nonuniform_scaling(&Vector3::from(node.numbers_or("scale", [1.0; 3])?));
    Ok(Matrix4::new_translation(&node.numbers_or("translation", [0.0; 3])?.into())
        * rotation.to_homogeneous()
        * scale)
}

/// Gives each GPU instance a node of its own, so that nothing else has to know of them.
fn expand_instances<'a>(decoder: &Decoder<'a>) -> Result<Cow<'a, Value>> {
    let mut json = Cow::Borrowed(&decoder.document.json);
    let mut total = 0;
    for (number, node) in Item::root(&decoder.document.json).get("nodes").items().enumerate() {
        let Some(instancing) = node.extension(INSTANCING) else { continue };
        let mesh = node.optional("mesh").map(|mesh| mesh.index_into("meshes")).transpose()?;
        let mut instances: Vec<Value> = Vec::new();
        for key in ["translation", "rotation", "scale"] {
            let Some(reference) = instancing.get("attributes").optional(&key.to_uppercase()) else {
                continue;
            };
            let accessor = decoder.booked_accessor(&reference)?;
            total += accessor.count.saturating_sub(instances.len());
            check_part_count(total)?;
            instances.resize(accessor.count.max(instances.len()), json!({ "mesh": mesh }));
            for (instance, value) in instances
                .iter_mut()
                .zip(accessor.values(None, |value| value).chunks(accessor.width))
            {
                let length = if key == "rotation" {
                    value.iter().map(|part| part * part).sum::<f64>().sqrt()
                } else {
                    1.0
                };
                instance[key] = value.iter().map(|part| part / length).collect();
            }
        }
        if !instances.is_empty() {
            let json = json.to_mut();
            let added: Vec<usize> =
                instances.into_iter().map(|instance| push(json, "nodes", instance)).collect();
            let node = &mut member(json, "nodes")[number];
            added.into_iter().for_each(|child| _ = push(node, "children", child));
            remove(node, "mesh");
            remove_extension(node, INSTANCING);
        }
    }
    Ok(json)
}

/// Writes down the scene that a file without any is read as: all its trees of nodes.
pub(super) fn ensure_scene(json: &mut Value) {
    if !json["scenes"][0].is_object() {
        let nodes = json["nodes"].as_array().map_or(&[][..], Vec::as_slice);
        let children = nodes.iter().filter_map(|node| node["children"].as_array()).flatten();
        let children: HashSet<usize> = children.filter_map(index).collect();
        let tops: Vec<usize> = (0..nodes.len()).filter(|node| !children.contains(node)).collect();
        json["scenes"] = if tops.is_empty() { json!([{}]) } else { json!([{ "nodes": tops }]) };
    }
}
