//! Talking to the person at the keyboard. Results go to standard output, and all else here.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints to standard error, where a closed pipe is no reason to stop working.
pub fn say(message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(twizzle_io::printable).collect();
    _ = writeln!(std::io::stderr(), "{}", lines.join("\n"));
}

pub fn name(path: &Path) -> String {
    twizzle_io::printable(&path.to_string_lossy())
}

/// Shows a bar, if standard error is a terminal, while `work` reports its share done.
pub fn with_progress<R>(
    label: &'static str,
    work: impl FnOnce(&mut dyn FnMut(f32) -> ControlFlow<()>) -> R,
) -> R {
    const STEPS: f32 = 1000.0;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>3}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS as u64)
        .with_style(style)
        .with_message(label)
        .with_finish(ProgressFinish::AndClear);
    work(&mut |share| {
        bar.set_position((share * STEPS) as u64);
        ControlFlow::Continue(())
    })
}

/// Names the numbered frames that a longer animation has left beside this one's.
pub fn note_leftovers(pattern: &Path, timing: &twizzle_io::Timing) {
    let leftovers = twizzle_io::leftover_frames(pattern, timing);
    if let (Some(first), Some(last)) = (leftovers.first(), leftovers.last()) {
        let rest = if first == last { " is".to_owned() } else { format!(" to {} are", name(last)) };
        say(format_args!(
            "note: {}{rest} left from a longer animation, and no part of this one",
            name(first)
        ));
    }
}
