//! The part of the window that shows the subject: its camera, and the handles over it.

mod camera;
mod directions;
mod dragging;
mod grips;
mod handles;
mod lens;
mod pace;
mod painting;

use std::rc::Rc;
use std::sync::Arc;

pub use directions::keep_directions;
use eframe::egui::{Rect, Sense, Ui, Vec2};
pub use grips::rounded;
pub use painting::forget_painting;
use twizzle::show::Show;
use twizzle_gl::{Backdrop, glow};

use self::camera::Camera;
use self::dragging::Dragging;
use self::lens::Lens;
use self::pace::Pace;
use crate::Result;
use crate::app::State;
use crate::panel::{Panel, Tab};
use crate::stage::Shown;

pub struct Scene {
    camera: Camera,
    dragging: Dragging,
    pace: Pace,
    backdrop: Rc<Backdrop>,
}

impl Scene {
    pub fn new(gl: &Arc<glow::Context>) -> Result<Self> {
        Ok(Self {
            camera: Camera::default(),
            dragging: Dragging::default(),
            pace: Pace::default(),
            backdrop: Backdrop::new(gl)?.into(),
        })
    }

    /// Takes the room that the panels have left.
    pub fn show(&mut self, ui: &mut Ui, state: &mut State, panel: &Panel) {
        let (room, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let is_picture = panel.is_about_pictures();
        let has_handles = panel.tab == Tab::Shape && !is_picture;
        let size = Vec2::from(state.document.project.shot.size.map(|side| side.max(1) as f32));
        let fitted = Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
        let area = if is_picture { fitted } else { room };
        let orbit = self.camera.follow(ui, area, state, is_picture, self.dragging.is_active());
        if let Some(shown) = &state.stage.shown {
            let is_busy = state.stage.is_playing || state.is_busy();
            let Shown { prepared, renderer, .. } = &mut *shown.borrow_mut();
            let is_dense = matches!(&prepared.show, Show::Model(act) if !act.drafts().is_empty());
            renderer.is_draft = self.pace.is_draft(ui.ctx(), is_dense, is_busy);
        }
        painting::paint(ui, area, &self.backdrop, state, orbit);
        if let Some(orbit) = orbit {
            let is_taken =
                has_handles && self.dragging.show(ui, &response, &Lens::new(orbit, area), state);
            self.camera.steer(ui, &response, area, state, is_taken);
        }
        crate::panel::messages(ui, room, state);
    }
}
