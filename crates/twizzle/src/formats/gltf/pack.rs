//! Drops the data that edits have replaced, and lays what is left out as one buffer.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::builder::Builder;
use super::extensions::{EDGE_VISIBILITY, INSTANCING, MANIFOLD, MESHOPT, OUTLINE};
use super::json::{index, list_at, list_mut, members_mut, remove};

/// Calls its argument on each place in a document that holds an index into one list.
type Walk = fn(&mut Value, &mut dyn FnMut(&mut Value));

fn accessor_uses(json: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    let outline = format!("/extensions/{OUTLINE}/indices");
    let edges = format!("/extensions/{EDGE_VISIBILITY}");
    let line_strings = format!("{edges}/lineStrings");
    for mesh in list_mut(json, "meshes") {
        let Some(manifold) = mesh.get_mut("extensions").and_then(|all| all.get_mut(MANIFOLD))
        else {
            continue;
        };
        for place in [
            "/manifoldPrimitive/indices",
            "/manifoldPrimitive/attributes/POSITION",
            "/mergeIndices",
            "/mergeValues",
        ] {
            manifold.pointer_mut(place).map(&mut *visit);
        }
    }
    for primitive in
        list_mut(json, "meshes").iter_mut().flat_map(|mesh| list_mut(mesh, "primitives"))
    {
        members_mut(primitive.get_mut("attributes")).for_each(&mut *visit);
        list_mut(primitive, "targets")
            .iter_mut()
            .flat_map(|target| members_mut(Some(target)))
            .for_each(&mut *visit);
        primitive.get_mut("indices").map(&mut *visit);
        primitive.pointer_mut(&outline).map(&mut *visit);
        for key in ["visibility", "silhouetteNormals"] {
            primitive.pointer_mut(&edges).and_then(|edges| edges.get_mut(key)).map(&mut *visit);
        }
        for line_string in list_at(primitive, &line_strings) {
            line_string.get_mut("indices").map(&mut *visit);
        }
    }
    for sampler in list_mut(json, "animations")
        .iter_mut()
        .flat_map(|animation| list_mut(animation, "samplers"))
    {
        ["input", "output"].into_iter().for_each(|key| _ = sampler.get_mut(key).map(&mut *visit));
    }
    list_mut(json, "skins")
        .iter_mut()
        .filter_map(|skin| skin.get_mut("inverseBindMatrices"))
        .for_each(&mut *visit);
    let instances = format!("/extensions/{INSTANCING}/attributes");
    list_mut(json, "nodes")
        .iter_mut()
        .flat_map(|node| members_mut(node.pointer_mut(&instances)))
        .for_each(visit);
}

/// Extensions use the same key as the core does.
fn view_uses(json: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| view_uses(item, visit)),
        Value::Object(object) => object.iter_mut().for_each(|(key, value)| match key.as_str() {
            "bufferView" => visit(value),
            "extras" => {}
            _ => view_uses(value, visit),
        }),
        _ => {}
    }
}

fn used(json: &mut Value, walk: Walk) -> BTreeSet<usize> {
    let mut used = BTreeSet::new();
    walk(json, &mut |value| used.extend(index(value)));
    used
}

/// Frees the entries of `list` that `original` used and `json` no longer does. An unknown
/// extension may hold indices, so no original entry moves: new entries fill the gaps, and any gap
/// that is left holds `stub`.
fn collect(json: &mut Value, original: &mut Value, list: &str, walk: Walk, stub: Value) {
    let kept = list_mut(original, list).len();
    let freed = &used(original, walk) - &used(json, walk);
    let Some(entries) = json.get_mut(list).and_then(Value::as_array_mut) else { return };
    let mut moves = HashMap::new();
    for gap in freed.into_iter().filter(|&gap| gap < kept) {
        entries[gap] = if entries.len() > kept {
            moves.insert(entries.len() - 1, gap);
            entries.pop().unwrap_or_default()
        } else {
            stub.clone()
        };
    }
    walk(json, &mut |value| {
        _ = index(value).and_then(|old| moves.get(&old)).map(|&new| *value = new.into())
    });
}

impl Builder<'_> {
    pub fn drop_replaced(&mut self, mut original: Value) {
        let json = &mut self.json;

        collect(
            json,
            &mut original,
            "accessors",
            accessor_uses,
            json!({ "componentType": 5121, "count": 1, "type": "SCALAR" }),
        );
        let last_buffer = self.buffers.iter().rposition(|buffer| !buffer.is_empty());
        collect(
            json,
            &mut original,
            "bufferViews",
            view_uses,
            json!({ "buffer": last_buffer, "byteLength": 1 }),
        );
    }
}

/// Points every view at buffer 0, and returns the pieces that make it up. Buffers that only stand
/// in for compressed data follow it.
pub(super) fn pack<'a>(
    json: &mut Value,
    buffers: &'a [std::borrow::Cow<'_, [u8]>],
) -> std::io::Result<Vec<&'a [u8]>> {
    let declared = list_mut(json, "buffers").to_vec();
    let mut kept =
        vec![declared.first().filter(|_| !buffers[0].is_empty()).cloned().unwrap_or(json!({}))];
    let mut stand_ins = HashMap::new();
    let mut ranges = Vec::new();
    for (number, view) in list_mut(json, "bufferViews").iter_mut().enumerate() {
        let compressed = MESHOPT
            .into_iter()
            .map(|name| format!("/extensions/{name}"))
            .find(|path| view.pointer(path).is_some());
        for path in [String::new()].into_iter().chain(compressed.clone()) {
            let Some(range) = view.pointer_mut(&path) else { continue };
            let buffer = index(&range["buffer"]).unwrap_or(usize::MAX);
            let start = index(&range["byteOffset"]).unwrap_or(0);
            let end = start.saturating_add(index(&range["byteLength"]).unwrap_or(0));
            match buffers.get(buffer) {
                Some(data) if end <= data.len() && range.is_object() => {
                    ranges.push((buffer, start, end, number, path))
                }
                Some(data) if data.is_empty() && compressed.is_some() && path.is_empty() => {
                    range["buffer"] = (*stand_ins.entry(buffer).or_insert_with(|| {
                        kept.push(declared[buffer].clone());
                        kept.len() - 1
                    }))
                    .into();
                }
                _ => {
                    return Err(std::io::Error::other(format!(
                        "bufferViews[{number}] reaches past its buffer"
                    )));
                }
            }
        }
    }

    // Views may overlap, so each stretch of a buffer is copied once, and keeps its alignment.
    ranges.sort_unstable();
    let mut pieces = Vec::<&[u8]>::new();
    let mut length = 0_usize;
    let mut copied = (usize::MAX, 0);
    for (buffer, start, end, number, path) in ranges {
        if buffer != copied.0 || start > copied.1 {
            pieces.push(&[0; 3][..start.wrapping_sub(length) % 4]);
            (length, copied) = (length + start.wrapping_sub(length) % 4, (buffer, start));
        }
        if let Some(range) = json["bufferViews"][number].pointer_mut(&path) {
            (range["buffer"], range["byteOffset"]) =
                (0.into(), (length - (copied.1 - start)).into());
        }
        if end > copied.1 {
            pieces.push(&buffers[buffer][copied.1..end]);
            (length, copied.1) = (length + end - copied.1, end);
        }
    }
    kept.iter_mut().for_each(|buffer| _ = remove(buffer, "uri"));
    *super::json::member(&mut kept[0], "byteLength") = length.into();
    if length == 0 {
        _ = remove(json, "buffers")
    } else {
        json["buffers"] = kept.into()
    }
    Ok(pieces)
}
