//! One part of a model, on the GPU.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use glow::{Context, HasContext};
use twizzle::model::{self, Alpha, Filter, Finish, Image, Wrap, srgb_to_linear};
use twizzle::show::Draft;
use twizzle::{Material, Mesh};

use crate::error::Result;
use crate::objects::{Bound, Buffer, Gl, Layout, Texture, VertexArray};

/// Every driver has 16 vertex attributes, and a part needs four.
pub(super) const WEIGHTED_STEPS: usize = 12;

/// The uniforms for each of [`Finish::maps`]. The units before theirs are the colour's and the blend's.
const MAPS: [[&str; 2]; 3] = [
    ["metal_map", "has_metal_map"],
    ["glow_map", "has_glow_map"],
    ["normal_map", "has_normal_map"],
];
const FIRST_MAP_UNIT: u8 = 3;

/// The textures uploaded so far, so that parts can share them.
#[derive(Default)]
pub(super) struct Textures(HashMap<(*const Image, [Wrap; 2], Filter, bool), Rc<Texture>>);

impl Textures {
    fn get(&mut self, gl: &Gl, wanted: &model::Texture, is_color: bool) -> Result<Rc<Texture>> {
        Ok(match self.0.entry((Arc::as_ptr(&wanted.image), wanted.wrap, wanted.filter, is_color)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                new.insert(Rc::new(Texture::picture(gl, wanted, is_color)?)).clone()
            }
        })
    }
}

pub(super) struct GpuPart {
    attributes: Vec<(Option<Buffer>, Layout)>,
    /// Where its vertices start among the whole model's.
    first: usize,
    pub vertices: i32,
    lines: Option<(Buffer, i32)>,
    /// The index buffer and its length, which a cloud lacks.
    triangles: Option<(Buffer, i32)>,
    /// Likewise for its draft: triangles, or a cloud's points.
    draft: Option<(Buffer, i32)>,
    texture: Option<(Rc<Texture>, Filter)>,
    tint: [f32; 4],
    /// Its metal, roughness and scale of normals, and then its glow.
    finish: Option<[[f32; 3]; 2]>,
    maps: [Option<Rc<Texture>>; 3],
    pub alpha: Alpha,
    pub is_double_sided: bool,
}

impl GpuPart {
    pub fn new(
        gl: &Gl,
        mesh: &Mesh,
        material: &Material,
        first: usize,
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
        let triangles = elements(gl, mesh.triangles().as_flattened())?;
        let lines = elements(gl, mesh.lines().as_flattened())?;
        let picture = material.texture.as_ref().filter(|_| mesh.uvs().is_some());
        let texture = picture
            .map(|picture| textures.get(gl, picture, true).map(|texture| (texture, picture.filter)))
            .transpose()?;
        let mut maps = [None, None, None];
        let wanted = material.finish.iter().filter(|_| mesh.uvs().is_some()).flat_map(Finish::maps);
        for (map, wanted) in maps.iter_mut().zip(wanted) {
            *map = wanted.map(|wanted| textures.get(gl, wanted, false)).transpose()?;
        }
        let [red, green, blue, alpha] = material.color;
        let tint = [srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha];
        Ok(Self {
            attributes,
            first,
            lines,
            vertices: mesh.positions().len() as i32,
            triangles,
            draft: None,
            texture,
            tint,
            finish: material
                .finish
                .as_ref()
                .map(|it| [[it.metal, it.roughness, it.normal_scale], it.glow]),
            maps,
            alpha: material.alpha,
            is_double_sided: material.double_sided,
        })
    }

    pub fn set_draft(&mut self, gl: &Gl, draft: &Draft) -> Result<()> {
        let indices =
            if self.is_cloud() { &draft.vertices } else { draft.triangles.as_flattened() };
        self.draft = elements(gl, indices)?;
        Ok(())
    }

    fn is_cloud(&self) -> bool {
        self.triangles.is_none() && self.lines.is_none()
    }

