//! The studio as a whole: its commands, and one frame of it.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, ViewportCommand};
use twizzle_gl::glow;
use twizzle_io::Memory;
use twizzle_io::project::Project;

use crate::document::{Document, free_camera, short_name};
use crate::message::Message;
use crate::panel::{self, Panel, Tab};
use crate::platform::{self, Files, Runner};
use crate::purpose::Purpose;
use crate::scene::Scene;
use crate::stage::Stage;
use crate::task::Task;
use crate::{Result, opening};

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    New,
    Open,
    AllowAssets,
    Save,
    SaveAs,
    Export,
    Undo,
    Redo,
    Frame,
    Play,
    Quit,
}

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Those with Shift come first, since egui lets an extra Shift pass.
pub const SHORTCUTS: [(Command, Modifiers, Key); 11] = [
    (Command::SaveAs, SHIFTED, Key::S),
    (Command::Redo, SHIFTED, Key::Z),
    (Command::Redo, Modifiers::COMMAND, Key::Y),
    (Command::Undo, Modifiers::COMMAND, Key::Z),
    (Command::New, Modifiers::COMMAND, Key::N),
    (Command::Open, Modifiers::COMMAND, Key::O),
    (Command::Save, Modifiers::COMMAND, Key::S),
    (Command::Export, Modifiers::COMMAND, Key::E),
    (Command::Quit, Modifiers::COMMAND, Key::Q),
    (Command::Frame, Modifiers::NONE, Key::F),
    (Command::Play, Modifiers::NONE, Key::Space),
];

/// What would lose unsaved work.
pub enum Leaving {
    Quit,
    For(Box<Document>),
}

/// What opening files has replaced.
enum Earlier {
    Document(Box<Document>),
    Project(Box<Project>),
}

/// All that the controls work on.
pub struct State {
    pub document: Document,
    pub stage: Stage,
    pub files: Files,
    pub exporter: Runner,
    /// The step whose handles show.
    pub selected: usize,
    pub message: Option<Message>,
    /// It waits for an answer about saving, and then for the save.
    pub leaving: Option<Leaving>,
    pub commands: Vec<Command>,
    pub wireframe: bool,
    /// When the work in the background began, by egui's clock.
    pub busy_since: Option<f64>,
    /// The camera is not to frame the subject anew, since a handle has been dragged.
    pub is_view_kept: bool,
    /// What to go back to if the files that were just opened are faulty.
    before_opening: Option<Earlier>,
    exporting: Option<PathBuf>,
}

impl State {
    /// Whether work goes on in the background, or is about to.
    pub fn is_busy(&self) -> bool {
        self.stage.is_behind(&self.document.project) || self.exporter.progress().is_some()
    }
}

pub struct Studio {
    state: State,
    panel: Panel,
    scene: Option<Scene>,
    title: String,
    may_quit: bool,
}

impl Studio {
    pub fn new(
        egui: &egui::Context,
        gl: Option<Arc<glow::Context>>,
        paths: Vec<PathBuf>,
    ) -> Result<Self> {
        let gl = gl.ok_or("there is no OpenGL context")?;
        panel::widgets::set_style(egui);
        let state = State {
            document: Document::demo(),
            stage: Stage::new(gl.clone(), Runner::new(egui)),
            files: Files::default(),
            exporter: Runner::new(egui),
            selected: 0,
            message: None,
            leaving: None,
            commands: Vec::new(),
            wireframe: false,
            busy_since: None,
            is_view_kept: false,
            before_opening: None,
            exporting: None,
        };
        let mut studio = Self {
            state,
            panel: Panel::default(),
            scene: Some(Scene::new(&gl)?),
            title: String::new(),
            may_quit: false,
        };
        if !paths.is_empty() {
            studio.take_files(Purpose::Open, paths, egui);
        }
        Ok(studio)
    }

