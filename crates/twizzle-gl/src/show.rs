use std::sync::Arc;

use twizzle::show::{Pose, Show};
use twizzle::{Bounds, Up};

use crate::error::Result;
use crate::{Ground, MeshRenderer, MorphRenderer, SolidRenderer, Style, View};

/// Draws a [`Show`] with whichever renderer it needs.
pub struct ShowRenderer {
    /// The box to put a [`Ground`] under, and which way is up. Default: no ground. In a morph it
    /// rises to meet each shape.
    pub ground: Option<(Bounds, Up)>,
    /// Whether to draw a dense model's [`Draft`](twizzle::show::Draft)s in its place, as a slow
    /// machine should while things move. Default: no.
    pub is_draft: bool,
    renderer: Renderer,
    gl: Arc<glow::Context>,
    shadow: Option<Ground>,
    /// The boxes round the two ends of each morph.
    ends: Vec<[Option<Bounds>; 2]>,
}

enum Renderer {
    Mesh(Box<MeshRenderer>, Box<Pose>),
    Points(Box<MorphRenderer>),
    Solid(Box<SolidRenderer>),
}

impl ShowRenderer {
    /// Uploads what the show needs.
    pub fn new(gl: &Arc<glow::Context>, show: &Show) -> Result<Self> {
        let renderer = match show {
            Show::Model(act) => {
                let mut renderer = MeshRenderer::with_blend(gl, act.model(), Some(act.blend()))?;
                renderer.set_drafts(act.drafts())?;
                Renderer::Mesh(renderer.into(), Box::default())
            }
            Show::Morph(_) => Renderer::Points(MorphRenderer::new(gl)?.into()),
            Show::Solid(_) => Renderer::Solid(SolidRenderer::new(gl)?.into()),
        };
        let ends = match show {
            Show::Model(_) => Vec::new(),
            Show::Morph(all) => Vec::from_iter(
                all.morphs().iter().map(|it| [it.start().bounds(), it.end().bounds()]),
            ),
            Show::Solid(all) => Vec::from_iter(
                all.morphs().iter().map(|it| [it.start().bounds(), it.end().bounds()]),
            ),
        };
        Ok(Self { ground: None, is_draft: false, renderer, gl: gl.clone(), shadow: None, ends })
    }

    /// What draws a model, to change its shading or show its edges.
    pub fn mesh(&mut self) -> Option<&mut MeshRenderer> {
        match &mut self.renderer {
            Renderer::Mesh(renderer, _) => Some(renderer),
            Renderer::Points(_) | Renderer::Solid(_) => None,
        }
    }

    /// Draws the show that this was made for, at a phase of its loop. `style` is for point morphs.
    pub fn draw(&mut self, view: &View, show: &Show, phase: f64, style: Style) -> Result<()> {
        let is_light = style == Style::Glow && matches!(show, Show::Morph(_));
        if let Some((mut bounds, up)) = self.ground.filter(|_| !is_light) {
            let axis = if up == Up::Y { 1 } else { 2 };
            bounds.min[axis] = self.floor(show, phase, axis).unwrap_or(bounds.min[axis]);
            let shadow = self.shadow.take().map_or_else(|| Ground::new(&self.gl), Ok)?;
            // The shadow is too soft to show more than a draft has.
            let draw = |below: &View| self.renderer.draw(below, show, phase, style, true);
            self.shadow.insert(shadow).draw(view, bounds, up, draw)?;
        }
        self.renderer.draw(view, show, phase, style, self.is_draft)
    }

    /// The height that a morph stands at.
    fn floor(&self, show: &Show, phase: f64, axis: usize) -> Option<f32> {
        fn numbered<M>(all: &[M], (morph, t): (&M, f32)) -> Option<(usize, f32)> {
            Some((all.iter().position(|other| std::ptr::eq(other, morph))?, t.clamp(0.0, 1.0)))
        }
        let (morph, t) = match show {
            Show::Model(_) => None,
            Show::Morph(all) => numbered(all.morphs(), all.at_phase(phase)),
            Show::Solid(all) => numbered(all.morphs(), all.at_phase(phase)),
        }?;
        let [from, to] = *self.ends.get(morph)?;
        let [from, to] = [from?.min[axis], to?.min[axis]];
        // It keeps near the lower one, so that the in-betweens stay above it.
        let risen = if from < to { t } else { 1.0 - t }.powi(3);
        Some(from.min(to) + (from - to).abs() * risen)
    }
}

impl Renderer {
    fn draw(
        &mut self,
        view: &View,
        show: &Show,
        phase: f64,
        style: Style,
        is_draft: bool,
    ) -> Result<()> {
        match (self, show) {
            (Renderer::Mesh(renderer, pose), Show::Model(act)) => {
                act.pose_at(phase, pose)?;
                renderer.is_draft = is_draft;
                renderer.set_weights(&pose.weights)?;
                renderer.draw(view, &pose.stack)
            }
            (Renderer::Points(renderer), Show::Morph(sequence)) => {
                let (morph, t) = sequence.at_phase(phase);
                renderer.draw(view, morph, t, style)
            }
            (Renderer::Solid(renderer), Show::Solid(sequence)) => {
                let (morph, t) = sequence.at_phase(phase);
                renderer.draw(view, morph, t)
            }
            _ => Err(twizzle::Error::Parameter {
                name: "the show",
                expected: "the one that the renderer was made for",
                found: None,
            }
            .into()),
        }
    }
}
