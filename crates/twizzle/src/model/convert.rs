//! Turning a whole model upright and changing its unit.

use nalgebra::{Affine3, Matrix3, Vector3};

use super::{Conversion, Edit, Model, Up};
use crate::error::{Result, require_of};

impl Model {
    /// Turns the model about zero so that `up` is up, and multiplies its coordinates by `scale`.
    /// `convert(Up::Z, 1000.0)` takes a Y-up model in metres to a Z-up print in millimetres.
    pub fn convert(&mut self, up: Up, scale: f64) -> Result<()> {
        require_of(&scale, scale.is_normal() && scale > 0.0, "the scale", "finite and above zero")?;
        let deltas =
            self.meshes().flat_map(|mesh| &mesh.targets).flat_map(|target| &target.positions);
        let values = self.meshes().flat_map(|mesh| &mesh.positions).chain(deltas).flatten();
        let largest = values.fold(Vector3::from(self.origin).amax(), |most, &value| {
            f64::from(value).abs().max(most)
        });
        require_of(
            &scale,
            ((largest * scale) as f32).is_finite(),
            "the scale",
            "small enough to keep coordinates under 3.4e38",
        )?;
        require_of(
            &scale,
            scale >= 1.0 || largest == 0.0 || ((largest * scale) as f32).is_normal(),
            "the scale",
            "large enough to keep coordinates over 1.2e-38",
        )?;
        if up != self.up || scale != 1.0 {
            self.apply_conversion(Conversion { from: self.up, to: up, scale });
        }
        Ok(())
    }

    pub(crate) fn apply_conversion(&mut self, conversion: Conversion) {
        let moves = conversion.matrix();
        let turns = Conversion { scale: 1.0, ..conversion }.matrix();
        let apply = |matrix: &Matrix3<f64>, vector: &mut [f32]| {
            let result = matrix * Vector3::from_column_slice(&vector[..3]).cast::<f64>();
            vector[..3].copy_from_slice(result.cast::<f32>().as_slice());
        };
        for part in self.all_parts_mut() {
            let mesh = &mut part.mesh;
            mesh.transform_splats(&|_| moves);
            for position in mesh.positions.iter_mut() {
                apply(&moves, position);
            }
            for normal in mesh.normals.iter_mut() {
                apply(&turns, normal);
            }
            for tangent in mesh.tangents.iter_mut() {
                apply(&turns, tangent);
            }
            for target in &mut mesh.targets {
                for delta in target.positions.iter_mut() {
                    apply(&moves, delta);
                }
                target
                    .normals
                    .iter_mut()
                    .chain(&mut target.tangents)
                    .for_each(|delta| apply(&turns, delta));
            }
            part.source.transform =
                Affine3::from_matrix_unchecked(moves.to_homogeneous()) * part.source.transform;
        }
        self.origin = (moves * Vector3::from(self.origin)).into();
        self.up = conversion.to;
        self.history.push(Edit::Convert(conversion));
    }
}
