//! What a deformer, or a stack of them, can do.

use nalgebra::Matrix3;

use super::{Deformer, Job, Shader, bounds, interleaved, inverse, jacobian, models, run, shader};
use crate::error::{Result, require, require_length};
use crate::{Bounds, Interleaved, InterleavedMut, Language, Model, ShaderOptions};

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
            ("output normals", normals.len(), out.normals.len()),
            ("output tangents", tangents.len(), out.tangents.len()),
        ];
        check(self.steps(), [positions.len(), normals.len(), tangents.len()])?;
        for (what, expected, found) in lengths {
            require_length(what, expected, found)?;
        }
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

    /// Like [`apply_to_vertices`](Self::apply_to_vertices), with the results in place of the sources.
    fn apply_in_place(&self, vertices: VerticesMut<'_>) -> Result<()> {
        let VerticesMut { positions, normals, tangents } = vertices;
        check(self.steps(), [positions.len(), normals.len(), tangents.len()])?;
        run(
            self.steps(),
            Job {
                positions: (&[], positions),
                normals: (&[], normals),
                tangents: (&[], tangents),
                first: 0,
            },
        );
        Ok(())
    }

    /// Deforms the vertices of one interleaved buffer into another, whose [`Layout`](crate::Layout)
    /// may differ. It writes the position, and any normal and tangent that the output has.
    fn apply_interleaved(&self, vertices: Interleaved<'_>, out: InterleavedMut<'_>) -> Result<()> {
        interleaved::run(self.steps(), Some(vertices), out)
    }

    /// Likewise, with the results in place of the sources.
    fn apply_interleaved_in_place(&self, vertices: InterleavedMut<'_>) -> Result<()> {
        interleaved::run(self.steps(), None, vertices)
    }

    /// Where one point goes, and the Jacobian there, whose columns are what x, y and z become.
    /// Per-vertex weights count as 1.
    fn jacobian(&self, point: [f32; 3]) -> ([f32; 3], Matrix3<f32>) {
        let (moved, jacobian) = jacobian::at(self.steps(), point, jacobian::NO_VERTEX);
        (moved, jacobian.cast())
    }

    /// The point that goes to `moved`. Where several do, as inside a bend's circle, it is the one
    /// nearest to the axis's range. Per-vertex weights count as 1.
    ///
    /// Where none does, or space is crushed or inside out, the result is [`Error::NoInverse`](crate::Error::NoInverse).
    fn invert(&self, moved: [f32; 3]) -> Result<[f32; 3]> {
        inverse::of(self.steps(), moved)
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

    /// Self-contained shader code. It depends only on the kinds of step, on the sizes of their
    /// tables, on a noise's octaves, and on which steps have a falloff or weights.
    fn shader(&self, language: Language) -> Shader {
        self.shader_with(&ShaderOptions::new(language))
    }

    /// Like [`shader`](Self::shader), under a name and at a binding of your own.
    fn shader_with(&self, options: &ShaderOptions) -> Shader {
        shader::text(self.steps(), options)
    }

    /// A number that stacks share when they share their [`shader`](Self::shader), to cache programs by.
    fn shader_key(&self) -> u64 {
        shader::key(self.steps())
    }

    /// Replaces `block` with the current values of the [`shader`](Self::shader)'s parameters.
    fn shader_parameters(&self, block: &mut Vec<[f32; 4]>) {
        block.clear();
        shader::push_parameters(self.steps(), block);
        shader::push_tables(self.steps(), block);
    }

    /// Adds the current values to an array of the [`shader`](Self::shader)'s parameter structs, as for instances.
    fn push_shader_parameters(&self, array: &mut Vec<[f32; 4]>) {
        shader::push_parameters(self.steps(), array);
    }
}

fn check(steps: &[Deformer], [positions, normals, tangents]: [usize; 3]) -> Result<()> {
    require_length("normals", if normals == 0 { 0 } else { positions }, normals)?;
    require_length("tangents", if tangents == 0 { 0 } else { positions }, tangents)?;
    require(tangents <= normals, "normals", "given along with tangents")?;
    models::check_weights(steps, positions)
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
