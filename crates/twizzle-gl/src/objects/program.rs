use std::collections::hash_map::{Entry, HashMap};
use std::hash::Hash;

use glow::{Context, HasContext, UniformLocation};

use super::{Gl, Owned};
use crate::error::{Error, Result};
use crate::state::is_at_least;
use crate::view::View;

pub(crate) struct Program {
    object: Owned<glow::Program>,
    uniforms: HashMap<String, UniformLocation>,
}

impl Program {
    /// Links a vertex and a fragment shader, each given in pieces and without a version line.
    pub fn new(gl: &Gl, vertex: &[&str], fragment: &[&str]) -> Result<Self> {
        Self::capturing(gl, vertex, fragment, &[])
    }

    /// Likewise, with these outputs of the vertex shader going to transform feedback.
    pub fn capturing(
        gl: &Gl,
        vertex: &[&str],
        fragment: &[&str],
        captured: &[&str],
    ) -> Result<Self> {
        if !is_at_least(gl, (3, 3), (3, 0)) {
            return Err(Error::Version(gl.version().major, gl.version().minor));
        }
        let version = if gl.version().is_embedded { "300 es" } else { "330 core" };
        Self::link(
            gl,
            version,
            &[(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)],
            captured,
        )
    }

    /// Links stages that may use compute shaders and storage buffers.
    pub fn with_storage(gl: &Gl, stages: &[(u32, &[&str])]) -> Result<Self> {
        Self::link(gl, if gl.version().is_embedded { "310 es" } else { "430 core" }, stages, &[])
    }

    fn link(gl: &Gl, version: &str, stages: &[(u32, &[&str])], captured: &[&str]) -> Result<Self> {
        let object = Owned::new(gl, |gl| unsafe { gl.create_program() }, Context::delete_program)?;
        let program = object.name;
        unsafe {
            for &(kind, pieces) in stages {
                let shader = Owned::new(gl, |gl| gl.create_shader(kind), Context::delete_shader)?;
                let source = format!(
                    "#version {version}\nprecision highp float;\nprecision highp int;\n{}",
                    pieces.join("\n")
                );
                gl.shader_source(shader.name, &source);
                gl.compile_shader(shader.name);
                if !gl.get_shader_compile_status(shader.name) {
                    return Err(Error::Shader(gl.get_shader_info_log(shader.name)));
                }
                gl.attach_shader(program, shader.name);
            }
            if !captured.is_empty() {
                gl.transform_feedback_varyings(program, captured, glow::INTERLEAVED_ATTRIBS);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(Error::Shader(gl.get_program_info_log(program)));
            }
            let names = (0..gl.get_active_uniforms(program))
                .filter_map(|index| gl.get_active_uniform(program, index));
            let located = names.filter_map(|uniform| {
                Some((uniform.name.clone(), gl.get_uniform_location(program, &uniform.name)?))
            });
            Ok(Self { uniforms: located.collect(), object })
        }
    }

    pub fn bind(&self) -> Bound<'_> {
        unsafe { self.object.gl.use_program(Some(self.object.name)) };
        Bound { gl: &self.object.gl, uniforms: &self.uniforms }
    }
}

/// Programs that are compiled when first needed.
pub(crate) struct Programs<K>(HashMap<K, Program>);

impl<K> Default for Programs<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash> Programs<K> {
    pub fn get(&mut self, key: K, compile: impl FnOnce() -> Result<Program>) -> Result<&Program> {
        Ok(match self.0.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(compile()?),
        })
    }
}

/// The program in use. A uniform that the compiler dropped is skipped.
pub(crate) struct Bound<'a> {
    gl: &'a Context,
    uniforms: &'a HashMap<String, UniformLocation>,
}

impl Bound<'_> {
    /// Sets a float, a vector, three four-component vectors or a 4×4 matrix.
    pub fn floats(&self, name: &str, values: &[f32]) {
        let gl = self.gl;
        let location = self.uniforms.get(name);
        unsafe {
            match values.len() {
                1 => gl.uniform_1_f32_slice(location, values),
                2 => gl.uniform_2_f32_slice(location, values),
                3 => gl.uniform_3_f32_slice(location, values),
                4 | 12 => gl.uniform_4_f32_slice(location, values),
                _ => gl.uniform_matrix_4_f32_slice(location, false, values),
            }
        }
    }

    /// Sets an integer, a boolean or a sampler.
    pub fn integer(&self, name: &str, value: impl Into<i32>) {
        unsafe { self.gl.uniform_1_i32(self.uniforms.get(name), value.into()) }
    }

    /// Sets the matrices and the viewport.
    pub fn camera(&self, view: &View) {
        self.floats("view", view.model_view.as_slice());
        self.floats("normal_view", view.normal_matrix().as_slice());
        self.floats("projection", view.projection.as_slice());
        self.floats("picture_corner", &view.corner.map(|side| side as f32));
        self.floats("picture_size", &view.size.map(|side| side as f32));
    }
}

impl Drop for Bound<'_> {
    fn drop(&mut self) {
        unsafe {
            self.gl.bind_vertex_array(None);
            self.gl.use_program(None);
        }
    }
}
