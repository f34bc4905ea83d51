//! A mesh as a primitive's accessors.

use nalgebra::Vector3;
use serde_json::{Value, json};

use super::builder::Builder;
use super::extensions::{EDGE_VISIBILITY, OUTLINE, drop_outdated};
use super::json::{list_mut, member, remove, remove_extension};
use super::material::UvSource;
use super::primitive::{LINES, POINTS, TRIANGLES};
use super::splats::SPLATS;
use crate::Mesh;
use crate::formats::text::quoted;
use crate::model::NumberType;
use crate::model::{Attribute, Target, srgb_to_linear};

/// Which of a mesh's lists differ from those in the primitive already.
pub(super) struct Changes {
    pub positions: bool,
    normals: bool,
    tangents: bool,
    uvs: bool,
    colors: bool,
    attributes: bool,
    elements: bool,
    /// Whether each target differs.
    targets: Vec<bool>,
}

impl Changes {
    /// With no `old`, everything has changed.
    pub fn new(new: &Mesh, old: Option<&Mesh>) -> Self {
        let differs = |same: fn(&Mesh, &Mesh) -> bool| old.is_none_or(|old| !same(new, old));
        let same_deltas = |a: &Target, b: &Target| {
            (&a.vertices, &a.positions, &a.normals, &a.tangents, &a.attributes)
                == (&b.vertices, &b.positions, &b.normals, &b.tangents, &b.attributes)
        };
        let kept = |(index, target)| {
            old.and_then(|old: &Mesh| old.targets.get(index))
                .is_some_and(|old| same_deltas(target, old))
        };
        Self {
            positions: differs(|a, b| a.positions == b.positions),
            normals: differs(|a, b| a.normals == b.normals),
            tangents: differs(|a, b| a.tangents == b.tangents),
            uvs: differs(|a, b| a.uvs == b.uvs),
            colors: differs(|a, b| a.colors == b.colors),
            attributes: differs(|a, b| a.attributes == b.attributes),
            elements: differs(|a, b| (&a.triangles, &a.lines) == (&b.triangles, &b.lines)),
            targets: new.targets.iter().enumerate().map(|target| !kept(target)).collect(),
        }
    }
}

