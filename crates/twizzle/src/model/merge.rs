//! A model's parts as one mesh, in the order of its file.

use std::borrow::Cow;

use super::{Attribute, Mesh, Model, Part, linear_to_srgb, srgb_to_linear};

/// How a model's vertices, counted through all its parts, map to its file's.
pub(crate) struct FileOrder {
    /// The file's vertex for each of the model's.
    pub indices: Vec<u32>,
    /// The first of the model's vertices for each of the file's.
    pub firsts: Vec<u32>,
}

impl Model {
    /// One point for each of the file's own vertices, in the file's order.
    pub(crate) fn cloud(&self) -> Cow<'_, Mesh> {
        match (self.joined(), self.file_order()) {
            (joined, Some(order)) => Cow::Owned(joined.gather(&order.firsts)),
            (joined, None) if joined.is_cloud() => joined,
            (joined, None) => Cow::Owned(joined.into_owned().with_elements(Mesh::default())),
        }
    }

    /// All parts as one mesh that starts with the file's own vertices, in order.
    pub(crate) fn merged(&self) -> Cow<'_, Mesh> {
        let joined = self.joined();
        let Some(FileOrder { indices, mut firsts }) = self.file_order() else { return joined };
        let mut places = indices;
        for (vertex, place) in (0..).zip(&mut places) {
            if firsts[*place as usize] != vertex {
                *place = firsts.len() as u32;
                firsts.push(vertex);
            }
        }
        let mut merged = Mesh {
            triangles: joined.triangles.clone(),
            lines: joined.lines.clone(),
            face_attributes: joined.face_attributes.clone(),
            ..joined.gather(&firsts)
        };
        for index in merged.indices_mut() {
            *index = places[*index as usize];
        }
        Cow::Owned(merged)
    }

    /// `None` if the parts are in file order already, or have been edited out of it.
    pub(crate) fn file_order(&self) -> Option<FileOrder> {
        if self.meshes().any(|mesh| mesh.file_indices.len() != mesh.positions.len()) {
            return None;
        }
        let indices: Vec<u32> =
            self.meshes().flat_map(|mesh| &mesh.file_indices).copied().collect();
        let count = indices
            .iter()
            .max()
            .map(|&last| last as usize + 1)
            .filter(|&count| count <= indices.len())?;
        let mut firsts: Vec<Option<(u32, &[f32; 3])>> = vec![None; count];
        let positions = self.meshes().flat_map(|mesh| &mesh.positions);
        for ((vertex, position), &index) in (0..).zip(positions).zip(&indices) {
            if firsts[index as usize].get_or_insert((vertex, position)).1 != position {
                return None;
            }
        }
        let firsts = firsts.into_iter().map(|first| Some(first?.0)).collect::<Option<_>>()?;
        Some(FileOrder { indices, firsts })
    }

    /// The parts end to end. An attribute that only some have is filled in for the others.
    pub(super) fn joined(&self) -> Cow<'_, Mesh> {
        if let [part] = &self.parts[..]
            && !is_tinted(part)
        {
            return Cow::Borrowed(&part.mesh);
        }
        let any = |has: fn(&Mesh) -> bool| self.meshes().any(has);
        let normals = any(|mesh| !mesh.normals.is_empty());
        let uvs = any(|mesh| !mesh.uvs.is_empty());
        let colors = any(|mesh| !mesh.colors.is_empty()) || self.parts.iter().any(is_tinted);
        let mut all = Mesh::default();
        for part @ Part { mesh, .. } in &self.parts {
            let start = all.positions.len();
            let end = all.positions.len() + mesh.positions.len();
            all.positions.extend(&mesh.positions);
            append_scalars(&mut all.attributes, &mesh.attributes, start);
            append_scalars(&mut all.face_attributes, &mesh.face_attributes, all.triangles.len());
            all.triangles.extend(
                mesh.triangles.iter().map(|triangle| triangle.map(|index| index + start as u32)),
            );
            all.lines.extend(mesh.lines.iter().map(|line| line.map(|index| index + start as u32)));
            if normals {
                all.normals
                    .extend(mesh.normals().map_or_else(|| mesh.unit_normals(), <[_]>::to_vec));
            }
            if uvs {
                all.uvs.extend(&mesh.uvs);
                all.uvs.resize(end, [0.0; 2]);
            }
            if colors {
                let tint = if is_tinted(part) { part.material.color } else { [1.0; 4] };
                all.colors.extend(mesh.colors.iter().map(|&color| tinted(color, tint)));
                all.colors.resize(end, tint);
            }
        }
        for scalar in &mut all.attributes {
            scalar.values.resize(all.positions.len(), f64::NAN);
        }
        for scalar in &mut all.face_attributes {
            scalar.values.resize(all.triangles.len(), f64::NAN);
        }
        Cow::Owned(all)
    }
}

/// Adds a part's scalars to those of the same names, after `start` earlier items.
fn append_scalars(all: &mut Vec<Attribute>, attributes: &[Attribute], start: usize) {
    for scalar in attributes.iter().filter(|attribute| attribute.width == 1) {
        let known = all.iter().position(|other| other.name == scalar.name).unwrap_or_else(|| {
            all.push(scalar.with_values(Vec::new()));
            all.len() - 1
        });
        all[known].values.resize(start, f64::NAN);
        all[known].values.extend(&scalar.values);
    }
}

/// Viewers that find vertex colours ignore a texture, so a textured part's tint is not baked.
fn is_tinted(part: &Part) -> bool {
    part.material.color != [1.0; 4] && part.material.texture.is_none()
}

/// The product of two sRGB colours, taken in linear light.
pub(crate) fn tinted(color: [f32; 4], tint: [f32; 4]) -> [f32; 4] {
    if tint == [1.0; 4] || color == [1.0; 4] {
        return if tint == [1.0; 4] { color } else { tint };
    }
    let [red, green, blue] =
        [0, 1, 2].map(|i| linear_to_srgb(srgb_to_linear(color[i]) * srgb_to_linear(tint[i])));
    [red, green, blue, color[3] * tint[3]]
}
