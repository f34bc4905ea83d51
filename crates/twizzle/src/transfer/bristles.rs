//! Lashes, hairs and whiskers grow from the surface. All of one follows its root, even where its
//! tip comes closer to other skin.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::follower::Follower;
use super::surface::Anchor;
use crate::model::Members;

/// A root is within this share of the way from a piece's nearest point to its farthest.
const ROOT: f32 = 0.2;

/// A bristle gains at least this much height for each unit of its length.
const RISE: f32 = 0.2;

/// A card has this share of its roots on its border, and under this share of its border rooted.
/// A mask that is fixed all round is no card.
const ROOTS_ON_BORDER: f32 = 0.8;
const BORDER_ROOTED: f32 = 0.6;

/// Any other bristle spans at most this share of the size.
const SMALL: f32 = 0.08;

/// Gives every point of each bristle the anchor of its root.
pub(super) fn root(follower: &Follower, pieces: &[u32], anchors: &mut [Anchor], size: f32) {
    let count = pieces.iter().max().map_or(0, |&last| last + 1);
    let members = Members::new(count as usize, pieces.iter().copied().zip(0..));
    let neighbors = |point: u32| follower.neighbors.of(point);
    // For each point, the way to its root along the piece, and that root.
    let mut ways = vec![(f32::INFINITY, 0); anchors.len()];
    for points in (0..count).map(|piece| members.of(piece)) {
        let height = |point: u32| anchors[point as usize].distance;
        let low = points.iter().fold(f32::INFINITY, |low, &point| low.min(height(point)));
        let high = points.iter().fold(0.0, |high, &point| height(point).max(high));
        let is_root = |point: &u32| height(*point) <= low + ROOT * (high - low);
        if high < 2.0 * low || high < 1e-3 * size {
            continue;
        }
        let is_on_border = |point: &&u32| {
            neighbors(**point).iter().take(16).any(|&other| !neighbors(other).contains(point))
        };
        let border = Vec::from_iter(points.iter().filter(is_on_border).copied());
        let roots = Vec::from_iter(points.iter().copied().filter(is_root));
        let rooted = border.iter().copied().filter(is_root).count() as f32;
        let is_card = rooted >= ROOTS_ON_BORDER * roots.len() as f32
            && rooted < BORDER_ROOTED * border.len() as f32;
        let position = |point: u32| follower.points[point as usize];
        let is_small_strand = points.iter().all(|&point| {
            (position(point) - position(points[0])).norm() < SMALL * size
                && follower.normals[point as usize].norm_squared() == 0.0
        });
        if !(is_card || is_small_strand) {
            continue;
        }

        // Dijkstra's search. The bits of floats from zero up are in their order.
        let mut waiting = BinaryHeap::from_iter(roots.iter().map(|&root| Reverse((0, root, root))));
        while let Some(Reverse((bits, point, root))) = waiting.pop() {
            if ways[point as usize].0.is_infinite() {
                ways[point as usize] = (f32::from_bits(bits), root);
                for &next in neighbors(point) {
                    let length = f32::from_bits(bits) + (position(next) - position(point)).norm();
                    waiting.push(Reverse((length.to_bits(), next, root)));
                }
            }
        }
        let rise: f32 =
            points.iter().map(|&point| height(point) - low - RISE * ways[point as usize].0).sum();
        for &point in points.iter().filter(|_| rise >= 0.0) {
            anchors[point as usize] = anchors[ways[point as usize].1 as usize];
        }
    }
}
