//! The studio in a window: threads for its tasks, and the disk for its files.

mod dialog;
mod runner;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
pub use dialog::Files;
use eframe::egui;
pub use runner::Runner;
use twizzle_io::project::Project;

use crate::Result;
use crate::app::Studio;

/// Whether there is a disk to hold numbered frames, and a window to quit.
pub const IS_DESKTOP: bool = true;

/// Twist, bend and morph models in a window.
#[derive(Parser)]
#[command(name = "twizzle-studio", version)]
struct Options {
    /// A project, a model to deform, or several models and pictures to morph between
    files: Vec<PathBuf>,
}

pub fn main() -> ExitCode {
    let Options { files } = Options::parse();
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_inner_size([1100.0, 720.0])
            .with_min_inner_size([340.0, 480.0]),
        multisampling: 4,
        depth_buffer: 24,
        ..Default::default()
    };
    match eframe::run_native(
        "twizzle studio",
        options,
        Box::new(|context| {
            Ok(Box::new(Studio::new(&context.egui_ctx, context.gl.clone(), files)?))
        }),
    ) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(eframe::Error::WinitEventLoop(_)) => {
            eprintln!("error: there is no display; `twizzle render` draws without one")
        }
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

pub fn open_project(path: &Path) -> Result<Project> {
    Ok(Project::open(path)?)
}

pub fn save_project(project: &Project, path: &Path) -> Result {
    Ok(project.save(path)?)
}

pub fn show_title(egui: &egui::Context, title: &str, _is_unsaved: bool) {
    egui.send_viewport_cmd(egui::ViewportCommand::Title(title.to_owned()));
}
