//! GL objects that free themselves.

mod buffer;
mod cache;
mod program;
mod texture;

pub(crate) use buffer::{Buffer, Layout, VertexArray};
pub(crate) use cache::Cache;
use glow::Context;
pub(crate) use program::{Bound, Program, Programs};
pub(crate) use texture::Texture;

pub(crate) use crate::context::Gl;
use crate::error::{Error, Result};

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

/// A failed allocation shows only in an error flag, of which there is one for each kind of error.
pub(crate) fn check_memory(gl: &Context) -> Result<()> {
    use glow::HasContext;
    let errors = (0..8).map(|_| unsafe { gl.get_error() }).take_while(|&it| it != glow::NO_ERROR);
    match errors.filter(|&error| error == glow::OUT_OF_MEMORY).count() {
        0 => Ok(()),
        _ => Err(Error::Driver("it is out of memory".to_owned())),
    }
}
