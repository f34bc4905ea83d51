//! Choosing files. The system's own dialog needs a portal on Linux, which many setups lack.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Button, Modal, ScrollArea, TextEdit, Ui};
use twizzle_io::printable;

use crate::panel::widgets::{is_entered, primary};
use crate::purpose::Purpose;

#[derive(Default)]
pub struct Files(Option<Dialog>);

struct Dialog {
    purpose: Purpose,
    folder: PathBuf,
    /// Whether each is a file, and its name. Folders come first.
    entries: Vec<(bool, String)>,
    chosen: Vec<String>,
    typed: String,
    /// What a new name without one ends in. Only a dialog for saving has it.
    extension: Option<String>,
    complaint: String,
    /// The file that the person has been told exists.
    to_replace: Option<PathBuf>,
    takes_focus: bool,
}

impl Files {
    /// Asks for files that exist, starting beside `near`.
    pub fn pick(&mut self, purpose: Purpose, near: &Path) {
        let mut dialog = Dialog {
            purpose,
            folder: PathBuf::new(),
            entries: Vec::new(),
            chosen: Vec::new(),
            typed: String::new(),
            extension: None,
            complaint: String::new(),
            to_replace: None,
            takes_focus: true,
        };
        let folder = near.parent().filter(|folder| folder.is_dir());
        dialog.enter(folder.unwrap_or(".".as_ref()));
        self.0 = Some(dialog);
    }

    /// Asks for a name to write.
    pub fn name(&mut self, purpose: Purpose, suggested: &Path) {
        self.pick(purpose, suggested);
        if let Some(dialog) = &mut self.0 {
            dialog.typed = suggested.file_name().unwrap_or_default().to_string_lossy().into_owned();
            dialog.extension = suggested.extension().map(|it| it.to_string_lossy().into_owned());
        }
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the files that have just been chosen or dropped.
    pub fn show(&mut self, egui: &egui::Context) -> Option<(Purpose, Vec<PathBuf>)> {
        let Some(dialog) = &mut self.0 else {
            let dropped = egui.input(|input| {
                Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned()))
            });
            return (!dropped.is_empty()).then_some((Purpose::Drop, dropped));
        };
        let purpose = dialog.purpose;
        let response = Modal::new(egui::Id::unique("files")).show(egui, |ui| dialog.show(ui));
        if response.should_close() || response.inner.is_some() {
            self.0 = None;
        }
        response.inner.map(|paths| (purpose, paths))
    }
}

