//! The camera frames the subject by itself until it is moved. The project then holds where it is.

use eframe::egui::{PointerButton, Rect, Response, Ui};
use twizzle::nalgebra::Vector3;
use twizzle::show::Show;
use twizzle::view::Orbit;
use twizzle_io::project::Aim;

use super::lens::Lens;
use crate::app::State;
use crate::message::Message;

/// How much farther back than an export the view stands, to leave room for handles.
const ROOM: f32 = 1.3;

/// Radians turned for a drag across the picture.
const TURN: f32 = 4.0;

/// The share of its way that the camera glides in a second is 1 - e to the minus this.
const GLIDE: f32 = 12.0;

#[derive(Default)]
pub struct Camera {
    orbit: Option<Orbit>,
}

impl Camera {
    /// Where it is for this frame. It holds still under a handle that is being dragged.
    pub fn follow(
        &mut self,
        ui: &Ui,
        area: Rect,
        state: &mut State,
        is_picture: bool,
        is_held: bool,
    ) -> Option<Orbit> {
        let shown = state.stage.shown.as_ref()?.borrow();
        let project = &state.document.project;
        if !shown.is_of(project) {
            // What cannot be shown must not pass for what was there before.
            return self.orbit.filter(|_| state.stage.fault.is_none());
        } else if is_held {
            state.is_view_kept = true;
            return self.orbit;
        }
        let prepared = &shown.prepared;
        let is_still = is_picture && state.stage.is_at_full_strength();
        let aimed = prepared
            .part
            .as_ref()
            .filter(|_| project.shot.part().is_some())
            .unwrap_or(&prepared.whole);
        let outline = prepared
            .still
            .as_ref()
            .filter(|_| is_still && shown.subject.shot.part() == project.shot.part())
            .unwrap_or(aimed);
        let size = if is_picture {
            project.shot.size
        } else {
            [area.width(), area.height()].map(|side| side as u32)
        };
        let goal = project.shot.orbit(&prepared.show, outline, size, project.shot.turntable);
        let goal = goal.inspect_err(|error| state.message = Some(Message::failure(error))).ok()?;
        let is_free = project.shot.distance.is_none();
        let closest = goal.distance();
        let distance = closest * if is_free && !is_picture { ROOM } else { 1.0 };
        let mut goal = Orbit { radius: prepared.whole.orbit.radius, ..goal }.at_distance(distance);

        let is_near = |old: &Orbit| {
            is_free
                && (old.yaw, old.pitch, old.up) == (goal.yaw, goal.pitch, goal.up)
                && (old.distance() / distance).ln().abs() < 1.0
        };
        if let Some(old) = self.orbit.filter(is_near) {
            let way = Vector3::from(goal.center) - Vector3::from(old.center);
            // Handles stay where a drag has left them, for as long as the subject is in view.
            state.is_view_kept &= !is_picture && old.distance() >= closest + way.norm();
            if state.is_view_kept {
                goal = Orbit { center: old.center, ..goal }.at_distance(old.distance());
            } else if way.norm() + (distance - old.distance()).abs() > 0.004 * distance {
                let left = (-GLIDE * ui.input(|input| input.unstable_dt.min(0.1))).exp();
                goal.center = (Vector3::from(goal.center) - way * left).into();
                goal = goal.at_distance(distance + (old.distance() - distance) * left);
                ui.ctx().request_repaint();
            }
        }
        self.orbit = Some(goal);
        self.orbit
    }

    /// One finger or the left button orbits. Two fingers or another button pan, and a pinch or the wheel zooms.
    pub fn steer(
        &mut self,
        ui: &Ui,
        response: &Response,
        area: Rect,
        state: &mut State,
        is_drag_taken: bool,
    ) {
        let (Some(old), Some(shown)) = (self.orbit, &state.stage.shown) else { return };
        let mut orbit = old;
        let lens = Lens::new(orbit, area);
        let (touch, is_shifted, wheel, pinch) = ui.input(|it| {
            (it.multi_touch(), it.modifiers.shift, it.smooth_scroll_delta.y, it.zoom_delta())
        });
        let touch = touch.filter(|touch| response.rect.contains(touch.start_pos));
        let mut pan = touch.map(|touch| touch.translation_delta);
        if pan.is_none() && !is_drag_taken && response.dragged() {
            let drag = response.drag_delta();
            if response.dragged_by(PointerButton::Primary) && !is_shifted {
                let turn = drag * (TURN / response.rect.size().min_elem().max(1.0));
                orbit.yaw -= turn.x;
                orbit.pitch = (orbit.pitch + turn.y).clamp(-1.57, 1.57);
            } else {
                pan = Some(drag);
            }
        }
        if let Some(pan) = pan {
            orbit.center =
                (Vector3::from(orbit.center) - lens.unproject(orbit.center.into(), pan)).into();
        }
        if response.hovered() || touch.is_some() {
            orbit.zoom = (orbit.zoom * pinch * (wheel / 300.0).exp())
                .clamp(0.05_f32.min(old.zoom), 100_f32.max(old.zoom));
        }
        let shown = shown.borrow();
        if orbit == old || !shown.is_of(&state.document.project) {
            return;
        }
        let show = &shown.prepared.show;
        let shot = &mut state.document.project.shot;
        let center = if let Show::Model(act) = show {
            act.model().file_coordinates(orbit.center)
        } else {
            orbit.center.map(f64::from)
        };
        shot.aim = Some(Aim::Point(center));
        shot.yaw =
            Some(((orbit.yaw - show.front_yaw()).to_degrees() + 180.0).rem_euclid(360.0) - 180.0);
        shot.pitch = Some(orbit.pitch.to_degrees());
        shot.distance = Some(orbit.distance());
        shot.zoom = 1.0;
        self.orbit = Some(orbit);
        ui.ctx().request_repaint();
    }
}
