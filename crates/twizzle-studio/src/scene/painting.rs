//! Draws the subject, when egui comes to its place among the shapes.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{PaintCallback, PaintCallbackInfo, Rect, Ui};
use eframe::egui_glow::CallbackFn;
use twizzle::view::Orbit;
use twizzle_gl::{Backdrop, View};

use crate::app::State;
use crate::message::Message;
use crate::stage::Shown;
use crate::task::{background, style};

/// What stands for a transparent background.
const GREY: [f32; 4] = [0.45, 0.45, 0.45, 1.0];

type Painting = Box<dyn Fn(PaintCallbackInfo) -> crate::Result>;

thread_local! {
    /// egui wants a callback that could cross threads, and GL objects cannot.
    static PAINTING: RefCell<Option<Painting>> = RefCell::default();
    static FAULT: RefCell<Option<String>> = RefCell::default();
}

pub fn forget_painting() {
    PAINTING.take();
}

pub fn paint(
    ui: &Ui,
    area: Rect,
    backdrop: &Rc<Backdrop>,
    state: &mut State,
    orbit: Option<Orbit>,
) {
    if let Some(fault) = FAULT.take() {
        state.message = Some(Message::Failure(fault));
    }
    let project = &state.document.project;
    let [middle, edge] =
        background(project).map(|color| if color[3] == 0.0 { GREY } else { color });
    let has_shadow = project.shot.has_shadow();
    let style = style(project);
    let phase = state.stage.phase;
    let turn =
        if project.shot.turntable && state.stage.is_playing { TAU * phase as f32 } else { 0.0 };
    let wireframe = state.wireframe;
    let subject = state.stage.shown.clone().zip(orbit);
    let backdrop = backdrop.clone();
    PAINTING.set(Some(Box::new(move |info| {
        let viewport = info.viewport_in_pixels();
        let corner = [viewport.left_px, viewport.from_bottom_px];
        let size = [viewport.width_px, viewport.height_px].map(|side| side.max(1) as u32);
        backdrop.draw_at(corner, size, middle, edge);
        let Some((shown, orbit)) = &subject else { return Ok(()) };
        let Shown { prepared, renderer, .. } = &mut *shown.borrow_mut();
        renderer.ground = has_shadow.then_some((prepared.whole.bounds, orbit.up));
        if let Some(mesh) = renderer.mesh() {
            mesh.wireframe = wireframe;
        }
        let camera = Orbit { yaw: orbit.yaw - turn, ..*orbit }.camera();
        Ok(renderer.draw(
            &View::new(camera, size).with_corner(corner),
            &prepared.show,
            phase,
            style,
        )?)
    })));
    let callback = CallbackFn::new(|info, _| {
        let result = PAINTING.with_borrow(|painting| painting.as_ref().map(|paint| paint(info)));
        FAULT.set(result.and_then(Result::err).map(|error| error.to_string()));
    });
    ui.painter_at(area).add(PaintCallback { rect: area, callback: Arc::new(callback) });
}
