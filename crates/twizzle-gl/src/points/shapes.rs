//! Keeps each shape on the GPU for as long as the program keeps it.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use twizzle::Mesh;

use crate::error::Result;
use crate::objects::{Buffer, Gl};

pub(super) struct GpuShape {
    pub positions: Buffer,
}

#[derive(Default)]
pub(super) struct Shapes(Vec<(Weak<Mesh>, Rc<GpuShape>)>);

impl Shapes {
    pub fn get(&mut self, gl: &Gl, shape: &Arc<Mesh>) -> Result<Rc<GpuShape>> {
        self.0.retain(|(known, _)| known.strong_count() > 0);
        if let Some((_, uploaded)) =
            self.0.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(shape))
        {
            return Ok(uploaded.clone());
        }
        let uploaded = Rc::new(GpuShape {
            positions: Buffer::new(gl, glow::ARRAY_BUFFER, shape.positions())?,
        });
        self.0.push((Arc::downgrade(shape), uploaded.clone()));
        Ok(uploaded)
    }
}
