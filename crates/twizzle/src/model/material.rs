use std::any::Any;
use std::sync::Arc;

use super::Image;

/// What a surface looks like.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    /// Its name in the file, or empty.
    pub name: String,
    /// sRGB and alpha, from 0 to 1. It tints the texture and any vertex colours. Default: white.
    pub color: [f32; 4],
    /// The base colour picture.
    pub texture: Option<Texture>,
    /// What alpha means. Default: opaque.
    pub alpha: Alpha,
    /// Whether triangles show from behind too. Default: yes, since only glTF says.
    pub double_sided: bool,
    /// How it takes and gives light. Default: none given, which is drawn as a satin paint.
    pub finish: Option<Finish>,
    /// Whatever else its file says of it. Default: nothing.
    #[cfg_attr(feature = "worker", serde(skip))]
    pub source: MaterialSource,
}

/// A surface's metal, roughness, glow and bumps, as glTF has them. Its pictures use the mesh's UVs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Finish {
    /// From 0 to 1. Default: 0.
    pub metal: f32,
    /// From 0, a mirror, to 1. Default: 0.65.
    pub roughness: f32,
    /// Multiplies the roughness by its green, and the metal by its blue.
    pub metal_roughness_map: Option<Texture>,
    /// The light that it gives, in linear red, green and blue. Default: none.
    pub glow: [f32; 3],
    /// Multiplies the glow.
    pub glow_map: Option<Texture>,
    /// Normals in tangent space.
    pub normal_map: Option<Texture>,
    /// Multiplies their tilt. Default: 1.
    pub normal_scale: f32,
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            metal: 0.0,
            roughness: 0.65,
            metal_roughness_map: None,
            glow: [0.0; 3],
            glow_map: None,
            normal_map: None,
            normal_scale: 1.0,
        }
    }
}

impl Finish {
    /// The maps for metal and roughness, for glow and for normals.
    pub fn maps(&self) -> [Option<&Texture>; 3] {
        [&self.metal_roughness_map, &self.glow_map, &self.normal_map].map(Option::as_ref)
    }
}

/// The statements and maps of an OBJ's material, kept so that saving as OBJ gives them back.
/// They do not count when materials are compared.
#[derive(Clone, Debug, Default)]
pub struct MaterialSource(pub(crate) Option<Arc<dyn Any + Send + Sync>>);

impl PartialEq for MaterialSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: [1.0; 4],
            texture: None,
            alpha: Alpha::Opaque,
            double_sided: true,
            finish: None,
            source: MaterialSource::default(),
        }
    }
}

impl Material {
    /// Equal for materials that are equal and share their picture.
    pub(crate) fn identity(&self) -> impl std::hash::Hash + Eq {
        let key = |texture: &Texture| (Arc::as_ptr(&texture.image), texture.wrap, texture.filter);
        let texture = self.texture.as_ref().map(key);
        let finish = self.finish.as_ref().map(|finish| {
            let [red, green, blue] = finish.glow;
            let numbers = [finish.metal, finish.roughness, red, green, blue, finish.normal_scale];
            (numbers.map(f32::to_bits), finish.maps().map(|map| map.map(key)))
        });
        let cutoff =
            if let Alpha::Mask(cutoff) = self.alpha { Some(cutoff.to_bits()) } else { None };
        let source = self.source.0.as_ref().map(|source| Arc::as_ptr(source).cast::<()>());
        let flags = [self.alpha == Alpha::Blend, self.double_sided];
        (&self.name, self.color.map(f32::to_bits), texture, cutoff, flags, finish, source)
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub enum Alpha {
    /// Alpha is ignored.
    Opaque,
    /// The surface has holes where alpha is below this.
    Mask(f32),
    /// The surface is translucent.
    Blend,
}

impl Alpha {
    /// The alpha below which nothing is there.
    pub fn cutoff(self) -> f32 {
        match self {
            Self::Opaque => f32::MIN,
            Self::Mask(cutoff) => cutoff,
            // Only what rounds to a byte of zero is invisible.
            Self::Blend => 0.5 / 255.0,
        }
    }
}

/// A picture, and how it is laid on a surface. Clones share the pixels.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Texture {
    /// The picture.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::shared"))]
    pub image: Arc<Image>,
    /// What lies past its edges, along u and v.
    pub wrap: [Wrap; 2],
    /// What lies between its pixels.
    pub filter: Filter,
}

impl Texture {
    /// The colour of the pixel at a place, from 0 to 1.
    pub fn color_at(&self, uv: [f32; 2]) -> [f32; 4] {
        let [x, y] = [(0, self.image.width()), (1, self.image.height())].map(|(axis, size)| {
            let place = match self.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((place * size as f32) as u32).min(size - 1) as usize
        });
        self.image.pixels()[y * self.image.width() as usize + x]
            .map(|channel| f32::from(channel) / 255.0)
    }
}

impl From<Image> for Texture {
    fn from(image: Image) -> Self {
        Arc::new(image).into()
    }
}

impl From<Arc<Image>> for Texture {
    fn from(image: Arc<Image>) -> Self {
        Self { image, wrap: [Wrap::Repeat; 2], filter: Filter::Mipmapped }
    }
}

/// What lies past a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub enum Wrap {
    /// The picture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The edge's own colour.
    Clamp,
}

/// What lies between a texture's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub enum Filter {
    /// The nearest pixel.
    Nearest,
    /// A blend of the nearest four.
    Linear,
    /// Like `Linear`, and averaged where the picture is drawn small.
    Mipmapped,
}
