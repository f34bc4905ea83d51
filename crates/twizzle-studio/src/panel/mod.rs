//! The controls round the scene.

mod bars;
mod edits;
mod export;
mod keys;
mod lattice;
mod morph;
mod notices;
mod picture;
mod renaming;
mod shader;
mod steps;
mod targets;
pub mod widgets;

use eframe::egui::{self, Button, ScrollArea, Ui};
pub use notices::{ask_about_saving, messages};
use twizzle_io::project::Mode;

use crate::app::State;
use crate::opening::set_mode;

/// Under this width, as on a phone, the controls go below the scene.
const NARROW: f32 = 700.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    /// Deforming or morphing, as the project's mode says.
    #[default]
    Shape,
    Targets,
    Picture,
}

#[derive(Default)]
pub struct Panel {
    pub tab: Tab,
    pub export: export::Dialog,
    pub shader: shader::Dialog,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        let room = ui.available_size();
        egui::Panel::top("menu").show(ui, |ui| bars::menu(ui, state));
        let controls = if room.x < NARROW {
            egui::Panel::bottom("controls").exact_size(0.4 * room.y)
        } else {
            egui::Panel::right("controls").exact_size(340.0)
        };
        controls.resizable(false).show(ui, |ui| {
            ui.add_space(6.0);
            self.tabs(ui, state);
            ui.separator();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match self.tab {
                Tab::Shape if state.document.project.is_morph() => morph::show(ui, state),
                Tab::Shape => steps::show(ui, state, &mut self.shader.is_open),
                Tab::Targets => targets::show(ui, state),
                Tab::Picture => picture::show(ui, state),
            });
        });
        egui::Panel::bottom("timeline").show(ui, |ui| bars::timeline(ui, state));
        self.export.show(ui.ctx(), state);
        self.shader.show(ui.ctx(), state);
    }

    /// Whether a dialog is open.
    pub fn is_asking(&self) -> bool {
        self.export.is_open || self.shader.is_open
    }

    /// Whether the scene should show just what an exported picture would.
    pub fn is_about_pictures(&self) -> bool {
        self.tab == Tab::Picture || self.export.is_for_a_picture()
    }

    fn tabs(&mut self, ui: &mut Ui, state: &mut State) {
        let project = &mut state.document.project;
        let tabs = [
            ("Deform", Tab::Shape, Some(Mode::Deform)),
            ("Morph", Tab::Shape, Some(Mode::Morph)),
            ("Targets", Tab::Targets, Some(Mode::Deform)),
            ("Picture", Tab::Picture, None),
        ];
        ui.columns(tabs.len(), |columns| {
            for (ui, (name, tab, mode)) in columns.iter_mut().zip(tabs) {
                let is_open = self.tab == tab
                    && (tab != Tab::Shape || project.is_morph() == (mode == Some(Mode::Morph)));
                if ui
                    .add_sized(
                        [ui.available_width(), 30.0],
                        Button::selectable(is_open, name).truncate(),
                    )
                    .clicked()
                {
                    self.tab = tab;
                    if let Some(mode) =
                        mode.filter(|&mode| project.is_morph() != (mode == Mode::Morph))
                    {
                        set_mode(project, mode);
                    }
                }
            }
        });
    }
}
