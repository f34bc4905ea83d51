//! Normals from faces, with no seam where vertices are split and no blur where they are creased.

use nalgebra::{UnitQuaternion, Vector3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::weld::{Members, position_key, weld};
use super::{Mesh, Seams};
use crate::parallel::{pipeline, tabulate};

/// The corners, counted through all the triangles, at each group of vertices.
fn corners_at(mesh: &Mesh, group_of: &[u32], groups: usize) -> Members {
    let corners = mesh.triangles.as_flattened().iter().zip(0..);
    Members::new(groups, corners.map(|(&vertex, corner)| (group_of[vertex as usize], corner)))
}

/// Turns a mesh's own normals as far as the faces round them turn when its vertices move.
pub(crate) struct Reshading<'a> {
    mesh: &'a Mesh,
    /// Vertices in one place with one normal make a group.
    group_of: Vec<u32>,
    vertices: Members,
    corners: Members,
}

impl<'a> Reshading<'a> {
    /// `mesh` must have normals.
    pub fn new(mesh: &'a Mesh) -> Self {
        // Normals within about a degree count as one. The offset keeps round values off a border.
        let coarse = |normal: &[f32; 3]| normal.map(|value| (value * 50.0 + 0.25).round() as i16);
        let (group_of, groups) = weld(mesh.positions.len(), |vertex| {
            (position_key(&mesh.positions[vertex]), coarse(&mesh.normals[vertex]))
        });
        let vertices = Members::new(groups, group_of.iter().copied().zip(0..));
        Self { mesh, vertices, corners: corners_at(mesh, &group_of, groups), group_of }
    }

    /// These vertices and their copies, ascending.
    pub fn sharing_normals_with(&self, vertices: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut all: Vec<u32> = self
            .groups(vertices)
            .into_iter()
            .flat_map(|group| self.vertices.of(group))
            .copied()
            .collect();
        all.sort_unstable();
        all
    }

    /// The triangles that touch a vertex or its copies.
    pub fn triangles_round(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> + Clone {
        self.triangles_at(self.group_of[vertex as usize])
    }

    /// The corners of every triangle that touches these vertices or their copies.
    pub fn corners_round(&self, vertices: &[u32]) -> impl Iterator<Item = u32> {
        let groups = self.groups(vertices.iter().copied());
        groups.into_iter().flat_map(|group| self.triangles_at(group)).flatten()
    }

    fn triangles_at(&self, group: u32) -> impl Iterator<Item = [u32; 3]> + Clone {
        self.corners.of(group).iter().map(|&corner| self.mesh.triangles[corner as usize / 3])
    }

    fn groups(&self, vertices: impl Iterator<Item = u32>) -> Vec<u32> {
        // Most come many times, so sorting them all would take longer.
        let mut distinct = FxHashSet::default();
        vertices.for_each(|vertex| _ = distinct.insert(self.group_of[vertex as usize]));
        let mut groups = Vec::from_iter(distinct);
        groups.sort_unstable();
        groups
    }

    /// The normals of `vertices` once each vertex is at `moved(vertex)`.
    pub fn normals(&self, vertices: &[u32], moved: impl Fn(u32) -> [f32; 3]) -> Vec<[f32; 3]> {
        let mut turns = FxHashMap::with_capacity_and_hasher(vertices.len(), Default::default());
        let mut turn = |group: u32| {
            *turns.entry(group).or_insert_with(|| {
                let triangles = self.triangles_at(group);
                let before: Vector3<f64> =
                    triangles.clone().map(|triangle| self.mesh.area_vector(triangle)).sum();
                let after: Vector3<f64> =
                    triangles.map(|triangle| super::mesh::area_vector(triangle.map(&moved))).sum();
                // Opposite directions have no one rotation between them.
                UnitQuaternion::rotation_between(&before, &after).ok_or(after.normalize())
            })
        };
        let normal = |&vertex: &u32| {
            let own = Vector3::from(self.mesh.normals[vertex as usize]).cast::<f64>();
            turn(self.group_of[vertex as usize])
                .map_or_else(|flipped| flipped, |turn| turn * own)
                .cast::<f32>()
                .into()
        };
        vertices.iter().map(normal).collect()
    }
}

impl Mesh {
    /// Gives a mesh that has no normals some: smooth across edges that bend less than `crease`
    /// radians, and sharp across the rest, where vertices are split. Where its OBJ had smoothing
    /// groups, those decide instead.
    #[must_use]
    pub fn with_smooth_normals(mut self, crease: f32) -> Self {
        if !self.normals.is_empty() || self.triangles.is_empty() {
            return self;
        }
        let normals = self.corner_normals(crease.cos());
        let mut elements = self.take_elements();
        let corners = elements.triangles.as_flattened_mut();
        let mut seams = Seams::default();
        for (corner, normal) in corners.iter_mut().zip(&normals) {
            *corner = seams.corner(*corner, position_key(normal));
        }
        let keys = seams.finish(&mut self, corners.iter_mut());
        let normal = |key: Option<[u32; 3]>| key.unwrap_or_default().map(f32::from_bits);
        self.normals = keys.into_iter().map(normal).collect();
        self.with_elements(elements)
    }

    /// For each corner, the mean of the faces at its point that are smooth with its own.
    fn corner_normals(&self, least_cosine: f32) -> Vec<[f32; 3]> {
        /// Past this many faces round a point, comparing each with each would be slow.
        const MOST_COMPARED: usize = 64;
        const RUN: u32 = 1024;
        let (point_of, points) =
            weld(self.positions.len(), |vertex| position_key(&self.positions[vertex]));
        let around = corners_at(self, &point_of, points);
        let faces: Vec<(Vector3<f32>, f64)> = tabulate(self.triangles.len(), |triangle| {
            let area = self.area_vector(self.triangles[triangle as usize]);
            (area.try_normalize(0.0).unwrap_or_default().cast(), area.norm())
        });
        let groups = self.smoothing_groups();
        let at_run = |first: u32| {
            let run = (first..(first + RUN).min(points as u32)).map(|point| around.of(point));
            // Gathered in a loop of their own, so that the cache misses overlap.
            let gathered = Vec::from_iter(run.clone().flatten().map(|&at| faces[at as usize / 3]));
            let mut rest = &gathered[..];
            let mut normals = Vec::with_capacity(gathered.len());
            for corners in run {
                let all = rest.split_off(..corners.len()).unwrap_or_default();
                normals.extend(all.iter().zip(corners).map(|(&(own, _), &corner)| {
                    let is_smooth_with = |normal: &Vector3<f32>, other: u32| match groups {
                        Some(groups) => {
                            let group = groups[corner as usize / 3];
                            group != 0.0 && group == groups[other as usize / 3]
                        }
                        None => normal.dot(&own) >= least_cosine,
                    };
                    let step = all.len().div_ceil(MOST_COMPARED);
                    let mut sum = Vector3::<f64>::zeros();
                    for ((normal, area), &other) in all.iter().zip(corners).step_by(step) {
                        if is_smooth_with(normal, other) {
                            sum += normal.cast() * *area;
                        }
                    }
                    (corner, sum.try_normalize(0.0).map_or(own, |sum| sum.cast()).into())
                }));
            }
            normals
        };
        let mut normals = vec![[0.0; 3]; 3 * self.triangles.len()];
        let runs = (0..points as u32).step_by(RUN as usize);
        let Ok(()) = pipeline(runs, at_run, |found: Vec<(u32, [f32; 3])>| {
            for (corner, normal) in found {
                normals[corner as usize] = normal;
            }
            Ok::<_, std::convert::Infallible>(())
        });
        normals
    }
}
