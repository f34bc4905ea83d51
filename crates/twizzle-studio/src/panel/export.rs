//! The dialog that says what to export. Its choices go into the project, so the command repeats them.

use eframe::egui::{self, CollapsingHeader, DragValue, Modal, ScrollArea, Ui};
use twizzle::matching::Quality;
use twizzle::sample::Sampler;
use twizzle::show::Show;
use twizzle::{Refiner, Up};
use twizzle_io::project::{Export, Input, Project};

use super::Tab;
use super::picture::{size_and_background, timing};
use super::widgets::{choices, is_entered, primary, row, switched};
use crate::app::State;
use crate::platform::IS_DESKTOP;
use crate::purpose::Purpose;

/// As many as `twizzle sample` makes.
const POINTS: usize = 100_000;

#[derive(Clone, Copy, Default, PartialEq)]
enum Product {
    #[default]
    Model,
    Points,
    Picture,
    Animation,
    /// The second shape's points, in the order that pairs them with the first's.
    Matched,
}

#[derive(Default)]
pub struct Dialog {
    pub is_open: bool,
    product: Product,
    /// What the file's name ends in.
    ending: &'static str,
    quality: Quality,
    /// How many to sample.
    points: usize,
    /// Whether a match samples its shapes first.
    samples_both: bool,
    /// The inputs that were in use when it was last open.
    inputs: Vec<Input>,
}

impl Dialog {
    pub fn open(&mut self, state: &mut State, tab: Tab) {
        let is_morph = state.document.project.is_morph();
        if self.inputs != state.document.project.used_inputs() {
            self.inputs = state.document.project.used_inputs().to_vec();
            let Export { matching, points, .. } = state.document.project.export;
            let shown = state.stage.shown.as_ref().map(|shown| shown.borrow());
            let is_solid = shown.is_some_and(|it| matches!(it.prepared.show, Show::Solid(_)));
            self.quality = matching.unwrap_or_default();
            self.points = points.unwrap_or(POINTS);
            self.samples_both = points.is_some() || (is_solid && matching.is_none());
            self.product = match (is_morph, matching, points) {
                (true, Some(_), _) if self.inputs.len() == 2 => Product::Matched,
                (_, None, Some(_)) => Product::Points,
                (true, ..) => Product::Animation,
                (false, ..) => Product::Model,
            };
            self.ending = "";
        }
        if tab == Tab::Picture && matches!(self.product, Product::Model | Product::Points) {
            self.product = Product::Picture;
        }
        self.is_open = true;
        state.stage.is_playing = false;
        state.message = None;
    }

    pub fn is_for_a_picture(&self) -> bool {
        self.is_open && self.makes_a_picture()
    }

    fn makes_a_picture(&self) -> bool {
        twizzle_io::AnimationFormat::of(format!("a{}", self.ending)).is_ok()
    }

