//! The Targets tab: posing a face, and making its targets.

use eframe::egui::{Label, Slider, SliderClamping, TextEdit, Ui};
use twizzle::show::{Act, Pose, Show};
use twizzle_io::project::{Edit, Input, Project};

use super::edits;
use crate::app::State;
use crate::opening::{add_edit, replace_model};

/// With more targets than this, there is a field to search them.
const FEW: usize = 12;

pub fn show(ui: &mut Ui, state: &mut State) {
    let Some(shown) = state.stage.shown.clone() else { return };
    let shown = shown.borrow();
    let Show::Model(act) = &shown.prepared.show else { return };
    edits::show(ui, state, act);
    let project = &mut state.document.project;
    if act.blend().names().is_empty() {
        ui.label("This model has no morph targets, such as a face's smile.");
        if state.document.is_demo && ui.button("Try the built-in face").clicked() {
            replace_model(project, Input::shape("face"));
            project.steps.clear();
        }
        return;
    }
    if !act.blend().clips().is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut project.clip, None, "no clip");
            for clip in act.blend().clips() {
                state.stage.is_playing |= ui
                    .selectable_value(&mut project.clip, Some(clip.name().to_owned()), clip.name())
                    .clicked();
            }
        });
    }
    sliders(ui, project, act, state.stage.phase);
}

fn sliders(ui: &mut Ui, project: &mut Project, act: &Act, phase: f64) {
    let blend = act.blend();
    let mut now = Pose::default();
    if act.pose_at(phase, &mut now).is_err() {
        return;
    }
    let id = ui.scope_id().with("search");
    let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.horizontal(|ui| {
        if ui.add_enabled(!project.weights.is_empty(), eframe::egui::Button::new("Reset")).clicked()
        {
            project.weights.clear();
        }
        if blend.names().len() > FEW {
            ui.add(TextEdit::singleline(&mut search).hint_text("Search").desired_width(200.0));
        }
    });
    ui.data_mut(|data| data.insert_temp(id, search.clone()));
    let expressions = Vec::from_iter(blend.expressions());
    let targets = Vec::from_iter(blend.names().iter().map(String::as_str).zip(blend.targets()));
    // Exporters give every name the same long start.
    let prefix = targets[0].0.rfind('.').map(|dot| &targets[0].0[..=dot]).unwrap_or_default();
    for (heading, list) in [("Expressions", &expressions), ("Targets", &targets)] {
        if !expressions.is_empty() {
            ui.strong(heading);
        }
        if heading == "Expressions" && !expressions.is_empty() {
            ui.weak("The file may have one hold back another, as a smile does a blink.");
        }
        for (number, &(name, handle)) in list.iter().enumerate() {
            if !name.to_lowercase().contains(&search.to_lowercase()) {
                continue;
            }
            let key =
                if blend.target(name) == Ok(handle) { name.to_owned() } else { number.to_string() };
            let mut weight = now.weights.get(handle).unwrap_or_default();
            ui.horizontal(|ui| {
                ui.spacing_mut().slider_width = 80.0;
                if ui
                    .add(
                        Slider::new(&mut weight, 0.0..=1.0)
                            .clamping(SliderClamping::Never)
                            .max_decimals(2),
                    )
                    .changed()
                    && weight.is_finite()
                {
                    project.weights.insert(key, weight);
                }
                if heading == "Targets" {
                    ui.menu_button("…", |ui| menu(ui, project, name));
                }
                ui.add(Label::new(name.trim_prefix(prefix)).truncate());
            });
        }
    }
}

fn menu(ui: &mut Ui, project: &mut Project, name: &str) {
    let target = || name.to_owned();
    let choices = [
        (
            "Split into left and right",
            Edit::Split { target: target(), left: None, right: None, softness: None },
        ),
        ("Rename", Edit::Rename { target: target(), name: target() }),
        ("Remove", Edit::Drop { target: target() }),
    ];
    for (label, edit) in choices {
        if ui.button(label).clicked() {
            add_edit(project, edit);
        }
    }
}