impl Dialog {
    fn enter(&mut self, folder: &Path) {
        let extensions = self.purpose.extensions();
        let listing = folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder)));
        let (listing, folder) = match listing {
            Ok(found) => found,
            Err(error) => return self.complaint = error.to_string(),
        };
        let names = listing.flatten().filter_map(|entry| {
            Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?))
        });
        let suits = |name: &str| {
            name.rsplit_once('.')
                .is_some_and(|(_, it)| extensions.contains(&it.to_lowercase().as_str()))
        };
        self.entries = names
            .filter(|(is_file, name)| !name.starts_with('.') && (!is_file || suits(name)))
            .collect();
        self.entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        self.folder = folder;
        self.chosen.clear();
        self.complaint.clear();
    }

    fn show(&mut self, ui: &mut Ui) -> Option<Vec<PathBuf>> {
        let room = ui.ctx().content_rect().size();
        ui.set_width((room.x - 60.0).min(520.0));
        let (heading, verb) = match self.purpose {
            Purpose::Open => ("Open a model, a project, or several shapes", "Open"),
            Purpose::Drop => ("Choose another model for these steps", "Choose"),
            Purpose::Find => ("Choose the file to use in its place", "Choose"),
            Purpose::AddShapes => ("Add models or pictures to the morph", "Add"),
            Purpose::Curve(_) => ("Choose a point list, or an OBJ with a line", "Choose"),
            Purpose::TransferFrom => ("Choose the model that has the targets", "Choose"),
            Purpose::AddTarget => ("Choose a model with the same vertices", "Choose"),
            Purpose::Assets => ("Choose any file in the folder of textures", "Allow this folder"),
            Purpose::SaveProject => ("Save the project", "Save"),
            Purpose::Export => ("Export", "Save"),
        };
        ui.heading(heading);
        let mut is_accepted = self.browse(ui, (room.y - 260.0).min(320.0));

        let hint = if self.extension.is_some() {
            "A name"
        } else {
            "Type a name or a path. Ctrl-click picks several"
        };
        let mut field = TextEdit::singleline(&mut self.typed)
            .hint_text(hint)
            .desired_width(f32::INFINITY)
            .show(ui);
        // A dialog that has just closed keeps the focus from this one for a frame.
        self.takes_focus &= !field.response.has_focus();
        if self.takes_focus {
            field.response.request_focus();
            ui.ctx().request_repaint();
            let all = [0, self.typed.chars().count()].map(egui::text::CCursor::new);
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(all[0], all[1])));
            field.state.store(ui.ctx(), field.response.id);
        }
        if field.response.changed() {
            self.chosen.clear();
            self.complaint.clear();
            self.to_replace = None;
        }
        is_accepted |= is_entered(ui);
        ui.colored_label(ui.visuals().warn_fg_color, &self.complaint);
        ui.horizontal(|ui| {
            is_accepted |=
                ui.add(primary(if self.to_replace.is_some() { "Replace" } else { verb })).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        self.takes_focus |= is_accepted;
        is_accepted.then(|| self.accept()).flatten()
    }

    /// Returns whether a file was double-clicked.
    fn browse(&mut self, ui: &mut Ui, height: f32) -> bool {
        let mut go_to = None;
        let mut is_accepted = false;
        ui.horizontal(|ui| {
            if ui.button("Up").clicked() {
                go_to = Some(self.folder.join(".."));
            }
            if ui.button("Home").clicked() {
                go_to = std::env::home_dir();
            }
            ui.add(egui::Label::new(printable(&self.folder.to_string_lossy())).truncate());
        });
        ui.separator();
        let list = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false);
        list.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            for (is_file, name) in &self.entries[rows] {
                let label = format!("{}{}", printable(name), if *is_file { "" } else { "/" });
                let row =
                    Button::selectable(self.chosen.contains(name), label).right_text("").truncate();
                let row = ui.add(row.min_size([ui.available_width(), 0.0].into()));
                if row.clicked() && !is_file {
                    go_to = Some(self.folder.join(name));
                } else if row.clicked() {
                    let adds = self.extension.is_none()
                        && ui.input(|input| input.modifiers.command || input.modifiers.shift);
                    self.chosen.retain(|other| adds && other != name);
                    self.chosen.push(name.clone());
                    self.typed = self.chosen.join(", ");
                    self.to_replace = None;
                    is_accepted = row.double_clicked();
                }
            }
        });
        ui.separator();
        if let Some(folder) = go_to {
            self.enter(&folder);
        }
        is_accepted
    }

    fn accept(&mut self) -> Option<Vec<PathBuf>> {
        if self.chosen.len() > 1 {
            return Some(self.chosen.iter().map(|name| self.folder.join(name)).collect());
        }
        let typed = self.typed.trim().trim_matches('"');
        let home = typed.strip_prefix("~/").zip(std::env::home_dir());
        let mut path = home.map_or_else(|| self.folder.join(typed), |(rest, home)| home.join(rest));
        if path.is_dir() {
            self.typed.clear();
            self.enter(&path);
            return None;
        }
        let Some(extension) = &self.extension else {
            self.complaint = "There is no such file.".to_owned();
            return path.exists().then(|| vec![path]);
        };
        let known = self.purpose.extensions();
        if !path.extension().is_some_and(|own| known.iter().any(|it| own.eq_ignore_ascii_case(it)))
        {
            path.add_extension(extension);
        }
        let first = twizzle_io::frame_path(&path, 0).unwrap_or_else(|| path.clone());
        if first.exists() && self.to_replace.as_ref() != Some(&path) {
            self.complaint = "That file exists. Replace it?".to_owned();
            self.to_replace = Some(path);
            return None;
        }
        Some(vec![path])
    }
}
