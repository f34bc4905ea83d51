use std::sync::Arc;

use twizzle::Morph;

use super::look::{Layer, Look, Style, WIDEST};
use super::raster::Raster;
use super::splat::Splatter;
use super::uploads::{GpuMorph, Uploads};
use crate::error::Result;
use crate::objects::{Bound, Gl};
use crate::state::{Mix, State, shader_language};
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

/// One call's worth of drawing, as both methods see it.
pub(super) struct Pass<'a> {
    pub gpu: &'a GpuMorph,
    pub view: &'a View,
    morph: &'a Morph,
    layers: &'a [Layer],
    look: Look,
}

impl Pass<'_> {
    /// The macro that the shaders know the look by.
    pub fn kind(&self) -> &'static str {
        match self.look {
            Look::Flat { .. } => "FLAT",
            Look::Glow { size: ..=1.0 } => "PIXEL",
            Look::Glow { .. } => "GLOW",
            Look::Discs { .. } => "DISCS",
        }
    }

    pub fn state(&self) -> State {
        if matches!(self.look, Look::Glow { .. }) {
            State { writes_depth: true, depth: false, mix: Mix::Add, cull: None }
        } else {
            State::SOLID
        }
    }

    pub fn covering_code(&self) -> String {
        format!("#define {}\n#define WIDEST {WIDEST:?}\n{}", self.kind(), include_str!("spot.glsl"))
    }

    pub fn placing_code(&self, gl: &Gl) -> String {
        let morph = twizzle::morph::shader(shader_language(gl));
        [&self.covering_code(), include_str!("../light.glsl"), &morph, include_str!("place.glsl")]
            .join("\n")
    }

    /// Calls `draw` with the uniforms set for each layer.
    pub fn for_each_layer(&self, program: &Bound<'_>, draw: impl Fn()) -> Result<()> {
        program.camera(self.view);
        let size = match self.look {
            Look::Flat { size } | Look::Glow { size } => WIDEST.min(size.max(1.0)),
            Look::Discs { radius } => (radius * self.view.scale()).max(0.0),
        };
        program.floats("size", &[size]);
        for layer in self.layers {
            program.floats("moment[0]", self.morph.shader_parameters(layer.t)?.as_flattened());
            program.floats("tint", &layer.tint);
            draw();
        }
        Ok(())
    }
}
