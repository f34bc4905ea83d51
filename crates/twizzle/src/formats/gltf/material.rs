//! The part of a glTF material that a model knows: its base colour and its finish.

use std::io;
use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Vector2};
use serde_json::{Value, json};

use super::accessor::Decoder;
use super::builder::Builder;
use super::json::{Item, member, push, remove};
use crate::formats::companions::{Pictures, encoded};
use crate::formats::error::Result;
use crate::formats::text::quoted;
use crate::formats::{Attachments, Companions};
use crate::model::{
    Alpha, Filter, Finish, Material, Texture, Wrap, linear_to_srgb, srgb_to_linear,
};

const WRAPS: [(Wrap, usize); 3] =
    [(Wrap::Repeat, 10497), (Wrap::Mirror, 33648), (Wrap::Clamp, 33071)];
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const GLOW_STRENGTH: &str = "KHR_materials_emissive_strength";
const NEAREST: usize = 9728;
const LINEAR: usize = 9729;
const TRILINEAR: usize = 9987;

/// The object that holds a material's base colour, and the keys of its factor and its texture.
fn base_color<'a>(material: &Item<'a>) -> (Item<'a>, &'static str, &'static str) {
    match material.extension(SPECULAR_GLOSSINESS) {
        Some(older) => (older, "diffuseFactor", "diffuseTexture"),
        None => (material.get("pbrMetallicRoughness"), "baseColorFactor", "baseColorTexture"),
    }
}

/// Where a mesh's UVs come from: the set that the base colour texture uses, through its transform.
#[derive(PartialEq)]
pub(super) struct UvSource {
    pub semantic: String,
    transform: Matrix3<f64>,
}

impl Default for UvSource {
    fn default() -> Self {
        Self { semantic: "TEXCOORD_0".to_owned(), transform: Matrix3::identity() }
    }
}

impl UvSource {
    pub fn of(primitive: &Item<'_>) -> Result<Self> {
        let Some(material) = primitive.optional("material") else { return Ok(Self::default()) };
        let (owner, _, texture) = base_color(&material.follow("materials")?);
        Self::of_texture(&owner.get(texture))
    }

    fn of_texture(info: &Item<'_>) -> Result<Self> {
        let extension = info.get("extensions").get("KHR_texture_transform");
        let angle = extension.optional("rotation").map_or(Ok(0.0), |angle| angle.number())?;
        let transform = Matrix3::new_translation(&extension.numbers_or("offset", [0.0; 2])?.into())
            * Matrix3::new_rotation(-angle)
            * Matrix3::new_nonuniform_scaling(&Vector2::from(
                extension.numbers_or("scale", [1.0; 2])?,
            ));
        Ok(Self {
            semantic: format!(
                "TEXCOORD_{}",
                extension.whole_or("texCoord", info.whole_or("texCoord", 0)?)?
            ),
            transform,
        })
    }

    /// The same for changes of UV, which an offset does not affect.
    pub fn for_changes(&self) -> Self {
        let transform = self.transform.fixed_view::<2, 2>(0, 0).into_owned().to_homogeneous();
        Self { semantic: self.semantic.clone(), transform }
    }

    pub fn apply(&self, uvs: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
        transformed(uvs, &self.transform)
    }

    pub fn undo(&self, uvs: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
        transformed(uvs, &self.transform.try_inverse().unwrap_or(Matrix3::identity()))
    }
}

fn transformed(mut uvs: Vec<[f32; 2]>, matrix: &Matrix3<f64>) -> Vec<[f32; 2]> {
    if *matrix != Matrix3::identity() {
        let narrow = |value: f64| (value as f32).clamp(f32::MIN, f32::MAX);
        for uv in uvs.iter_mut() {
            *uv = matrix.transform_point(&Point2::from(uv.map(f64::from))).map(narrow).into()
        }
    }
    uvs
}

pub(super) struct MaterialReader<'a> {
    pub decoder: &'a Decoder<'a>,
    pub companions: &'a mut dyn Companions,
    pub notices: &'a mut Vec<String>,
    pub pictures: Pictures,
}

