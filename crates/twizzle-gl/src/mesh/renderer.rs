use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;
use twizzle::blend::{Blend, Weights};
use twizzle::model::{Alpha, Finish};
use twizzle::nalgebra::Matrix4;
use twizzle::show::Draft;
use twizzle::{Deform, Deformer, Material, Mesh, Model};

use super::blend::GpuBlend;
use super::part::{GpuPart, Textures, WEIGHTED_STEPS};
use super::sorting::Sorter;
use crate::error::{Error, Result};
use crate::objects::{Bound, Buffer, Cache, Gl, Program, Programs, VertexArray};
use crate::state::{Mix, State, require_within, shader_language};
use crate::view::View;

/// A translucent surface with at least this alpha hides what is drawn behind it later. Where the
/// order is wrong, as it can be within one part, that is the smaller of the two possible errors.
const DENSE: f32 = 0.5;

/// How surfaces take light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shading {
    /// Colours as they are.
    Unlit,
    /// Studio lights that move with the camera.
    Lit {
        /// From 0, matt, to 1, like glass. A material's own [`Finish`] wins.
        gloss: f32,
    },
}

impl Default for Shading {
    fn default() -> Self {
        Self::Lit { gloss: 0.35 }
    }
}

/// A model on the GPU, drawn with any morph weights and then through any stack of deformers.
pub struct MeshRenderer {
    /// How surfaces take light.
    pub shading: Shading,
    /// Whether to draw the triangles' edges over them. OpenGL ES cannot.
    pub wireframe: bool,
    /// Whether to draw the parts' drafts, where they have any.
    pub(crate) is_draft: bool,
    parts: Vec<GpuPart>,
    sorter: Sorter,
    /// The blend, if its targets change colours or UVs. Those few are blended on the CPU.
    painter: Option<Blend>,
    vertex_array: VertexArray,
    shaders: Shaders,
}

impl MeshRenderer {
    /// Uploads a model, with its morph targets at their default weights.
    pub fn new(gl: &Arc<glow::Context>, model: &Model) -> Result<Self> {
        let has_targets = model.parts.iter().any(|part| !part.mesh.targets().is_empty());
        Self::with_blend(gl, model, has_targets.then(|| Blend::new(model)).as_ref())
    }

    pub(crate) fn with_blend(
        gl: &Arc<glow::Context>,
        model: &Model,
        blend: Option<&Blend>,
    ) -> Result<Self> {
        let gl = &Gl::new(gl)?;
        let mut sorter = Sorter::default();
        let blend = blend.filter(|blend| !blend.names().is_empty());
        let mut textures = Textures::default();
        let mut parts = Vec::new();
        let mut vertex_count = 0;
        for part in &model.parts {
            if part.material.alpha == Alpha::Blend {
                sorter.add(parts.len(), &part.mesh);
            }
            parts.push(GpuPart::new(gl, &part.mesh, &part.material, vertex_count, &mut textures)?);
            vertex_count += part.mesh.positions().len();
        }
        let shaders = Shaders {
            gl: gl.clone(),
            vertex_count,
            has_maps: parts.iter().any(GpuPart::has_maps),
            blend: blend.map(|blend| GpuBlend::new(gl, blend)).transpose()?,
            programs: Programs::default(),
            parameters: Vec::new(),
            parameter_buffer: Buffer::new(gl, glow::UNIFORM_BUFFER, &[0.0_f32; 4])?,
            uploaded_weights: Cache::default(),
            weights: Vec::new(),
        };
        let mut renderer = Self {
            shading: Shading::default(),
            wireframe: false,
            is_draft: false,
            parts,
            sorter,
            painter: blend.filter(|blend| blend.painted_parts().next().is_some()).cloned(),
            vertex_array: VertexArray::new(gl)?,
            shaders,
        };
        if let Some(blend) = blend {
            renderer.set_weights(&blend.weights())?;
        }
        Ok(renderer)
    }

    pub(crate) fn set_drafts(&mut self, drafts: &[Draft]) -> Result<()> {
        let mut pairs = self.parts.iter_mut().zip(drafts);
        pairs.try_for_each(|(part, draft)| part.set_draft(&self.shaders.gl, draft))
    }