impl Builder<'_> {
    /// Points `primitive` at new accessors for whatever has changed in `mesh`, which is in the
    /// primitive's own space. It draws the triangles, or else the lines, or else the points.
    pub fn encode(
        &mut self,
        primitive: &mut Value,
        mesh: &Mesh,
        changes: &Changes,
        uv_source: &UvSource,
    ) {
        let is_splats = changes.attributes && mesh.is_cloud() && mesh.has_splats();
        let splats = is_splats.then(|| super::splats::encode(primitive, mesh));
        if changes.attributes && !is_splats && mesh.attributes.is_empty() {
            self.notices.extend(drop_outdated(primitive, SPLATS));
        }
        // Splat files have zeros for normals.
        let has_normals = mesh.normals.iter().any(|normal| !mesh.is_cloud() || *normal != [0.0; 3]);
        let attributes = member(primitive, "attributes");
        let standard = ["POSITION", "NORMAL", "TANGENT", "COLOR_0", &uv_source.semantic];
        if let Some(attributes) = attributes.as_object_mut().filter(|_| changes.attributes) {
            attributes.retain(|semantic, _| standard.contains(&semantic.as_str()));
        }
        let mut set =
            |semantic: &str, changed: bool, absent: bool, add: &mut dyn FnMut() -> usize| match (
                changed, absent,
            ) {
                (true, true) => _ = remove(attributes, semantic),
                (true, false) => *member(attributes, semantic) = add().into(),
                _ => {}
            };
        set("POSITION", changes.positions, false, &mut || self.add_positions(&mesh.positions));
        set("NORMAL", changes.normals, !has_normals, &mut || self.add_floats(&mesh.unit_normals()));
        set("TANGENT", changes.tangents, mesh.tangents.is_empty(), &mut || {
            self.add_floats(&unit_tangents(&mesh.tangents))
        });
        set(&uv_source.semantic, changes.uvs, mesh.uvs.is_empty(), &mut || {
            self.add_floats(&uv_source.undo(mesh.uvs.clone()))
        });
        set("COLOR_0", changes.colors, mesh.colors.is_empty(), &mut || {
            self.add_colors(&mesh.colors, if has_alpha(mesh) { 4 } else { 3 })
        });
        let mut semantics = std::collections::HashSet::new();
        for attribute in
            splats.as_ref().unwrap_or(&mesh.attributes).iter().filter(|_| changes.attributes)
        {
            if let Some((mut semantic, accessor)) = self.add_further(attribute) {
                // Names that differ only in case would share one.
                while !semantics.insert(semantic.clone()) {
                    semantic.push('_');
                }
                *member(attributes, &semantic) = accessor.into();
            }
        }

        if changes.elements {
            let (mode, indices) = match (mesh.triangles.as_flattened(), mesh.lines.as_flattened()) {
                ([], []) => (POINTS, &[][..]),
                ([], lines) => (LINES, lines),
                (triangles, _) => (TRIANGLES, triangles),
            };
            primitive["mode"] = mode.into();
            match indices {
                [] => _ = remove(primitive, "indices"),
                _ => primitive["indices"] = self.add_indices(indices, mesh.positions.len()).into(),
            }
        }
        self.encode_edges(primitive, mesh, changes);
        self.encode_targets(primitive, mesh, changes, uv_source);
    }

    fn encode_edges(&mut self, primitive: &mut Value, mesh: &Mesh, changes: &Changes) {
        // Its silhouettes can have normals of their own.
        let has_normals = !primitive["extensions"][EDGE_VISIBILITY]["silhouetteNormals"].is_null();
        if changes.elements || (changes.positions && has_normals) {
            self.notices.extend(drop_outdated(primitive, EDGE_VISIBILITY));
        }
        if changes.elements && mesh.outline.is_empty() {
            self.notices.extend(drop_outdated(primitive, OUTLINE));
        } else if changes.elements
            && let Some(mut outline) = remove_extension(primitive, OUTLINE)
        {
            *member(&mut outline, "indices") =
                self.add_indices(mesh.outline.as_flattened(), mesh.positions.len()).into();
            *member(member(primitive, "extensions"), OUTLINE) = outline;
        }
    }

    fn encode_targets(
        &mut self,
        primitive: &mut Value,
        mesh: &Mesh,
        changes: &Changes,
        uv_source: &UvSource,
    ) {
        let mut targets = list_mut(primitive, "targets").to_vec();
        targets.resize(mesh.targets.len(), json!({}));
        for ((json, target), _) in targets
            .iter_mut()
            .zip(&mesh.targets)
            .zip(&changes.targets)
            .filter(|(_, changed)| **changed)
        {
            *json = json!({});
            for Attribute { name, width, values, .. } in &target.attributes {
                let mut floats: Vec<f32> = values.iter().map(|&value| value as f32).collect();
                let mut semantic = name;
                let mut width = *width;
                if name == Target::UV {
                    semantic = &uv_source.semantic;
                    floats = uv_source
                        .for_changes()
                        .undo(floats.as_chunks().0.to_vec())
                        .into_flattened();
                } else if name == Target::COLOR && !has_alpha(mesh) {
                    width = 3;
                    floats = floats.chunks(4).flat_map(|color| &color[..3]).copied().collect();
                }
                if !primitive["attributes"][semantic].is_null() {
                    json[semantic] = self.add_attribute(&floats, NumberType::F32, width).into();
                }
            }
            let lists = [
                ("POSITION", &target.positions, true),
                ("NORMAL", &target.normals, !target.normals.is_empty() && !mesh.normals.is_empty()),
                (
                    "TANGENT",
                    &target.tangents,
                    !target.tangents.is_empty() && !mesh.tangents.is_empty(),
                ),
            ];
            for (key, deltas, _) in lists.into_iter().filter(|list| list.2) {
                *member(json, key) =
                    self.add_deltas(&target.vertices, deltas, mesh.positions.len()).into();
            }
        }
        if targets.is_empty() {
            _ = remove(primitive, "targets")
        } else {
            primitive["targets"] = targets.into()
        }
    }

    fn add_colors(&mut self, colors: &[[f32; 4]], width: usize) -> usize {
        let linear = |&[red, green, blue, alpha]: &[f32; 4]| {
            [srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha]
        };
        let values: Vec<f32> = colors
            .iter()
            .flat_map(|color| linear(color).into_iter().take(width))
            .map(|value| value.clamp(0.0, 1.0))
            .collect();
        self.add_attribute(&values, NumberType::F32, width)
    }

    /// The semantic and the accessor. Names that glTF does not define must start with `_`.
    fn add_further(
        &mut self,
        Attribute { name, width, values, stored_as }: &Attribute,
    ) -> Option<(String, usize)> {
        let numbered =
            |start| name.strip_prefix(start).is_some_and(|set: &str| set.parse::<u8>().is_ok());
        if numbered("JOINTS_") && *width == 4 {
            let joints: Vec<u16> = values.iter().map(|&joint| joint as u16).collect();
            return Some((name.clone(), self.add_attribute(&joints, NumberType::U16, 4)));
        }
        let floats: Vec<f32> = values.iter().map(|&value| value as f32).collect();
        if *width > 4 || !floats.iter().all(|value| value.is_finite()) {
            self.notice(format!("left out the vertex values {}: glTF holds only finite numbers, up to four a vertex", quoted(name)));
            return None;
        } else if values
            .iter()
            .zip(&floats)
            .any(|(&value, &float)| (value - f64::from(float)).abs() > 1e-3)
        {
            self.notice(format!(
                "rounded the vertex values {} to glTF's 32-bit floats",
                quoted(name)
            ));
        }
        let defined = name.starts_with('_')
            || name.contains(':')
            || ["WEIGHTS_", "TEXCOORD_", "COLOR_"].into_iter().any(numbered);
        let semantic = if defined { name.clone() } else { format!("_{}", name.to_uppercase()) };
        // Attributes have no wider integers than these.
        let narrow = [NumberType::U8, NumberType::I8, NumberType::U16, NumberType::I16];
        let mut choices = stored_as.filter(|own| narrow.contains(own)).into_iter().chain(narrow);
        let is_integer = stored_as.is_some_and(NumberType::is_integer);
        let accessor = match choices.find(|kind| is_integer && kind.holds(values)) {
            Some(kind) => self.add_integers(values, kind, *width),
            None => self.add_attribute(&floats, NumberType::F32, *width),
        };
        Some((semantic, accessor))
    }
}

