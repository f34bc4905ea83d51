//! Measures a field from its surface.

use nalgebra::Vector3;

use super::{COARSE, Field, STEPS, UPRIGHT, unpack};
use crate::Mesh;
use crate::model::color_byte;
use crate::parallel::{for_chunks, join, tabulate};
use crate::real::{lerp, smoothstep};
use crate::sample::Between;
use crate::solid::band::{Band, NONE};
use crate::solid::contour::{NODES, SIDE};
use crate::solid::crossings::Crossings;
use crate::solid::volume::{BRICK, Place, Volume, node_of, place_of, point_of};
use crate::spatial::triangle::{Corners, Triangle};

/// Distances are exact up to the first of these, and fade into the coarse grid's by the second.
const EXACT: f32 = 1.5;
const REACH: f32 = 2.6;

/// Keeps a point that is clamped to the grid inside its last cell.
const INSET: f32 = 1e-3;

/// Normals are left as the facets give them if they are this near the model's on average: 2°.
const UNSEEN_TILT: f32 = 0.035;

impl Field {
    /// `crossings` tell what is inside `surface`, whose `triangles` these are.
    pub fn new(
        surface: &Mesh,
        tilts: &[[f32; 3]],
        triangles: &[Corners],
        crossings: &Crossings,
        bricks: Place,
    ) -> Self {
        let sign = |node: Place| if crossings.windings(node)[0] == 0 { 1.0 } else { -1.0 };
        let has_colors = !surface.colors.is_empty();
        let summed_tilt: f32 = tilts.iter().map(|&tilt| Vector3::from(tilt).norm()).sum();
        let has_looks = has_colors || summed_tilt > UNSEEN_TILT * tilts.len() as f32;
        let look = |vertex: usize, [x, y, z]: [f32; 3]| {
            let [red, green, blue, alpha] = surface.colors.get(vertex).copied().unwrap_or([1.0; 4]);
            [red, green, blue, alpha, UPRIGHT + x, UPRIGHT + y, UPRIGHT + z, 0.0]
        };
        let tilts = if has_looks { tilts } else { &[] };
        let vertex_looks =
            Vec::from_iter(tilts.iter().enumerate().map(|(vertex, &tilt)| look(vertex, tilt)));
        let (band, closest) = join(
            true,
            || Band::new(triangles, bricks, REACH),
            || closest_vertices(surface, bricks.map(|count| count * BRICK / COARSE + 1)),
        );
        let coarse_size = closest.size;
        let coarse = Volume {
            size: coarse_size,
            items: tabulate(closest.items.len(), |index| {
                let node = place_of(index as usize, coarse_size).map(|at| at * COARSE);
                sign(node) * closest.items[index as usize].0.sqrt()
            }),
        };
        let mut looks = Vec::new();
        if has_looks {
            looks.extend(
                closest
                    .items
                    .iter()
                    .map(|&(_, vertex)| look(vertex as usize, [0.0; 3]).map(color_byte)),
            );
        }

        let mut starts = Volume::new(bricks, NONE);
        let mut fine = Vec::new();
        // A node on a brick's lower faces is also one of the bricks' before it.
        for index in (0..band.nearest.len()).filter(|&index| band.nearest[index] != NONE) {
            let node = band.node(index);
            for below in 0..if node.iter().any(|at| at % BRICK == 0) { 8 } else { 1 } {
                let brick =
                    [0, 1, 2].map(|axis| node[axis].saturating_sub(below >> axis & 1) / BRICK);
                let place = starts.index(brick);
                if starts.items[place] == NONE {
                    starts.items[place] = (coarse.items.len() + fine.len() * NODES) as u32;
                    fine.push(brick);
                }
            }
        }
        let mut distances = coarse.items.clone();
        distances.resize(coarse.items.len() + fine.len() * NODES, 0.0);
        looks.resize(if has_looks { distances.len() } else { 0 }, [0; 8]);
        let (coarse_looks, fine_looks) =
            looks.split_at_mut(if has_looks { coarse.items.len() } else { 0 });
        let lists = (&mut distances[coarse.items.len()..], fine_looks);
        for_chunks(lists, NODES, 16 * NODES, |start, (distances, looks)| {
            for (offset, distance) in distances.iter_mut().enumerate() {
                let node =
                    node_of(fine[(start + offset) / NODES], place_of(offset % NODES, [SIDE; 3]));
                let cell = coarse.cell(point_of(node).map(|at| at / COARSE as f32));
                let exact = band.index(node).map_or(REACH, |index| band.distances[index]);
                let fade = smoothstep(((exact - EXACT) / (REACH - EXACT)).max(0.0));
                let [far] = cell.mix(&coarse.items, |&value| [value]);
                let sign = sign(node);
                *distance = sign * (exact + fade * (sign * far - exact).max(0.0));
                if let Some(out) = looks.get_mut(offset) {
                    let mut look = cell.mix(coarse_looks, unpack);
                    if let Some(triangle) = band.nearest_to(node) {
                        let weights =
                            Triangle::new(triangles[triangle]).closest_weights(point_of(node));
                        let near = Between { corners: surface.triangles[triangle], weights }
                            .mix(&vertex_looks);
                        look = lerp(near.unwrap_or(look), look, fade);
                    }
                    *out = look.map(color_byte);
                }
            }
        });
        let last = bricks.map(|count| (count * BRICK) as f32 - INSET);
        let steps = |distance: &f32| (distance * STEPS + 0.5_f32.copysign(*distance)) as i16;
        let distances = distances.iter().map(steps).collect();
        Self { starts, coarse_size, distances, looks, has_colors, last }
    }
}

/// For each coarse node, the squared distance to the surface's closest vertex, and that vertex.
/// Vertices tell the nodes round them, and nodes pass the news on (Danielsson 1980).
fn closest_vertices(surface: &Mesh, size: Place) -> Volume<(f32, u32)> {
    let mut closest = Volume::new(size, (f32::MAX, NONE));
    let offer = |best: &mut (f32, u32), node: Place, vertex: u32| {
        let offset = Vector3::from(surface.positions[vertex as usize])
            - Vector3::from(point_of(node)) * COARSE as f32;
        if offset.norm_squared() < best.0 {
            *best = (offset.norm_squared(), vertex);
        }
    };
    for (position, vertex) in surface.positions.iter().zip(0..) {
        let first = position.map(|at| at as usize / COARSE);
        for corner in 0..8 {
            let node = [0, 1, 2].map(|axis| first[axis] + (corner >> axis & 1));
            let index = closest.index(node);
            offer(&mut closest.items[index], node, vertex);
        }
    }
    // Each sweep runs from one corner of the grid to the opposite one.
    for flips in [0, 7, 1, 6, 2, 5, 4, 3] {
        let flipped = |axis: usize, step: usize| {
            if flips >> axis & 1 == 1 { size[axis] - 1 - step } else { step }
        };
        for z in 0..size[2] {
            for y in 0..size[1] {
                for x in 0..size[0] {
                    let node = [flipped(0, x), flipped(1, y), flipped(2, z)];
                    let index = closest.index(node);
                    for (axis, step) in
                        [x, y, z].into_iter().enumerate().filter(|&(_, step)| step > 0)
                    {
                        let mut before = node;
                        before[axis] = flipped(axis, step - 1);
                        let vertex = closest.items[closest.index(before)].1;
                        if vertex != NONE && vertex != closest.items[index].1 {
                            offer(&mut closest.items[index], node, vertex);
                        }
                    }
                }
            }
        }
    }
    closest
}
