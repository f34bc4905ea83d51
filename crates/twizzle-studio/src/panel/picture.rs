//! The Picture tab: the camera, the background and the timing.

use eframe::egui::{ComboBox, DragValue, Ui};
use twizzle::show::Show;
use twizzle_io::project::{Aim, Color, Shot};

use super::morph::up_axis;
use super::widgets::{choices, optional, row};
use crate::app::State;
use crate::document::free_camera;

pub fn show(ui: &mut Ui, state: &mut State) {
    ui.weak("Drag to orbit. Right-drag or two fingers pan, and the wheel or a pinch zooms.");
    let shown = state.stage.shown.as_ref().map(|shown| shown.borrow());
    let prepared = shown.as_ref().map(|shown| &shown.prepared);
    let project = &mut state.document.project;
    let mut parts = Vec::new();
    if let Some(Show::Model(act)) = prepared.map(|it| &it.show) {
        let named = act.model().parts.iter().enumerate();
        parts.extend(named.map(|(number, part)| {
            if part.name.is_empty() { number.to_string() } else { part.name.clone() }
        }));
        parts.dedup();
    }
    let aim = match &project.shot.aim {
        Some(Aim::Part(part)) => part.clone(),
        Some(Aim::Point(_)) => "where you put it".to_owned(),
        None => "all of it".to_owned(),
    };
    row(ui, "Aim at", "", |ui| {
        ComboBox::from_id_salt("aim").selected_text(aim).truncate().width(190.0).show_ui(ui, |ui| {
            if ui.button("all of it").clicked() {
                free_camera(project);
            }
            for part in parts.iter().filter(|_| parts.len() > 1) {
                if ui.button(part).clicked() {
                    free_camera(project);
                    project.shot.aim = Some(Aim::Part(part.clone()));
                }
            }
        })
    });
    if let Some(prepared) = prepared {
        let usual = prepared.whole.orbit;
        let yaw = (usual.yaw - prepared.show.front_yaw()).to_degrees().round();
        optional(
            ui,
            "Around",
            "degrees to the right of the front",
            &mut project.shot.yaw,
            yaw,
            -180.0..=180.0,
        );
        optional(
            ui,
            "Above",
            "degrees that the camera looks down",
            &mut project.shot.pitch,
            usual.pitch.to_degrees().round(),
            -90.0..=90.0,
        );
    }
    if let (false, Some(input)) = (project.is_morph(), project.inputs.first_mut()) {
        up_axis(ui, input);
    }
    ui.separator();
    size_and_background(ui, &mut project.shot);
    let mut has_shadow = project.shot.has_shadow();
    if ui.checkbox(&mut has_shadow, "Shadow on the ground").changed() {
        project.shot.shadow = Some(has_shadow);
    }
    ui.separator();
    timing(ui, &mut project.shot, prepared.map(|it| &it.show));
    state.stage.is_playing |=
        ui.checkbox(&mut project.shot.turntable, "Circle it once in each loop").changed()
            && project.shot.turntable;
}

pub fn size_and_background(ui: &mut Ui, shot: &mut Shot) {
    row(ui, "Size", "of an exported picture, in pixels", |ui| {
        let [width, height] = &mut shot.size;
        ui.add(DragValue::new(width).range(16..=8192).clamp_existing_to_range(false));
        ui.label("×");
        ui.add(DragValue::new(height).range(16..=8192).clamp_existing_to_range(false));
    });
    let own = shot.background.filter(|color| color.0[3] > 0).unwrap_or(Color([255; 4]));
    choices(
        ui,
        "Background",
        "",
        &mut shot.background,
        &[("dark", None), ("clear", Some(Color([0; 4]))), ("colour", Some(own))],
    );
    if let Some(Color([color @ .., 255])) = &mut shot.background {
        row(ui, "Colour", "", |ui| ui.color_edit_button_srgb(color));
    }
}

pub fn timing(ui: &mut Ui, shot: &mut Shot, show: Option<&Show>) {
    let natural = show.map_or(3.0, |show| show.loop_length().as_secs_f64());
    optional(ui, "Seconds", "how long one loop takes", &mut shot.duration, natural, 0.5..=60.0);
    row(ui, "Frame rate", "frames a second; a GIF plays at most 50", |ui| {
        ui.add(DragValue::new(&mut shot.fps).range(1..=1000))
    });
}
