//! Finds the ends of a model that a stack brings together, or to a point.

use rustc_hash::FxHashMap;

use super::points::vectors;
use super::surface::{HalfEdge, Surface};
use crate::Bounds;
use crate::spatial::Pieces;
use crate::spatial::boxes::{BoxTree, around, touch};

/// Ends meet if they are within the tolerance, and within this share of the model's size.
const WIDEST_GAP: f32 = 1e-3;

/// A point is on an end if it is within this share of the model's length.
const ON_END: f32 = 1e-5;

/// Each pass halves what is left of the points that lack a partner.
const MOST_PASSES: usize = 32;

/// What is to be welded.
#[derive(Default)]
pub(super) struct Joints {
    /// Points, each with the one whose place it takes. That one is listed too.
    pub points: FxHashMap<u32, u32>,
    /// The caps between them.
    pub faces: Vec<u32>,
}

/// The model's two ends along one step's axis.
struct Ends {
    step: usize,
    stations: [f32; 2],
    slack: f32,
    /// The widest gap that is closed.
    reach: f32,
}

/// Gives ends that meet the same points along their rims.
pub(super) fn join(surface: &mut Surface, tolerance: f32) -> Joints {
    let mut joints = Joints::default();
    for step in 0..surface.points.steps.len() {
        let points = &surface.points;
        let stations = points.along[step]
            .iter()
            .fold([f32::MAX, f32::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
        let length = stations[1] - stations[0];
        let reach = (1.1 * tolerance).min(WIDEST_GAP * points.size);
        let ends = Ends { step, stations, slack: ON_END * length + 2.0 * points.shortest, reach };
        if length > 8.0 * reach.max(ends.slack) {
            ends.join(surface, &mut joints);
        }
    }
    joints
}

impl Ends {
    fn end_of(&self, surface: &Surface, point: u32) -> Option<usize> {
        let at = surface.points.along[self.step][point as usize];
        self.stations.iter().position(|station| (at - station).abs() <= self.slack)
    }

    fn join(&self, surface: &mut Surface, joints: &mut Joints) {
        let mut boxes: [Option<Bounds>; 2] = [None; 2];
        for (&moved, point) in surface.points.moved.iter().zip(0..) {
            if let Some(end) = self.end_of(surface, point) {
                let own = Bounds { min: moved.into(), max: moved.into() };
                boxes[end] = Some(boxes[end].map_or(own, |others| others.union(own)));
            }
        }
        let [Some(low), Some(high)] = boxes else { return };
        let is_tip = [low, high].map(|end| end.size().max() <= 16.0 * surface.points.shortest);
        let may_meet = touch(&low.grown(self.reach), &high);
        if !may_meet && is_tip == [false; 2] {
            return;
        }
        let mut pairs = Vec::new();
        let (mut rims, mut caps) = self.rims_and_caps(surface, joints);
        for _ in 0..if may_meet && is_tip == [false; 2] { MOST_PASSES } else { 0 } {
            if !self.pair_up(surface, &rims, &mut pairs) {
                break;
            }
            (rims, caps) = self.rims_and_caps(surface, joints);
        }
        for &half in &rims {
            let [a, b, _] = surface.points_of(half);
            if self.end_of(surface, a).is_some_and(|end| is_tip[end]) {
                pairs.push([a, b]);
            }
        }
        accept(surface, &rims, &caps, &pairs, joints);
    }

    /// The half-edges along which the sides reach an end, and the faces that lie in one.
    fn rims_and_caps(&self, surface: &Surface, joints: &Joints) -> (Vec<HalfEdge>, Vec<u32>) {
        let mut rims = Vec::new();
        let mut caps = Vec::new();
        for (face, number) in surface.faces.iter().zip(0..) {
            // An earlier step on the same axis may have found these ends already.
            let ends = face.points.map(|point| {
                self.end_of(surface, point).filter(|_| !joints.points.contains_key(&point))
            });
            if ends[0].is_some() && ends == [ends[0]; 3] {
                caps.push(number);
            } else if !face.is_segment() {
                let sides = (0..3)
                    .filter(|&side| ends[side].is_some() && ends[side] == ends[(side + 1) % 3]);
                rims.extend(sides.map(|side| HalfEdge::new(number, side)));
            }
        }
        (rims, caps)
    }

    /// Replaces `pairs` with the rims' points that lie on each other. Where a point lies on the
    /// middle of an edge, it splits that instead, and returns `true`.
    fn pair_up(&self, surface: &mut Surface, rims: &[HalfEdge], pairs: &mut Vec<[u32; 2]>) -> bool {
        let scale = surface.points.size.recip();
        let places = |half: HalfEdge| {
            vectors(&surface.points.moved, surface.points_of(half)).map(|place| place * scale)
        };
        let end_of = |half: HalfEdge| self.end_of(surface, surface.points_of(half)[0]);
        let boxes = Vec::from_iter(rims.iter().map(|&half| {
            let [a, b, _] = places(half);
            around([a, b, b]).grown(self.reach * scale)
        }));
        let tree = BoxTree::new(&boxes);
        // Where shells overlap, their rims cross. A loop only meets one that fills the same box.
        let loops = loop_boxes(surface, rims, &boxes);
        let are_alike = |a: Bounds, b: Bounds| {
            (a.min - b.min).amax().max((a.max - b.max).amax()) <= 2.0 * self.reach * scale
        };
        let mut splits = vec![0_f32; rims.len()];
        pairs.clear();
        for (&half, &own_loop) in rims.iter().zip(&loops) {
            for (place, point) in places(half).into_iter().zip(surface.points_of(half)).take(2) {
                let mut nearest = (self.reach * scale, None);
                tree.visit(around([place; 3]), &mut |item| {
                    let [a, b, _] = places(rims[item as usize]);
                    let t = ((place - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0);
                    let gap = (a + (b - a) * t - place).norm();
                    if gap < nearest.0
                        && end_of(rims[item as usize]) != end_of(half)
                        && are_alike(own_loop, loops[item as usize])
                    {
                        nearest = (gap, Some((item as usize, t, (b - a).norm())));
                    }
                });
                let (gap, Some((rim, t, length))) = nearest else { continue };
                if t.min(1.0 - t) * length <= gap.max(16.0 * surface.points.shortest * scale) {
                    pairs.push([point, surface.points_of(rims[rim])[usize::from(t > 0.5)]]);
                } else if (t - 0.5).abs() < (splits[rim] - 0.5).abs() {
                    splits[rim] = t;
                }
            }
        }
        let count = surface.faces.len();
        let edges = Vec::from_iter(rims.iter().map(|&half| surface.points_of(half)));
        for ((&half, t), edge) in rims.iter().zip(splits).zip(edges) {
            // Another split may have taken this half-edge's face.
            if t > 0.0 && surface.points_of(half) == edge {
                surface.link();
                surface.split(half, t);
            }
        }
        surface.points.deform_new();
        surface.faces.len() > count
    }
}

/// For each rim, the box round all that are joined to it.
fn loop_boxes(surface: &Surface, rims: &[HalfEdge], boxes: &[Bounds]) -> Vec<Bounds> {
    let mut loops = Pieces::default();
    loops.reset(rims.len());
    let mut first_at = FxHashMap::<u32, u32>::default();
    for (&half, rim) in rims.iter().zip(0..) {
        for &point in &surface.points_of(half)[..2] {
            loops.join(*first_at.entry(point).or_insert(rim) as usize, rim as usize);
        }
    }
    let mut wholes = boxes.to_vec();
    for (rim, &own) in boxes.iter().enumerate() {
        wholes[loops.root(rim)] = wholes[loops.root(rim)].union(own);
    }
    Vec::from_fn(rims.len(), |rim| wholes[loops.root(rim)])
}

/// Adds each set of touching ends to the joints, if all its rims have closed up.
fn accept(
    surface: &Surface,
    rims: &[HalfEdge],
    caps: &[u32],
    pairs: &[[u32; 2]],
    joints: &mut Joints,
) {
    let count = surface.points.rest.len();
    let mut same = Pieces::default();
    let mut sets = Pieces::default();
    same.reset(count);
    sets.reset(count);
    for &[a, b] in pairs {
        same.join(a as usize, b as usize);
        sets.join(a as usize, b as usize);
    }
    for &cap in caps {
        let [a, b, c] = surface.faces[cap as usize].points.map(|point| point as usize);
        sets.join(a, b);
        sets.join(a, c);
    }
    let mut uses = FxHashMap::<[u32; 2], u32>::default();
    for &half in rims {
        let [a, b, _] = surface.points_of(half).map(|point| point as usize);
        sets.join(a, b);
        *uses.entry([same.root(a) as u32, same.root(b) as u32]).or_default() += 1;
    }
    // A set must have a pair, and no rim that is left open or that more than two faces would share.
    let mut is_welded = vec![false; count];
    for &[a, _] in pairs {
        is_welded[sets.root(a as usize)] = true;
    }
    for (&[a, b], &times) in &uses {
        is_welded[sets.root(a as usize)] &= a == b || (times == 1 && uses.contains_key(&[b, a]));
    }
    for &point in pairs.as_flattened() {
        if is_welded[sets.root(point as usize)] {
            joints.points.insert(point, same.root(point as usize) as u32);
        }
    }
    for &cap in caps {
        if is_welded[sets.root(surface.faces[cap as usize].points[0] as usize)] {
            joints.faces.push(cap);
        }
    }
}
