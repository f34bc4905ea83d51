use std::sync::Arc;

use twizzle::Image;
use twizzle::show::Show;
use twizzle::view::Orbit;

use crate::error::Result;
use crate::{Backdrop, Offscreen, ShowRenderer, Style, View};

/// How a show is filmed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The camera at phase 0.
    pub orbit: Orbit,
    /// Whether the camera circles the subject once in each loop.
    pub turntable: bool,
    /// How a morph's points look.
    pub style: Style,
    /// The [`Backdrop`]'s two colours.
    pub background: [[f32; 4]; 2],
}

impl Shot {
    /// A dark pool of light that suits pale models and glowing points alike.
    pub const BACKGROUND: [[f32; 4]; 2] = [[0.17, 0.2, 0.28, 1.0], [0.05, 0.06, 0.1, 1.0]];

    /// The usual width and height.
    pub const SIZE: [u32; 2] = [640, 480];

    /// The same shot for an animation: if nothing in the show moves, the camera circles it.
    #[must_use]
    pub fn animating(self, show: &Show) -> Self {
        Self { turntable: self.turntable || show.duration().is_none(), ..self }
    }

    /// A still camera, solid points and the usual background.
    pub fn new(size: [u32; 2], orbit: Orbit) -> Self {
        Self { size, orbit, turntable: false, style: Style::Solid, background: Self::BACKGROUND }
    }
}

/// Draws a show to anti-aliased pictures. Each depends on its phase alone, so any can be drawn apart.
pub struct Film<'a> {
    show: &'a Show,
    shot: Shot,
    renderer: ShowRenderer,
    backdrop: Backdrop,
    target: Offscreen,
}

impl<'a> Film<'a> {
    /// Uploads the show, and makes a framebuffer for it.
    pub fn new(gl: &Arc<glow::Context>, show: &'a Show, shot: Shot) -> Result<Self> {
        let target = match show {
            Show::Model(_) | Show::Solid(_) => Offscreen::new(gl, shot.size, 4),
            // Multisampling smooths only the edges of triangles.
            Show::Morph(_) => {
                Offscreen::supersampled(gl, shot.size).or_else(|_| Offscreen::new(gl, shot.size, 1))
            }
        }?;
        Ok(Self {
            show,
            shot,
            renderer: ShowRenderer::new(gl, show)?,
            backdrop: Backdrop::new(gl)?,
            target,
        })
    }

    /// Sets [`ShowRenderer::ground`], for a soft shadow.
    #[must_use]
    pub fn with_ground(mut self, bounds: Option<twizzle::Bounds>) -> Self {
        self.renderer.ground = bounds.map(|bounds| (bounds, self.shot.orbit.up));
        self
    }

    /// The picture at a phase of the loop, from 0 to 1.
    pub fn frame(&mut self, phase: f64) -> Result<Image> {
        let Shot { mut orbit, turntable, style, background: [middle, edge], .. } = self.shot;
        orbit.yaw -=
            if turntable { std::f32::consts::TAU * phase.rem_euclid(1.0) as f32 } else { 0.0 };
        let size = self.target.size();
        self.target.bind();
        self.backdrop.draw(size, middle, edge);
        self.renderer.draw(&View::new(orbit.camera(), size), self.show, phase, style)?;
        self.target.read()
    }
}
