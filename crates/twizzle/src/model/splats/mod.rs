//! Gaussian splats (Kerbl et al. 2023): points that carry an ellipsoid and a view-dependent colour.
//!
//! A mesh holds them as scalar attributes under the names that their PLY files use. `scale_0..2`
//! are the logarithms of the ellipsoid's radii, `rot_0..3` a quaternion with its real part first,
//! `opacity` a logit, `f_dc_0..2` the base colour, and `f_rest_*` the higher spherical harmonics:
//! all of red's, then green's, then blue's.

mod ellipsoid;
mod harmonics;

use nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};

use self::ellipsoid::Ellipsoid;
use self::harmonics::Harmonics;
use super::Mesh;
use crate::parallel::map;

/// Splats that one thread takes at a time.
const RUN: usize = 4096;

/// A radius of zero has no logarithm. This one's is far below any real size, and fits an `f32`.
pub(crate) const LEAST_RADIUS: f64 = 1e-30;

impl Mesh {
    /// The places among the attributes of the scalars called `{prefix}0`, `{prefix}1` and so on.
    pub(crate) fn numbered_scalars(&self, prefix: &str) -> Vec<usize> {
        let find = |number| {
            let name = format!("{prefix}{number}");
            self.attributes.iter().position(|it| it.width == 1 && it.name == name)
        };
        (0..).map_while(find).collect()
    }

    /// Whether the vertices are Gaussian splats. Flat ones have only two radii.
    pub(crate) fn has_splats(&self) -> bool {
        self.attributes.len() >= 6
            && matches!(self.numbered_scalars("scale_").len(), 2 | 3)
            && self.numbered_scalars("rot_").len() == 4
    }

    /// Each splat's colour, averaged over all directions, and its opacity.
    pub(crate) fn splat_colors(&self) -> Option<Vec<[f32; 4]>> {
        let channels: [usize; 3] = self.numbered_scalars("f_dc_").try_into().ok()?;
        let opacity = self.attributes.iter().find(|it| it.width == 1 && it.name == "opacity");
        // `max` also turns a NaN into zero.
        let fraction = |value: f64| (value.max(0.0) as f32).min(1.0);
        let color = |splat: usize| {
            let [red, green, blue] = channels
                .map(|channel| 0.5 + harmonics::CONSTANT * self.attributes[channel].values[splat]);
            let alpha = opacity.map_or(1.0, |logits| 1.0 / (1.0 + (-logits.values[splat]).exp()));
            [red, green, blue, alpha].map(fraction)
        };
        Some(Vec::from_fn(self.positions.len(), color))
    }

    /// Takes each splat's covariance through `jacobian(splat)`, and turns its harmonics by that
    /// matrix's rotation. The centres stay. A mesh without splats is left alone.
    pub(crate) fn transform_splats(&mut self, jacobian: &(dyn Fn(usize) -> Matrix3<f64> + Sync)) {
        if !self.has_splats() {
            return;
        }
        let places = ["scale_", "rot_", "f_rest_"].map(|prefix| self.numbered_scalars(prefix));
        let harmonics = Harmonics::new(places[2].len() / 3);
        let mut columns: Vec<_> =
            self.attributes.iter_mut().map(|attribute| attribute.values.chunks_mut(RUN)).collect();
        let runs = (0..self.positions.len()).step_by(RUN).map(|first| {
            let [log_radii, rotations, coefficients] = places
                .each_ref()
                .map(|places| places.iter().filter_map(|&place| columns[place].next()).collect());
            (first, Run { log_radii, rotations, coefficients })
        });
        map(runs.collect(), |(first, mut run)| {
            for splat in 0..run.rotations[0].len() {
                run.transform(splat, &jacobian(first + splat), &harmonics);
            }
        });
    }
}

/// Some consecutive splats, with a slice for each of their numbers.
struct Run<'a> {
    log_radii: Vec<&'a mut [f64]>,
    rotations: Vec<&'a mut [f64]>,
    coefficients: Vec<&'a mut [f64]>,
}

impl Run<'_> {
    fn transform(&mut self, splat: usize, jacobian: &Matrix3<f64>, harmonics: &Harmonics) {
        if *jacobian == Matrix3::identity() {
            return;
        }
        let [w, x, y, z] = [0, 1, 2, 3].map(|part| self.rotations[part][splat]);
        let turn = UnitQuaternion::try_new(Quaternion::new(w, x, y, z), 0.0).unwrap_or_default();
        let radii = Vector3::from_fn(|axis, _| {
            self.log_radii.get(axis).map_or(0.0, |log_radii| log_radii[splat].exp())
        });
        let axes = turn.to_rotation_matrix().into_inner() * Matrix3::from_diagonal(&radii);
        let Some(Ellipsoid { rotation, radii }) = Ellipsoid::spanned_by(jacobian * axes) else {
            return;
        };
        for (log_radii, radius) in self.log_radii.iter_mut().zip(&radii) {
            log_radii[splat] = radius.max(LEAST_RADIUS).ln();
        }
        let parts = [rotation.w, rotation.i, rotation.j, rotation.k];
        for (rotations, part) in self.rotations.iter_mut().zip(parts) {
            rotations[splat] = part;
        }
        if !self.coefficients.is_empty() {
            harmonics.turn(&ellipsoid::rotation_of(jacobian), &mut self.coefficients, splat);
        }
    }
}
