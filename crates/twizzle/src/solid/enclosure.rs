//! The closed surface round any triangles: open, overlapping, inside out or as thin as a leaf.

use std::sync::{LazyLock, OnceLock};

use nalgebra::Vector3;

use super::band::Band;
use super::contour::{Contour, Finish, NODES, SIDE};
use super::crossings::Crossings;
use super::volume::{Place, node_of, place_of, point_of};
use crate::parallel::{map, tabulate};
use crate::sample::Between;
use crate::spatial::triangle::{Corners, Triangle};
use crate::spatial::winding::Winding;
use crate::{Mesh, Model, Part};

/// How far from the triangles distances are measured.
const REACH: f32 = 2.2;

/// Thinner parts are made up to this half thickness. Under 0.87, a grid can miss them.
const LEAST_DEPTH: f32 = 1.1;

/// A hole is capped where the winding number passes this. A flat sheet has up to 0.5 on both sides.
const INSIDE: f32 = 0.55;

/// Cells of distance for a change of 1 in the winding number. It only matters beside real triangles,
/// where it must be large enough to leave their distances alone.
const CELLS_PER_WINDING: f32 = 8.0;

/// A larger difference between the model's normal and the surface's is a crease or a rim, and no
/// facet of something smooth. It fades out from half this.
const MOST_TILT: f32 = 0.6;

/// A scan counts as closed if the surface that it encloses has this share of its own area.
const CLOSED_SHARE: f64 = 0.8;

/// A piece of less than this many cells is noise of the grid.
pub(super) const LEAST_VOLUME: f64 = 2.0;

/// Where to look for the inside of a part, from a node near its surface: farthest first.
static PROBES: LazyLock<Vec<[isize; 3]>> = LazyLock::new(|| {
    let cube = (0..7 * 7 * 7).map(|index| place_of(index, [7; 3]).map(|at| at as isize - 3));
    let shell = |square| cube.clone().filter(move |[x, y, z]| x * x + y * y + z * z == square);
    (0..=9).rev().flat_map(shell).collect()
});

/// How a model's triangles stand for a surface.
#[derive(Clone, Copy)]
pub(super) enum Coverage {
    /// They are the surface.
    Exact,
    /// Each stands for a point of a scan. They cover the surface `overlap` times, about `spacing` apart.
    Scattered { overlap: f32, spacing: f32 },
}

struct Enclosure<'a> {
    model: &'a Model,
    triangles: &'a [Corners],
    /// Where each part's triangles start.
    starts: Vec<usize>,
    coverage: Coverage,
    band: Band,
    crossings: Vec<Crossings>,
    /// It is only built for a model that has holes.
    winding: OnceLock<Winding<'a>>,
    /// For each node of the band: its distance, negative inside, before thin parts are thickened.
    signed: Vec<f32>,
}

/// The surface round a model whose positions are in cells, with colours if it has any. With it
/// comes what to add to each vertex's normal for it to be shaded as the model is.
pub(super) fn enclose(model: &Model, coverage: Coverage, bricks: Place) -> (Mesh, Vec<[f32; 3]>) {
    let mut triangles = Vec::new();
    let mut starts = Vec::new();
    for mesh in model.meshes() {
        starts.push(triangles.len());
        triangles.extend(mesh.triangle_corners());
    }
    let axes = if matches!(coverage, Coverage::Exact) { vec![0, 1, 2] } else { Vec::new() };
    let mut enclosure = Enclosure {
        model,
        triangles: &triangles,
        starts,
        coverage,
        band: Band::new(&triangles, bricks, REACH),
        crossings: map(axes, |axis| Crossings::new(&triangles, bricks, axis)),
        winding: OnceLock::new(),
        signed: Vec::new(),
    };
    enclosure.signed = tabulate(enclosure.band.distances.len(), |index| {
        let Enclosure { band, .. } = &enclosure;
        enclosure.signed_distance(band.node(index as usize), band.distances[index as usize])
    });
    // A scan's triangles stick out at its rims, and thickening would make those ragged. So a scan
    // is only thickened if it is too open to enclose most of itself.
    let mut closed_scan = None;
    if let Coverage::Scattered { overlap, .. } = coverage {
        let surface = enclosure.surface(bricks, &enclosure.signed);
        closed_scan =
            (surface.area() * f64::from(overlap) > CLOSED_SHARE * model.area()).then_some(surface);
    }
    let thickened = match closed_scan {
        Some(_) => enclosure.signed.clone(),
        None => tabulate(enclosure.signed.len(), |index| enclosure.thickened(index as usize)),
    };
    let mut surface = closed_scan.unwrap_or_else(|| enclosure.surface(bricks, &thickened));
    let looks = tabulate(surface.positions.len(), |vertex| {
        let vertex = vertex as usize;
        enclosure
            .look(surface.positions[vertex], surface.normals[vertex].into(), &thickened)
            .unwrap_or_default()
    });
    if model.has_colors() {
        surface.colors = looks.iter().map(|look| look.0).collect();
        paint_caps(&mut surface);
    }
    (surface, looks.iter().map(|look| look.1).collect())
}

