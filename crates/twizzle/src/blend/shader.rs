//! Morph targets as shader text, and the sparse table that the text reads.

use super::Blend;
use crate::{Language, ShaderOptions};

/// A [`Blend`] as shader code, with its buffer. With the name `face`, the code defines:
///
/// | Name | What it is |
/// |---|---|
/// | `face_blend(vertex, first_weight, position, normal)` | Both, blended, as a `FaceBlended` |
/// | `face_blend_position(vertex, first_weight, position)` | The position alone |
/// | `face_blend_normal(vertex, first_weight, normal)` | The unit normal alone |
/// | `face_deltas` | For [`deltas`](Self::deltas): a storage buffer in WGSL, and an `RGBA32UI` texture in GLSL |
/// | `face_weights` | For [`Weights::slots`](super::Weights::slots): a storage buffer at the next binding, or an `R32F` texture of any shape |
///
/// `vertex` counts through all the model's parts. The weights may hold several poses end to end, as
/// for instances or for the last frame, and `first_weight` is where one starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlendShader {
    /// The declarations and the functions.
    pub code: String,
    /// What the targets do to each vertex. Upload it once.
    pub deltas: Vec<[u32; 4]>,
    /// Its width and height as a texture.
    pub size: [u32; 2],
}

impl Blend {
    /// The code and the buffer that blend positions and normals in a vertex shader.
    pub fn shader(&self, options: &ShaderOptions) -> BlendShader {
        // A row for each vertex says where its entries start and end. An entry is a row for the
        // position, with its slot, one for the normal, and any two for the tilts.
        let entry_rows = if self.has_tilts() { 4 } else { 2 };
        let mut deltas = vec![[0; 4]; self.vertex_count()];
        for delta in self.deltas() {
            let first = deltas.len() as u32;
            for [x, y, z] in
                &[delta.position, delta.normal, delta.tilt[0], delta.tilt[1]][..entry_rows]
            {
                deltas.push([x.to_bits(), y.to_bits(), z.to_bits(), delta.slot]);
            }
            let [start, end, ..] = &mut deltas[delta.vertex as usize];
            *start = if *end == 0 { first } else { *start };
            *end = first + entry_rows as u32;
        }
        let width = (deltas.len().isqrt() + 1).next_power_of_two();
        deltas.resize(deltas.len().max(1).next_multiple_of(width), [0; 4]);
        let template = if options.language == Language::Wgsl {
            include_str!("blend.wgsl")
        } else {
            include_str!("blend.glsl")
        };
        let [next, rows, columns, shift] =
            [options.binding as usize + 1, entry_rows, width, width.ilog2() as usize]
                .map(|number| number.to_string());
        BlendShader {
            code: options.fill(
                template,
                &[("NEXT", &next), ("ROWS", &rows), ("WIDTH", &columns), ("SHIFT", &shift)],
            ),
            size: [width as u32, (deltas.len() / width) as u32],
            deltas,
        }
    }
}
