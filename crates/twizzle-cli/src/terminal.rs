//! Talking to the person at the keyboard. Results go to standard output, and all else here.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use twizzle_io::project::Watcher;

use crate::Result;
use crate::files::Files;

const STEPS: f32 = 1000.0;

/// Prints to standard error, where a closed pipe is no reason to stop working.
pub fn say(message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(twizzle_io::printable).collect();
    _ = writeln!(std::io::stderr(), "{}", lines.join("\n"));
}

pub fn name(path: &Path) -> String {
    twizzle_io::printable(&path.to_string_lossy())
}

/// Prints what a job says, and shows a bar if standard error is a terminal.
#[derive(Default)]
pub struct Terminal<'a> {
    bar: Option<ProgressBar>,
    /// Those that no output may replace.
    files: Option<&'a Files>,
    /// The job came from a project's file, so its settings are keys and not options.
    is_project: bool,
}

impl<'a> Terminal<'a> {
    pub fn new(files: &Files) -> Self {
        Self { is_project: files.is_project, ..Self::default() }
    }

    pub fn guarding(files: &'a Files) -> Self {
        Self { files: Some(files), ..Self::new(files) }
    }
}

impl Watcher for Terminal<'_> {
    fn say(&mut self, line: String) {
        self.bar = None;
        say(line);
    }

    fn progress(&mut self, work: &'static str, share: f32) -> ControlFlow<()> {
        self.bar.take_if(|bar| bar.message() != work);
        // Work that never reports more than its start needs no bar.
        if share > 0.0 {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>3}");
                ProgressBar::new(STEPS as u64)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                    .with_message(work)
                    .with_finish(ProgressFinish::AndClear)
            });
            bar.set_position((share * STEPS) as u64);
        }
        self.bar.take_if(|_| share >= 1.0);
        ControlFlow::Continue(())
    }

    fn setting(&self, key: &str) -> String {
        if self.is_project {
            format!("`{key}`")
        } else {
            format!("--{}", key.replace("_parts", "-part"))
        }
    }

    fn check_output(&mut self, path: &Path) -> Result {
        self.files.map_or(Ok(()), |files| files.check_output(path))
    }
}

/// Shows a bar while `work` reports its share done.
pub fn with_progress<R>(
    label: &'static str,
    work: impl FnOnce(&mut dyn FnMut(f32) -> ControlFlow<()>) -> R,
) -> R {
    let mut terminal = Terminal::default();
    work(&mut |share| terminal.progress(label, share))
}
