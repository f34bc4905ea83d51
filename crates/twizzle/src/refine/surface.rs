//! All of a model's triangles and lines, with their neighbours, being split and flipped.

use super::metric::Metric;
use super::points::Points;
use crate::{Deformer, Model};

pub(super) const NONE: u32 = u32::MAX;

/// A vertex at `t` between two earlier ones. Vertices are counted through all the parts.
#[derive(Clone, Copy)]
pub(super) struct EdgeSplit {
    pub parents: [u32; 2],
    pub t: f32,
    pub point: u32,
}

/// One face's side of an edge. Side `i` runs from corner `i` to the next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct HalfEdge(u32);

impl HalfEdge {
    #[inline]
    pub fn new(face: u32, side: usize) -> Self {
        Self(face << 2 | side as u32)
    }

    #[inline]
    pub fn face(self) -> u32 {
        self.0 >> 2
    }

    /// Its start's corner, its end's, and the third.
    #[inline]
    pub fn corners(self) -> [usize; 3] {
        // A match would be a jump that no processor can predict.
        let side = (self.0 & 3) as usize;
        [side.min(2), [1, 2, 0, 0][side], [2, 0, 1, 1][side]]
    }

    /// The side of the same face that is one or two further on.
    #[inline]
    pub fn turned(self, sides: usize) -> Self {
        Self::new(self.face(), self.corners()[sides])
    }
}

/// What a face is a piece of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// The triangle with this number in its part or, after flips, one just like it.
    Triangle(u32),
    Line,
    Outline,
}

/// What flips need to know of a face, which comes first and fits a cache line.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Face {
    /// A line repeats its second point, and so does a triangle with two corners in one place.
    pub points: [u32; 3],
    /// The half-edges on one edge form a ring, however many there are. These follow each side in its ring.
    next: [HalfEdge; 3],
    previous: [HalfEdge; 3],
    /// Its flat region, or [`NONE`] until it has needed one.
    pub region: u32,
    pub metric: Metric,
    pub vertices: [u32; 3],
}

/// How far a face is from the true surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    pub error: f32,
    /// The volume in between, in tolerances times the model's size squared.
    pub missed: f32,
}

impl Face {
    /// Whether only its first side counts.
    #[inline]
    pub fn is_segment(&self) -> bool {
        self.points[1] == self.points[2]
    }

    fn sides(&self) -> usize {
        if self.is_segment() { usize::from(self.points[0] != self.points[1]) } else { 3 }
    }
}

pub(super) struct Surface {
    pub points: Points,
    /// For each of the model's own vertices.
    pub point_of: Vec<u32>,
    /// The vertices that follow those.
    pub edge_splits: Vec<EdgeSplit>,
    pub faces: Vec<Face>,
    /// These three have an item for each face.
    pub sources: Vec<Source>,
    pub fits: Vec<Fit>,
    pub is_fresh: Vec<bool>,
    /// The faces that have changed since they were measured.
    pub fresh: Vec<u32>,
    /// The half-edges that the last split has left facing its new point.
    pub facing: Vec<HalfEdge>,
    pub is_linked: bool,
}

impl Surface {
    pub fn new(steps: &[Deformer], model: &Model, tolerance: f32) -> Self {
        let (points, point_of) = Points::new(steps, model, tolerance);
        let mut faces = Vec::with_capacity(model.triangle_count());
        let mut sources = Vec::with_capacity(model.triangle_count());
        let mut first = 0;
        for mesh in model.meshes() {
            let mut add = |vertices: [u32; 3], source: Source| {
                let mut vertices = vertices.map(|vertex| first + vertex);
                let mut points = vertices.map(|vertex| point_of[vertex as usize]);
                while points[1] != points[2] && points[1..].contains(&points[0]) {
                    vertices = [vertices[1], vertices[2], vertices[0]];
                    points = [points[1], points[2], points[0]];
                }
                let alone = [0, 1, 2].map(|side| HalfEdge::new(faces.len() as u32, side));
                faces.push(Face {
                    vertices,
                    points,
                    next: alone,
                    previous: alone,
                    region: NONE,
                    metric: Metric::default(),
                });
                sources.push(source);
            };
            for (&triangle, number) in mesh.triangles.iter().zip(0..) {
                add(triangle, Source::Triangle(number));
            }
            for (lines, source) in [(&mesh.lines, Source::Line), (&mesh.outline, Source::Outline)] {
                for &[a, b] in lines {
                    add([a, b, b], source);
                }
            }
            first += mesh.positions.len() as u32;
        }
        Self {
            points,
            point_of,
            edge_splits: Vec::new(),
            fits: vec![Fit::default(); faces.len()],
            is_fresh: vec![false; faces.len()],
            faces,
            sources,
            fresh: Vec::new(),
            facing: Vec::new(),
            is_linked: false,
        }
    }

