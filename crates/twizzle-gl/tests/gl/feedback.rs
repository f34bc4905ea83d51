//! Runs generated shader code as a user's own program would, and reads its results back.

use twizzle_gl::Offscreen;
use twizzle_gl::glow::{self, HasContext};

use crate::common::Gl;

/// Runs `body` after `code` for each vertex. It sees the `inputs` as `vec3 in0`, `in1` and so on,
/// and sets `vec3 out0`, `out1` and `out2`. `block` fills the uniform block at binding 0.
pub fn run(
    gl: &Gl,
    code: &str,
    body: &str,
    block: &[[f32; 4]],
    inputs: &[&[[f32; 3]]],
) -> Vec<[[f32; 3]; 3]> {
    let version = if gl.version().is_embedded { "300 es" } else { "330 core" };
    let declarations: String =
        (0..inputs.len()).map(|i| format!("layout(location = {i}) in vec3 in{i};\n")).collect();
    let vertex = format!(
        "{code}\n{declarations}out vec3 out0, out1, out2;\n\
         void main() {{ out0 = out1 = out2 = vec3(0.0); {body} gl_Position = vec4(0.0); }}"
    );
    run_whole(gl, version, &vertex, ["out0", "out1", "out2"], block, inputs)
}

/// Runs a whole vertex shader, less its version line, and returns its three `vec3` outputs.
pub fn run_whole(
    gl: &Gl,
    version: &str,
    vertex: &str,
    outputs: [&str; 3],
    block: &[[f32; 4]],
    inputs: &[&[[f32; 3]]],
) -> Vec<[[f32; 3]; 3]> {
    let mut results = vec![[[0.0_f32; 3]; 3]; inputs[0].len()];
    let _framebuffer = Offscreen::new(gl, [1, 1], 1).unwrap();
    unsafe {
        let program = gl.create_program().unwrap();
        for (kind, source) in
            [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, "void main() {}")]
        {
            let shader = gl.create_shader(kind).unwrap();
            gl.shader_source(shader, &format!("#version {version}\n{source}"));
            gl.compile_shader(shader);
            assert!(gl.get_shader_compile_status(shader), "{}", gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
        }
        gl.transform_feedback_varyings(program, &outputs, glow::INTERLEAVED_ATTRIBS);
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        gl.use_program(Some(program));
        gl.bind_vertex_array(gl.create_vertex_array().ok());

        let buffer = |target, bytes: &[u8]| {
            let buffer = gl.create_buffer().ok();
            gl.bind_buffer(target, buffer);
            gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            buffer
        };
        for (location, input) in (0..).zip(inputs) {
            buffer(glow::ARRAY_BUFFER, bytemuck::cast_slice(input));
            gl.vertex_attrib_pointer_f32(location, 3, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(location);
        }
        gl.bind_buffer_base(
            glow::UNIFORM_BUFFER,
            0,
            buffer(glow::UNIFORM_BUFFER, bytemuck::cast_slice(block)),
        );
        let target = glow::TRANSFORM_FEEDBACK_BUFFER;
        let bytes = bytemuck::cast_slice_mut(&mut results);
        gl.bind_buffer_base(target, 0, buffer(target, bytes));
        gl.begin_transform_feedback(glow::POINTS);
        gl.draw_arrays(glow::POINTS, 0, inputs[0].len() as i32);
        gl.end_transform_feedback();
        let mapped = gl.map_buffer_range(target, 0, bytes.len() as i32, glow::MAP_READ_BIT);
        bytes.copy_from_slice(std::slice::from_raw_parts(mapped, bytes.len()));
        gl.unmap_buffer(target);
    }
    results
}
