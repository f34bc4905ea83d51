//! Progress, messages and questions.

use eframe::egui::{
    self, Color32, Frame, Label, Modal, ProgressBar, Rect, RichText, Ui, UiBuilder,
};

use super::widgets::{capitalised, is_entered, primary};
use crate::app::{Command, State};
use crate::message::Message;
use crate::purpose::Purpose;

/// Work that ends sooner than this many seconds shows no bar, which would only flicker.
const PATIENCE: f64 = 0.25;

/// Over the top of the scene.
pub fn messages(ui: &mut Ui, area: Rect, state: &mut State) {
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area.shrink(10.0)));
    ui.set_max_width(ui.available_width().min(480.0));
    let card = Frame::new().fill(Color32::from_black_alpha(190)).corner_radius(6).inner_margin(8);
    let State { stage, exporter, message, document, files, commands, busy_since, .. } = state;

    let is_busy = stage.runner.progress().is_some() || exporter.progress().is_some();
    let is_long = busy_since.is_some_and(|since| ui.input(|input| input.time) - since > PATIENCE);
    for (runner, is_export) in [(exporter, true), (&mut stage.runner, false)] {
        let Some((work, share)) = runner.progress().filter(|_| is_long) else {
            continue;
        };
        card.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.add(
                    ProgressBar::new(share)
                        .text(format!("{}…", capitalised(&work)))
                        .desired_width(200.0),
                );
                if ui.button("Cancel").clicked() {
                    runner.cancel();
                    *message = is_export.then(|| Message::note("Cancelled."));
                    stage.fault =
                        stage
                            .fault
                            .take()
                            .or((!is_export)
                                .then(|| "Cancelled, so the picture is behind.".to_owned()));
                }
            })
        });
    }
    let needs_shape = document.project.is_morph() && document.project.inputs.len() < 2;
    if needs_shape {
        card.show(ui, |ui| {
            ui.label("A morph needs a second shape. Your model is still under Deform.")
        });
    }
    if let Some(fault) = stage.fault.clone().filter(|_| !is_busy && !needs_shape) {
        card.show(ui, |ui| {
            ui.colored_label(Color32::LIGHT_RED, fault);
            ui.horizontal(|ui| {
                if stage.faulty_file.is_some() && ui.add(primary("Find the file…")).clicked() {
                    files.pick(Purpose::Find, &document.suggest(""));
                }
                if document.can_undo() && ui.button("Undo").clicked() {
                    commands.push(Command::Undo);
                }
                if ui.button("Try again").clicked() {
                    stage.retry();
                }
            });
        });
    }
    if let Some(shown) = message.clone() {
        card.show(ui, |ui| {
            match shown {
                Message::Note(text) => ui.colored_label(Color32::WHITE, text),
                Message::Failure(text) => ui.colored_label(Color32::LIGHT_RED, text),
            };
            if ui.button("OK").clicked() {
                *message = None;
            }
        });
    }
    stage.notes.retain(|note| {
        let dismisses = |ui: &mut Ui| {
            ui.horizontal_top(|ui| {
                let is_dismissed = ui.small_button("×").on_hover_text("Hide this").clicked();
                ui.add(Label::new(RichText::new(capitalised(note)).color(Color32::YELLOW)).wrap());
                is_dismissed
            })
            .inner
        };
        !(is_warning(note) && card.show(ui, dismisses).inner)
    });
    let notes = Vec::from_iter(stage.notes.iter().filter(|note| !is_warning(note)));
    if !notes.is_empty() && !document.is_demo {
        let heading = RichText::new(if notes.len() == 1 {
            "1 note".to_owned()
        } else {
            format!("{} notes", notes.len())
        });
        card.show(ui, |ui| {
            // On a phone they would hide the subject.
            let is_open = area.height() > 500.0 && notes.len() <= 2;
            egui::CollapsingHeader::new(heading).id_salt(&notes).default_open(is_open).show(
                ui,
                |ui| {
                    for note in notes {
                        ui.label(capitalised(note.trim_start_matches("note: ")));
                    }
                },
            )
        });
    }
}

fn is_warning(note: &str) -> bool {
    note.starts_with("warning: ")
}

/// Returns whether the person has chosen to lose the changes.
pub fn ask_about_saving(egui: &egui::Context, state: &mut State) -> bool {
    if state.leaving.is_none() || state.files.is_open() {
        return false;
    }
    let mut discards = false;
    let response = Modal::new(egui::Id::unique("unsaved")).show(egui, |ui| {
        ui.heading("Save the project first?");
        ui.label("It has changes that are not saved.");
        if let Some(Message::Failure(failure)) = &state.message {
            ui.colored_label(Color32::LIGHT_RED, failure);
        }
        ui.horizontal(|ui| {
            if ui.add(primary("Save")).clicked() || is_entered(ui) {
                state.commands.push(Command::Save);
            }
            discards = ui.button("Don't save").clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
    if response.should_close() {
        state.leaving = None;
    }
    discards
}