impl MaterialReader<'_> {
    pub fn read(&mut self, primitive: &Item<'_>) -> Result<Material> {
        let Some(material) = primitive.optional("material") else {
            return Ok(Material { double_sided: false, ..Material::default() });
        };
        let material = material.follow("materials")?;
        let (owner, factor, texture) = base_color(&material);
        let [red, green, blue, alpha] =
            owner.numbers_or(factor, [1.0; 4])?.map(|channel| channel as f32);
        let cutoff = material.optional("alphaCutoff").map_or(Ok(0.5), |cutoff| cutoff.number())?;
        let texture = owner.optional(texture).and_then(|info| {
            self.texture(&info)
                .inspect_err(|error| self.notices.push(format!("left out a texture: {error}")))
                .ok()
                .flatten()
        });
        Ok(Material {
            name: material.get("name").text().to_owned(),
            color: [linear_to_srgb(red), linear_to_srgb(green), linear_to_srgb(blue), alpha],
            texture,
            alpha: match material.get("alphaMode").text() {
                "BLEND" => Alpha::Blend,
                "MASK" => Alpha::Mask(cutoff as f32),
                _ => Alpha::Opaque,
            },
            double_sided: material.value["doubleSided"] == true,
            finish: self.finish(&material, &UvSource::of(primitive)?),
            ..Material::default()
        })
    }

    /// A faulty value or map costs only itself, and so does a map that needs other UVs.
    fn finish(&mut self, material: &Item<'_>, uvs: &UvSource) -> Option<Finish> {
        if material.extension("KHR_materials_unlit").is_some() {
            return None;
        }
        let mut map = |info: Item<'_>| {
            let is_wanted = self.companions.wants_maps()
                && UvSource::of_texture(&info).is_ok_and(|own| own == *uvs);
            is_wanted.then(|| self.texture(&info).ok().flatten()).flatten()
        };
        let number = |item: Item<'_>| item.number().map_or(1.0, |number| number as f32);
        let strength = material.get("extensions").get(GLOW_STRENGTH).get("emissiveStrength");
        let strength = number(strength).max(0.0);
        let glow = material.numbers_or("emissiveFactor", [0.0; 3]).unwrap_or_default();
        let mut finish = Finish {
            glow: glow.map(|channel| channel.clamp(0.0, 1.0) as f32 * strength),
            glow_map: map(material.get("emissiveTexture")),
            normal_map: map(material.get("normalTexture")),
            normal_scale: number(material.get("normalTexture").get("scale")),
            ..Finish::default()
        };
        if finish.glow_map.is_none() && material.optional("emissiveTexture").is_some() {
            finish.glow = [0.0; 3];
        }
        let pbr = material.get("pbrMetallicRoughness");
        finish.metal_roughness_map = map(pbr.get("metallicRoughnessTexture"));
        // Without their map, the factors would make all of it a rough metal.
        let lacks_map = finish.metal_roughness_map.is_none()
            && pbr.optional("metallicRoughnessTexture").is_some();
        if !lacks_map && material.extension(SPECULAR_GLOSSINESS).is_none() {
            finish.metal = number(pbr.get("metallicFactor")).clamp(0.0, 1.0);
            finish.roughness = number(pbr.get("roughnessFactor")).clamp(0.0, 1.0);
        }
        Some(finish)
    }

    fn texture(&mut self, info: &Item<'_>) -> Result<Option<Texture>> {
        let texture = info.get("index").follow("textures")?;
        let source = texture
            .optional("source")
            .or_else(|| texture.extension("EXT_texture_webp")?.optional("source"))
            .ok_or_else(|| texture.error("it has no PNG, JPEG or WebP picture"))?;
        let image = source.follow("images")?;
        let number = source.whole()?;
        let uri = image.get("uri").text();
        let label = if uri.is_empty() || uri.starts_with("data:") {
            format!("images[{number}]")
        } else {
            quoted(uri)
        };
        let picture = self.pictures.get(
            format!("left out the texture {label}"),
            &number.to_string(),
            self.notices,
            || {
                let file = match &self.decoder.document.image_files[number] {
                    Some(file) => file.as_deref().map_err(String::clone)?,
                    None => self
                        .decoder
                        .view(&image.get("bufferView"))
                        .map_err(|error| error.to_string())?,
                };
                Ok(self.companions.decode(file)?.with_file(file.to_vec()))
            },
        );
        let sampler = texture.optional("sampler").map_or(Ok(&Value::Null), |sampler| {
            sampler.follow("samplers").map(|item| item.value)
        })?;
        let wrap = ["wrapS", "wrapT"].map(|key| {
            WRAPS.iter().find(|known| sampler[key] == known.1).map_or(Wrap::Repeat, |known| known.0)
        });
        let filter =
            if sampler["magFilter"] == NEAREST { Filter::Nearest } else { Filter::Mipmapped };
        Ok(picture.map(|image| Texture { image, wrap, filter }))
    }
}

