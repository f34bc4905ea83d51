//! The bars above and below the scene.

use eframe::egui::{self, Button, KeyboardShortcut, Slider, Ui};

use super::widgets::primary;
use crate::app::{Command, SHORTCUTS, State};
use crate::platform::IS_DESKTOP;

pub fn menu(ui: &mut Ui, state: &mut State) {
    let egui = ui.ctx().clone();
    let keys = |command| {
        let found = SHORTCUTS.iter().find(|known| known.0 == command);
        found.map_or(String::new(), |&(_, modifiers, key)| {
            egui.format_shortcut(&KeyboardShortcut::new(modifiers, key))
        })
    };
    let mut add = |ui: &mut Ui, button: Button<'_>, command: Command, is_enabled: bool| {
        if ui.add_enabled(is_enabled, button).on_hover_text(keys(command)).clicked() {
            state.commands.push(command);
        }
    };
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.menu_button("File", |ui| {
            let items = [
                ("New", Command::New),
                ("Open…", Command::Open),
                ("Allow a folder of textures…", Command::AllowAssets),
                ("Save project", Command::Save),
                ("Save project as…", Command::SaveAs),
                ("Export…", Command::Export),
                ("Quit", Command::Quit),
            ];
            for (name, command) in items {
                if IS_DESKTOP
                    || !matches!(command, Command::AllowAssets | Command::SaveAs | Command::Quit)
                {
                    add(ui, Button::new(name).shortcut_text(keys(command)), command, true);
                }
            }
        });
        add(ui, Button::new("Open…"), Command::Open, true);
        add(ui, Button::new("Undo"), Command::Undo, state.document.can_undo());
        add(ui, Button::new("Redo"), Command::Redo, state.document.can_redo());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            add(ui, primary("Export…"), Command::Export, true)
        });
    });
    ui.add_space(2.0);
}

pub fn timeline(ui: &mut Ui, state: &mut State) {
    let seconds = state.stage.loop_seconds(&state.document.project);
    let stage = &mut state.stage;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.add_enabled_ui(seconds.is_some(), |ui| {
            let play = ui.add_sized(
                [60.0, 26.0],
                Button::new(if stage.is_playing { "Pause" } else { "Play" }),
            );
            stage.is_playing ^= play.on_hover_text("Space").clicked();
            ui.spacing_mut().slider_width = (ui.available_width() - 125.0).max(20.0);
            stage.is_playing &= !ui
                .add(Slider::new(&mut stage.phase, 0.0..=1.0).show_value(false).smart_aim(false))
                .is_pointer_button_down_on();
            ui.add_sized(
                [48.0, 26.0],
                egui::Label::new(format!("{:.1} s", stage.phase * seconds.unwrap_or(0.0))),
            );
        });
        if ui.button("Frame").on_hover_text("Bring all of it into view (F)").clicked() {
            state.commands.push(Command::Frame);
        }
    });
    ui.add_space(2.0);
}
