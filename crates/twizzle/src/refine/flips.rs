//! Flipping a region's inner edges toward a Delaunay triangulation (Lawson 1977).

use nalgebra::Vector3;

use super::metric::{Metric, cross};
use super::regions::Region;
use super::surface::{HalfEdge, Surface};

/// A flip must gain this much, so that the diagonals of a rectangle do not take turns.
const LEAST_GAIN: f32 = 1e-4;

/// The most flips for each face of a region that is tidied. A fan needs about its logarithm.
const FLIPS_PER_FACE: usize = 64;

impl Surface {
    /// Flips a whole region's edges, which come from a file that knew nothing of the deformation.
    pub fn tidy(&mut self, members: &[u32], region: &Region, metric: Metric) {
        let mut waiting = std::collections::VecDeque::new();
        for &face in members {
            self.faces[face as usize].metric = metric;
            waiting.extend([0, 1, 2].map(|side| HalfEdge::new(face, side)));
        }
        let mut left = FLIPS_PER_FACE * members.len();
        while let Some(half) = waiting.pop_front().filter(|_| left > 0) {
            if let Some(twin) = self.flip_if_better(half, region) {
                waiting.extend([half, half.turned(2), twin, twin.turned(2)]);
                left -= 1;
            }
        }
    }

    /// Flips the edges round the point that the last split has added. Each flip gives that point
    /// another edge, so this ends.
    pub fn settle(&mut self, regions: &[Region]) {
        while let Some(half) = self.facing.pop() {
            let Some(region) = regions.get(self.face(half).region as usize) else { continue };
            if let Some(twin) = self.flip_if_better(half, region) {
                self.faces[twin.face() as usize].metric = self.face(half).metric;
                self.facing.extend([half, twin.turned(2)]);
            }
        }
    }

    /// Returns the twin if it has flipped.
    fn flip_if_better(&mut self, half: HalfEdge, region: &Region) -> Option<HalfEdge> {
        let twin = self.free_twin(half)?;
        let [start, end, apex] = self.points.at_rest(self.points_of(half));
        let opposite = Vector3::from(self.points.rest[self.points_of(twin)[2] as usize]);
        let [a, b, far] =
            [region.flat(start - apex), region.flat(end - apex), region.flat(opposite - apex)];
        let [far_a, far_b] = [[a[0] - far[0], a[1] - far[1]], [b[0] - far[0], b[1] - far[1]]];
        let old = [b[0] - a[0], b[1] - a[1]];

        // Where either diagonal would be within the tolerance, the better shape wins.
        let metric = self.face(half).metric;
        let [old_fits, new_fits] = [metric.square(old) <= 1.0, metric.square(far) <= 1.0];
        let metric = std::hint::select_unpredictable(old_fits, Metric::EUCLIDEAN, metric);
        // The two angles that face the edge must add up to over half a turn.
        let [near_area, far_area] = [cross(a, b), cross(far_b, far_a)];
        let cotangents = metric.dot(a, b) * far_area + metric.dot(far_a, far_b) * near_area;
        if (old_fits & !new_fits)
            | (cotangents >= -LEAST_GAIN * metric.square(old) * (near_area + far_area))
        {
            return None;
        }
        let lost_in_rounding = self.points.shortest / self.points.size
            * (far[0].abs() + far[1].abs() + old[0].abs() + old[1].abs());
        (cross(a, far).min(cross(far, b)) > lost_in_rounding)
            .then(|| self.flip(half, twin))
            .map(|()| twin)
    }
}
