use std::borrow::Cow;

use glow::{Context, HasContext, PixelUnpackData};
use twizzle::Image;
use twizzle::model::{self, Filter, Wrap};

use super::{Gl, Owned, check_memory};
use crate::error::Result;
use crate::state::require_within;

pub(crate) struct Texture(Owned<glow::Texture>);

/// The internal format, the format and the type of a texture's pixels.
pub(crate) type Format = (u32, u32, u32);

impl Texture {
    /// A texture that is read pixel by pixel.
    pub fn new(gl: &Gl, size: [u32; 2], format: Format, bytes: &[u8]) -> Result<Self> {
        require_within(
            gl,
            "a texture's longer side",
            size[0].max(size[1]) as usize,
            glow::MAX_TEXTURE_SIZE,
        )?;
        let texture =
            Self(Owned::new(gl, |gl| unsafe { gl.create_texture() }, Context::delete_texture)?);
        texture.fill(size, format, bytes);
        texture.set([
            (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
        ]);
        check_memory(gl).map(|()| texture)
    }

    /// Replaces all the pixels, which `bytes` must hold unless it is empty.
    pub fn fill(&self, [width, height]: [u32; 2], (internal, format, kind): Format, bytes: &[u8]) {
        let gl = &self.0.gl;
        self.bind(0);
        unsafe {
            // The caller's unpacking state could make the driver read past `bytes`.
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 4);
            for name in [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS]
            {
                gl.pixel_store_i32(name, 0);
            }
            let pixels = PixelUnpackData::Slice(Some(bytes).filter(|bytes| !bytes.is_empty()));
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                internal as i32,
                width as i32,
                height as i32,
                0,
                format,
                kind,
                pixels,
            );
        }
    }

    /// One to draw into, and then to read smoothly if it is a colour.
    pub fn target(gl: &Gl, side: u32, format: Format, attachment: u32) -> Result<Self> {
        let texture = Self::new(gl, [side; 2], format, &[])?;
        texture.set([
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ]);
        if attachment != glow::DEPTH_ATTACHMENT {
            texture.set([
                (glow::TEXTURE_MIN_FILTER, glow::LINEAR),
                (glow::TEXTURE_MAG_FILTER, glow::LINEAR),
            ]);
        }
        let name = Some(texture.0.name);
        unsafe {
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, name, 0);
            gl.bind_texture(glow::TEXTURE_2D, None);
        }
        Ok(texture)
    }

    /// A material's picture. Only a mipmapped colour is decoded to linear light before filtering.
    pub fn picture(gl: &Gl, picture: &model::Texture, is_color: bool) -> Result<Self> {
        let (internal, minify, magnify) = match picture.filter {
            Filter::Nearest => (glow::RGBA8, glow::NEAREST, glow::NEAREST),
            Filter::Linear => (glow::RGBA8, glow::LINEAR, glow::LINEAR),
            Filter::Mipmapped => (
                if is_color { glow::SRGB8_ALPHA8 } else { glow::RGBA8 },
                glow::LINEAR_MIPMAP_LINEAR,
                glow::LINEAR,
            ),
        };
        let [wrap_u, wrap_v] = picture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
        });
        let limit = unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) }.max(1) as u32;
        let image = shrunk(&picture.image, limit)?;
        let format = (internal, glow::RGBA, glow::UNSIGNED_BYTE);
        let texture =
            Self::new(gl, [image.width(), image.height()], format, image.pixels().as_flattened())?;
        texture.set([(glow::TEXTURE_MIN_FILTER, minify), (glow::TEXTURE_MAG_FILTER, magnify)]);
        texture.set([(glow::TEXTURE_WRAP_S, wrap_u), (glow::TEXTURE_WRAP_T, wrap_v)]);
        if picture.filter == Filter::Mipmapped {
            unsafe { gl.generate_mipmap(glow::TEXTURE_2D) };
        }
        Ok(texture)
    }

    pub fn bind(&self, unit: u32) {
        unsafe {
            self.0.gl.active_texture(glow::TEXTURE0 + unit);
            self.0.gl.bind_texture(glow::TEXTURE_2D, Some(self.0.name));
            self.0.gl.bind_sampler(unit, None);
        }
    }

    fn set(&self, parameters: [(u32, u32); 2]) {
        for (name, value) in parameters {
            unsafe { self.0.gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) };
        }
    }
}

/// The picture with no side past `limit`. Each new pixel is the mean of those that it covers.
fn shrunk(image: &Image, limit: u32) -> Result<Cow<'_, Image>> {
    let old = [image.width(), image.height()];
    let new = old.map(|side| side.min(limit));
    if new == old {
        return Ok(Cow::Borrowed(image));
    }
    let covered = |axis: usize, pixel: u32| {
        let edge =
            |pixel| (u64::from(pixel) * u64::from(old[axis]) / u64::from(new[axis])) as usize;
        edge(pixel)..edge(pixel + 1)
    };
    let mean = |x, y| {
        let mut sums = [0_u64; 4];
        for row in covered(1, y) {
            for pixel in &image.pixels()[row * old[0] as usize..][covered(0, x)] {
                sums = std::array::from_fn(|channel| sums[channel] + u64::from(pixel[channel]));
            }
        }
        let count = (covered(0, x).len() * covered(1, y).len()) as u64;
        sums.map(|sum| ((sum + count / 2) / count) as u8)
    };
    Ok(Cow::Owned(Image::from_fn(new[0], new[1], mean)?))
}