    pub fn has_maps(&self) -> bool {
        self.maps.iter().any(Option::is_some)
    }

    pub fn has_faces(&self) -> bool {
        self.triangles.is_some()
    }

    /// Replaces the colours and UVs that it has.
    pub fn repaint(&self, colors: &[[f32; 4]], uvs: &[[f32; 2]]) {
        if let (Some(buffer), _) = &self.attributes[2] {
            buffer.refill(uvs);
        }
        if let (Some(buffer), _) = &self.attributes[3] {
            buffer.refill(&Layout::color_bytes(colors));
        }
    }

    /// Draws the fragments whose alpha is in this range, and is not cut away.
    pub fn draw(
        &self,
        alphas: Range<f32>,
        is_draft: bool,
        gl: &Context,
        program: &Bound<'_>,
        vertex_array: &VertexArray,
        weights: &[Rc<Buffer>],
    ) {
        let has_one_alpha = self.texture.is_none() && self.attributes[3].0.is_none();
        if has_one_alpha && !alphas.contains(&self.tint[3]) {
            return;
        }
        program.floats("tint", &self.tint);
        program.integer("textured", self.texture.is_some());
        if let Some((texture, filter)) = &self.texture {
            texture.bind(0);
            program.integer("picture_is_linear", *filter == Filter::Mipmapped);
        }
        program.integer("has_finish", self.finish.is_some());
        for (name, values) in ["finish", "glow"].into_iter().zip(self.finish.unwrap_or_default()) {
            program.floats(name, &values);
        }
        for (map, (unit, [sampler, switch])) in self.maps.iter().zip((FIRST_MAP_UNIT..).zip(MAPS)) {
            program.integer(switch, map.is_some());
            program.integer(sampler, unit);
            if let Some(map) = map {
                map.bind(unit.into());
            }
        }
        program.floats("alpha_range", &[alphas.start.max(self.alpha.cutoff()), alphas.end]);
        program.integer("translucent", self.alpha == Alpha::Blend);
        self.bind(program, vertex_array, weights);
        let draft = self.draft.as_ref().filter(|_| is_draft);
        let lists = [
            (self.triangles.as_ref().map(|all| draft.unwrap_or(all)), glow::TRIANGLES),
            (self.lines.as_ref(), glow::LINES),
            (draft.filter(|_| self.is_cloud()), glow::POINTS),
        ];
        for (elements, mode) in lists {
            if let Some((indices, count)) = elements {
                program.integer("surface", mode == glow::TRIANGLES);
                indices.bind(glow::ELEMENT_ARRAY_BUFFER);
                unsafe { gl.draw_elements(mode, *count, glow::UNSIGNED_INT, 0) };
            }
        }
        if self.is_cloud() && draft.is_none() {
            program.integer("surface", false);
            unsafe { gl.draw_arrays(glow::POINTS, 0, self.vertices) };
        }
    }

    /// `weights` are those of the stack's steps, for the whole model.
    pub fn bind(&self, program: &Bound<'_>, vertex_array: &VertexArray, weights: &[Rc<Buffer>]) {
        program.integer("first_vertex", self.first as i32);
        let weights = (0..WEIGHTED_STEPS)
            .map(|step| (weights.get(step).map(Rc::as_ref), Layout::FLOAT.skipping(self.first)));
        vertex_array.bind(
            self.attributes
                .iter()
                .map(|(buffer, layout)| (buffer.as_ref(), *layout))
                .chain(weights),
        );
    }
}

fn elements(gl: &Gl, indices: &[u32]) -> Result<Option<(Buffer, i32)>> {
    let too_many = crate::Error::Limit {
        what: "a part's index count",
        size: indices.len(),
        limit: i32::MAX as usize,
    };
    match i32::try_from(indices.len()).or(Err(too_many))? {
        0 => Ok(None),
        count => Ok(Some((Buffer::new(gl, glow::ELEMENT_ARRAY_BUFFER, indices)?, count))),
    }
}
