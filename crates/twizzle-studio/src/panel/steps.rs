//! The Deform tab: the model, and its stack of steps.

use eframe::egui::Ui;
use twizzle::deform::{Kind, Length, Step, Value};
use twizzle_io::gallery;
use twizzle_io::project::Input;

use super::keys::{self, Subject};
use super::widgets::{Change, capitalised, item, primary, text};
use crate::app::State;
use crate::document::short_name;
use crate::message::Message;
use crate::opening::replace_model;
use crate::purpose::Purpose;
use crate::scene::rounded;

/// Those that get a button of their own.
const COMMON: [Kind; 3] = [Kind::Twist, Kind::Bend, Kind::Taper];

pub fn show(ui: &mut Ui, state: &mut State, wants_shader: &mut bool) {
    model_row(ui, state);
    let subject = Subject::of(state);
    let steps = &mut state.document.project.steps;
    ui.horizontal_wrapped(|ui| {
        let mut added = None;
        for kind in COMMON {
            let name = format!("+ {}", capitalised(kind.name()));
            let button = if steps.is_empty() { ui.add(primary(&name)) } else { ui.button(name) };
            added = added.or(button.on_hover_text(kind.amount().help).clicked().then_some(kind));
        }
        ui.menu_button("More…", |ui| {
            for kind in Kind::ALL.into_iter().filter(|kind| !COMMON.contains(kind)) {
                added = added.or(ui
                    .button(capitalised(kind.name()))
                    .on_hover_text(kind.amount().help)
                    .clicked()
                    .then_some(kind));
            }
        });
        if let Some(kind) = added {
            state.selected = steps.len();
            steps.push(new_step(kind, &subject));
        }
    });

    if steps.is_empty() {
        ui.label("Choose what to do to it, and then drag its handles in the picture.");
    }
    state.selected = state.selected.min(steps.len().saturating_sub(1));
    let mut change = None;
    let count = steps.len();
    let mut wants_curve = false;
    for (number, step) in steps.iter_mut().enumerate() {
        ui.separator();
        ui.push_id(number, |ui| {
            if item(
                ui,
                &capitalised(step.kind.name()),
                number == state.selected,
                [number, count],
                &mut change,
            ) {
                state.selected = number;
            }
            if number != state.selected {
                return;
            }
            ui.weak(hint(step.kind));
            wants_curve = keys::main_controls(ui, step, &subject);
            ui.collapsing("More settings", |ui| {
                keys::further_controls(ui, step, &subject);
                ui.weak("As the command line takes it:");
                match text(ui, "text", "", &step.to_string()).map(|typed| typed.parse::<Step>()) {
                    Some(Ok(typed)) => *step = typed,
                    Some(Err(error)) => state.message = Some(Message::failure(error)),
                    None => {}
                }
            });
        });
    }
    if let Some(change) = change {
        change.apply(steps);
        if let Change::Swap(from, to) = change {
            state.selected = if state.selected == from {
                to
            } else if state.selected == to {
                from
            } else {
                state.selected
            };
        }
    }
    if wants_curve {
        state.files.pick(Purpose::Curve(state.selected), &state.document.suggest(""));
    }
    if count > 0 {
        ui.separator();
        ui.horizontal(|ui| extras(ui, state, wants_shader));
    }
}

fn model_row(ui: &mut Ui, state: &mut State) {
    let project = &mut state.document.project;
    let mut is_wanted = false;
    let name = project.inputs.first().map_or("none".to_owned(), short_name);
    ui.horizontal(|ui| {
        ui.menu_button("Change…", |ui| {
            if ui.button("Open a file…").clicked() {
                is_wanted = true;
            }
            for name in gallery::NAMES.into_iter().filter(|&name| name != "flower") {
                if ui.button(capitalised(name)).clicked() {
                    state.message = replace_model(project, Input::shape(name));
                }
            }
        });
        ui.add(eframe::egui::Label::new(name).truncate());
    });
    let shown = state.stage.shown.as_ref().map(|it| it.borrow()).filter(|it| it.is_of(project));
    if let Some(bounds) = shown.and_then(|it| it.prepared.proxy.bounds()) {
        let size = bounds.size().cast::<f64>();
        let [x, y, z] = [size.x, size.y, size.z].map(|side| rounded(side, size.max()));
        ui.weak(format!("It is {x} × {y} × {z}, before any steps."));
    } else {
        // So that the buttons below do not jump.
        ui.weak(" ");
    }
    if is_wanted {
        state.files.pick(Purpose::Drop, &state.document.suggest(""));
    }
}

fn extras(ui: &mut Ui, state: &mut State, wants_shader: &mut bool) {
    ui.menu_button("Copy as…", |ui| {
        if ui.button("Steps for the command line").clicked() {
            let quoted = |step: &Step| format!("'{}'", step.to_string().replace('\'', r"'\''"));
            let steps = Vec::from_iter(state.document.project.steps.iter().map(quoted));
            ui.ctx().copy_text(steps.join(" "));
            state.message = Some(Message::note("Copied."));
        }
        *wants_shader |= ui.button("A shader…").clicked();
    });
    if crate::platform::IS_DESKTOP {
        ui.checkbox(&mut state.wireframe, "Wireframe");
    }
}

fn hint(kind: Kind) -> &'static str {
    match kind {
        Kind::Lattice => "Drag the green points. Shift-click or Shift-drag picks several.",
        Kind::Path => {
            "Drag the green points. Click a + to add one, and double-click one to remove it."
        }
        Kind::Profile => "Drag the green points to shape the outline.",
        _ => "Drag the orange knob in the picture.",
    }
}

/// A step that shows what its kind does.
fn new_step(kind: Kind, subject: &Subject) -> Step {
    let mut step =
        Step::new(kind, kind.amount().slider.map_or(Length::Plain(1.0), |slider| slider.start));
    match kind {
        Kind::Profile => {
            keys::set(&mut step, "scales", Some(Value::Numbers(vec![0.8, 1.3, 0.6, 0.9])))
        }
        // A closed ring, whose bore can be typed in the model's units.
        Kind::Wrap => {
            step.amount =
                Length::Plain(rounded(subject.size / std::f64::consts::PI, 10.0 * subject.size));
            keys::set(&mut step, "turns", Some(Value::Length(Length::Plain(1.0))));
        }
        Kind::Path => keys::set(&mut step, "point", Some(Value::Points(subject.arc()))),
        _ => {}
    }
    step
}
