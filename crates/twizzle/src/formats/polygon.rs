//! Polygons to triangles. A fan is wrong for a concave one.

use earcut::Earcut;
use nalgebra::Vector3;

/// The most corners of one polygon. Ear clipping can take time that grows with their square.
pub(super) const CORNER_LIMIT: usize = 65_535;

#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<Vector3<f64>>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Adds triangles that cover the polygon and wind as it does.
    pub fn add(&mut self, corners: &[u32], positions: &[[f32; 3]], triangles: &mut Vec<[u32; 3]>) {
        let point = |corner: &u32| Vector3::from(positions[*corner as usize].map(f64::from));
        let Some(first) = corners.first().map(point) else { return };
        self.points.clear();
        self.points.extend(corners.iter().map(|corner| point(corner) - first));
        let fan = self.points[1..].array_windows().map(|[a, b]| a.cross(b));
        let normal: Vector3<f64> = fan.clone().sum();

        self.ears.clear();
        if normal.sum().is_finite() && !fan.into_iter().all(|blade| blade.dot(&normal) > 0.0) {
            let across = normal
                .cross(&Vector3::ith(normal.iamin(), 1.0))
                .try_normalize(0.0)
                .unwrap_or_default();
            let along = normal.cross(&across).try_normalize(0.0).unwrap_or_default();
            self.earcut.earcut(
                self.points.iter().map(|point| [point.dot(&across), point.dot(&along)]),
                &[],
                &mut self.ears,
            );
        }
        if self.ears.is_empty() {
            return triangles
                .extend(corners[1..].array_windows().map(|&[a, b]| [corners[0], a, b]));
        }

        // Corners in the polygon's own order wind as it does.
        let mut ears: Vec<[u32; 3]> = self.ears.as_chunks().0.to_vec();
        for ear in ears.iter_mut() {
            ear.sort_unstable();
        }
        restore_skipped(&mut ears, corners.len() as u32);
        triangles.extend(ears.iter().map(|ear| ear.map(|i| corners[i as usize])));
    }
}

/// Ear clipping skips corners that lie along an edge. A neighbouring face uses them, so the
/// surface would crack open there as soon as it was bent.
fn restore_skipped(ears: &mut Vec<[u32; 3]>, count: u32) {
    let mut used = vec![false; count as usize];
    for &corner in ears.as_flattened().iter() {
        used[corner as usize] = true;
    }
    let mut next = 0;
    while let Some(&[a, b, c]) = ears.get(next) {
        let skipped_between = |from: u32, to: u32| {
            let mut between =
                (from + 1..).map(|corner| corner % count).take_while(|&corner| corner != to);
            between.next().filter(|&first| {
                !used[first as usize] && between.all(|corner| !used[corner as usize])
            })
        };
        match [[a, b, c], [b, c, a], [c, a, b]]
            .into_iter()
            .find(|ear| skipped_between(ear[0], ear[1]).is_some())
        {
            Some([from, to, apex]) => {
                let chain: Vec<u32> = (from..)
                    .map(|corner| corner % count)
                    .take_while(|&corner| corner != to)
                    .chain([to])
                    .collect();
                for &corner in chain.iter() {
                    used[corner as usize] = true;
                }
                ears.swap_remove(next);
                ears.extend(chain.array_windows().map(|&[a, b]| [a, b, apex]));
            }
            None => next += 1,
        }
    }
}

/// The triangles of a strip of `length` vertices, all wound like the first. Those that only
/// stitch two strips together are left out.
pub(super) fn strip(
    length: usize,
    vertex: impl Fn(usize) -> u32,
) -> impl Iterator<Item = [u32; 3]> {
    let triangles =
        (0..length.saturating_sub(2)).map(move |i| [i, i + 1 + i % 2, i + 2 - i % 2].map(&vertex));
    triangles.filter(|[a, b, c]| a != b && b != c && c != a)
}
