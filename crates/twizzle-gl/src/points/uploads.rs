//! Keeps a morph's lists on the GPU for as long as the program keeps them.

use std::cell::OnceCell;
use std::rc::Rc;

use twizzle::model::color_byte;
use twizzle::{Mesh, Morph};

use crate::error::Result;
use crate::objects::{Buffer, Cache, Gl};

pub(super) struct GpuShape {
    pub positions: Buffer,
    /// Four bytes of colour and four of normal for each point, if it has either.
    pub paint: Option<Buffer>,
    /// The points' spacing and their middle, once a style has needed them.
    pub measures: OnceCell<(f32, [f32; 3])>,
}

pub(super) struct GpuMorph {
    pub ends: [Rc<GpuShape>; 2],
    pub delays: Option<Rc<Buffer>>,
    pub launches: Option<Rc<Buffer>>,
    pub count: usize,
}

#[derive(Default)]
pub(super) struct Uploads {
    shapes: Cache<Mesh, GpuShape>,
    delays: Cache<[f32], Buffer>,
    launches: Cache<[[f32; 3]], Buffer>,
}

impl Uploads {
    pub fn get(&mut self, gl: &Gl, morph: &Morph) -> Result<GpuMorph> {
        let mut shape = |shape| {
            self.shapes
                .get(Some(shape), |shape| upload_shape(gl, shape))
                .map(|found| found.expect("a key was given"))
        };
        Ok(GpuMorph {
            ends: [shape(morph.start())?, shape(morph.end())?],
            delays: self
                .delays
                .get(morph.delays(), |delays| Buffer::new(gl, glow::ARRAY_BUFFER, delays))?,
            launches: self
                .launches
                .get(morph.launches(), |launches| Buffer::new(gl, glow::ARRAY_BUFFER, launches))?,
            count: morph.point_count(),
        })
    }
}

fn upload_shape(gl: &Gl, shape: &Mesh) -> Result<GpuShape> {
    let paint = |point: usize| {
        let color = shape.colors().map_or([u8::MAX; 4], |colors| colors[point].map(color_byte));
        let [x, y, z] = shape.normals().map_or([0; 3], |normals| {
            normals[point].map(|value| (value * 127.0).round() as i8 as u8)
        });
        [color, [x, y, z, 0]]
    };
    let painted = shape.colors().is_some() || shape.normals().is_some();
    let paint: Option<Vec<_>> = painted.then(|| (0..shape.positions().len()).map(paint).collect());
    let positions = Buffer::new(gl, glow::ARRAY_BUFFER, shape.positions())?;
    Ok(GpuShape {
        positions,
        paint: Buffer::vertices(gl, paint.as_deref())?,
        measures: OnceCell::new(),
    })
}
