//! Takes the nodes where a model's edits have taken its geometry.
//!
//! Only origins move. Rest rotations and scales stay, so clips that rotate joints still work, and
//! bind matrices make up for the move, so a skin at rest is still where its vertices are.

use std::collections::HashMap;

use nalgebra::{Matrix3, Matrix4, Point3, Vector3};
use serde_json::Value;

use super::accessor::Decoder;
use super::animation::{Keys, rewrite_keys};
use super::builder::Builder;
use super::channels::{self, Property};
use super::json::{Item, index, list};
use super::scene::{Scene, linear_part, local_matrix};
use crate::Model;
use crate::formats::error::Result;
use crate::model::Edit;

/// Where a model's edits take the points of its document, as seen from under the new root node.
pub(super) struct Replay<'a> {
    history: &'a [Edit],
    /// The model's origin when it was read.
    origin: Vector3<f64>,
    /// How far the origin has since been moved by hand.
    origin_shift: Vector3<f64>,
    /// The inverse of all the conversions.
    undo: Matrix3<f64>,
    /// The conversions' scale.
    pub scale: f64,
    /// The share of that which the nodes and vertices take, where a root node must not.
    pub baked_scale: f64,
    /// The matrix of the root node that does the rest.
    pub root: Matrix4<f64>,
}

impl<'a> Replay<'a> {
    pub fn new(model: &'a Model, origin: [f64; 3], bakes_scale: bool) -> Self {
        let mut converted = Matrix3::identity();
        let mut converted_origin = Vector3::from(origin);
        let mut scale = 1.0;
        for edit in &model.history {
            if let Edit::Convert(conversion) = edit {
                converted = conversion.matrix() * converted;
                converted_origin = conversion.matrix() * converted_origin;
                scale *= conversion.scale;
            }
        }
        let baked_scale = if bakes_scale { scale } else { 1.0 };
        Self {
            history: &model.history,
            origin: origin.into(),
            origin_shift: Vector3::from(model.origin) - converted_origin,
            undo: converted.transpose() / scale / scale,
            scale,
            baked_scale,
            root: (converted / baked_scale).to_homogeneous(),
        }
    }

    /// Whether every point stays where it is.
    pub fn is_still(&self) -> bool {
        self.baked_scale == 1.0
            && self.origin_shift == Vector3::zeros()
            && self.history.iter().all(|edit| matches!(edit, Edit::Convert(_)))
    }

    /// Where a point goes, and the Jacobian there. A point that no edit moves comes back exactly.
    fn at(&self, point: Point3<f64>) -> (Point3<f64>, Matrix3<f64>) {
        let mut local = point.coords - self.origin;
        let mut shift = Vector3::zeros();
        let mut jacobian = Matrix3::identity();
        for edit in self.history {
            match edit {
                Edit::Convert(conversion) => {
                    let matrix = conversion.matrix();
                    (local, shift, jacobian) = (matrix * local, matrix * shift, matrix * jacobian);
                }
                Edit::Deform(warp) => {
                    let before = local.cast::<f32>();
                    let (after, slopes) = warp.at(before.into());
                    let step = Vector3::from(after).cast::<f64>() - before.cast::<f64>();
                    // A node far outside the model can overflow a formula.
                    if (step.sum() + slopes.sum()).is_finite() {
                        (local, shift, jacobian) = (local + step, shift + step, slopes * jacobian);
                    }
                }
            }
        }
        let moved = point + self.undo * (shift + self.origin_shift);
        (moved * self.baked_scale, self.undo * jacobian * self.baked_scale)
    }
}

/// The nodes before and after the edits.
pub(super) struct Rig<'a> {
    pub replay: Replay<'a>,
    old_worlds: &'a [Matrix4<f64>],
    pub worlds: Vec<Matrix4<f64>>,
    parents: Vec<Option<usize>>,
    /// For each skin that has moved, each joint's new world matrix times its new bind matrix.
    pub skins: HashMap<usize, Vec<Matrix4<f64>>>,
}

impl<'a> Rig<'a> {
    /// Moves each node's origin, and the bind matrices and translation keys with it.
    pub fn follow(
        replay: Replay<'a>,
        builder: &mut Builder<'_>,
        decoder: &Decoder<'_>,
        scene: &'a Scene<'_>,
    ) -> Result<Self> {
        let parents = vec![None; scene.worlds.len()];
        let mut rig = Self {
            replay,
            old_worlds: &scene.worlds,
            worlds: scene.worlds.clone(),
            parents,
            skins: HashMap::new(),
        };
        if !rig.replay.is_still() {
            rig.move_nodes(&mut builder.json, scene)?;
            rig.rebind_skins(builder, decoder, scene);
            let pick = |channel: &_| match channels::driven(channel, "nodes")? {
                (node, Property::Translation) => rig.parents.get(node).copied(),
                _ => None,
            };
            rewrite_keys(builder, decoder, scene, pick, |parent, keys| rig.move_keys(parent, keys));
        }
        Ok(rig)
    }

    pub fn has_moved(&self, node: usize) -> bool {
        self.worlds[node] != self.old_worlds[node]
    }

