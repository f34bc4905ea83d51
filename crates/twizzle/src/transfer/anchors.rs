//! Picks the place on the surface that each point follows.
//!
//! The closest is right nearly everywhere. But where two sheets almost touch, as lips, eyelids and
//! fingers do, it can be on the other one. Normals and neighbours then decide.

use super::Vector;
use super::closest::{FACING, Query};
use super::follower::Follower;
use super::surface::{Anchor, Surface};
use crate::model::Members;
use crate::parallel::tabulate;

/// A piece is a second skin if its normals' mean cosine with the surface's can be brought over
/// this. Those of hair and of thick clothes point all ways, and say nothing.
const SKIN: f32 = 0.5;

/// Under this mean cosine with the closest triangles, a piece is inside out.
const INSIDE_OUT: f32 = -0.3;

/// How many times farther off than the closest a better place may be.
const DETOUR: f32 = 4.0;

/// Distances under this share of the size count as touching.
const TOUCHING: f32 = 1e-4;

/// What facing the same way is worth, against having all neighbours on one's side.
const WEIGHT_OF_NORMALS: f32 = 1.5;

/// A wrong patch loses about one ring of points in each round.
const MOST_ROUNDS: usize = 64;

/// The most neighbours that are asked. Only the pole of a fan has more.
const MOST_NEIGHBORS: usize = 16;

/// One anchor for each point. This adds points where the follower has to part with the surface.
pub(super) fn choose(surface: &Surface, follower: &mut Follower, reach: f32) -> Vec<Anchor> {
    let mut anchors = surface.closest(&follower.points);
    let touching = TOUCHING * surface.moving.size().norm();
    let pieces = follower.pieces();
    face_the_same_way(surface, follower, &pieces, &mut anchors, reach, touching);
    Judge { surface, follower, reach, touching }.settle(&mut anchors);
    super::bristles::root(follower, &pieces, &mut anchors, surface.moving.size().norm());
    open_slits(surface, follower, &mut anchors, touching);
    anchors
}

/// Moves points to a sheet close by that faces their way, if the closest does not. Pieces that are
/// no skin stay as they are, and lose their normals.
fn face_the_same_way(
    surface: &Surface,
    follower: &mut Follower,
    pieces: &[u32],
    anchors: &mut [Anchor],
    reach: f32,
    touching: f32,
) {
    let near = Vec::from_iter((0..anchors.len()).filter(|&point| anchors[point].distance < reach));
    let means = |value: &dyn Fn(usize) -> f32| {
        let mut sums = vec![(0.0, 0.0); pieces.iter().max().map_or(0, |&last| last as usize + 1)];
        for &point in &near {
            let (sum, count) = &mut sums[pieces[point] as usize];
            *sum += f64::from(value(point));
            *count += 1.0;
        }
        Vec::from_iter(sums.into_iter().map(|(sum, count)| (sum / count) as f32))
    };
    let Follower { points, normals, .. } = follower;
    let cosine =
        |normal: Vector, anchor: &Anchor| normal.dot(&surface.normals[anchor.triangle as usize]);
    let cosines = means(&|point| cosine(normals[point], &anchors[point]));
    for &point in near.iter().filter(|&&point| cosines[pieces[point] as usize] < INSIDE_OUT) {
        normals[point] = -normals[point];
    }

    let distances = means(&|point| anchors[point].distance);
    let is_averted = |&point: &usize| {
        normals[point] != Vector::zeros() && cosine(normals[point], &anchors[point]) < FACING
    };
    let averted = Vec::from_iter(near.iter().copied().filter(is_averted));
    let others = surface.answer(&Vec::from_iter(averted.iter().map(|&point| {
        let usual = anchors[point].distance.max(distances[pieces[point] as usize]);
        Query { point: points[point], normal: normals[point], within: DETOUR * usual + touching }
    })));
    let others = tabulate(others.len(), |number| {
        let point = averted[number as usize];
        let other = surface.slide(others[number as usize]?.triangle, points[point]);
        (cosine(normals[point], &other) >= FACING).then_some(other)
    });
    let mut facing = anchors.to_vec();
    for (&point, other) in averted.iter().zip(others) {
        facing[point] = other.unwrap_or(facing[point]);
    }

    let cosines = means(&|point| cosine(normals[point], &facing[point]));
    for &point in &near {
        if cosines[pieces[point] as usize] > SKIN {
            anchors[point] = facing[point];
        } else {
            normals[point] = Vector::zeros();
        }
    }
}

struct Judge<'a> {
    surface: &'a Surface,
    follower: &'a Follower,
    reach: f32,
    touching: f32,
}