    /// Finds the neighbours. A model that needs no change is spared this.
    pub fn link(&mut self) {
        if std::mem::replace(&mut self.is_linked, true) {
            return;
        }
        // Each half-edge is chained to its lower point. Within a chain, the higher point tells the edge.
        let mut chains = vec![NONE; self.points.rest.len()];
        let mut links = vec![[NONE; 2]; 4 * self.faces.len()];
        for (face, number) in self.faces.iter().zip(0..) {
            for half in (0..face.sides()).map(|side| HalfEdge::new(number, side)) {
                let [a, b, _] = half.corners().map(|corner| face.points[corner]);
                links[half.0 as usize] =
                    [std::mem::replace(&mut chains[a.min(b) as usize], half.0), a.max(b)];
            }
        }
        let mut met = vec![(NONE, HalfEdge::default()); chains.len()];
        for (mut half, low) in chains.into_iter().zip(0..) {
            while half != NONE {
                let [next, high] = links[half as usize];
                match &mut met[high as usize] {
                    (known, first) if *known == low => self.join_ring(HalfEdge(half), *first),
                    unknown => *unknown = (low, HalfEdge(half)),
                }
                half = next;
            }
        }
    }

    #[inline]
    pub fn face(&self, half: HalfEdge) -> &Face {
        &self.faces[half.face() as usize]
    }

    /// A half-edge's start, its end, and its face's third point.
    #[inline]
    pub fn points_of(&self, half: HalfEdge) -> [u32; 3] {
        let [a, b, c] = half.corners();
        let points = &self.face(half).points;
        [points[a], points[b], points[c]]
    }

    /// The next half-edge on the same edge, which on a border is itself.
    #[inline]
    pub fn neighbor(&self, half: HalfEdge) -> HalfEdge {
        self.face(half).next[half.corners()[0]]
    }

    /// The other half-edge, if an edge has just two and they run opposite ways.
    #[inline]
    pub fn twin(&self, half: HalfEdge) -> Option<HalfEdge> {
        let other = self.neighbor(half);
        let is_pair = other == self.face(half).previous[half.corners()[0]];
        (is_pair && self.points_of(other)[0] == self.points_of(half)[1]).then_some(other)
    }

    /// The twin across an edge that may be flipped: one inside a region, and not along a range's end.
    #[inline]
    pub fn free_twin(&self, half: HalfEdge) -> Option<HalfEdge> {
        let region = self.face(half).region;
        let [a, b, c] = self.points_of(half);
        let on_ends = |point: u32| self.points.on_ends[point as usize];
        // A face that lies in the end has no crease.
        let is_crease = on_ends(a) & on_ends(b) & !on_ends(c) != 0;
        self.twin(half)
            .filter(|&twin| region != NONE && self.face(twin).region == region && !is_crease)
    }

    /// Reads the faces and points round a half-edge. Doing so for many at once, before any is
    /// worked on, lets their cache misses overlap.
    #[inline]
    pub fn prefetch(&self, half: HalfEdge) {
        let twin = self.neighbor(half);
        for outer in [half.turned(1), half.turned(2), twin.turned(1), twin.turned(2)] {
            if let Some(face) = self.faces.get(self.neighbor(outer).face() as usize) {
                std::hint::black_box(face.points[0] ^ face.vertices[2]);
            }
        }
    }

    #[inline]
    fn chain(&mut self, first: HalfEdge, second: HalfEdge) {
        self.faces[first.face() as usize].next[first.corners()[0]] = second;
        self.faces[second.face() as usize].previous[second.corners()[0]] = first;
    }

