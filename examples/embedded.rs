//! The renderer as a guest in a glow program that has its own shader, camera and maths library.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "the context is always current")]

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use glam::{Mat4, Quat, Vec3, vec3};
use twizzle::{Axis, Deformer};
use twizzle_examples::{Demo, Gl, Launch, Output, Result, gallery};
use twizzle_gl::glow::{self, HasContext};
use twizzle_gl::{MeshRenderer, View};

/// Draws a floor with plain glow, and three twisting sweets on it with twizzle.
#[derive(Parser)]
#[command(name = "embedded")]
struct Options {
    #[command(flatten)]
    output: Output,
}

const LOOP: Duration = Duration::from_secs(4);

struct Game {
    floor: Floor,
    sweets: MeshRenderer,
    twist: Deformer,
    time: Duration,
}

impl Demo for Game {
    fn advance(&mut self, elapsed: Duration) -> Result {
        self.time += elapsed;
        Ok(())
    }

    fn draw(&mut self, size: [u32; 2]) -> Result {
        let camera = look_at_mat4(vec3(2.0, 2.5, 7.0), vec3(0.0, 0.8, 0.0), Vec3::Y);
        let projection = perspective(0.6, size[0] as f32 / size[1] as f32, 0.1, 50.0);
        self.floor.draw(projection * camera, size);

        let angle = std::f32::consts::TAU * self.time.div_duration_f64(LOOP).fract() as f32;
        for (x, scale) in [(-1.8, 0.6), (0.0, 1.0), (1.8, 0.8)] {
            let (scale, place) = (Vec3::splat(scale), vec3(x, 1.2 * scale, 0.0));
            let model = Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, place);
            let [model_view, projection] =
                [camera * model, projection].map(|it| it.to_cols_array_2d());
            self.twist.set_amount(5.0 * (angle + x).sin())?;
            // This shares the floor's depth buffer, so each hides the other.
            self.sweets.draw(&View::from_matrices(model_view, projection, size), &self.twist)?;
        }
        Ok(())
    }

    fn loop_length(&self) -> Duration {
        LOOP
    }
}

/// The host's own drawing, which knows nothing of twizzle.
struct Floor {
    gl: Gl,
    program: glow::Program,
    vertex_array: glow::VertexArray,
}

const VERTEX: &str = "uniform mat4 camera; out vec2 place;
    void main() {
        place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 6.0 - 3.0;
        gl_Position = camera * vec4(place.x, 0.0, place.y, 1.0);
    }";
const FRAGMENT: &str = "in vec2 place; out vec4 pixel;
    void main() {
        pixel = vec4(0.2, 0.55 + 0.15 * mod(floor(place.x) + floor(place.y), 2.0), 0.3, 1.0);
    }";

impl Floor {
    fn new(gl: &Gl) -> Result<Self> {
        let version = if gl.version().is_embedded { "300 es" } else { "330 core" };
        unsafe {
            let program = gl.create_program()?;
            for (kind, code) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, FRAGMENT)] {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(
                    shader,
                    &format!("#version {version}\nprecision highp float;{code}"),
                );
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program).into());
            }
            Ok(Self { gl: gl.clone(), program, vertex_array: gl.create_vertex_array()? })
        }
    }

    fn draw(&self, camera: Mat4, [width, height]: [u32; 2]) {
        let gl = &self.gl;
        unsafe {
            // Twizzle restores no state, so the host sets all that it relies on, every frame.
            gl.viewport(0, 0, width as i32, height as i32);
            gl.enable(glow::DEPTH_TEST);
            gl.disable(glow::BLEND);
            gl.disable(glow::CULL_FACE);
            gl.clear_color(0.6, 0.8, 1.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.use_program(Some(self.program));
            let location = gl.get_uniform_location(self.program, "camera");
            gl.uniform_matrix_4_f32_slice(location.as_ref(), false, &camera.to_cols_array());
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
        }
    }
}

fn main() -> ExitCode {
    let Options { output } = Options::parse();
    let keys = "Esc              quit\n";
    let launch = Launch { name: "embedded", size: [800, 500], multisample: true, keys, output };
    twizzle_examples::exit(launch.run(|gl, _| {
        let sweet = gallery::sweet()?;
        Ok(Game {
            floor: Floor::new(gl)?,
            sweets: MeshRenderer::new(gl, &sweet)?,
            twist: Deformer::twist(0.0, Axis::fit(&sweet)?)?,
            time: Duration::ZERO,
        })
    }))
}
