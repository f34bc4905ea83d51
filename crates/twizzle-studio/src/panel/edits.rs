//! The list of changes to a model's morph targets.

use eframe::egui::{Button, Ui};
use twizzle::blend::Split;
use twizzle::show::Act;
use twizzle_io::Memory;
use twizzle_io::project::Edit;

use super::renaming::follow_names;
use super::widgets::{choices, item, optional, row, switched, text};
use crate::app::State;
use crate::opening::{add_edit, transfer};
use crate::purpose::Purpose;

pub fn show(ui: &mut Ui, state: &mut State, act: &Act) {
    let project = &mut state.document.project;
    let name = (1..)
        .map(|number| format!("target{number}"))
        .find(|name| !act.blend().names().contains(name))
        .unwrap_or_default();
    let mut purpose = None;
    ui.menu_button("+ Make targets", |ui| {
        if ui.button("Copy another model's onto this one…").clicked() {
            purpose = Some(Purpose::TransferFrom);
        }
        ui.menu_button("Have one part follow the others", |ui| {
            for (number, part) in act.model().parts.iter().enumerate() {
                if ui.button(format!("{number}: {} {}", part.name, part.material.name)).clicked() {
                    add_edit(project, transfer(None, vec![number.to_string()]));
                }
            }
        });
        if ui
            .add_enabled(!project.weights.is_empty(), Button::new("From the sliders below"))
            .clicked()
        {
            add_edit(project, Edit::Mix { name: name.clone(), weights: project.weights.clone() });
        }
        if ui
            .add_enabled(!project.steps.is_empty(), Button::new("From the steps under Deform"))
            .clicked()
        {
            let steps = std::mem::take(&mut project.steps);
            add_edit(project, Edit::Bake { name: name.clone(), steps, refine: None });
        }
        if ui.button("From a model with the same vertices…").clicked() {
            purpose = Some(Purpose::AddTarget);
        }
    });

    let count = project.edits.len();
    let id = ui.scope_id().with(("open edit", count));
    let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(count.wrapping_sub(1));
    let mut change = None;
    let before = project.edits.clone();
    for (number, edit) in project.edits.iter_mut().enumerate() {
        ui.push_id(number, |ui| {
            if item(ui, &title(edit), number == open, [number, count], &mut change) {
                open = if open == number { usize::MAX } else { number };
            }
            if number == open {
                controls(ui, edit);
            }
        });
    }
    ui.data_mut(|data| data.insert_temp(id, open));
    let changed = (0..count).find(|&number| project.edits[number] != before[number]);
    if let Some(change) = change {
        change.apply(&mut project.edits);
        // They may name targets that are gone.
        project.weights.clear();
    } else if let Some(number) = changed {
        follow_names(project, number, &before[number]);
    }
    ui.separator();
    if let Some(purpose) = purpose {
        state.files.pick(purpose, &state.document.suggest(""));
    }
}

fn title(edit: &Edit) -> String {
    match edit {
        Edit::Add { name, .. } | Edit::Bake { name, .. } | Edit::Mix { name, .. } => {
            format!("Make {name}")
        }
        Edit::Split { target, .. } => format!("Split {target}"),
        Edit::Drop { target } => format!("Remove {target}"),
        Edit::Rename { target, .. } => format!("Rename {target}"),
        Edit::Transfer { from: Some(file), .. } => format!("Copy from {}", Memory::name_of(file)),
        Edit::Transfer { from: None, .. } => "Have a part follow".to_owned(),
    }
}

fn controls(ui: &mut Ui, edit: &mut Edit) {
    match edit {
        Edit::Add { name, .. } | Edit::Mix { name, .. } | Edit::Rename { name, .. } => {
            name_row(ui, name)
        }
        Edit::Bake { name, refine, .. } => {
            name_row(ui, name);
            choices(
                ui,
                "Refine",
                "add the triangles that the steps need",
                refine,
                &[("auto", None), ("yes", Some(true)), ("no", Some(false))],
            );
        }
        Edit::Split { target, left, right, softness } => {
            let usual = Split::of(target);
            for (label, name, usual) in
                [("Left", left, &usual.left), ("Right", right, &usual.right)]
            {
                if let Some(typed) = row(ui, label, "", |ui| {
                    text(ui, label, usual, name.as_deref().unwrap_or_default())
                }) {
                    *name = Some(typed).filter(|typed| !typed.is_empty());
                }
            }
            optional(
                ui,
                "Softness",
                "the width of the middle",
                softness,
                usual.softness,
                0.0..=1.0,
            );
        }
        Edit::Drop { .. } => {}
        Edit::Transfer { targets, from_parts, onto_parts, fit, reach, .. } => {
            for (label, names) in
                [("Targets", targets), ("From parts", from_parts), ("Onto parts", onto_parts)]
            {
                if let Some(typed) = row(ui, label, "names or numbers, with commas between", |ui| {
                    text(ui, label, "all", &names.join(", "))
                }) {
                    *names = typed
                        .split(',')
                        .map(str::trim)
                        .filter(|name| !name.is_empty())
                        .map(str::to_owned)
                        .collect();
                }
            }
            ui.checkbox(fit, "Fit: match position and scale first");
            switched(
                ui,
                "Reach",
                "vertices this far from the surface stay still",
                reach,
                0.1,
                1e-6,
            );
        }
    }
}

fn name_row(ui: &mut Ui, name: &mut String) {
    if let Some(typed) = row(ui, "Name", "", |ui| text(ui, "name", "", name))
        .filter(|typed| !typed.trim().is_empty())
    {
        *name = typed.trim().to_owned();
    }
}
