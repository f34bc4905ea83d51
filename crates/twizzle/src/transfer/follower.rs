//! The meshes that are to get the targets, as one net of points.

use super::Vector;
use super::placement::Placement;
use crate::Mesh;
use crate::model::{Members, position_key, weld};
use crate::spatial::Pieces;

pub(super) struct Follower {
    /// In the surface's space. Vertices in one place are one point, so that seams stay shut.
    pub points: Vec<Vector>,
    /// For the vertices of all the meshes, end to end.
    pub point_of: Vec<u32>,
    /// Of vertices, not points.
    pub triangles: Vec<[u32; 3]>,
    /// Unit normals from the faces, or zero.
    pub normals: Vec<Vector>,
    /// Inside a surface, each comes once, and on a border only those ahead do.
    pub neighbors: Members,
}

impl Follower {
    pub fn new(meshes: &[&Mesh], placement: &Placement) -> Self {
        let mut positions = Vec::new();
        let mut triangles = Vec::new();
        for mesh in meshes {
            let first = positions.len() as u32;
            triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|it| first + it)));
            positions.extend(&mesh.positions);
        }
        let (point_of, count) = weld(positions.len(), |vertex| position_key(&positions[vertex]));
        let mut points = vec![Vector::zeros(); count];
        for (&point, &position) in point_of.iter().zip(&positions) {
            points[point as usize] = placement.place(position);
        }
        let faces =
            Vec::from_iter(triangles.iter().map(|it| it.map(|vertex| point_of[vertex as usize])));
        let mut normals = vec![Vector::zeros(); count];
        for face in &faces {
            let [a, b, c] = face.map(|point| points[point as usize]);
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
            for &point in face {
                normals[point as usize] += normal;
            }
        }
        for normal in &mut normals {
            // The two sides of a card cancel.
            *normal = normal.try_normalize(0.1).unwrap_or_default();
        }
        let edges = faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        Self { neighbors: Members::new(count, edges), points, point_of, triangles, normals }
    }

    /// Each point's connected piece, counted from 0.
    pub fn pieces(&self) -> Vec<u32> {
        let mut pieces = Pieces::default();
        pieces.reset(self.points.len());
        for point in 0..self.points.len() {
            for &neighbor in self.neighbors.of(point as u32) {
                pieces.join(point, neighbor as usize);
            }
        }
        pieces.numbered().to_vec()
    }
}