    fn run(&mut self, command: Command, egui: &egui::Context) {
        if matches!(command, Command::Quit | Command::Export) && self.is_exporting() {
            return;
        }
        let state = &mut self.state;
        match command {
            Command::New => self.leave(Leaving::For(Document::demo().into()), egui),
            Command::Quit => self.leave(Leaving::Quit, egui),
            Command::Open => state.files.pick(Purpose::Open, &state.document.suggest("")),
            Command::AllowAssets => state.files.pick(Purpose::Assets, &state.document.suggest("")),
            Command::Save if state.document.path.is_some() => {
                let paths = Vec::from_iter(state.document.path.clone());
                self.take_files(Purpose::SaveProject, paths, egui);
            }
            Command::Save | Command::SaveAs => {
                state.files.name(Purpose::SaveProject, &state.document.suggest(".twizzle"))
            }
            Command::Export => self.panel.export.open(state, self.panel.tab),
            Command::Undo => state.document.undo(),
            Command::Redo => state.document.redo(),
            Command::Frame => {
                free_camera(&mut state.document.project);
                state.is_view_kept = false;
            }
            Command::Play => state.stage.is_playing.toggle(),
        }
    }

    fn leave(&mut self, leaving: Leaving, egui: &egui::Context) {
        self.state.leaving = Some(leaving);
        self.state.message = None;
        if !self.state.document.is_unsaved() {
            self.finish_leaving(egui);
        }
    }

    fn finish_leaving(&mut self, egui: &egui::Context) {
        match self.state.leaving.take() {
            Some(Leaving::Quit) => {
                self.may_quit = true;
                egui.send_viewport_cmd(ViewportCommand::Close);
            }
            Some(Leaving::For(document)) => {
                // A project with a missing input stays open, so that it can be mended.
                let is_project = document.path.is_some();
                let old = std::mem::replace(&mut self.state.document, *document);
                self.state.before_opening = (!is_project).then(|| Earlier::Document(old.into()));
                self.state.selected = 0;
                self.state.is_view_kept = false;
                self.state.stage.generation += 1;
                self.panel.tab = Tab::Shape;
            }
            None => {}
        }
    }

    fn take_files(&mut self, purpose: Purpose, paths: Vec<PathBuf>, egui: &egui::Context) {
        self.state.message = None;
        let result = match (purpose, paths.first()) {
            (_, None) => Ok(()),
            (Purpose::SaveProject, Some(path)) => {
                platform::save_project(&self.state.document.project, path).map(|()| {
                    self.state.message = Some(Message::Note(saved(path)));
                    self.state.document.mark_saved(path.clone());
                    self.finish_leaving(egui);
                })
            }
            (Purpose::Assets, Some(path)) => {
                self.state.stage.assets = path.parent().map(PathBuf::from);
                self.state.stage.generation += 1;
                Ok(())
            }
            (Purpose::Export, Some(path)) => {
                let State { document, stage, exporter, exporting, .. } = &mut self.state;
                *exporting = Some(path.clone());
                exporter.start(Task {
                    project: document.project.clone(),
                    output: exporting.clone(),
                    generation: stage.generation,
                    assets: stage.assets.clone(),
                });
                Ok(())
            }
            (Purpose::Open | Purpose::Drop | Purpose::AddShapes | Purpose::Find, _) => {
                self.open(purpose, &paths, egui)
            }
            (Purpose::Curve(_) | Purpose::TransferFrom | Purpose::AddTarget, Some(first)) => {
                let path =
                    paths.iter().find(|path| twizzle_io::format_of(path).is_ok()).unwrap_or(first);
                self.state.stage.generation += 1;
                opening::use_file(&mut self.state.document.project, purpose, path)
            }
        };
        if let Err(error) = result {
            self.state.message = Some(Message::failure(error));
        }
    }

