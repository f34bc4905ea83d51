//! All of a model's triangles and lines, being split.

use rustc_hash::FxHashMap;

use super::points::Points;
use super::probe::Verdict;
use crate::{Deformer, Model};

/// A vertex at `t` between two earlier ones. Vertices are counted through all the parts.
#[derive(Clone, Copy)]
pub(super) struct EdgeSplit {
    pub parents: [u32; 2],
    pub t: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Its three vertices. A line repeats its second one.
    pub corners: [u32; 3],
    /// Which of its part's triangles it is a piece of, or `None` for a line.
    pub triangle: Option<u32>,
    /// How far it is from the true surface, or NaN until that is measured.
    pub error: f32,
}

/// An edge that is being split this round, from its lower point to its higher.
struct PendingSplit {
    point: u32,
    t: f32,
    /// The first two vertices that met on it, and theirs in between. Seams bring others.
    first: Option<([u32; 2], u32)>,
}

pub(super) struct Surface<'a> {
    pub points: Points<'a>,
    pub point_of: Vec<u32>,
    pub edge_splits: Vec<EdgeSplit>,
    pub faces: Vec<Face>,
    /// The faces that have not been judged.
    pub fresh: Vec<u32>,
    splits: FxHashMap<[u32; 2], PendingSplit>,
    at_seams: FxHashMap<[u32; 2], u32>,
}

impl<'a> Surface<'a> {
    pub fn new(steps: &'a [Deformer], model: &Model) -> Self {
        let (points, point_of) = Points::new(steps, model);
        let mut faces = Vec::new();
        let mut first = 0;
        for mesh in model.meshes() {
            let triangles =
                (0..).zip(&mesh.triangles).map(|(number, &corners)| (corners, Some(number)));
            let lines = mesh.lines.iter().map(|&[a, b]| ([a, b, b], None));
            faces.extend(triangles.chain(lines).map(|(corners, triangle)| Face {
                corners: corners.map(|corner| first + corner),
                triangle,
                error: f32::NAN,
            }));
            first += mesh.positions.len() as u32;
        }
        let fresh = (0..faces.len() as u32).collect();
        Self {
            points,
            point_of,
            edge_splits: Vec::new(),
            faces,
            fresh,
            splits: Default::default(),
            at_seams: Default::default(),
        }
    }

    pub fn points_of(&self, face: u32) -> [u32; 3] {
        self.faces[face as usize].corners.map(|vertex| self.point_of[vertex as usize])
    }

    /// Acts on a verdict for each fresh face. The faces that this makes are then the fresh ones.
    pub fn split(&mut self, verdicts: &[Verdict]) {
        let mut touched = vec![false; self.points.rest.len()];
        self.splits.clear();
        self.at_seams.clear();
        for (face, verdict) in std::mem::take(&mut self.fresh).into_iter().zip(verdicts) {
            let points = self.points_of(face);
            // A face whose edge is split is judged again anyway.
            self.faces[face as usize].error = verdict.error;
            for (edge, &t) in verdict.splits.iter().enumerate().filter(|(_, t)| **t > 0.0) {
                let a = points[edge];
                let b = points[(edge + 1) % 3];
                let (ends, t) = if a < b { ([a, b], t) } else { ([b, a], 1.0 - t) };
                self.splits.entry(ends).or_insert_with(|| PendingSplit {
                    point: self.points.add(ends, t),
                    t,
                    first: None,
                });
                (touched[a as usize], touched[b as usize]) = (true, true);
            }
        }
        if self.splits.is_empty() {
            return;
        }
        for face in 0..self.faces.len() as u32 {
            let ends = self.points_of(face).map(|point| touched[point as usize]);
            if ends.iter().filter(|&&touched| touched).count() >= 2 {
                self.split_face(face, ends);
            }
        }
        self.points.deform_new();
    }

    fn split_face(&mut self, face: u32, touched: [bool; 3]) {
        let Face { corners, triangle, .. } = self.faces[face as usize];
        let is_line = triangle.is_none();
        let middles = [0, 1, 2].map(|edge| {
            let next = (edge + 1) % 3;
            (touched[edge] && touched[next] && !(is_line && edge > 0))
                .then(|| self.middle([corners[edge], corners[next]]))
                .flatten()
        });
        let length = |edge: usize| {
            let [a, b] = [edge, (edge + 1) % 3]
                .map(|corner| self.points.rest[self.point_of[corners[corner] as usize] as usize]);
            (0..3).map(|axis| f64::from(a[axis] - b[axis]).powi(2)).sum::<f64>().to_bits()
        };
        // Starting with the longest avoids slivers.
        let Some((edge, middle)) = (0..3)
            .filter_map(|edge| Some((edge, middles[edge]?)))
            .max_by_key(|&(edge, _)| length(edge))
        else {
            return;
        };
        let [a, b, apex] = [0, 1, 2].map(|step| corners[(edge + step) % 3]);
        let mut replaced = Some(face);
        let mut add = |corners| {
            let number = replaced.take().unwrap_or(self.faces.len() as u32);
            let face = Face { corners, triangle, error: f32::NAN };
            self.faces
                .get_mut(number as usize)
                .map(|old| *old = face)
                .unwrap_or_else(|| self.faces.push(face));
            self.fresh.push(number);
        };
        if is_line {
            return [[a, middle, middle], [middle, b, b]].into_iter().for_each(add);
        }
        for ([from, to], other) in
            [([b, apex], middles[(edge + 1) % 3]), ([apex, a], middles[(edge + 2) % 3])]
        {
            match other {
                Some(other) => {
                    [[middle, from, other], [middle, other, to]].into_iter().for_each(&mut add)
                }
                None => add([middle, from, to]),
            }
        }
    }

    /// The vertex between two, if their edge is being split.
    fn middle(&mut self, [a, b]: [u32; 2]) -> Option<u32> {
        let parents =
            if self.point_of[a as usize] < self.point_of[b as usize] { [a, b] } else { [b, a] };
        let PendingSplit { point, t, first } =
            self.splits.get_mut(&parents.map(|vertex| self.point_of[vertex as usize]))?;
        let mut add_vertex = || {
            self.edge_splits.push(EdgeSplit { parents, t: *t });
            self.point_of.push(*point);
            self.point_of.len() as u32 - 1
        };
        Some(match *first.get_or_insert_with(|| (parents, add_vertex())) {
            (known, vertex) if known == parents => vertex,
            _ => *self.at_seams.entry(parents).or_insert_with(add_vertex),
        })
    }
}
