use std::collections::HashSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::builder::Builder;
use super::container::{self, Container};
use super::document::Document;
use super::encode::{Changes, describe_targets};
use super::json::{index, member, push, remove};
use super::material::UvSource;
use super::pack::pack;
use super::{channels, clips, edit, expressions, extensions, vrm};
use crate::formats::Attachments;
use crate::formats::companions::{attach_picture, picture_kind};
use crate::formats::losses::{Feature, losses};
use crate::formats::text::quoted;
use crate::{Material, Model, Part};

pub fn write(
    model: &Model,
    container: Container,
    out: &mut dyn Write,
    attachments: &mut dyn Attachments,
) -> io::Result<Vec<String>> {
    let document = Document::of(model);
    let (mut builder, new_parts) = match &document {
        Some(document) => edit::apply(document, model, attachments)?,
        None => (Builder::empty(), model.parts.iter().collect()),
    };
    if container == Container::Vrm && !vrm::is_avatar(&builder.json) {
        return Err(io::Error::other(
            "only a model that was read from a VRM can be saved as one; a .glb can hold any",
        ));
    }
    let mut placed = builder.add_parts(&new_parts, model.origin, attachments)?;
    let new: HashSet<_> = new_parts.iter().copied().map(std::ptr::from_ref).collect();
    let linked = model
        .all_parts()
        .filter(|&part| document.is_some() && !new.contains(&std::ptr::from_ref(part)));
    placed.extend(linked.filter_map(|part| Some((part.source.node()?, part))));
    placed.sort_by_key(|&(node, _)| node);
    placed.dedup_by_key(|&mut (node, _)| node);
    clips::write(&mut builder, model, &placed);
    if vrm::is_avatar(&builder.json) {
        expressions::write(&mut builder.json, model, &placed);
    }
    if document.as_ref().is_none_or(|it| builder.json["animations"] != it.json["animations"]) {
        channels::tidy(&mut builder.json);
    }
    if new_parts.iter().any(|part| part.mesh.has_splats()) {
        extensions::update_declarations(&mut builder.json, &Value::Null);
    }
    if let Some(document) = &document {
        builder.drop_replaced(document.json.clone());
        for (number, file) in document.image_files.iter().enumerate() {
            if let Some(Err(cause)) = file {
                builder.notice(format!(
                    "images[{number}] still names a file that was not read: {cause}"
                ));
            }
        }
    }

    builder.notices.extend(losses(model, "glTF", &|feature| {
        !matches!(
            feature,
            Feature::FaceValues
                | Feature::Comments
                | Feature::MaterialStatements
                | Feature::Polygons
        )
    }));
    builder.finish(container, out, attachments)
}

fn uri(path: &str) -> Value {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string().into()
}

impl Builder<'_> {
    /// Stores the pictures, packs the buffers, and writes it all. Returns the notices.
    pub fn finish(
        mut self,
        container: Container,
        out: &mut dyn Write,
        attachments: &mut dyn Attachments,
    ) -> io::Result<Vec<String>> {
        for (number, file) in std::mem::take(&mut self.image_files) {
            let mut image = self.json["images"][number].take();
            if container == Container::Json {
                image["uri"] = uri(&attach_picture(&file, attachments)?);
            } else {
                remove(&mut image, "uri");
                image["mimeType"] = picture_kind(&file).map(|kind| kind.1).into();
                image["bufferView"] = self.add_view(file, None).into();
            }
            self.json["images"][number] = image;
        }
        let Builder { mut json, buffers, notices, .. } = self;
        let pieces = pack(&mut json, &buffers)?;
        if container == Container::Json {
            if json["buffers"][0].is_object() {
                json["buffers"][0]["uri"] = uri(&attachments.attach("bin", &pieces)?);
            }
            writeln!(out, "{json:#}")?;
        } else {
            container::join(json.to_string().as_bytes(), &pieces, out)?;
        }
        Ok(notices)
    }

    /// Gives each part that is not empty a node of its own in the default scene, and returns those.
    pub fn add_parts<'p>(
        &mut self,
        parts: &[&'p Part],
        origin: [f64; 3],
        attachments: &mut dyn Attachments,
    ) -> io::Result<Vec<(usize, &'p Part)>> {
        let mut placed = Vec::new();
        let mut materials = std::collections::HashMap::new();
        for part in parts.iter().filter(|part| !part.mesh.positions.is_empty()) {
            let mut mesh = std::borrow::Cow::Borrowed(&part.mesh);
            if mesh.smoothing_groups().is_some() {
                // glTF has only normals to say it with. The angle has no say where there are groups.
                mesh = std::borrow::Cow::Owned(mesh.into_owned().with_smooth_normals(0.0));
            }
            if !mesh.skin_sets().is_empty() {
                self.notice(format!(
                    "left out the skin weights of {}, whose joints are in another file",
                    quoted(&part.name)
                ));
                mesh.to_mut().attributes.retain(|attribute| {
                    !attribute.name.starts_with("JOINTS_")
                        && !attribute.name.starts_with("WEIGHTS_")
                });
            }
            let mut primitive = json!({});
            self.encode(&mut primitive, &mesh, &Changes::new(&mesh, None), &UvSource::default());
            let material = Material {
                texture: part.material.texture.clone().filter(|_| !mesh.uvs.is_empty()),
                finish: part
                    .material
                    .finish
                    .clone()
                    .filter(|it| !mesh.uvs.is_empty() || it.maps() == [None; 3]),
                ..part.material.clone()
            };
            let key = (part.material.identity(), mesh.uvs.is_empty());
            let number = match materials.get(&key) {
                Some(&known) => known,
                None => {
                    let json = self.describe_material(&material, None, attachments)?;
                    *materials.entry(key).or_insert(push(&mut self.json, "materials", json))
                }
            };
            primitive["material"] = number.into();

            let mut json = json!({ "primitives": [primitive] });
            if !mesh.triangles.is_empty() && !mesh.lines.is_empty() {
                primitive["mode"] = super::primitive::LINES.into();
                primitive["indices"] =
                    self.add_indices(mesh.lines.as_flattened(), mesh.positions.len()).into();
                push(&mut json, "primitives", primitive);
            }
            describe_targets(&mut json, &mesh.targets);
            let mut node = json!({ "mesh": push(&mut self.json, "meshes", json) });
            if !part.name.is_empty() {
                node["name"] = part.name.as_str().into();
            }
            if origin != [0.0; 3] {
                node["translation"] = origin.into();
            }
            let node = push(&mut self.json, "nodes", node);
            push(self.default_scene(), "nodes", node);
            placed.push((node, *part));
        }
        Ok(placed)
    }

    fn default_scene(&mut self) -> &mut Value {
        let mut scene = index(&self.json["scene"]).unwrap_or(0);
        if !self.json["scenes"][scene].is_object() {
            scene = push(&mut self.json, "scenes", json!({}));
        }
        self.json["scene"] = scene.into();
        &mut member(&mut self.json, "scenes")[scene]
    }
}
