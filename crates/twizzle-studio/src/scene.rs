//! The part of the window that shows the model: the mouse moves the camera, and axes are drawn over it.

use egui::{Color32, PointerButton, Pos2, Rect, Sense, Stroke, Ui};
use twizzle::Axis;
use twizzle::nalgebra::{Point3, Vector3};
use twizzle::view::Orbit;

use crate::session::Session;

/// Takes the room that the panel has left, and returns its size in pixels.
pub fn interact(ui: &mut Ui, session: &mut Session) -> [u32; 2] {
    let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
    let size = [area.width(), area.height()]
        .map(|side| (side * ui.pixels_per_point()).round().max(1.0) as u32);
    let Some(orbit) = &mut session.orbit else { return size };
    let drag = response.drag_delta() / area.size().min_elem().max(1.0);
    let (is_shifted, wheel) =
        ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y));
    if response.dragged_by(PointerButton::Primary) && !is_shifted {
        orbit.yaw -= 4.0 * drag.x;
        orbit.pitch = (orbit.pitch + 4.0 * drag.y).clamp(-1.57, 1.57);
    } else if response.dragged() {
        let shift =
            orbit.camera().view.inverse_transform_vector(&Vector3::new(-drag.x, drag.y, 0.0))
                * (2.0 * orbit.radius / orbit.zoom);
        orbit.center = (Vector3::from(orbit.center) + shift).into();
    }
    if response.hovered() {
        orbit.zoom = (orbit.zoom * (wheel / 300.0).exp()).clamp(0.05, 50.0);
    }
    // A lattice has no axis to show.
    for step in session
        .stack
        .iter()
        .filter(|step| step.axis().range()[0].is_finite() || step.parameter("phase").is_some())
    {
        draw_axis(ui, area, size, orbit, step.axis());
    }
    size
}

/// The axis as a line, with a ring at each end of its range.
fn draw_axis(ui: &Ui, area: Rect, size: [u32; 2], orbit: &Orbit, axis: Axis) {
    let camera = orbit.camera();
    let painter = ui.painter_at(area);
    let line = |points: &mut dyn Iterator<Item = Point3<f32>>, width: f32| {
        let on_screen = |point| {
            let place = camera.projection_matrix(size).transform_point(&(camera.view * point));
            (place.z.abs() < 1.0).then(|| {
                Pos2::new(
                    area.center().x + place.x * area.width() / 2.0,
                    area.center().y - place.y * area.height() / 2.0,
                )
            })
        };
        painter.line(
            points.filter_map(on_screen).collect(),
            Stroke::new(width, Color32::from_rgba_unmultiplied(255, 200, 70, 200)),
        );
    };
    let along = |distance: f32| {
        axis.origin() + axis.direction() * distance.clamp(-3.0 * orbit.radius, 3.0 * orbit.radius)
    };
    line(&mut axis.range().into_iter().map(along), 2.0);
    for end in axis.range().into_iter().filter(|end| end.is_finite()) {
        let turns = (0..=48).map(|step| (step as f32 / 48.0 * std::f32::consts::TAU).sin_cos());
        line(
            &mut turns.map(|(sin, cos)| {
                along(end)
                    + (axis.toward() * cos + axis.direction().cross(&axis.toward()) * sin)
                        * 0.3
                        * orbit.radius
            }),
            1.0,
        );
    }
}
