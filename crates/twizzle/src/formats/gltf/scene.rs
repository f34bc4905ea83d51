//! Where each node and primitive is, and which of them the default scene shows.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use nalgebra::{Matrix3, Matrix4, Quaternion, UnitQuaternion, Vector3};
use serde_json::{Value, json};

use super::accessor::Decoder;
use super::extensions::{LEVELS_OF_DETAIL, VISIBILITY};
use super::json::{Item, index, list};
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
    /// It is in the default scene, visible, and at the highest level of detail.
    pub is_shown: bool,
}

pub(super) struct Scene<'a> {
    /// The document's, except that instances have become nodes.
    pub json: Cow<'a, Value>,
    /// Each node's matrix to the world.
    pub worlds: Vec<Matrix4<f64>>,
    /// Every node, each after its parent, with that parent. A lower level of detail has the parent
    /// of the node that it stands in for.
    pub top_down: Vec<(usize, Option<usize>)>,
    /// Those that are shown come first.
    pub placements: Vec<Placement>,
}

impl<'a> Scene<'a> {
    pub fn new(decoder: &Decoder<'a>) -> Result<Self> {
        let json = super::instances::expand(decoder)?;
        let root = Item::root(&json);
        let nodes: Vec<Item<'_>> = root.get("nodes").items().collect();
        let node_list = |list: Item<'_>| {
            list.items().map(|node| node.index_into("nodes")).collect::<Result<Vec<_>>>()
        };
        let children =
            nodes.iter().map(|node| node_list(node.get("children"))).collect::<Result<Vec<_>>>()?;
        let top_down = top_down(&nodes, &children)?;
        let mut worlds = vec![Matrix4::identity(); nodes.len()];
        for &(node, parent) in &top_down {
            worlds[node] =
                parent.map_or(Matrix4::identity(), |it| worlds[it]) * local_matrix(&nodes[node])?;
        }
        let mut waiting = match root.optional("scene") {
            Some(scene) => node_list(scene.follow("scenes")?.get("nodes"))?,
            None if root.value["scenes"][0].is_object() => {
                node_list(root.entry("scenes", 0).get("nodes"))?
            }
            None => tops(&json),
        };
        let mut shown = Vec::new();
        let mut is_shown = vec![false; nodes.len()];
        waiting.reverse();
        while let Some(node) = waiting.pop() {
            let is_hidden = nodes[node].value["extensions"][VISIBILITY]["visible"] == false;
            if !is_hidden && !std::mem::replace(&mut is_shown[node], true) {
                shown.push(node);
                waiting.extend(children[node].iter().rev());
            }
        }
        let mut placements = Vec::new();
        for node in shown.into_iter().chain((0..nodes.len()).filter(|&node| !is_shown[node])) {
            let mesh = match nodes[node].optional("mesh").map(|mesh| mesh.index_into("meshes")) {
                Some(Ok(mesh)) => mesh,
                Some(Err(error)) if is_shown[node] => return Err(error),
                _ => continue,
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
            for (_, json) in drawn.clone() {
                *uses.entry(position(json)).or_insert(0) += 1;
            }
            placements.extend(drawn.map(|(primitive, json)| Placement {
                node,
                mesh,
                primitive,
                shares_vertices: !json["indices"].is_null() && uses[&position(json)] > 1,
                is_shown: is_shown[node],
            }));
            check_part_count(placements.len())?;
        }
        Ok(Self { json, worlds, top_down, placements })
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

/// Each node after its parent, with that parent. No recursion, so any depth works.
fn top_down(nodes: &[Item<'_>], children: &[Vec<usize>]) -> Result<Vec<(usize, Option<usize>)>> {
    let mut has_parent = vec![false; nodes.len()];
    for &child in children.iter().flatten() {
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(nodes[child].error("it has two parents, or is in a cycle"));
        }
    }
    let levels: HashSet<usize> = nodes.iter().flat_map(|node| lower_levels(node.value)).collect();
    let mut tops: Vec<usize> = (0..nodes.len()).filter(|&node| !has_parent[node]).collect();
    // Lower levels are taken last, so that the nodes which they stand in for reach them first.
    tops.sort_by_key(|node| !levels.contains(node));
    let mut waiting: Vec<_> = tops.into_iter().map(|node| (node, None)).collect();
    let mut order = Vec::new();
    let mut is_reached = vec![false; nodes.len()];
    while let Some((node, parent)) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            order.push((node, parent));
            waiting.extend(children[node].iter().map(|&child| (child, Some(node))));
            let orphans =
                lower_levels(nodes[node].value).filter(|&it| has_parent.get(it) == Some(&false));
            waiting.extend(orphans.map(|level| (level, parent)));
        }
    }
    match is_reached.iter().position(|is_reached| !is_reached) {
        Some(node) => Err(nodes[node].error("it is in, or under, a cycle of nodes")),
        None => Ok(order),
    }
}

fn lower_levels(node: &Value) -> impl Iterator<Item = usize> {
    list(&node["extensions"][LEVELS_OF_DETAIL]["ids"]).iter().filter_map(index)
}

/// The nodes that are neither children nor lower levels of detail.
fn tops(json: &Value) -> Vec<usize> {
    let nodes = list(&json["nodes"]);
    let children = nodes.iter().flat_map(|node| list(&node["children"])).filter_map(index);
    let below: HashSet<usize> = children.chain(nodes.iter().flat_map(lower_levels)).collect();
    (0..nodes.len()).filter(|node| !below.contains(node)).collect()
}

/// A transform without its translation.
pub(super) fn linear_part(matrix: &Matrix4<f64>) -> Matrix3<f64> {
    matrix.fixed_view::<3, 3>(0, 0).into()
}

pub(super) fn local_matrix(node: &Item<'_>) -> Result<Matrix4<f64>> {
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

/// Writes down the scene that a file without any is read as: all its trees of nodes.
pub(super) fn ensure_scene(json: &mut Value) {
    if !json["scenes"][0].is_object() {
        let tops = tops(json);
        json["scenes"] = if tops.is_empty() { json!([{}]) } else { json!([{ "nodes": tops }]) };
    }
}
