//! Where the follower lies in the space of the surface.

use nalgebra::{Matrix3, Vector3};

use super::Vector;
use super::surface::Surface;
use crate::{Bounds, Mesh, Model, Up};

/// About how many of the follower's vertices a fit looks at.
const SAMPLES: usize = 2000;

/// Rounds of iterated closest points (Besl and McKay 1992).
const ROUNDS: usize = 30;

/// The share of the samples that a round uses. The farthest have no partner, such as a longer neck.
const KEPT: f32 = 0.85;

/// How far closest points may change the scale that the boxes gave. Unchecked, they shrink a poor
/// match to nothing.
const MOST_RESCALING: f64 = 1.5;

/// A mean gap under this share of the radius needs no second look.
const GOOD_FIT: f64 = 0.01;

/// Another stance must leave a gap this many times smaller.
const CLEARLY: f64 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    turn: Matrix3<f64>,
    pub scale: f64,
    shift: Vector3<f64>,
}

impl Placement {
    /// Both stay where their files put them, except that two avatars face the same way.
    pub fn as_stored(from: &Model, onto: &Model) -> Self {
        let turn = half_turn(
            from.is_avatar && onto.is_avatar && from.faces_backward != onto.faces_backward,
        );
        Self {
            turn,
            scale: 1.0,
            shift: turn * Vector3::from(onto.origin) - Vector3::from(from.origin),
        }
    }

    /// Stands the follower as its file says or, if that fits badly, as a file may have got it wrong.
    pub fn fitted(from: &Model, onto: &Model, surface: &Surface, meshes: &[&Mesh]) -> Self {
        let upright = |up: Up| up.rotation_to(Up::Y).into_inner().cast::<f64>();
        let fit = |stance: Matrix3<f64>| {
            Self::fitted_as(upright(from.up).transpose() * stance, surface, meshes)
        };
        let stated = half_turn(from.faces_backward != onto.faces_backward) * upright(onto.up);
        let (first, first_gap) = fit(stated);
        if first_gap * first.scale < GOOD_FIT * f64::from(surface.moving.radius()) {
            return first;
        }
        let others = [Matrix3::identity(), upright(Up::Z), upright(Up::Z).transpose()];
        let others =
            others.into_iter().flat_map(|it| [it, half_turn(true) * it]).filter(|it| *it != stated);
        others
            .map(fit)
            .fold((first, first_gap / CLEARLY), |best, it| if it.1 < best.1 { it } else { best })
            .0
    }

    /// Lays the turned follower's box on the surface's, and then closes the gap.
    fn fitted_as(turn: Matrix3<f64>, surface: &Surface, meshes: &[&Mesh]) -> (Self, f64) {
        let unfitted = Self { turn, scale: 1.0, shift: Vector3::zeros() };
        let count: usize = meshes.iter().map(|mesh| mesh.positions.len()).sum();
        let all = || meshes.iter().flat_map(|mesh| &mesh.positions).copied();
        let samples = Vec::from_iter(all().step_by(count.div_ceil(SAMPLES).max(1)));
        let own =
            Bounds::of(&Vec::from_iter(all().map(|point| <[f32; 3]>::from(unfitted.place(point)))));
        let whole = Bounds::of(&Vec::from_iter(
            surface.points.iter().map(|&point| <[f32; 3]>::from(point)),
        ));
        let (Some(own), Some(whole)) = (own, whole) else { return (unfitted, 0.0) };

        // The follower may match the whole model, or only its face.
        let fits = [whole, surface.moving].map(|bounds| {
            let scale = f64::from(bounds.radius() / own.radius());
            let scale = if scale.is_normal() { scale } else { 1.0 };
            let shift = bounds.center().coords.cast() - own.center().coords.cast() * scale;
            Self { turn, scale, shift }.improved(surface, &samples)
        });
        if fits[0].1 <= fits[1].1 { fits[0] } else { fits[1] }
    }

    /// Also returns the mean distance that is left, in the follower's units.
    fn improved(mut self, surface: &Surface, samples: &[[f32; 3]]) -> (Self, f64) {
        let first_scale = self.scale;
        let mut gap = 0.0;
        for _ in 0..ROUNDS {
            let points = Vec::from_iter(samples.iter().map(|&sample| self.place(sample)));
            let anchors = surface.closest(&points);
            gap = anchors.iter().map(|it| f64::from(it.distance)).sum::<f64>() / self.scale;
            let order =
                crate::sorting::ascending(&mut anchors.iter().map(|it| f64::from(it.distance)));
            let kept = &order[..(order.len() as f32 * KEPT).ceil() as usize];
            let center = kept.iter().map(|&it| points[it].cast::<f64>()).sum::<Vector3<f64>>()
                / kept.len() as f64;
            let size = f64::from(surface.moving.radius());

            // Least squares for a shift and a growth, on the distances to the tangent planes.
            let mut matrix = nalgebra::Matrix4::<f64>::identity() * (1e-4 * kept.len() as f64);
            let mut sums = nalgebra::Vector4::zeros();
            for &sample in kept {
                let normal = surface.normals[anchors[sample].triangle as usize].cast::<f64>();
                let row = normal.push(normal.dot(&(points[sample].cast() - center)) / size);
                matrix += row * row.transpose();
                sums +=
                    row * normal.dot(&(surface.position(&anchors[sample]) - points[sample]).cast());
            }
            let Some(step) = matrix.try_inverse().map(|inverse| inverse * sums) else { break };
            let scale = (self.scale * (1.0 + step.w / size))
                .clamp(first_scale / MOST_RESCALING, first_scale * MOST_RESCALING);
            self.shift = center + (self.shift - center) * (scale / self.scale) + step.xyz();
            self.scale = scale;
        }
        (self, gap / samples.len() as f64)
    }

    #[inline]
    pub fn place(&self, position: [f32; 3]) -> Vector {
        (self.turn * Vector::from(position).cast() * self.scale + self.shift).cast()
    }

    /// Takes a motion back to the follower's own space.
    pub fn back(&self) -> Matrix3<f32> {
        (self.turn.transpose() / self.scale).cast()
    }
}

fn half_turn(is_needed: bool) -> Matrix3<f64> {
    let sign = if is_needed { -1.0 } else { 1.0 };
    Matrix3::from_diagonal(&Vector3::new(sign, 1.0, sign))
}