    #[inline]
    fn join_ring(&mut self, half: HalfEdge, ring: HalfEdge) {
        let after = self.neighbor(ring);
        self.chain(ring, half);
        self.chain(half, after);
    }

    /// Gives one half-edge's place in its ring to another.
    #[inline]
    fn replace(&mut self, old: HalfEdge, new: HalfEdge) {
        let [before, after] = [self.face(old).previous[old.corners()[0]], self.neighbor(old)];
        if after == old {
            return self.chain(new, new);
        }
        self.chain(before, new);
        self.chain(new, after);
    }

    #[inline]
    fn pair(&mut self, a: HalfEdge, b: HalfEdge) {
        self.chain(a, b);
        self.chain(b, a);
    }

    #[inline]
    pub fn refresh(&mut self, face: u32) {
        if !std::mem::replace(&mut self.is_fresh[face as usize], true) {
            self.fresh.push(face);
        }
    }

    /// Whether a split would put a point on the third corner of a face that has no area.
    pub fn lands_on_corner(&self, half: HalfEdge, t: f32) -> bool {
        let [from, to, apex] = self.points.at_rest(self.points_of(half));
        let opposite = self.points.at_rest(self.points_of(self.neighbor(half)))[2];
        let point = from + (to - from) * t;
        (apex - point).amax().min((opposite - point).amax()) < 2.0 * self.points.shortest
    }

    /// Splits every face on an edge at `t` along one of its half-edges, and returns the new point.
    pub fn split(&mut self, start: HalfEdge, t: f32) -> u32 {
        let [from, to, _] = self.points_of(start);
        let point = self.points.add([from, to], t);
        let first_split = self.edge_splits.len();
        self.facing.clear();
        // The new edges' rings: from the start to the point, and from there on.
        let mut rings = [None; 2];
        let mut next = Some(start);
        while let Some(half) = next {
            next = Some(self.neighbor(half)).filter(|&next| next != start);
            let [a, b, c] = half.corners();
            let mut front = *self.face(half);
            let is_forward = front.points[a] == from;
            let parents =
                if is_forward { [a, b] } else { [b, a] }.map(|corner| front.vertices[corner]);
            // Faces that share both vertices share the new one. A seam has one for each side.
            let known =
                self.edge_splits[first_split..].iter().rposition(|split| split.parents == parents);
            let split = known.map_or(self.edge_splits.len(), |known| first_split + known);
            if known.is_none() {
                self.edge_splits.push(EdgeSplit { parents, t, point });
            }
            let vertex = (self.point_of.len() + split) as u32;

            let is_segment = front.is_segment();
            let mut back = front;
            for corner in [b, if is_segment { c } else { b }] {
                front.vertices[corner] = vertex;
                front.points[corner] = point;
            }
            back.vertices[a] = vertex;
            back.points[a] = point;
            let added = HalfEdge::new(self.faces.len() as u32, a);
            self.faces[half.face() as usize] = front;
            self.faces.push(back);
            self.sources.push(self.sources[half.face() as usize]);
            self.fits.push(Fit::default());
            self.is_fresh.push(false);
            self.refresh(half.face());
            self.refresh(added.face());
            if !is_segment {
                self.replace(half.turned(1), added.turned(1));
                self.pair(half.turned(1), added.turned(2));
                self.facing.extend([half.turned(2), added.turned(1)]);
            }
            for (ring, piece) in
                rings.iter_mut().zip(if is_forward { [half, added] } else { [added, half] })
            {
                match *ring {
                    Some(ring) => self.join_ring(piece, ring),
                    None => self.chain(piece, *ring.insert(piece)),
                }
            }
        }
        point
    }

    /// Turns the edge between two triangles into their other diagonal. `half` then runs from its
    /// old start to the twin's third point, and likewise `twin`.
    #[inline]
    pub fn flip(&mut self, half: HalfEdge, twin: HalfEdge) {
        for [own, other] in [[half, twin], [twin, half]] {
            let apex = other.corners()[2];
            let Face { vertices, points, .. } = *self.face(other);
            let face = &mut self.faces[own.face() as usize];
            face.vertices[own.corners()[1]] = vertices[apex];
            face.points[own.corners()[1]] = points[apex];
            self.replace(other.turned(1), own);
            self.refresh(own.face());
        }
        self.pair(half.turned(1), twin.turned(1));
    }
}
