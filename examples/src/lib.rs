//! The shell that every example runs in: a window if there is a display, or else a picture file.

mod background;
pub mod blanks;
mod capture;
mod gl_window;
mod launch;
mod open;
mod window;

use std::sync::Arc;
use std::time::Duration;

pub use background::Background;
pub use launch::{Launch, Output, exit};
pub use open::{open_model, open_shape};
pub use twizzle_io::gallery;
pub use winit::keyboard::KeyCode;

/// Any failure, to be shown to the person at the keyboard.
pub type Result<T = (), E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

/// The context that a demo draws with.
pub type Gl = Arc<twizzle_gl::glow::Context>;

/// What the shell runs.
pub trait Demo {
    /// Lets time pass. Where it ends up must not depend on how the time is cut up.
    fn advance(&mut self, elapsed: Duration) -> Result;

    /// Draws the present moment into the bound framebuffer.
    fn draw(&mut self, size: [u32; 2]) -> Result;

    /// A key went down or came up. The shell itself takes Esc and F1.
    fn key(&mut self, _key: KeyCode, _pressed: bool) -> Result {
        Ok(())
    }

    /// Something to show in the window's title, such as work under way.
    fn status(&self) -> Option<String> {
        None
    }

    /// How long an animated picture of it should be.
    fn loop_length(&self) -> Duration;
}

/// Compiles the manual's code with the doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/deforming.md")]
#[doc = include_str!("../../docs/morphing.md")]
#[doc = include_str!("../../docs/solid-morphs.md")]
#[doc = include_str!("../../docs/morph-targets.md")]
#[doc = include_str!("../../docs/drawing.md")]
#[doc = include_str!("../../docs/engines.md")]
struct Manual;