    /// Has a renderer that has no morph targets draw this mesh from now on, in a material with no maps.
    pub(crate) fn replace(&mut self, mesh: &Mesh, finish: Finish) -> Result<()> {
        let material =
            Material { double_sided: false, finish: Some(finish), ..Material::default() };
        self.parts =
            vec![GpuPart::new(&self.shaders.gl, mesh, &material, 0, &mut Textures::default())?];
        self.shaders.vertex_count = mesh.positions().len();
        Ok(())
    }

    /// Uploads morph weights from a [`Blend`] of the same model. Any number may be non-zero.
    pub fn set_weights(&mut self, weights: &Weights) -> Result<()> {
        if let Some(blend) = &self.painter {
            let mut colors = Vec::new();
            let mut uvs = Vec::new();
            for part in blend.painted_parts() {
                blend.paint(weights, part, &mut colors, &mut uvs)?;
                self.parts[part].repaint(&colors, &uvs);
            }
        }
        match (&mut self.shaders.blend, weights.slots().len()) {
            (Some(blend), _) => blend.set_weights(weights),
            (None, 0) => Ok(()),
            (None, found) => {
                Err(twizzle::Error::Length { what: "weights", expected: 0, found }.into())
            }
        }
    }

    /// Draws the model as `stack` deforms it. A shader is compiled the first time that a
    /// sequence of kinds is seen, and never because a value changed. Up to 12 steps may have
    /// per-vertex weights.
    pub fn draw(&mut self, view: &View, stack: &(impl Deform + ?Sized)) -> Result<()> {
        let (gl, program, weights) = self.shaders.bind(stack.steps(), false)?;
        program.camera(view);
        program.floats("point_size", &[(view.size[0].min(view.size[1]) as f32 / 200.0).max(1.0)]);
        program.integer("lit", self.shading != Shading::Unlit);
        if let Shading::Lit { gloss } = self.shading {
            program.floats("gloss", &[gloss]);
        }

        let all = f32::MIN..f32::MAX;
        let draw = |part: &GpuPart, alphas| {
            part.draw(alphas, self.is_draft, gl, &program, &self.vertex_array, weights)
        };
        let [front, back] =
            if view.is_mirrored() { [glow::BACK, glow::FRONT] } else { [glow::FRONT, glow::BACK] };
        for cull in [None, Some(back)] {
            State { cull, ..State::SOLID }.set(gl, view.corner, view.size);
            for part in self.parts.iter().filter(|part| part.alpha != Alpha::Blend) {
                if part.is_double_sided == cull.is_none() {
                    draw(part, all.clone());
                }
            }
        }
        for side in self.sorter.sort(view, stack.steps()) {
            let part = &self.parts[side.part];
            if side.is_front || (part.is_double_sided && part.has_faces()) {
                let cull = Some(if side.is_front { back } else { front });
                for (writes_depth, alphas) in [(true, DENSE..all.end), (false, all.start..DENSE)] {
                    State { depth: true, writes_depth, mix: Mix::Over, cull }.set(
                        gl,
                        view.corner,
                        view.size,
                    );
                    draw(part, alphas);
                }
            }
        }
        // With the depth mask off, the caller's next clear would miss the depth.
        State::SOLID.set(gl, view.corner, view.size);
        if self.wireframe && !gl.version().is_embedded {
            State { mix: Mix::Over, ..State::SOLID }.set(gl, view.corner, view.size);
            let edges = |on| unsafe {
                program.integer("wireframe", on);
                gl.polygon_mode(glow::FRONT_AND_BACK, if on { glow::LINE } else { glow::FILL });
                gl.polygon_offset(if on { -1.0 } else { 0.0 }, if on { -2.0 } else { 0.0 });
                if on {
                    gl.enable(glow::POLYGON_OFFSET_LINE)
                } else {
                    gl.disable(glow::POLYGON_OFFSET_LINE)
                }
            };
            edges(true);
            for part in &self.parts {
                draw(part, all.clone());
            }
            edges(false);
        }
        Ok(())
    }

