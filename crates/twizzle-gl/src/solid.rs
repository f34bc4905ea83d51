use std::sync::Arc;

use twizzle::model::Finish;
use twizzle::nalgebra::Vector2;
use twizzle::solid::{SolidFrame, SolidMorph};
use twizzle::{Deformer, Model};

use crate::error::Result;
use crate::{MeshRenderer, View};

const NO_STEPS: &[Deformer] = &[];

/// Draws a [`SolidMorph`]: the true models at its ends, and in between a mesh that is made on the
/// CPU and uploaded whenever `t` changes.
pub struct SolidRenderer {
    gl: Arc<glow::Context>,
    between: MeshRenderer,
    frame: SolidFrame,
    /// The morph and the `t` that `between` holds.
    uploaded: Option<(SolidMorph, f32)>,
    /// The models that have been drawn.
    ends: Vec<(Arc<Model>, MeshRenderer)>,
}

impl SolidRenderer {
    /// A renderer for any morphs.
    pub fn new(gl: &Arc<glow::Context>) -> Result<Self> {
        let between = MeshRenderer::new(gl, &Model::default())?;
        Ok(Self {
            gl: gl.clone(),
            between,
            frame: SolidFrame::default(),
            uploaded: None,
            ends: Vec::new(),
        })
    }

    /// Draws a morph at `t`, from 0 to 1.
    pub fn draw(&mut self, view: &View, morph: &SolidMorph, t: f32) -> Result<()> {
        if t <= 0.0 || t >= 1.0 {
            return self.draw_end(view, if t <= 0.0 { morph.start() } else { morph.end() });
        }
        let is_same = |(known, at): &(SolidMorph, f32)| {
            *at == t
                && Arc::ptr_eq(known.start(), morph.start())
                && Arc::ptr_eq(known.end(), morph.end())
        };
        if !self.uploaded.as_ref().is_some_and(is_same) {
            let [start, end] = [morph.start(), morph.end()].map(|model| mean_finish(model));
            let mut finish = Finish::default();
            [finish.metal, finish.roughness] = start.lerp(&end, t).into();
            self.between.replace(morph.mesh_at(t, &mut self.frame)?, finish)?;
            self.uploaded = Some((morph.clone(), t));
        }
        self.between.draw(view, NO_STEPS)
    }

    fn draw_end(&mut self, view: &View, model: &Arc<Model>) -> Result<()> {
        self.ends.retain(|(known, _)| Arc::strong_count(known) > 1);
        let place = self.ends.iter().position(|(known, _)| Arc::ptr_eq(known, model));
        let place = place.unwrap_or(self.ends.len());
        if place == self.ends.len() {
            self.ends.push((model.clone(), MeshRenderer::new(&self.gl, model)?));
        }
        self.ends[place].1.draw(view, NO_STEPS)
    }
}

/// A model's metal and roughness, from a few of its triangles. An in-between has no maps.
fn mean_finish(model: &Model) -> Vector2<f32> {
    const SAMPLES: usize = 500;
    let step = model.triangle_count().div_ceil(SAMPLES).max(1);
    let mut sum = Vector2::zeros();
    let mut total = f32::MIN_POSITIVE;
    for twizzle::Part { mesh, material, .. } in &model.parts {
        let finish = material.finish.clone().unwrap_or_default();
        for triangle in mesh.triangles().iter().step_by(step) {
            let [a, b, c] =
                triangle.map(|it| twizzle::nalgebra::Vector3::from(mesh.positions()[it as usize]));
            let area = (b - a).cross(&(c - a)).norm();
            let map = finish.metal_roughness_map.as_ref().zip(mesh.uvs());
            let [_, green, blue, _] =
                map.map_or([1.0; 4], |(map, uvs)| map.color_at(uvs[triangle[0] as usize]));
            sum += Vector2::new(finish.metal * blue, finish.roughness * green) * area;
            total += area;
        }
    }
    sum / total
}