/// Whether the colours, or any target's changes to them, need a fourth channel.
fn has_alpha(mesh: &Mesh) -> bool {
    let changes = mesh.targets.iter().flat_map(|target| &target.attributes);
    let mut changed_colors =
        changes.filter(|it| it.name == Target::COLOR).flat_map(|it| it.values.chunks(4));
    mesh.colors.iter().any(|color| color[3] != 1.0) || changed_colors.any(|change| change[3] != 0.0)
}

fn unit_tangents(tangents: &[[f32; 4]]) -> Vec<[f32; 4]> {
    let unit = |&[x, y, z, side]: &[f32; 4]| {
        let direction = Vector3::new(x, y, z)
            .cast::<f64>()
            .try_normalize(0.0)
            .unwrap_or(Vector3::x())
            .cast::<f32>();
        [direction.x, direction.y, direction.z, side.signum()]
    };
    tangents.iter().map(unit).collect()
}

/// Gives a mesh's JSON the names and weights of its targets.
pub(super) fn describe_targets(json: &mut Value, targets: &[Target]) {
    if targets.is_empty() {
        remove(json, "weights");
        json.get_mut("extras").and_then(|extras| remove(extras, "targetNames"));
    } else {
        *member(json, "weights") = targets.iter().map(|target| target.weight).collect();
        *member(member(json, "extras"), "targetNames") =
            targets.iter().map(|target| target.name.as_str()).collect();
    }
}