impl Enclosure<'_> {
    /// The surface where these values for the band's nodes are zero, with the caps of any holes.
    fn surface(&self, bricks: Place, values: &[f32]) -> Mesh {
        let mut contour = Contour::default();
        contour.trace(bricks, &self.band.bricks, &|brick, samples| {
            for (local, sample) in samples[..NODES].iter_mut().enumerate() {
                let node = node_of(brick, place_of(local, [SIDE; 3]));
                *sample = match self.band.index(node) {
                    Some(index) => values[index],
                    None => self.signed_distance(node, REACH),
                };
            }
            true
        });
        let mut surface = Mesh::default();
        contour.write(
            &Finish {
                least_volume: LEAST_VOLUME,
                scale: 1.0,
                offset: Vector3::zeros(),
                has_colors: false,
                paint: None,
            },
            &mut surface,
        );
        surface
    }
    /// Gives a sign to a node's distance from the triangles, and shortens it near the cap of a hole.
    fn signed_distance(&self, node: Place, distance: f32) -> f32 {
        let winding = |softness| {
            self.winding
                .get_or_init(|| Winding::new(self.triangles, softness))
                .at(point_of(node))
                .abs()
        };
        if let Coverage::Scattered { overlap, spacing } = self.coverage {
            // Beside a flat surface, the blurred winding number is ½ - ½ d / √(d² + spacing²).
            let sine = (1.0 - 2.0 * winding(spacing) / overlap).clamp(-0.999, 0.999);
            return (spacing.max(1.0) * sine / (1.0 - sine * sine).sqrt()).clamp(-REACH, REACH);
        }
        // Six rays are far quicker than a winding number, and as good unless holes split their vote.
        let mut votes = 0;
        for crossings in &self.crossings {
            votes += crossings.windings(node).iter().filter(|&&winding| winding != 0).count();
        }
        match votes {
            0 => distance,
            6 => -distance,
            _ => ((INSIDE - winding(0.0)) * CELLS_PER_WINDING).clamp(-distance, distance),
        }
    }

    /// A band node's signed distance, once parts with too little depth have been made up to the least.
    fn thickened(&self, index: usize) -> f32 {
        let distance = self.band.distances[index];
        let signed = self.signed[index];
        if distance >= REACH {
            return signed;
        }
        let [x, y, z] = self.band.node(index);
        let mut depth = 0_f32;
        for &[dx, dy, dz] in PROBES.iter() {
            let probe =
                [x.wrapping_add_signed(dx), y.wrapping_add_signed(dy), z.wrapping_add_signed(dz)];
            depth = depth.max(self.band.index(probe).map_or(0.0, |probe| -self.signed[probe]));
            if depth >= LEAST_DEPTH {
                return signed;
            }
        }
        let lacking = LEAST_DEPTH - depth;
        match self.closest(self.band.nearest[index] as usize, point_of([x, y, z])) {
            (part, between) if between.is_cut_away(part) => signed,
            _ if signed < 0.0 => signed - lacking,
            _ => distance - lacking,
        }
    }

    fn closest(&self, triangle: usize, point: [f32; 3]) -> (&Part, Between) {
        let number = self.starts.partition_point(|&start| start <= triangle) - 1;
        let part = &self.model.parts[number];
        let corners = part.mesh.triangles[triangle - self.starts[number]];
        (
            part,
            Between {
                corners,
                weights: Triangle::new(self.triangles[triangle]).closest_weights(point),
            },
        )
    }

    /// The opaque colour and the tilt for a vertex of the surface, if a visible triangle is near.
    fn look(
        &self,
        point: [f32; 3],
        normal: Vector3<f32>,
        thickened: &[f32],
    ) -> Option<([f32; 4], [f32; 3])> {
        // The triangle is chosen from outside, so that it is a coat and not the body just under it.
        let [low, high] = edge_ends(point);
        let is_low_outside = self.band.index(low).is_none_or(|index| thickened[index] >= 0.0);
        let ends = if is_low_outside { [low, high] } else { [high, low] };
        let (part, between) =
            self.closest(ends.into_iter().find_map(|node| self.band.nearest_to(node))?, point);
        // What alpha cuts away often hides black, and is painted as a hole's cap is.
        if between.is_cut_away(part) {
            return None;
        }
        let [red, green, blue, _] = between.color(part);
        let shaded =
            between.mix(&part.mesh.normals).and_then(|own| Vector3::from(own).try_normalize(0.0));
        let tilt =
            shaded.map(|shaded| shaded * shaded.dot(&normal).signum() - normal).unwrap_or_default();
        let share = (2.0 - 2.0 * tilt.norm() / MOST_TILT).clamp(0.0, 1.0);
        Some(([red, green, blue, 1.0], (tilt * share).into()))
    }
}

/// The nodes at both ends of the grid's edge that a vertex of a contour lies on.
pub(super) fn edge_ends(point: [f32; 3]) -> [Place; 2] {
    [point.map(|at| at as usize), point.map(|at| at.ceil() as usize)]
}

/// Spreads colours from the rims of holes across their caps, a ring of vertices at a time.
fn paint_caps(Mesh { colors, triangles, .. }: &mut Mesh) {
    let mut bare = if colors.is_empty() { Vec::new() } else { triangles.clone() };
    loop {
        let mut painted = Vec::new();
        bare.retain(|triangle| {
            let (done, blank): (Vec<u32>, Vec<u32>) =
                match triangle.map(|vertex| colors[vertex as usize][3] > 0.0) {
                    [true, true, true] => return false,
                    [false, false, false] => return true,
                    _ => triangle.iter().partition(|&&vertex| colors[vertex as usize][3] > 0.0),
                };
            painted.extend(blank.iter().map(|&vertex| (vertex, colors[done[0] as usize])));
            false
        });
        if painted.is_empty() {
            for color in colors.iter_mut().filter(|color| color[3] == 0.0) {
                *color = [1.0; 4];
            }
            return;
        }
        for (vertex, color) in painted {
            let own = &mut colors[vertex as usize];
            *own = if own[3] > 0.0 { crate::real::lerp(*own, color, 0.5) } else { color };
        }
    }
}
