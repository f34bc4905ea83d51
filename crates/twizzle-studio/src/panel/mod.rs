//! The controls beside the scene.

mod reorderable;
mod steps;
mod timeline;

use egui::{Color32, Key, ProgressBar, ScrollArea, TextEdit, Ui};
use twizzle::sample::Shape;
use twizzle::shapes::Bar;
use twizzle_examples::{Result, gallery};
use twizzle_gl::Style;

use self::reorderable::reorderable;
use crate::document::{Input, Subject};
use crate::export::{self, Product};
use crate::session::Session;

type BuiltIn = (&'static str, fn() -> Result<Shape>);

const BUILT_INS: [BuiltIn; 6] = [
    ("box", || Ok(Bar::new([1.0, 2.0, 1.0]).mesh()?.into())),
    ("sweet", || Ok(gallery::sweet()?.into())),
    ("doughnut", || Ok(gallery::doughnut()?.into())),
    ("ball", || Ok(gallery::ball()?.into())),
    ("face", || Ok(gallery::face()?.into())),
    ("logo", || Ok(gallery::logo()?.into())),
];

#[derive(Default)]
pub struct Panel {
    to_open: String,
    to_save: String,
    product: Product,
    replace: bool,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        egui::Panel::right("controls").resizable(false).exact_size(340.0).show(ui, |ui| {
            ui.add_space(6.0);
            self.open_rows(ui, session);
            ui.separator();
            self.save_rows(ui, session);
            ui.separator();
            timeline::transport(ui, session);
            ui.separator();
            egui::Panel::bottom("messages").resizable(false).show(ui, |ui| messages(ui, session));
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| subject(ui, session));
        });
    }

    fn open_rows(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            let field = ui.add(
                TextEdit::singleline(&mut self.to_open)
                    .hint_text("Drop a file here, or type its path")
                    .desired_width(265.0),
            );
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if (ui.button("Open").clicked() || entered) && !self.to_open.trim().is_empty() {
                session.open(std::mem::take(&mut self.to_open).trim().trim_matches('"').into());
            }
        });
        ui.horizontal(|ui| {
            for (name, make) in BUILT_INS {
                if let Some(shape) =
                    ui.button(name).clicked().then(|| session.report(make())).flatten()
                {
                    session.add(Input::new(name, shape, Default::default()));
                }
            }
        });
    }

    fn save_rows(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            for (product, name) in [
                (Product::Model, "Model"),
                (Product::Picture, "Picture"),
                (Product::Animation, "Animation"),
            ] {
                ui.selectable_value(&mut self.product, product, name);
            }
            ui.checkbox(&mut self.replace, "Replace")
                .on_hover_text("Allow saving over a file that exists");
        });
        let usual = ["twizzled.glb", "twizzled.png", "twizzled.gif"][self.product as usize];
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut self.to_save).hint_text(usual).desired_width(156.0));
            let name = Some(self.to_save.trim()).filter(|name| !name.is_empty()).unwrap_or(usual);
            if ui.add_enabled(session.saving.is_none(), egui::Button::new("Save")).clicked() {
                session.saving =
                    session.report(export::save(session, self.product, name.into(), self.replace));
            }
            if let Some(command) = ui
                .button("Copy command")
                .clicked()
                .then(|| session.report(crate::command::command(session, self.product, name)))
                .flatten()
            {
                println!("{}", twizzle_io::printable(&command));
                session.message = Some((format!("Copied: {command}"), false));
                ui.ctx().copy_text(command);
            }
        });
    }
}

fn subject(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        let mut morphing = matches!(session.subject, Subject::Morph { .. });
        if ui.selectable_value(&mut morphing, false, "Deform").changed()
            | ui.selectable_value(&mut morphing, true, "Morph").changed()
        {
            session.set_morphing(morphing);
        }
        if !morphing {
            ui.checkbox(&mut session.wireframe, "Wireframe");
        }
        if ui.button("Frame").on_hover_text("Bring all of it into view").clicked() {
            session.orbit = session.shown.as_ref().map(|shown| shown.framing);
        }
    });
    match &mut session.subject {
        Subject::Deform { input, steps } => {
            steps::list(ui, steps, input.longest_side);
            timeline::targets(ui, session);
        }
        Subject::Morph { inputs, detail } => {
            let is_surface = detail.is_surface(inputs);
            ui.horizontal(|ui| {
                if ui.radio(is_surface, "surface").clicked() {
                    detail.surface = Some(true);
                }
                for (style, label) in [(Style::Solid, "discs"), (Style::Glow, "glow")] {
                    if ui.radio(!is_surface && session.style == style, label).clicked() {
                        detail.surface = Some(false);
                        session.style = style;
                    }
                }
            });
            let slider = if is_surface {
                egui::Slider::new(
                    &mut detail.resolution,
                    twizzle::solid::SolidSequence::RESOLUTIONS,
                )
                .text("resolution")
            } else {
                egui::Slider::new(&mut detail.points, 1000..=2_000_000).text("points")
            };
            ui.add(slider.logarithmic(true));
            reorderable(ui, inputs, |input| input.name.clone(), |_, _| {});
            ui.weak("Open a file or pick a shape above to add it.");
        }
    }
}

fn messages(ui: &mut Ui, session: &mut Session) {
    if let Some((activity, share)) = session.activity() {
        ui.horizontal(|ui| {
            ui.add(ProgressBar::new(share).text(activity).desired_width(245.0));
            if ui.button("Cancel").clicked() {
                session.cancel();
            }
        });
    }
    for warning in session.shown.iter().flat_map(|shown| &shown.warnings) {
        ui.colored_label(Color32::YELLOW, format!("Warning: {warning}."));
    }
    match &session.message {
        Some((text, is_failure)) => ui.colored_label(
            if *is_failure { Color32::LIGHT_RED } else { Color32::LIGHT_GRAY },
            text,
        ),
        None => ui.weak("Drag to orbit, right-drag to pan, scroll to zoom."),
    };
}