    /// Where a point that is given in a node's space, or else in the world, goes in that space,
    /// and the Jacobian there. `None` if the node is flat or is not there.
    pub fn carry(
        &self,
        node: Option<usize>,
        point: Point3<f64>,
    ) -> Option<(Point3<f64>, Matrix3<f64>)> {
        let Some(node) = node else { return Some(self.replay.at(point)) };
        let old = self.old_worlds.get(node)?;
        let linear = linear_part(old);
        let inverse = linear.try_inverse()?;
        let before = old.transform_point(&point);
        let (after, jacobian) = self.replay.at(before);
        let node_shift = (self.worlds[node].column(3) - old.column(3)).xyz();
        Some((point + inverse * (after - before - node_shift), inverse * jacobian * linear))
    }

    fn move_nodes(&mut self, json: &mut Value, scene: &Scene<'_>) -> Result<()> {
        let root = Item::root(&scene.json);
        let joints = list(&root.value["skins"]).iter().flat_map(|skin| list(&skin["joints"]));
        let joints: std::collections::HashSet<usize> = joints.filter_map(index).collect();
        for &(number, parent) in &scene.top_down {
            self.parents[number] = parent;
            let node = root.entry("nodes", number);
            let mut local = local_matrix(&node)?;
            let old = Point3::from(local.column(3).xyz());
            // A skinned mesh ignores its node's transform, and should have none.
            let is_ignored = node.optional("skin").is_some()
                && !joints.contains(&number)
                && ["children", "camera", "extensions"].iter().all(|key| node.value[key].is_null());
            let new = self.carry(parent, old).filter(|_| !is_ignored).map_or(old, |(new, _)| new);
            if new != old {
                local.set_column(3, &new.to_homogeneous());
                match node.optional("matrix") {
                    Some(_) => json["nodes"][number]["matrix"] = local.as_slice().into(),
                    None => {
                        *super::json::member(&mut json["nodes"][number], "translation") =
                            new.coords.as_slice().into()
                    }
                }
            }
            self.worlds[number] = parent.map_or(Matrix4::identity(), |it| self.worlds[it]) * local;
        }
        Ok(())
    }

    fn rebind_skins(
        &mut self,
        builder: &mut Builder<'_>,
        decoder: &Decoder<'_>,
        scene: &Scene<'_>,
    ) {
        for (number, skin) in Item::root(&scene.json).get("skins").items().enumerate() {
            // A skin that a part uses was checked when it was read.
            let Ok(joints) = super::pose::joints(decoder, &skin) else { continue };
            if !joints.iter().any(|&(joint, _)| self.has_moved(joint)) {
                continue;
            }
            let shifts = self.bind_shifts(&joints, scene);
            let binds = joints
                .iter()
                .zip(shifts)
                .map(|((_, bind), shift)| bind.prepend_translation(&-shift));
            let binds: Vec<Matrix4<f32>> = binds.map(Matrix4::cast).collect();
            let skinning = joints
                .iter()
                .zip(&binds)
                .map(|((joint, _), bind)| self.worlds[*joint] * bind.cast());
            self.skins.insert(number, skinning.collect());
            let matrices: Vec<[[f32; 4]; 4]> = binds.iter().map(|bind| bind.data.0).collect();
            let accessor = builder.add_keys(matrices.as_flattened().as_flattened(), 16);
            builder.json["skins"][number]["inverseBindMatrices"] = accessor.into();
        }
    }

    /// How far each joint moves in the pose that the skin was bound in.
    ///
    /// That pose need not be the rest pose. So each joint goes where its parent's piece of skin
    /// takes it, which keeps the two pieces together in every pose.
    fn bind_shifts(
        &self,
        joints: &[(usize, Matrix4<f64>)],
        scene: &Scene<'_>,
    ) -> Vec<Vector3<f64>> {
        let place_of: HashMap<usize, usize> = joints.iter().map(|joint| joint.0).zip(0..).collect();
        let mut shifts = vec![Vector3::zeros(); joints.len()];
        // The nearest joint at or above each node.
        let mut carriers = vec![None; self.worlds.len()];
        let mut first_root = None;
        for &(node, parent) in &scene.top_down {
            carriers[node] = parent.and_then(|parent| carriers[parent]);
            let Some(&own) = place_of.get(&node) else { continue };
            let carrier =
                carriers[node].replace(own).unwrap_or_else(|| *first_root.get_or_insert(own));
            let (carrier_node, carrier_bind) = joints[carrier];
            let skinning = self.old_worlds[carrier_node] * carrier_bind;
            let unskin = linear_part(&skinning).try_inverse().unwrap_or_default();
            let carrier_shift = (self.worlds[carrier_node].column(3)
                - self.old_worlds[carrier_node].column(3))
            .xyz();
            shifts[own] = if carrier == own {
                unskin * carrier_shift
            } else {
                let bind = &joints[own].1;
                let bound_at =
                    linear_part(bind).try_inverse().unwrap_or_default() * -bind.column(3).xyz();
                let place = skinning.transform_point(&bound_at.into());
                shifts[carrier] + unskin * (self.replay.at(place).0 - place - carrier_shift)
            };
        }
        shifts
    }

    /// Each key is a place in the parent's space, with the parent at rest.
    fn move_keys(&self, parent: Option<usize>, keys: &mut Keys) {
        let items_per_key = if keys.is_cubic { 3 } else { 1 };
        for key in keys.values.as_chunks_mut::<3>().0.chunks_exact_mut(items_per_key) {
            let value = items_per_key / 2;
            let Some((place, jacobian)) = self.carry(parent, Point3::from(key[value]).cast())
            else {
                return;
            };
            for slope in key.iter_mut() {
                *slope = (jacobian * Vector3::from(*slope).cast::<f64>()).cast::<f32>().into();
            }
            key[value] = place.cast::<f32>().into();
        }
    }
}
