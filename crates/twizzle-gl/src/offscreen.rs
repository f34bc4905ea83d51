use std::sync::Arc;

use glow::{Context, HasContext, PixelPackData};
use twizzle::Image;

use crate::error::{Error, Result};
use crate::objects::{Gl, Owned, check_memory};
use crate::state::require_within;

/// A framebuffer with colour and depth, to draw into and read back.
pub struct Offscreen {
    size: [u32; 2],
    /// Pixels drawn for each one read, along each side.
    scale: u32,
    drawn: Framebuffer,
    /// Where samples are averaged.
    resolved: Option<Framebuffer>,
}

impl Offscreen {
    /// Makes one and binds it. More than one sample a pixel smooths edges, as far as the driver can.
    pub fn new(gl: &Arc<Context>, size: [u32; 2], samples: u32) -> Result<Self> {
        let gl = &Gl::new(gl)?;
        require_within(
            gl,
            "the picture's longer side",
            size[0].max(size[1]) as usize,
            glow::MAX_RENDERBUFFER_SIZE,
        )?;
        // Some drivers take any size, and are killed once they touch the memory.
        const PIXEL_LIMIT: usize = 1 << 27;
        if let pixels @ PIXEL_LIMIT.. = size[0] as usize * size[1] as usize {
            return Err(Error::Limit {
                what: "the picture's pixel count",
                size: pixels,
                limit: PIXEL_LIMIT - 1,
            });
        } else if size.contains(&0) {
            return Err(twizzle::Error::Parameter {
                name: "a picture's width and height",
                expected: "above zero",
                found: None,
            }
            .into());
        }
        let most = unsafe { gl.get_parameter_i32(glow::MAX_SAMPLES) };
        let samples = if samples > 1 { most.min(samples.min(64) as i32) } else { 0 };
        let resolved =
            (samples > 0).then(|| Framebuffer::new(gl, size, 0, &[COLOR])).transpose()?;
        let drawn = Framebuffer::new(gl, size, samples, &[COLOR, DEPTH])?;
        Ok(Self { size, scale: 1, resolved, drawn }).inspect(Self::bind)
    }

    /// One that is drawn at twice the width and height, and read back at `size`.
    pub fn supersampled(gl: &Arc<Context>, size: [u32; 2]) -> Result<Self> {
        let Self { drawn, .. } = Self::new(gl, size.map(|side| side.saturating_mul(2)), 1)?;
        let resolved = Some(Framebuffer::new(&drawn.object.gl, size, 0, &[COLOR])?);
        Ok(Self { size, scale: 2, drawn, resolved }).inspect(Self::bind)
    }

    /// The width and height to draw at.
    pub fn size(&self) -> [u32; 2] {
        self.size.map(|side| side * self.scale)
    }

    /// Makes it the framebuffer that is drawn to, with nothing masked off.
    pub fn bind(&self) {
        self.drawn.bind(glow::FRAMEBUFFER);
        let gl = &self.drawn.object.gl;
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.disable(glow::STENCIL_TEST);
            gl.color_mask(true, true, true, true);
        }
    }

    /// What has been drawn, with straight alpha. This leaves it bound.
    pub fn read(&self) -> Result<Image> {
        let gl = &self.drawn.object.gl;
        let [width, height] = self.size.map(|side| side as i32);
        let mut pixels = vec![[0_u8; 4]; width as usize * height as usize];
        self.bind();
        unsafe {
            if let Some(resolved) = &self.resolved {
                resolved.bind(glow::DRAW_FRAMEBUFFER);
                let scale = self.scale as i32;
                let filter = if self.scale > 1 { glow::LINEAR } else { glow::NEAREST };
                gl.blit_framebuffer(
                    0,
                    0,
                    scale * width,
                    scale * height,
                    0,
                    0,
                    width,
                    height,
                    glow::COLOR_BUFFER_BIT,
                    filter,
                );
                resolved.bind(glow::READ_FRAMEBUFFER);
            }
            // The caller's packing state could make the driver write past `pixels`.
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 4);
            for name in [glow::PACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS] {
                gl.pixel_store_i32(name, 0);
            }
            let into = PixelPackData::Slice(Some(pixels.as_flattened_mut()));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into);
        }
        self.bind();

        // GL's rows run upwards.
        let mut rows = pixels.chunks_exact_mut(width as usize);
        while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
            top.swap_with_slice(bottom);
        }
        for [color @ .., alpha] in
            pixels.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | u8::MAX))
        {
            *color =
                color.map(|channel| (f32::from(channel) * 255.0 / f32::from(*alpha) + 0.5) as u8);
        }
        Ok(Image::new(self.size[0], self.size[1], pixels)?)
    }
}

const COLOR: (u32, u32) = (glow::COLOR_ATTACHMENT0, glow::RGBA8);
const DEPTH: (u32, u32) = (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24);

struct Framebuffer {
    object: Owned<glow::Framebuffer>,
    _attachments: Vec<Owned<glow::Renderbuffer>>,
}

impl Framebuffer {
    fn new(
        gl: &Gl,
        [width, height]: [u32; 2],
        samples: i32,
        attachments: &[(u32, u32)],
    ) -> Result<Self> {
        let object =
            Owned::new(gl, |gl| unsafe { gl.create_framebuffer() }, Context::delete_framebuffer)?;
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(object.name)) };
        let attach = |&(point, format): &(u32, u32)| unsafe {
            let storage =
                Owned::new(gl, |gl| gl.create_renderbuffer(), Context::delete_renderbuffer)?;
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(storage.name));
            gl.renderbuffer_storage_multisample(
                glow::RENDERBUFFER,
                samples,
                format,
                width as i32,
                height as i32,
            );
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                point,
                glow::RENDERBUFFER,
                Some(storage.name),
            );
            check_memory(gl).map(|()| storage)
        };
        let _attachments = attachments.iter().map(attach).collect::<Result<_>>()?;
        match unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(Self { object, _attachments }),
            _ => Err(Error::Driver(format!("it cannot make a picture of {width} by {height}"))),
        }
    }

    fn bind(&self, target: u32) {
        unsafe { self.object.gl.bind_framebuffer(target, Some(self.object.name)) }
    }
}
