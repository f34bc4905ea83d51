//! What a deformer, or a stack of them, can do.

use super::{Deformer, Job, Shader, bounds, models, run, shader};
use crate::error::{Result, require, require_length};
use crate::{Bounds, Language, Model};

/// Vertices to deform. `normals` and `tangents` may be empty, but tangents need normals.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "the fields explain themselves")]
pub struct Vertices<'a> {
    pub positions: &'a [[f32; 3]],
    pub normals: &'a [[f32; 3]],
    pub tangents: &'a [[f32; 4]],
}

/// Buffers for the results, each as long as its source.
#[derive(Debug, Default)]
#[expect(missing_docs, reason = "the fields explain themselves")]
pub struct VerticesMut<'a> {
    pub positions: &'a mut [[f32; 3]],
    pub normals: &'a mut [[f32; 3]],
    pub tangents: &'a mut [[f32; 4]],
}

/// A [`Deformer`], or a stack of them: a slice, array or `Vec`, applied first to last in one pass
/// over memory.
///
/// ```
/// use twizzle::{Axis, Deform, Deformer};
///
/// let axis = Axis::Y.with_range(0.0..1.0)?;
/// let stack = [Deformer::taper(1.0, axis)?, Deformer::twist(std::f32::consts::PI, axis)?];
/// let mut moved = [[0.0; 3]];
/// stack.apply(&[[1.0, 1.0, 0.0]], &mut moved)?;
/// assert!((moved[0][0] + 2.0).abs() < 1e-5);
/// # Ok::<(), twizzle::Error>(())
/// ```
pub trait Deform {
    /// The steps, in order.
    fn steps(&self) -> &[Deformer];

    /// Writes where each of `positions` goes into `out`, which must be as long.
    fn apply(&self, positions: &[[f32; 3]], out: &mut [[f32; 3]]) -> Result<()> {
        self.apply_to_vertices(
            Vertices { positions, ..Default::default() },
            VerticesMut { positions: out, ..Default::default() },
        )
    }

    /// Like [`apply`](Self::apply), and writes the deformed surface's unit normals too.
    fn apply_with_normals(
        &self,
        positions: &[[f32; 3]],
        normals: &[[f32; 3]],
        out_positions: &mut [[f32; 3]],
        out_normals: &mut [[f32; 3]],
    ) -> Result<()> {
        let out = VerticesMut { positions: out_positions, normals: out_normals, tangents: &mut [] };
        self.apply_to_vertices(Vertices { positions, normals, tangents: &[] }, out)
    }

    /// Deforms positions, and any normals and tangents, which follow the Jacobian.
    fn apply_to_vertices(&self, vertices: Vertices<'_>, out: VerticesMut<'_>) -> Result<()> {
        let Vertices { positions, normals, tangents } = vertices;
        let lengths = [
            ("output positions", positions.len(), out.positions.len()),
            ("normals", if normals.is_empty() { 0 } else { positions.len() }, normals.len()),
            ("output normals", normals.len(), out.normals.len()),
            ("tangents", if tangents.is_empty() { 0 } else { positions.len() }, tangents.len()),
            ("output tangents", tangents.len(), out.tangents.len()),
        ];
        lengths
            .into_iter()
            .try_for_each(|(what, expected, found)| require_length(what, expected, found))?;
        require(tangents.len() <= normals.len(), "normals", "given along with tangents")?;
        models::check_weights(self.steps(), positions.len())?;
        run(
            self.steps(),
            Job {
                positions: (positions, out.positions),
                normals: (normals, out.normals),
                tangents: (tangents, out.tangents),
                first: 0,
            },
        );
        Ok(())
    }

    /// Deforms every part of a model as one object, with its normals, tangents, morph targets
    /// and Gaussian splats. A glTF's joints, pivots, cameras and hidden parts follow when it is saved.
    /// It adds no vertices but a path's [repeats](super::Fit::Repeat): [`Refiner`](crate::refine::Refiner) does that. On an error the model
    /// is unchanged.
    fn deform(&self, model: &mut Model) -> Result<()> {
        models::deform(self.steps(), model)
    }

    /// A box that holds the deformed image of everything in `bounds`, found without any vertices.
    fn bounds(&self, bounds: Bounds) -> Bounds {
        self.steps().iter().fold(bounds, bounds::through)
    }

    /// Self-contained shader code. It depends only on the kinds of step, on lattices' sizes, and
    /// on which steps have a falloff or weights.
    fn shader(&self, language: Language) -> Shader {
        shader::text(self.steps(), language)
    }

    /// A number that stacks share when they share their [`shader`](Self::shader), to cache programs by.
    fn shader_key(&self) -> u64 {
        shader::key(self.steps())
    }

    /// Replaces `block` with the current values of the [`shader`](Self::shader)'s parameters.
    fn shader_parameters(&self, block: &mut Vec<[f32; 4]>) {
        shader::parameters(self.steps(), block);
    }
}

impl Deform for Deformer {
    fn steps(&self) -> &[Deformer] {
        std::slice::from_ref(self)
    }
}

impl Deform for [Deformer] {
    fn steps(&self) -> &[Deformer] {
        self
    }
}

impl<const N: usize> Deform for [Deformer; N] {
    fn steps(&self) -> &[Deformer] {
        self
    }
}

impl Deform for Vec<Deformer> {
    fn steps(&self) -> &[Deformer] {
        self
    }
}
