//! The part of the window that shows the subject: its camera, and the handles over it.

mod camera;
mod dragging;
mod grips;
mod handles;
mod lens;
mod painting;

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{Sense, Ui};
pub use grips::rounded;
pub use painting::forget_painting;
use twizzle_gl::{Backdrop, glow};

use self::camera::Camera;
use self::dragging::Dragging;
use self::lens::Lens;
use crate::Result;
use crate::app::State;

pub struct Scene {
    camera: Camera,
    dragging: Dragging,
    backdrop: Rc<Backdrop>,
}

impl Scene {
    pub fn new(gl: &Arc<glow::Context>) -> Result<Self> {
        Ok(Self {
            camera: Camera::default(),
            dragging: Dragging::default(),
            backdrop: Backdrop::new(gl)?.into(),
        })
    }

    /// Takes the room that the panels have left.
    pub fn show(&mut self, ui: &mut Ui, state: &mut State, has_handles: bool) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let orbit = self.camera.follow(ui, area, state, self.dragging.is_active());
        painting::paint(ui, area, &self.backdrop, state, orbit);
        if let Some(orbit) = orbit {
            let is_taken =
                has_handles && self.dragging.show(ui, &response, &Lens::new(orbit, area), state);
            self.camera.steer(ui, &response, state, is_taken);
        }
        crate::panel::messages(ui, area, state);
    }
}
