//! Chooses between a window and a file.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use winit::event_loop::EventLoop;

use crate::{Demo, Gl, Result, capture, window};

/// A moment at which every example is in the middle of its motion.
const UNDER_WAY: Duration = Duration::from_millis(1600);

/// The options that all examples share.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Output {
    /// Draw to this PNG instead of a window: animated, or a still with --time
    #[arg(short, long, value_name = "FILE.png")]
    pub output: Option<PathBuf>,
    /// Start this many seconds in. With --output, draw only that moment
    #[arg(long, value_name = "T", value_parser = seconds)]
    pub time: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// How an example wants to be shown.
pub struct Launch {
    /// The window's title, and the name of the file drawn when there is no display.
    pub name: &'static str,
    /// The window's size in logical pixels, and a file's in pixels.
    pub size: [u32; 2],
    /// Whether to smooth edges.
    pub multisample: bool,
    /// A line for each key, printed when the window opens.
    pub keys: &'static str,
    /// Where to draw.
    pub output: Output,
}

impl Launch {
    /// Runs the demo that `create(gl, has_window)` makes, until it is closed or drawn.
    pub fn run<D: Demo>(mut self, create: impl FnOnce(&Gl, bool) -> Result<D>) -> Result {
        let path = match &self.output.output {
            Some(path) => path.clone(),
            None => match EventLoop::new() {
                Ok(event_loop) => {
                    return window::run(event_loop, &self, |gl| create(gl, true));
                }
                Err(_) => {
                    eprintln!(
                        "There is no display, so one picture is drawn to a file. -o FILE.png draws it all."
                    );
                    self.output.time.get_or_insert(UNDER_WAY);
                    self.unused_path()
                }
            },
        };
        capture::run(&self, &path, |gl| create(gl, false))?;
        println!("Wrote {}", twizzle_io::printable(&std::path::absolute(path)?.to_string_lossy()));
        Ok(())
    }

    /// Nobody asked for this file, so it must not replace one.
    fn unused_path(&self) -> PathBuf {
        let mut path = PathBuf::from(format!("{}.png", self.name));
        for number in 2.. {
            if path.symlink_metadata().is_err() {
                break;
            }
            path = format!("{}-{number}.png", self.name).into();
        }
        path
    }
}

/// Prints any failure, and gives the exit code for `main`.
pub fn exit(result: Result) -> ExitCode {
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
