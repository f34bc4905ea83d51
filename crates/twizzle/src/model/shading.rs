//! Normals from faces, with no seam where vertices are split and no blur where they are creased.

use std::hash::Hash;

use nalgebra::{UnitQuaternion, Vector3};
use rustc_hash::FxHashMap;

use super::{Mesh, Seams};

/// Numbers the distinct keys from 0, and returns each item's number and how many there are.
pub(crate) fn weld<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> (Vec<u32>, usize) {
    let mut known = FxHashMap::with_capacity_and_hasher(keys.size_hint().0 / 2, Default::default());
    let numbers = keys.map(|key| {
        let next = known.len() as u32;
        *known.entry(key).or_insert(next)
    });
    (numbers.collect(), known.len())
}

/// The same for zero and minus zero.
pub(crate) fn position_key(position: &[f32; 3]) -> [u32; 3] {
    position.map(|value| (value + 0.0).to_bits())
}

/// The items in each of several groups.
struct Members {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Members {
    fn new(groups: usize, memberships: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; groups + 2];
        memberships.clone().for_each(|(group, _)| starts[group as usize + 2] += 1);
        (2..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let mut items = vec![0; starts[groups + 1] as usize];
        for (group, item) in memberships {
            items[starts[group as usize + 1] as usize] = item;
            starts[group as usize + 1] += 1;
        }
        Self { starts, items }
    }

    fn triangles_of(mesh: &Mesh, group_of: &[u32], groups: usize) -> Self {
        Self::new(
            groups,
            mesh.triangles
                .as_flattened()
                .iter()
                .enumerate()
                .map(|(corner, &vertex)| (group_of[vertex as usize], (corner / 3) as u32)),
        )
    }

    fn of(&self, group: u32) -> &[u32] {
        &self.items[self.starts[group as usize] as usize..self.starts[group as usize + 1] as usize]
    }
}

/// Turns a mesh's own normals as far as the faces round them turn when its vertices move.
pub(crate) struct Reshading<'a> {
    mesh: &'a Mesh,
    /// Vertices in one place with one normal make a group.
    group_of: Vec<u32>,
    vertices: Members,
    triangles: Members,
}

impl<'a> Reshading<'a> {
    /// `mesh` must have normals.
    pub fn new(mesh: &'a Mesh) -> Self {
        let coarse = |normal: &[f32; 3]| normal.map(|value| (value * 50.0 + 0.25).round() as i16);
        let (group_of, groups) =
            weld(mesh.positions.iter().map(position_key).zip(mesh.normals.iter().map(coarse)));
        let vertices = Members::new(groups, group_of.iter().copied().zip(0..));
        Self { mesh, vertices, triangles: Members::triangles_of(mesh, &group_of, groups), group_of }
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

    /// The corners of every triangle that touches these vertices or their copies.
    pub fn corners_round(&self, vertices: &[u32]) -> impl Iterator<Item = u32> {
        let triangles = self
            .groups(vertices.iter().copied())
            .into_iter()
            .flat_map(|group| self.triangles.of(group));
        triangles.flat_map(|&triangle| self.mesh.triangles[triangle as usize])
    }

    fn groups(&self, vertices: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut groups: Vec<u32> = vertices.map(|vertex| self.group_of[vertex as usize]).collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    /// The normals of `vertices` once each vertex is at `moved(vertex)`.
    pub fn normals(&self, vertices: &[u32], moved: impl Fn(u32) -> [f32; 3]) -> Vec<[f32; 3]> {
        let mut turns = FxHashMap::default();
        let mut turn = |group: u32| {
            *turns.entry(group).or_insert_with(|| {
                let triangles = self
                    .triangles
                    .of(group)
                    .iter()
                    .map(|&triangle| self.mesh.triangles[triangle as usize]);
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
    /// radians, and sharp across the rest, where vertices are split.
    #[must_use]
    pub fn with_smooth_normals(mut self, crease: f32) -> Self {
        /// Past this many faces round a point, comparing each with each would be slow.
        const MOST_COMPARED: usize = 64;
        if !self.normals.is_empty() || self.triangles.is_empty() {
            return self;
        }
        let (point_of, points) = weld(self.positions.iter().map(position_key));
        let around = Members::triangles_of(&self, &point_of, points);
        let faces: Vec<(Vector3<f32>, f64)> =
            crate::parallel::made(self.triangles.len(), |triangle| {
                let area = self.area_vector(self.triangles[triangle as usize]);
                (area.try_normalize(0.0).unwrap_or_default().cast(), area.norm())
            });
        let least_cosine = crease.cos();
        let normals: Vec<[[f32; 3]; 3]> = crate::parallel::made(self.triangles.len(), |triangle| {
            let own = faces[triangle as usize].0;
            self.triangles[triangle as usize].map(|vertex| {
                let all = around.of(point_of[vertex as usize]);
                let alike = all
                    .iter()
                    .step_by(all.len().div_ceil(MOST_COMPARED))
                    .map(|&other| faces[other as usize])
                    .filter(|other| other.0.dot(&own) >= least_cosine);
                alike
                    .map(|(normal, area)| normal.cast::<f64>() * area)
                    .sum::<Vector3<f64>>()
                    .try_normalize(0.0)
                    .map_or(own, |sum| sum.cast())
                    .into()
            })
        });

        let (mut seams, mut triangles, lines) = (
            Seams::default(),
            std::mem::take(&mut self.triangles),
            std::mem::take(&mut self.lines),
        );
        for (corner, normal) in triangles.as_flattened_mut().iter_mut().zip(normals.as_flattened())
        {
            *corner = seams.corner(*corner, position_key(normal));
        }
        let keys = seams.finish(&mut self, triangles.as_flattened_mut().iter_mut());
        Self {
            normals: keys
                .into_iter()
                .map(|key| key.unwrap_or_default().map(f32::from_bits))
                .collect(),
            triangles,
            lines,
            ..self
        }
    }
}
