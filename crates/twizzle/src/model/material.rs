use std::sync::Arc;

use super::Image;

/// What a surface looks like.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Its name in the file, or empty.
    pub name: String,
    /// sRGB and alpha, from 0 to 1. It tints the texture and any vertex colours. Default: white.
    pub color: [f32; 4],
    /// The base colour picture.
    pub texture: Option<Texture>,
    /// What alpha means. Default: nothing.
    pub alpha: Alpha,
}

impl Default for Material {
    fn default() -> Self {
        Self { name: String::new(), color: [1.0; 4], texture: None, alpha: Alpha::Opaque }
    }
}

impl Material {
    /// Equal for materials that are equal and share their picture.
    pub(crate) fn identity(&self) -> impl std::hash::Hash + Eq {
        let texture = self
            .texture
            .as_ref()
            .map(|texture| (Arc::as_ptr(&texture.image), texture.wrap, texture.filter));
        let cutoff =
            if let Alpha::Mask(cutoff) = self.alpha { Some(cutoff.to_bits()) } else { None };
        (&self.name, self.color.map(f32::to_bits), texture, cutoff, self.alpha == Alpha::Blend)
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface has holes where alpha is below this.
    Mask(f32),
    /// The surface is translucent.
    Blend,
}

/// A picture, and how it is laid on a surface. Clones share the pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The picture.
    pub image: Arc<Image>,
    /// What lies past its edges, along u and v.
    pub wrap: [Wrap; 2],
    /// What lies between its pixels.
    pub filter: Filter,
}

impl Texture {
    /// The colour of the pixel at a place, from 0 to 1.
    pub(crate) fn color_at(&self, uv: [f32; 2]) -> [f32; 4] {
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
pub enum Filter {
    /// The nearest pixel.
    Nearest,
    /// A blend of the nearest four.
    Linear,
    /// Like `Linear`, and averaged where the picture is drawn small.
    Mipmapped,
}
