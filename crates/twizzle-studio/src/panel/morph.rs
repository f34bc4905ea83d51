//! The Morph tab: the shapes, and how they travel.

use eframe::egui::{ComboBox, Ui};
use twizzle::Up;
use twizzle::morph::{Choreography, Easing};
use twizzle::show::Show;
use twizzle::solid::SolidSequence;
use twizzle_io::gallery;
use twizzle_io::project::{Input, Morphing};

use super::widgets::{capitalised, choices, item, optional, primary, row};
use crate::app::{Command, State};
use crate::document::short_name;
use crate::message::Message;
use crate::opening::forget_targets;
use crate::purpose::Purpose;

const EASINGS: [Easing; 6] =
    [Easing::Linear, Easing::In, Easing::Out, Easing::Smooth, Easing::Smoother, Easing::Overshoot];

pub fn show(ui: &mut Ui, state: &mut State) {
    if state.document.is_demo {
        ui.label("Open or drop a model to twist it, or several to morph them into each other.");
        if ui.add(primary("Open your own…")).clicked() {
            state.commands.push(Command::Open);
        }
        ui.separator();
    } else if state.document.project.inputs.len() < 2 {
        ui.label("Add a shape for it to morph into.");
    }
    shapes(ui, state);
    ui.separator();

    let is_surface = state
        .stage
        .shown
        .as_ref()
        .is_none_or(|shown| !matches!(shown.borrow().prepared.show, Show::Morph(_)));
    let project = &mut state.document.project;
    let morph = &mut project.morph;
    let mut look = (morph.surface.unwrap_or(is_surface), morph.glow);
    if choices(
        ui,
        "Made of",
        "",
        &mut look,
        &[("surface", (true, false)), ("discs", (false, false)), ("glow", (false, true))],
    ) {
        morph.surface = Some(look.0);
        morph.glow = look.1;
    }
    let usual = Choreography::default();
    if look.0 {
        optional(
            ui,
            "Detail",
            "cells along each shape's longest side",
            &mut morph.resolution,
            usual.resolution,
            SolidSequence::RESOLUTIONS,
        );
    } else {
        optional(ui, "Points", "", &mut morph.points, Show::POINTS, 1000..=2_000_000);
    }
    let natural = state.stage.loop_seconds(project).unwrap_or(6.0);
    optional(
        ui,
        "Seconds",
        "how long the whole takes",
        &mut project.shot.duration,
        natural,
        0.5..=60.0,
    );
    ui.collapsing("More settings", |ui| further(ui, &mut project.morph, look.0, &usual));
}

fn shapes(ui: &mut Ui, state: &mut State) {
    let project = &mut state.document.project;
    let id = ui.scope_id().with("open shape");
    let mut open: Option<usize> = ui.data(|data| data.get_temp(id)).flatten();
    let mut change = None;
    let count = project.inputs.len();
    for (number, input) in project.inputs.iter_mut().enumerate() {
        ui.push_id(number, |ui| {
            if item(ui, &short_name(input), open == Some(number), [number, count], &mut change) {
                open = (open != Some(number)).then_some(number);
            }
            if open == Some(number) {
                up_axis(ui, input);
                optional(
                    ui,
                    "Turn",
                    "degrees about its up axis; by default it faces as the others do",
                    &mut input.turn,
                    0.0,
                    -180.0..=180.0,
                );
            }
        });
    }
    ui.data_mut(|data| data.insert_temp(id, open));
    if let Some(change) = change.filter(|_| count > 1) {
        let first = project.inputs[0].clone();
        change.apply(&mut project.inputs);
        if project.inputs[0] != first {
            // They were made for the shape that was first.
            let had_steps = !std::mem::take(&mut project.steps).is_empty();
            if (forget_targets(project) || had_steps) && !state.document.is_demo {
                let text = "The steps and the pose were the first shape's. Undo brings them back.";
                state.message = Some(Message::note(text));
            }
        }
    }
    let mut wants_file = false;
    ui.menu_button("+ Add a shape", |ui| {
        wants_file = ui.button("From a file…").clicked();
        for name in gallery::NAMES {
            if ui.button(capitalised(name)).clicked() {
                project.inputs.push(Input::shape(name));
            }
        }
    });
    if wants_file {
        state.files.pick(Purpose::AddShapes, &state.document.suggest(""));
    }
}

pub fn up_axis(ui: &mut Ui, input: &mut Input) {
    choices(
        ui,
        "Up axis",
        "which way is up in the file",
        &mut input.up,
        &[("auto", None), ("y", Some(Up::Y)), ("z", Some(Up::Z))],
    );
}

fn further(ui: &mut Ui, morph: &mut Morphing, is_surface: bool, usual: &Choreography) {
    optional(
        ui,
        "Hold",
        "the seconds that each shape rests",
        &mut morph.hold,
        usual.hold.as_secs_f64(),
        0.0..=5.0,
    );
    row(ui, "Easing", "how each morph speeds up and slows down", |ui| {
        ComboBox::from_id_salt("easing").selected_text(format!("{:?}", morph.easing)).show_ui(
            ui,
            |ui| {
                for easing in EASINGS {
                    ui.selectable_value(&mut morph.easing, easing, format!("{easing:?}"));
                }
            },
        )
    });
    if !is_surface {
        optional(
            ui,
            "Stagger",
            "how far apart the points start in time",
            &mut morph.stagger,
            usual.motion.stagger,
            0.0..=0.95,
        );
        optional(
            ui,
            "Swirl",
            "how far eddies carry them off their way",
            &mut morph.swirl,
            usual.motion.swirl,
            0.0..=0.5,
        );
        ui.checkbox(&mut morph.unmatched, "Pair the points at random");
    }
    ui.checkbox(&mut morph.looping, "Morph back to the first shape");
    ui.checkbox(&mut morph.keep_place, "Keep each shape's own size and place");
}
