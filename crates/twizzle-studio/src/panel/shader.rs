//! The dialog that copies the steps as a shader function.

use eframe::egui::{self, DragValue, Modal, TextEdit, Ui};
use twizzle::show::Show;
use twizzle::{Language, ShaderOptions};

use super::widgets::{choices, is_entered, primary, row};
use crate::Result;
use crate::app::State;
use crate::message::Message;

const LANGUAGES: [(&str, Language); 3] =
    [("GLSL", Language::Glsl330), ("GLSL ES", Language::GlslEs300), ("WGSL", Language::Wgsl)];

pub struct Dialog {
    pub is_open: bool,
    language: Language,
    name: String,
    group: u32,
    binding: u32,
    is_plain_uniform: bool,
}

impl Default for Dialog {
    fn default() -> Self {
        Self {
            is_open: false,
            language: Language::Glsl330,
            name: ShaderOptions::new(Language::Glsl330).name().to_owned(),
            group: 0,
            binding: 0,
            is_plain_uniform: false,
        }
    }
}

impl Dialog {
    pub fn show(&mut self, egui: &egui::Context, state: &mut State) {
        if !self.is_open {
            return;
        }
        let response = Modal::new(egui::Id::unique("shader")).show(egui, |ui| {
            ui.set_width((egui.content_rect().width() - 40.0).min(400.0));
            ui.heading("Copy as a shader");
            self.settings(ui);
            let options = self.options();
            if let Err(error) = &options {
                ui.colored_label(ui.visuals().warn_fg_color, error.to_string());
            }
            ui.separator();
            // Until the work is done, the stack is that of a drag or of other steps.
            let stage = &state.stage;
            let is_ready = stage.fault.is_none() && !stage.is_behind(&state.document.project);
            ui.horizontal(|ui| {
                let is_clicked =
                    ui.add_enabled(is_ready && options.is_ok(), primary("Copy")).clicked();
                if (is_clicked || (is_ready && is_entered(ui)))
                    && let (Ok(options), Some(shown)) = (&options, &stage.shown)
                    && let Show::Model(act) = &shown.borrow().prepared.show
                {
                    egui.copy_text(twizzle_io::shader_listing(act.stack(), options));
                    state.message = Some(Message::note("Copied."));
                    ui.close();
                }
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        self.is_open = !response.should_close();
    }

    fn settings(&mut self, ui: &mut Ui) {
        choices(ui, "Language", "", &mut self.language, &LANGUAGES);
        row(ui, "Name", "what every name in the code starts with", |ui| {
            ui.add(TextEdit::singleline(&mut self.name).desired_width(200.0))
        });
        if self.language == Language::Wgsl {
            row(ui, "Group", "", |ui| ui.add(DragValue::new(&mut self.group)));
            row(ui, "Binding", "", |ui| ui.add(DragValue::new(&mut self.binding)));
        } else {
            ui.checkbox(&mut self.is_plain_uniform, "A plain uniform array, as suits three.js");
        }
    }

    fn options(&self) -> Result<ShaderOptions> {
        let options = ShaderOptions::new(self.language)
            .with_name(self.name.trim())?
            .with_binding(self.group, self.binding);
        Ok(if self.is_plain_uniform { options.with_plain_uniform() } else { options })
    }
}
