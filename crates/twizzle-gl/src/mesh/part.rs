//! One part of a model, on the GPU.

use std::rc::Rc;
use std::sync::Arc;

use glow::{Context, HasContext};
use twizzle::Part;
use twizzle::model::{self, Alpha, Filter, srgb_to_linear};

use crate::error::Result;
use crate::objects::{Bound, Buffer, Gl, Layout, Texture, VertexArray};

/// The textures uploaded so far, so that parts can share them.
#[derive(Default)]
pub(super) struct Textures(Vec<(model::Texture, Rc<Texture>)>);

impl Textures {
    fn get(&mut self, gl: &Gl, wanted: &model::Texture) -> Result<Rc<Texture>> {
        let same = |known: &model::Texture| {
            Arc::ptr_eq(&known.image, &wanted.image)
                && (known.wrap, known.filter) == (wanted.wrap, wanted.filter)
        };
        if let Some((_, texture)) = self.0.iter().find(|(known, _)| same(known)) {
            return Ok(texture.clone());
        }
        let texture = Rc::new(Texture::picture(gl, wanted)?);
        self.0.push((wanted.clone(), texture.clone()));
        Ok(texture)
    }
}

pub(super) struct GpuPart {
    attributes: Vec<(Option<Buffer>, Layout)>,
    vertices: i32,
    /// A cloud has none.
    triangles: Option<(Buffer, i32)>,
    texture: Option<(Rc<Texture>, Filter)>,
    tint: [f32; 4],
    pub alpha: Alpha,
}

impl GpuPart {
    pub fn new(
        gl: &Gl,
        Part { mesh, material, .. }: &Part,
        textures: &mut Textures,
    ) -> Result<Self> {
        let attributes = vec![
            (Buffer::vertices(gl, Some(mesh.positions()))?, Layout::VECTOR),
            (Buffer::vertices(gl, mesh.normals())?, Layout::VECTOR),
            (Buffer::vertices(gl, mesh.uvs())?, Layout::UV),
            (
                Buffer::vertices(gl, mesh.colors().map(Layout::color_bytes).as_deref())?,
                Layout::COLOR,
            ),
        ];
        let indices = mesh.triangles().as_flattened();
        let too_many = crate::Error::Limit {
            what: "a part's index count",
            size: indices.len(),
            limit: i32::MAX as usize,
        };
        let triangles = match i32::try_from(indices.len()).or(Err(too_many))? {
            0 => None,
            count => Some((Buffer::new(gl, glow::ELEMENT_ARRAY_BUFFER, indices)?, count)),
        };
        let picture = material.texture.as_ref().filter(|_| mesh.uvs().is_some());
        let texture = picture
            .map(|picture| textures.get(gl, picture).map(|texture| (texture, picture.filter)))
            .transpose()?;
        let [red, green, blue, alpha] = material.color;
        let tint = [srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha];
        Ok(Self {
            attributes,
            vertices: mesh.positions().len() as i32,
            triangles,
            texture,
            tint,
            alpha: material.alpha,
        })
    }

    pub fn draw(&self, gl: &Context, program: &Bound<'_>, vertex_array: &VertexArray) {
        program.floats("tint", &self.tint);
        program.integer("textured", self.texture.is_some());
        if let Some((texture, filter)) = &self.texture {
            texture.bind(0);
            program.integer("picture_is_linear", *filter == Filter::Mipmapped);
        }
        let cutoff = match self.alpha {
            Alpha::Opaque => -1.0,
            Alpha::Mask(cutoff) => cutoff,
            // What is wholly clear must not hide anything through the depth buffer.
            Alpha::Blend => 0.5 / 255.0,
        };
        program.floats("cutoff", &[cutoff]);
        program.integer("translucent", self.alpha == Alpha::Blend);
        program.integer("surface", self.triangles.is_some());
        vertex_array
            .bind(self.attributes.iter().map(|(buffer, layout)| (buffer.as_ref(), *layout)));
        match &self.triangles {
            Some((indices, count)) => {
                indices.bind(glow::ELEMENT_ARRAY_BUFFER);
                unsafe { gl.draw_elements(glow::TRIANGLES, *count, glow::UNSIGNED_INT, 0) };
            }
            None => unsafe { gl.draw_arrays(glow::POINTS, 0, self.vertices) },
        }
    }
}
