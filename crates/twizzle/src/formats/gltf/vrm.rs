//! Keeps a VRM avatar working through an edit: its offsets, spring bones and expressions.

use std::collections::{BTreeMap, HashMap};

use nalgebra::{Matrix3, Point3, Vector3};
use serde_json::{Value, json};

use super::animation::Retargeting;
use super::builder::Builder;
use super::json::{index, list, list_at, list_mut, members_mut};
use super::lengths::multiply;
use super::rig::Rig;

/// The names of the extensions for VRM 0.x and 1.0.
pub(super) const OLD: &str = "VRM";
pub(super) const NEW: &str = "VRMC_vrm";

pub(super) fn is_avatar(json: &Value) -> bool {
    [OLD, NEW].iter().any(|name| !json["extensions"][name].is_null())
}

/// Moves the eyes' viewpoint and the colliders with the body, and sizes the spring bones to it.
pub(super) fn follow_rig(json: &mut Value, rig: &Rig<'_>) {
    let head = index(&json["extensions"][NEW]["humanoid"]["humanBones"]["head"]["node"]);
    carry(rig, head, json.pointer_mut("/extensions/VRMC_vrm/lookAt/offsetFromHeadBone"));
    for collider in list_at(json, "/extensions/VRMC_springBone/colliders") {
        let node = index(&collider["node"]);
        for shapes in ["/shape", "/extensions/VRMC_springBone_extended_collider/shape"] {
            for shape in members_mut(collider.pointer_mut(shapes)) {
                follow_collider(rig, node, shape);
            }
        }
    }
    for spring in list_at(json, "/extensions/VRMC_springBone/springs") {
        for joint in list_mut(spring, "joints").iter_mut().filter(|joint| joint.is_object()) {
            follow_spring(rig, index(&joint["node"]), joint, "stiffness");
        }
    }

    let old = &json["extensions"][OLD];
    let old_head = list(&old["humanoid"]["humanBones"]).iter().find(|bone| bone["bone"] == "head");
    let eyes = old["firstPerson"]["firstPersonBone"].as_u64().map(|node| node as usize);
    let eyes = eyes.or(old_head.and_then(|bone| index(&bone["node"])));
    carry(rig, eyes, json.pointer_mut("/extensions/VRM/firstPerson/firstPersonBoneOffset"));
    for group in list_at(json, "/extensions/VRM/secondaryAnimation/colliderGroups") {
        let node = index(&group["node"]);
        for collider in list_mut(group, "colliders") {
            follow_collider(rig, node, collider);
        }
    }
    for group in list_at(json, "/extensions/VRM/secondaryAnimation/boneGroups") {
        if group.is_object() {
            // The misspelling is the specification's own.
            follow_spring(rig, index(&group["bones"][0]), group, "stiffiness");
        }
    }
}

fn follow_collider(rig: &Rig<'_>, node: Option<usize>, shape: &mut Value) {
    carry(rig, node, shape.get_mut("tail"));
    let jacobian = carry(rig, node, shape.get_mut("offset"));
    multiply(shape.get_mut("radius"), growth(&jacobian));
    if let (Some(normal), Some(inverse)) = (shape.get_mut("normal"), jacobian.try_inverse()) {
        *normal = (inverse.transpose() * vector(normal)).normalize().as_slice().into();
    }
}

/// The forces are speeds, so they follow a change of unit.
fn follow_spring(rig: &Rig<'_>, node: Option<usize>, spring: &mut Value, stiffness: &str) {
    multiply(spring.get_mut("hitRadius"), growth(&carry(rig, node, None)));
    multiply(spring.get_mut("gravityPower"), rig.replay.baked_scale);
    if rig.replay.baked_scale != 1.0 {
        spring[stiffness] =
            (spring[stiffness].as_f64().unwrap_or(1.0) * rig.replay.baked_scale).into();
    }
}

