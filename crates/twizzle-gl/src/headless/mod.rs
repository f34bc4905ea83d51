//! A context that needs no window.

#[cfg(not(target_vendor = "apple"))]
mod egl;
mod owner;

/// Apple's systems have no EGL.
#[cfg(target_vendor = "apple")]
mod egl {
    use crate::error::{Error, Result};

    pub enum Context {}

    impl Context {
        pub fn new(_: super::Api, _: bool) -> Result<(Self, glow::Context)> {
            Err(Error::NeedsWindow)
        }

        pub fn is_current(&self) -> bool {
            match *self {}
        }

        pub fn make_current(&self) {}
    }
}

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use owner::Owner;

use crate::error::Result;

/// Which OpenGL to ask for. A driver may give a later version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Desktop OpenGL 3.3 core or later.
    Desktop,
    /// OpenGL ES 3.0 or later.
    Embedded,
}

/// A context that needs no window or display, for the thread that made it.
///
/// It has no framebuffer of its own: draw into an [`Offscreen`](crate::Offscreen). Whatever is made
/// with it keeps it alive and makes it current as needed, so a thread can have several. It comes
/// from EGL's devices, which Windows and macOS don't have.
pub struct Headless(Rc<Owner>);

impl Headless {
    /// Desktop OpenGL if there is any, or else OpenGL ES.
    pub fn new() -> Result<Self> {
        Self::with_api(Api::Desktop).or_else(|error| Self::with_api(Api::Embedded).or(Err(error)))
    }

    /// One of the two kinds, from the first device that has it. It is refused on a thread where a
    /// window's context is current, since it would take that one's place.
    pub fn with_api(api: Api) -> Result<Self> {
        Owner::new(api).map(Self)
    }

    /// The context, which this makes current.
    pub fn gl(&self) -> &Arc<glow::Context> {
        self.0.make_current();
        &self.0.gl
    }
}
