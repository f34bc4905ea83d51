use std::sync::Arc;

use twizzle::Morph;

use super::look::{Layer, Look, Style};
use super::pass::Pass;
use super::raster::Raster;
use super::splat::Splatter;
use super::uploads::Uploads;
use crate::error::Result;
use crate::objects::Gl;
use crate::view::View;

/// Splatting has a cost for each pixel, which pays once there is a point for this many: without
/// depth, and with it.
const PIXELS_A_POINT: [usize; 2] = [32, 2];

/// How points reach the framebuffer. Both ways give the same picture, up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Compute shaders for big clouds, where the context has them.
    #[default]
    Automatic,
    /// Always `GL_POINTS`.
    Points,
    /// Compute shaders at any size, where the context has them.
    Compute,
}

/// Draws morphs. A shape is uploaded when it is first drawn, and freed once no morph holds it.
pub struct MorphRenderer {
    /// How points reach the framebuffer.
    pub method: Method,
    gl: Gl,
    uploads: Uploads,
    raster: Raster,
    splatter: Option<Splatter>,
}

impl MorphRenderer {
    /// Each look's shaders are compiled when it is first drawn.
    pub fn new(gl: &Arc<glow::Context>) -> Result<Self> {
        let gl = &Gl::new(gl)?;
        Ok(Self {
            method: Method::default(),
            gl: gl.clone(),
            uploads: Uploads::default(),
            raster: Raster::new(gl)?,
            splatter: Splatter::new(gl)?,
        })
    }

    /// Whether the context has the compute shaders that splatting needs.
    #[doc(hidden)] // for tests
    pub fn can_splat(&self) -> bool {
        self.splatter.is_some()
    }

    /// Draws the morph at `t`.
    pub fn draw(&mut self, view: &View, morph: &Morph, t: f32, style: Style) -> Result<()> {
        let gpu = self.uploads.get(&self.gl, morph)?;
        let [start, end] = [(0, morph.start()), (1, morph.end())].map(|(side, shape)| {
            let middle = || shape.bounds().map_or([0.0; 3], |bounds| bounds.center().into());
            *gpu.ends[side]
                .measures
                .get_or_init(|| (twizzle::sample::spacing(shape.positions()), middle()))
        });
        let t = t.clamp(0.0, 1.0);
        let mix = |start: f32, end: f32| start + (end - start) * t * t * (3.0 - 2.0 * t);
        // Points spread out on the way.
        let spacing = mix(start.0, end.0)
            * if style == Style::Solid { 1.0 + 1.2 * t * (1.0 - t) } else { 1.0 };
        let (look, layers, count) =
            style.resolve(view, t, spacing, [0, 1, 2].map(|axis| mix(start.1[axis], end.1[axis])));
        self.draw_layers(view, morph, &layers[..count], look)
    }

    /// Draws the morph once for each layer, in order.
    pub fn draw_layers(
        &mut self,
        view: &View,
        morph: &Morph,
        layers: &[Layer],
        look: Look,
    ) -> Result<()> {
        let pass = Pass { gpu: &self.uploads.get(&self.gl, morph)?, view, morph, layers, look };
        let points = morph.point_count().saturating_mul(layers.len());
        let pixels = (view.size[0] as usize).saturating_mul(view.size[1] as usize);
        let wanted = self.method == Method::Compute
            || (self.method == Method::Automatic
                && points
                    >= (pixels / PIXELS_A_POINT[usize::from(pass.state().depth)]).max(20_000));
        match &mut self.splatter {
            _ if points == 0 || pixels == 0 => Ok(()),
            Some(splatter) if wanted && splatter.fits(&pass) => splatter.draw(&self.gl, &pass),
            _ => self.raster.draw(&self.gl, &pass),
        }
    }
}