    fn open(&mut self, purpose: Purpose, paths: &[PathBuf], egui: &egui::Context) -> Result {
        if let Some(path) = paths.iter().find(|path| Project::is_project(path)) {
            let document = Document::new(platform::open_project(path)?, Some(path.clone()));
            self.leave(Leaving::For(document.into()), egui);
            return Ok(());
        }
        let State { document, stage, before_opening, message, .. } = &mut self.state;
        stage.generation += 1;
        let mut inputs = opening::shapes_among(paths);
        let lost = stage
            .faulty_file
            .as_deref()
            .filter(|_| matches!(purpose, Purpose::Find | Purpose::Drop));
        let is_mended = stage.is_input_faulty
            && purpose != Purpose::AddShapes
            && opening::relink(&mut document.project, paths, lost)?;
        let complaints = Vec::from_iter(stage.notes.iter().chain(&stage.fault).cloned());
        if is_mended {
            return Ok(());
        } else if purpose != Purpose::AddShapes && opening::are_companions(paths, &complaints) {
            stage.assets = paths[0].parent().map(PathBuf::from).filter(|_| platform::IS_DESKTOP);
            return Ok(());
        } else if inputs.is_empty() {
            let known = purpose.extensions().join(", .");
            return Err(format!("{}: expected one of .{known}", Memory::name_of(&paths[0])).into());
        }
        let project = &mut document.project;
        let is_one_model = matches!(&inputs[..], [only] if !only.file.as_ref().is_some_and(twizzle_io::is_picture));
        let joins =
            purpose == Purpose::Drop && !document.is_demo && (project.is_morph() || !is_one_model);
        if purpose == Purpose::AddShapes || joins {
            *before_opening = Some(Earlier::Project(project.clone().into()));
            opening::add_shapes(project, inputs);
            self.panel.tab = Tab::Shape;
        } else if purpose == Purpose::Drop && is_one_model && !document.is_demo {
            *before_opening = Some(Earlier::Project(project.clone().into()));
            *message = opening::replace_model(project, inputs.remove(0));
        } else {
            self.leave(
                Leaving::For(Document::new(opening::fresh_project(inputs), None).into()),
                egui,
            );
        }
        Ok(())
    }

    fn keep_up(&mut self, egui: &egui::Context) {
        let State { document, stage, message, before_opening, exporter, exporting, .. } =
            &mut self.state;
        let is_dragging = egui.dragged_id().is_some();
        stage.keep_up(&document.project, is_dragging);
        if !stage.is_behind(&document.project)
            && let Some(before) = before_opening.take().filter(|_| stage.is_input_faulty)
        {
            *message = stage.fault.take().map(Message::Failure);
            match before {
                Earlier::Document(old) => *document = *old,
                Earlier::Project(old) => document.project = *old,
            }
        }
        if let Some(report) = exporter.poll() {
            let path = exporting.take().unwrap_or_default();
            let lines = [saved(&path)]
                .into_iter()
                .chain(report.notes.into_iter().filter(|note| !stage.notes.contains(note)));
            *message = Some(report.result.map_or_else(Message::Failure, |_| {
                Message::Note(Vec::from_iter(lines).join("\n"))
            }));
        }
        match stage.loop_seconds(&document.project).filter(|_| stage.is_playing) {
            Some(seconds) => {
                // The first frame after a long idle must not leap.
                let elapsed = egui.input(|input| input.unstable_dt).min(0.25);
                stage.phase = (stage.phase + f64::from(elapsed) / seconds).fract();
                egui.request_repaint_after(Duration::from_millis(8));
            }
            None => stage.is_playing = false,
        }
    }