    /// The position and the normal that the shader gives each vertex of each part in turn.
    /// This waits for the GPU, and needs a framebuffer to be bound.
    pub fn read_back(&mut self, stack: &(impl Deform + ?Sized)) -> Result<Vec<[[f32; 3]; 2]>> {
        let count = self.shaders.vertex_count;
        let (gl, program, weights) = self.shaders.bind(stack.steps(), true)?;
        program.camera(&View::from_matrices(Matrix4::identity(), Matrix4::identity(), [1; 2]));
        Buffer::capture(gl, count, || {
            for part in &self.parts {
                part.bind(&program, &self.vertex_array, weights);
                unsafe { gl.draw_arrays(glow::POINTS, 0, part.vertices) };
            }
        })
    }
}

/// Everything that moves the vertices.
struct Shaders {
    gl: Gl,
    vertex_count: usize,
    /// Software renderers pay for the maps' code even where it does not run.
    has_maps: bool,
    blend: Option<GpuBlend>,
    /// Compiled programs, by the stack's shader key and whether the program reads back.
    programs: Programs<(u64, bool)>,
    parameters: Vec<[f32; 4]>,
    parameter_buffer: Buffer,
    uploaded_weights: Cache<[f32], Buffer>,
    /// The per-vertex weights of the stack that was last bound.
    weights: Vec<Rc<Buffer>>,
}

impl Shaders {
    fn bind(
        &mut self,
        stack: &[Deformer],
        reads_back: bool,
    ) -> Result<(&Gl, Bound<'_>, &[Rc<Buffer>])> {
        let gl = &self.gl;
        self.weights.clear();
        self.uploaded_weights.prune();
        for weights in stack.iter().filter_map(Deformer::weights) {
            if weights.len() != self.vertex_count {
                return Err(twizzle::Error::Length {
                    what: "weights",
                    expected: self.vertex_count,
                    found: weights.len(),
                }
                .into());
            }
            self.weights.extend(
                self.uploaded_weights
                    .get(Some(weights), |weights| Buffer::new(gl, glow::ARRAY_BUFFER, weights))?,
            );
        }
        stack.shader_parameters(&mut self.parameters);
        let program = self.programs.get((stack.shader_key(), reads_back), || {
            let bytes = size_of_val(self.parameters.as_slice());
            require_within(
                gl,
                "the stack's parameter block, in bytes,",
                bytes,
                glow::MAX_UNIFORM_BLOCK_SIZE,
            )?;
            let light = include_str!("../light.glsl");
            let deform = stack.shader(shader_language(gl)).to_string();
            let blend = self.blend.as_ref().map_or("", |blend| &blend.code);
            let vertex = [
                light,
                blend,
                &deform,
                &weights_code(self.weights.len())?,
                include_str!("mesh.vert"),
            ];
            Program::capturing(
                gl,
                &vertex,
                &[
                    if self.has_maps { "#define MAPPED" } else { "" },
                    light,
                    include_str!("mesh.frag"),
                ],
                if reads_back { &["seen_position", "seen_normal"] } else { &[] },
            )
        })?;
        let program = program.bind();
        self.parameter_buffer.send_uniforms(&self.parameters);
        for blend in self.blend.iter() {
            blend.bind(&program);
        }
        Ok((gl, program, &self.weights))
    }
}

/// A function `deform` that passes each step its weight, and returns a sum that varies where any does.
fn weights_code(count: usize) -> Result<String> {
    if count > WEIGHTED_STEPS {
        return Err(Error::Limit {
            what: "the number of steps with per-vertex weights",
            size: count,
            limit: WEIGHTED_STEPS,
        });
    }
    let each = |piece: fn(usize) -> String| (0..count).map(piece).collect::<String>();
    Ok(format!(
        "{}float deform(inout vec3 position, inout vec3 normal) {{\n    twizzle_deform(position, normal{});\n    return 0.0{};\n}}",
        each(|step| format!("layout(location = {}) in float weight{step};\n", 4 + step)),
        each(|step| format!(", weight{step}")),
        each(|step| format!(" + weight{step} * {}.5", step + 1)),
    ))
}