impl Builder<'_> {
    /// A material's JSON, with any texture that it needs added. If `was` gives the JSON that it was read from and
    /// what was read, only the differences are written.
    pub fn describe_material(
        &mut self,
        material: &Material,
        was: Option<(&Value, &Material)>,
        attachments: &mut dyn Attachments,
    ) -> io::Result<Value> {
        // Unlike glTF's default, a plain material is not a metal.
        let plain =
            json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.6 } });
        let mut json = was.map_or(plain, |was| was.0.clone());
        let before = was.map_or_else(Material::default, |was| was.1.clone());
        let pbr = member(&mut json, "pbrMetallicRoughness");
        let [red, green, blue, alpha] = material.color.map(|channel| channel.clamp(0.0, 1.0));
        *member(pbr, "baseColorFactor") =
            json!([srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha]);
        match &material.texture {
            same if *same == before.texture => {}
            Some(texture) => {
                *member(member(pbr, "baseColorTexture"), "index") =
                    self.add_texture(texture, attachments)?.into()
            }
            None => _ = remove(pbr, "baseColorTexture"),
        }
        if let Some(finish) = material.finish.as_ref().filter(|_| material.finish != before.finish)
        {
            self.describe_finish(&mut json, finish, attachments)?;
        }
        if material.name != before.name {
            json["name"] = material.name.as_str().into();
        }
        json["doubleSided"] = material.double_sided.into();
        remove(&mut json, "alphaCutoff");
        match material.alpha {
            Alpha::Opaque => _ = remove(&mut json, "alphaMode"),
            Alpha::Blend => json["alphaMode"] = "BLEND".into(),
            Alpha::Mask(cutoff) => {
                (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.max(0.0).into())
            }
        }
        Ok(json)
    }

    fn describe_finish(
        &mut self,
        json: &mut Value,
        finish: &Finish,
        attachments: &mut dyn Attachments,
    ) -> io::Result<()> {
        let brightest = finish.glow.into_iter().fold(1.0, f32::max);
        json["emissiveFactor"] = json!(finish.glow.map(|channel| channel.max(0.0) / brightest));
        let pbr = member(json, "pbrMetallicRoughness");
        *member(pbr, "metallicFactor") = finish.metal.clamp(0.0, 1.0).into();
        *member(pbr, "roughnessFactor") = finish.roughness.clamp(0.0, 1.0).into();
        for (key, map) in ["metallicRoughnessTexture", "emissiveTexture", "normalTexture"]
            .into_iter()
            .zip(finish.maps())
        {
            let Some(map) = map else { continue };
            let owner = if key.starts_with("metallic") {
                &mut json["pbrMetallicRoughness"]
            } else {
                &mut *json
            };
            *member(member(owner, key), "index") = self.add_texture(map, attachments)?.into();
        }
        if finish.normal_map.is_some() {
            json["normalTexture"]["scale"] = finish.normal_scale.into();
        }
        Ok(())
    }

    fn add_texture(
        &mut self,
        texture: &Texture,
        attachments: &mut dyn Attachments,
    ) -> io::Result<usize> {
        let key = Arc::as_ptr(&texture.image);
        let source = match self.images.get(&key) {
            Some(&source) => source,
            None => {
                let source = push(&mut self.json, "images", json!({}));
                self.image_files
                    .push((source, encoded(&texture.image, attachments)?.into_owned().into()));
                *self.images.entry(key).or_insert(source)
            }
        };
        let [wrap_s, wrap_t] = texture
            .wrap
            .map(|wrap| WRAPS.iter().find(|known| known.0 == wrap).map(|known| known.1));
        let (magnify, minify) = match texture.filter {
            Filter::Nearest => (NEAREST, NEAREST),
            Filter::Linear => (LINEAR, LINEAR),
            Filter::Mipmapped => (LINEAR, TRILINEAR),
        };
        let sampler = push(
            &mut self.json,
            "samplers",
            json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": magnify, "minFilter": minify }),
        );
        Ok(push(&mut self.json, "textures", json!({ "source": source, "sampler": sampler })))
    }
}