    fn show_status(&mut self, egui: &egui::Context) {
        let is_busy = self.state.is_busy();
        let now = egui.input(|input| input.time);
        self.state.busy_since = is_busy.then(|| self.state.busy_since.unwrap_or(now));
        if let Some(since) = self.state.busy_since {
            // The longer a job runs, the more seldom its bar is drawn: without a GPU, drawing slows it.
            egui.request_repaint_after(Duration::from_secs_f64(
                (0.5 * (now - since)).clamp(0.06, 1.0),
            ));
        }
        let State { document, stage, exporter, message, .. } = &self.state;
        let status = match (&stage.fault, message) {
            _ if is_busy => "working",
            (Some(failure), _) | (None, Some(Message::Failure(failure))) => failure,
            (None, Some(Message::Note(_)) | None) => "ready",
        };
        let names =
            Vec::from_iter(document.project.used_inputs().iter().map(short_name)).join(", ");
        let is_unsaved = document.is_unsaved();
        let title = format!(
            "{names} ({}){} - twizzle studio",
            twizzle_io::printable(status),
            if is_unsaved { ", unsaved" } else { "" }
        );
        if title != self.title {
            platform::show_title(egui, &title, is_unsaved || exporter.progress().is_some());
            self.title = title;
        }
    }

    /// Whether an export is under way, which quitting or another export would drop. If so, it says so.
    fn is_exporting(&mut self) -> bool {
        let is_exporting = self.state.exporter.progress().is_some();
        if is_exporting {
            self.state.message =
                Some(Message::note("An export is under way. Wait for it, or cancel it."));
        }
        is_exporting
    }

    fn frame(&mut self, ui: &mut egui::Ui) {
        let egui = &ui.ctx().clone();
        if egui.input(|input| input.viewport().close_requested()) && !self.may_quit {
            egui.send_viewport_cmd(ViewportCommand::CancelClose);
            self.state.commands.push(Command::Quit);
        }
        let is_asking =
            self.state.files.is_open() || self.state.leaving.is_some() || self.panel.is_asking();
        for (command, modifiers, key) in SHORTCUTS.into_iter().filter(|_| !is_asking) {
            let is_for_text = egui.text_edit_focused()
                && (modifiers.is_none() || matches!(command, Command::Undo | Command::Redo));
            if !is_for_text
                && egui.input_mut(|input| {
                    input.consume_shortcut(&KeyboardShortcut::new(modifiers, key))
                })
            {
                self.state.commands.push(command);
            }
        }
        if !self.state.commands.is_empty() {
            // What is being typed goes into the project before a command uses that.
            egui.memory_mut(egui::Memory::stop_text_input);
            egui::Popup::close_all(egui);
        }
        self.keep_up(egui);

        let before = self.state.document.project.steps.clone();
        self.panel.show(ui, &mut self.state);
        if let Some(scene) = &mut self.scene {
            scene.show(ui, &mut self.state, &self.panel);
        }
        if self.state.document.project.steps != before {
            crate::scene::keep_directions(&mut self.state, &before);
            self.state.stage.show_full_strength(&self.state.document.project);
            egui.request_repaint();
        }
        if let Some((purpose, paths)) = self.state.files.show(egui) {
            self.take_files(purpose, paths, egui);
            egui.request_repaint();
        }
        if panel::ask_about_saving(egui, &mut self.state) {
            self.finish_leaving(egui);
        }
        for command in std::mem::take(&mut self.state.commands) {
            self.run(command, egui);
            egui.request_repaint();
        }
        let (is_down, is_released) =
            egui.input(|it| (it.pointer.any_down(), it.pointer.any_released()));
        let is_in_progress = is_down || (egui.text_edit_focused() && !is_released);
        if !is_in_progress && self.state.before_opening.is_none() {
            self.state.document.settle();
        }
        self.show_status(egui);
    }
}

/// A page does not know where its downloads go.
fn saved(path: &Path) -> String {
    let name =
        if platform::IS_DESKTOP { path.display().to_string() } else { Memory::name_of(path) };
    format!("Saved {name}")
}

impl eframe::App for Studio {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    /// GL objects must go while their context lives.
    fn on_exit(&mut self, _: Option<&glow::Context>) {
        self.scene = None;
        self.state.stage.shown = None;
        crate::scene::forget_painting();
    }
}