/// Moves an offset from a node, which is zero if it is absent, and returns the Jacobian there.
fn carry(rig: &Rig<'_>, node: Option<usize>, offset: Option<&mut Value>) -> Matrix3<f64> {
    let old = Point3::from(offset.as_deref().map_or(Vector3::zeros(), vector));
    let Some((new, jacobian)) = node.and_then(|_| rig.carry(node, old)) else {
        return Matrix3::identity();
    };
    if let Some(offset) = offset.filter(|_| new != old) {
        *offset = if offset.is_object() {
            json!({ "x": new.x, "y": new.y, "z": -new.z })
        } else {
            json!([new.x, new.y, new.z])
        };
    }
    jacobian
}

/// VRM 1.0 has lists. VRM 0.x has objects in Unity's space, whose Z runs the other way.
fn vector(value: &Value) -> Vector3<f64> {
    let number = |value: &Value| value.as_f64().unwrap_or(0.0);
    if value.is_object() {
        Vector3::new(number(&value["x"]), number(&value["y"]), -number(&value["z"]))
    } else {
        Vector3::from_fn(|axis, _| number(&value[axis]))
    }
}

/// How much a small sphere's radius grows, if it keeps its share of the volume.
fn growth(jacobian: &Matrix3<f64>) -> f64 {
    let growth = jacobian.determinant().abs().cbrt();
    // A twist keeps the volume, but for rounding.
    if (growth - 1.0).abs() < 1e-5 { 1.0 } else { growth }
}

/// Points the expressions at their targets' new places, and at the copies made of shared meshes.
/// Returns whether any has lost a target.
pub(super) fn retarget(
    builder: &mut Builder<'_>,
    original: &Value,
    changes: &HashMap<usize, Retargeting>,
) -> bool {
    let mut has_dropped = false;
    let mut rebind = |mut bind: Value, node: usize| {
        if let (Some(change), Some(old)) = (changes.get(&node), index(&bind["index"])) {
            let new = change.places.get(old).copied().flatten();
            has_dropped |= new.is_none();
            bind["index"] = new?.into();
        }
        Some(bind)
    };
    for kind in members_mut(builder.json.pointer_mut("/extensions/VRMC_vrm/expressions")) {
        for expression in members_mut(Some(kind)) {
            replace_each(expression, "morphTargetBinds", |bind| match index(&bind["node"]) {
                Some(node) => Vec::from_iter(rebind(bind, node)),
                None => vec![bind],
            });
        }
    }

    // VRM 0.x names meshes. For each old one, these are the new ones, with a node that has each.
    let mut heirs: HashMap<usize, BTreeMap<usize, usize>> = HashMap::new();
    for (node, (old, new)) in
        list(&original["nodes"]).iter().zip(list(&builder.json["nodes"])).enumerate()
    {
        if let Some(old) = index(&old["mesh"]) {
            heirs.entry(old).or_default().extend(index(&new["mesh"]).map(|new| (new, node)));
        }
    }
    let mut hand_down = |entry: Value| match index(&entry["mesh"]).and_then(|old| heirs.get(&old)) {
        Some(heirs) => Vec::from_iter(heirs.iter().filter_map(|(&mesh, &node)| {
            let mut copy = entry.clone();
            copy["mesh"] = mesh.into();
            rebind(copy, node)
        })),
        None => vec![entry],
    };
    for group in list_at(&mut builder.json, "/extensions/VRM/blendShapeMaster/blendShapeGroups") {
        replace_each(group, "binds", &mut hand_down);
    }
    if let Some(first_person) = builder.json.pointer_mut("/extensions/VRM/firstPerson") {
        replace_each(first_person, "meshAnnotations", &mut hand_down);
    }
    has_dropped
}

/// Replaces each item of an object's list with any number of others. A list that this empties goes.
fn replace_each(object: &mut Value, key: &str, replace: impl FnMut(Value) -> Vec<Value>) {
    let Some(Value::Array(items)) = object.get_mut(key).filter(|items| !items[0].is_null()) else {
        return;
    };
    *items = std::mem::take(items).into_iter().flat_map(replace).collect();
    if items.is_empty() {
        super::json::remove(object, key);
    }
}
