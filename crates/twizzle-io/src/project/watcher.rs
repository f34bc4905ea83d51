use std::ops::ControlFlow;
use std::path::Path;

use twizzle::deform::Step;

use super::Result;
use crate::Inputs;

/// Whoever a job reports to.
pub trait Watcher {
    /// A line for the person. Notes and warnings start with `note:` and `warning:`.
    fn say(&mut self, _line: String) {}

    /// The steps with all that was measured filled in, in the order that they apply.
    fn chose(&mut self, steps: &[Step]) {
        for step in steps {
            self.say(step.to_string());
        }
    }

    /// What is under way, and its share done. `Break` cancels the job.
    fn progress(&mut self, _work: &'static str, _share: f32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// How the person knows a setting, for a message that points to it.
    fn setting(&self, key: &str) -> String {
        format!("`{key}`")
    }

    /// Asked of every numbered file before the first is written.
    fn check_output(&mut self, _path: &Path) -> Result {
        Ok(())
    }
}

/// A [`Watcher`] that ignores everything.
pub struct Quiet;

impl Watcher for Quiet {}

pub(super) fn carry_on(watcher: &mut dyn Watcher, work: &'static str, share: f32) -> Result {
    if watcher.progress(work, share).is_break() {
        Err(twizzle::Error::Cancelled.into())
    } else {
        Ok(())
    }
}

pub(super) fn name(path: &Path) -> String {
    crate::printable(&path.to_string_lossy())
}

pub(super) fn open_curves(
    steps: &mut [Step],
    inputs: &mut Inputs,
    watcher: &mut dyn Watcher,
) -> Result {
    for notice in inputs.open_curves(steps)? {
        watcher.say(format!("note: {notice}"));
    }
    Ok(())
}

pub(super) fn note(watcher: &mut dyn Watcher, path: &Path, notices: Vec<String>) {
    for notice in notices {
        watcher.say(format!("note: {}: {notice}", name(path)));
    }
}