    pub fn show(&mut self, egui: &egui::Context, state: &mut State) {
        if !self.is_open {
            return;
        }
        let room = egui.content_rect().size();
        let was_typing = egui.text_edit_focused();
        let response = Modal::new(egui::Id::unique("export")).show(egui, |ui| {
            ui.set_width((room.x - 40.0).min(400.0));
            ui.heading("Export");
            ScrollArea::vertical()
                .max_height(room.y - 180.0)
                .show(ui, |ui| self.settings(ui, state));
            ui.separator();
            ui.horizontal(|ui| {
                // Enter in a field only ends the typing.
                let is_entered = !was_typing && is_entered(ui);
                if ui.add(primary(if IS_DESKTOP { "Save…" } else { "Download" })).clicked()
                    || is_entered
                {
                    self.start(state);
                    ui.close();
                }
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        self.is_open = !response.should_close();
    }

    fn settings(&mut self, ui: &mut Ui, state: &mut State) {
        let project = &mut state.document.project;
        let mut products = vec![
            ("a model", Product::Model),
            ("points", Product::Points),
            ("a picture", Product::Picture),
            ("an animation", Product::Animation),
        ];
        products.extend(
            (project.used_inputs().len() == 2).then_some(("matched points", Product::Matched)),
        );
        if choices(ui, "As", "", &mut self.product, &products) {
            self.ending = "";
        }
        let is_points = state
            .stage
            .shown
            .as_ref()
            .is_some_and(|it| matches!(it.borrow().prepared.show, Show::Morph(_)));
        let formats = self.formats(project, is_points);
        if !formats.iter().any(|format| format.1 == self.ending) {
            let own =
                project.inputs.first().and_then(|input| input.file.as_ref()?.extension()?.to_str());
            let same = formats.iter().find(|format| {
                matches!(self.product, Product::Model | Product::Points | Product::Matched)
                    && own.is_some_and(|own| format.1[1..].eq_ignore_ascii_case(own))
            });
            self.ending = same.unwrap_or(&formats[0]).1;
        }
        choices(ui, "Format", "", &mut self.ending, &formats);
        let is_model = matches!(self.product, Product::Model | Product::Points);
        if is_model {
            state.stage.show_full_strength(project);
        }
        let shown = state.stage.shown.as_ref().map(|shown| shown.borrow());
        let show = shown.as_ref().map(|shown| &shown.prepared.show);
        if self.product == Product::Matched {
            return self.match_settings(ui, &mut project.export);
        }
        if self.product != Product::Animation && (project.is_morph() || project.clip.is_some()) {
            ui.weak("It is the moment that the timeline shows.");
        }
        if self.makes_a_picture() {
            size_and_background(ui, &mut project.shot);
        }
        if self.product == Product::Animation {
            timing(ui, &mut project.shot, show);
        } else if is_model {
            if self.product == Product::Points {
                self.sampling(ui, &mut project.export);
                seed(ui, &mut project.export);
            }
            let is_y_up = shown.as_ref().is_some_and(|it| it.prepared.proxy.up == Up::Y);
            if self.ending == ".stl"
                && is_y_up
                && !project.is_morph()
                && project.export.up.is_none()
            {
                ui.weak("This model has Y up, and slicers expect Z. More settings can turn it.");
            }
            let tolerance = shown
                .as_ref()
                .map_or(0.001, |shown| Refiner::fit(&shown.prepared.proxy).tolerance());
            let holds_targets = twizzle_io::format_of(format!("a{}", self.ending))
                .is_ok_and(|it| it.holds_targets());
            if !holds_targets && !project.edits.is_empty() && !project.is_morph() {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    "This format holds only the pose. GLB keeps the targets.",
                );
            }
            model_settings(ui, project, tolerance, holds_targets);
        }
    }

    fn match_settings(&mut self, ui: &mut Ui, export: &mut Export) {
        ui.weak(
            "The second shape's points, where its file has them, reordered so that each pairs with \
             the first's point of the same number. For the first's, export points from Deform.",
        );
        let qualities =
            [("fast", Quality::Fast), ("balanced", Quality::Balanced), ("best", Quality::Best)];
        choices(
            ui,
            "Quality",
            "how hard to look for a short pairing",
            &mut self.quality,
            &qualities,
        );
        seed(ui, export);
        ui.checkbox(&mut self.samples_both, "Sample both first, so that they have as many");
        if self.samples_both {
            self.sampling(ui, export);
        }
    }

    fn sampling(&mut self, ui: &mut Ui, export: &mut Export) {
        row(ui, "Points", "so many, evenly spread", |ui| {
            ui.add(DragValue::new(&mut self.points).range(1..=Sampler::LIMIT).speed(100))
        });
        ui.checkbox(&mut export.fit, "Stand them along Y, in the sphere of radius 1");
    }

    fn formats(&self, project: &Project, is_points: bool) -> Vec<(&'static str, &'static str)> {
        let is_avatar = project
            .inputs
            .first()
            .and_then(|input| input.file.as_ref()?.extension())
            .is_some_and(|it| it.eq_ignore_ascii_case("vrm"));
        let is_morph = project.is_morph();
        let all: &[_] = match self.product {
            Product::Model => &[
                ("GLB", ".glb", true),
                ("STL", ".stl", !is_points),
                ("OBJ", ".obj", true),
                ("PLY", ".ply", true),
                ("glTF", ".gltf", true),
                ("XYZ", ".xyz", true),
                ("VRM", ".vrm", is_avatar && !is_morph),
            ],
            Product::Points | Product::Matched => &[
                ("PLY", ".ply", true),
                ("XYZ", ".xyz", true),
                ("OBJ", ".obj", true),
                ("GLB", ".glb", true),
            ],
            Product::Picture => &[("PNG", ".png", true)],
            Product::Animation => &[
                ("GIF", ".gif", true),
                ("animated PNG", ".png", true),
                ("3D, as GLB", ".glb", is_morph),
                ("numbered PNGs", "-###.png", IS_DESKTOP),
                ("numbered PLYs", "-###.ply", IS_DESKTOP && is_morph),
            ],
        };
        all.iter().filter(|format| format.2).map(|&(name, ending, _)| (name, ending)).collect()
    }

    fn start(&self, state: &mut State) {
        let project = &mut state.document.project;
        let phase = state.stage.phase;
        let seconds =
            state.stage.loop_seconds(project).map(|seconds| (phase * seconds * 1e3).round() / 1e3);
        let has_moments = project.is_morph() || project.clip.is_some();
        let is_moment = match self.product {
            Product::Model | Product::Points => has_moments,
            Product::Picture => has_moments || !state.stage.is_at_full_strength(),
            Product::Animation | Product::Matched => false,
        };
        project.shot.time = seconds.filter(|_| is_moment);
        project.shot.still = self.product == Product::Picture && project.shot.time.is_none();
        project.shot.turntable |= self.product == Product::Animation && seconds.is_none();
        project.export.between = None;
        let is_sampled = self.product == Product::Points
            || (self.product == Product::Matched && self.samples_both);
        project.export.points = is_sampled.then_some(self.points);
        project.export.matching = (self.product == Product::Matched).then_some(self.quality);
        state
            .files
            .name(Purpose::Export, &state.document.suggest(&format!("-twizzled{}", self.ending)));
    }
}

fn model_settings(ui: &mut Ui, project: &mut Project, tolerance: f32, holds_targets: bool) {
    let is_posed = !project.is_morph() && (project.clip.is_some() || !project.weights.is_empty());
    let is_refined = !project.steps.is_empty();
    let export = &mut project.export;
    if is_posed && holds_targets {
        ui.checkbox(&mut export.keep_targets, "Keep the morph targets, in place of this pose");
    }
    // What changes the result is never out of sight.
    let Export { up, scale, tolerance: given, budget, keep_topology, .. } = *export;
    let is_any_set =
        up.is_some() || scale.is_some() || given.is_some() || budget.is_some() || keep_topology;
    CollapsingHeader::new("More settings").open(is_any_set.then_some(true)).show(ui, |ui| {
        choices(
            ui,
            "Up axis",
            "slicers expect z, and glTF viewers y",
            &mut export.up,
            &[("as it is", None), ("y", Some(Up::Y)), ("z", Some(Up::Z))],
        );
        switched(
            ui,
            "Scale",
            "multiplies all coordinates: 1000 takes metres to millimetres",
            &mut export.scale,
            1000.0,
            1e-9,
        );
        if is_refined {
            ui.checkbox(&mut export.keep_topology, "Add no triangles");
            switched(
                ui,
                "Tolerance",
                "the most that it may be off the true shape",
                &mut export.tolerance,
                tolerance,
                1e-9,
            );
            switched(ui, "Most triangles to add", "", &mut export.budget, Refiner::BUDGET, 1);
        }
    });
}

fn seed(ui: &mut Ui, export: &mut Export) {
    row(ui, "Seed", "picks other points", |ui| {
        ui.add(DragValue::new(&mut export.seed).range(0..=u32::MAX).clamp_existing_to_range(false))
    });
}

#[cfg(test)]
impl Dialog {
    /// As if "a model" had been clicked.
    pub fn choose_a_model(&mut self) {
        self.product = Product::Model;
    }
}