impl Judge<'_> {
    fn cosine(&self, point: usize, anchor: &Anchor) -> f32 {
        self.follower.normals[point].dot(&self.surface.normals[anchor.triangle as usize])
    }

    fn neighbors(&self, point: usize) -> impl Iterator<Item = usize> + Clone {
        self.follower.neighbors.of(point as u32).iter().take(MOST_NEIGHBORS).map(|&it| it as usize)
    }

    /// Lets points join their neighbours' sheets until none wants to.
    fn settle(&self, anchors: &mut [Anchor]) {
        let wants = tabulate(anchors.len(), |point| self.better(point as usize, anchors).is_some());
        let mut waiting = Vec::from_iter((0..anchors.len()).filter(|&point| wants[point]));
        for _ in 0..MOST_ROUNDS {
            for point in std::mem::take(&mut waiting) {
                if let Some(better) = self.better(point, anchors) {
                    anchors[point] = better;
                    waiting.extend(self.neighbors(point));
                }
            }
            waiting.sort_unstable();
            waiting.dedup();
        }
    }

    /// A place on a neighbour's sheet that suits the point better than its own.
    fn better(&self, point: usize, anchors: &[Anchor]) -> Option<Anchor> {
        let surface = self.surface;
        let own = &anchors[point];
        let neighbors = self.neighbors(point).map(|neighbor| &anchors[neighbor]);
        let mut strangers = neighbors.clone().filter(|other| !surface.touch(own, other)).peekable();
        strangers.peek().filter(|_| own.distance < self.reach)?;
        let usual = neighbors.clone().fold(own.distance, |most, other| most.max(other.distance));
        let own_motion = surface.motion(own);
        strangers.find_map(|stranger| {
            if surface.motion(stranger) == own_motion {
                return None;
            }
            let rival = surface.slide(stranger.triangle, self.follower.points[point]);
            if surface.touch(own, &rival) || rival.distance > DETOUR * usual + self.touching {
                return None;
            }
            let rival_motion = surface.motion(&rival);
            let mut votes = 0.0;
            let mut voters = 0.0;
            for motion in neighbors.clone().map(|other| surface.motion(other)) {
                let [to_own, to_rival] = [own_motion, rival_motion].map(|it| (it - motion).norm());
                votes += (to_own - to_rival) / (to_own + to_rival).max(f32::MIN_POSITIVE);
                voters += 1.0;
            }
            let facing = self.cosine(point, &rival) - self.cosine(point, own);
            // From -1 to 1. It keeps a point that lies on the surface from leaving it for a near tie.
            let nearness = (own.distance - rival.distance) / (DETOUR * usual + self.touching);
            (votes / voters + WEIGHT_OF_NORMALS * facing + nearness > 0.0).then_some(rival)
        })
    }
}

/// Vertices in one place are a seam, unless the surface parts just there: closed lips may touch
/// exactly. Each then goes with the side that its own triangles lie on.
fn open_slits(
    surface: &Surface,
    follower: &mut Follower,
    anchors: &mut Vec<Anchor>,
    touching: f32,
) {
    /// The share of the way into its own triangles from which a vertex looks for its side.
    const INWARD: f32 = 0.5;
    /// The weight of a slit's points in an anchor that lies on it.
    const ON_SLIT: f32 = 0.25;
    if !surface.is_on_slit.contains(&true) {
        return;
    }
    let Follower { points, point_of, triangles, .. } = follower;
    let mut sides = vec![(Vector::zeros(), Vector::zeros(), 0.0); point_of.len()];
    for triangle in triangles.iter() {
        let [a, b, c] = triangle.map(|vertex| points[point_of[vertex as usize] as usize]);
        for &vertex in triangle {
            let (centers, normal, count) = &mut sides[vertex as usize];
            *centers += (a + b + c) / 3.0;
            *normal += (b - a).cross(&(c - a));
            *count += 1.0;
        }
    }
    let copies = Members::new(points.len(), point_of.iter().copied().zip(0..));
    let mut vertices = Vec::new();
    let mut queries = Vec::new();
    for (point, anchor) in anchors.iter().enumerate() {
        let corners = surface.corners(anchor).into_iter().zip(anchor.weights);
        let on_slit: f32 = corners
            .filter(|&(corner, _)| surface.is_on_slit[corner as usize])
            .map(|(_, weight)| weight)
            .sum();
        let copies = copies.of(point as u32);
        for &vertex in
            copies.iter().take(MOST_NEIGHBORS).filter(|_| on_slit > ON_SLIT && copies.len() > 1)
        {
            let (centers, normal, count) = sides[vertex as usize];
            let Some(normal) = normal.try_normalize(0.0) else { continue };
            let inward = (centers / count - points[point]) * INWARD;
            vertices.push(vertex as usize);
            queries.push(Query {
                point: points[point] + inward,
                normal,
                within: DETOUR * (anchor.distance + inward.norm()),
            });
        }
    }
    // The point in hand, and the first of the anchors that were added for it.
    let mut twins = (usize::MAX, 0);
    for (vertex, side) in vertices.into_iter().zip(surface.answer(&queries)) {
        let point = point_of[vertex] as usize;
        let Some(own) = side.map(|side| surface.slide(side.triangle, points[point])) else {
            continue;
        };
        if own.distance > DETOUR * anchors[point].distance + touching
            || surface.shares_side(&own, &anchors[point])
        {
            continue;
        } else if twins.0 != point {
            twins = (point, anchors.len());
        }
        let twin = anchors[twins.1..].iter().position(|twin| surface.shares_side(twin, &own));
        point_of[vertex] = twin.map_or(anchors.len(), |twin| twins.1 + twin) as u32;
        if twin.is_none() {
            anchors.push(own);
            points.push(points[point]);
        }
    }
}
