//! GL objects that free themselves.

mod buffer;
mod cache;
mod program;
mod texture;

use std::sync::Arc;

pub(crate) use buffer::{Buffer, Layout, VertexArray};
pub(crate) use cache::Cache;
use glow::Context;
pub(crate) use program::{Bound, Program, Programs};
pub(crate) use texture::Texture;

use crate::error::{Error, Result};

pub(crate) type Gl = Arc<Context>;

pub(crate) struct Owned<T: Copy> {
    pub gl: Gl,
    pub name: T,
    delete: unsafe fn(&Context, T),
}

impl<T: Copy> Owned<T> {
    pub fn new(
        gl: &Gl,
        create: impl FnOnce(&Context) -> Result<T, String>,
        delete: unsafe fn(&Context, T),
    ) -> Result<Self> {
        Ok(Self { gl: gl.clone(), name: create(gl).map_err(Error::Driver)?, delete })
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        unsafe { (self.delete)(&self.gl, self.name) }
    }
}

/// A failed allocation shows only in the error flag.
pub(crate) fn check_memory(gl: &Context) -> Result<()> {
    use glow::HasContext;
    match unsafe { gl.get_error() } {
        glow::OUT_OF_MEMORY => Err(Error::Driver("it is out of memory".to_owned())),
        _ => Ok(()),
    }
}
