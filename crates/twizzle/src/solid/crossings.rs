//! Where the grid's lines along one axis pass through some triangles.

use super::volume::{BRICK, Place};
use crate::spatial::triangle::Corners;

/// Corners are rounded to this many steps a cell. In whole numbers the tests are exact, so a line
/// through an edge or a corner passes through just one of the triangles there.
const STEPS: i64 = 1 << 16;

/// Up to this many crossings, looking at each is quicker than a binary search.
const SHORT_LINE: usize = 8;

pub(super) struct Crossings {
    axis: usize,
    /// Lines in a row of them.
    width: usize,
    /// Where each line's crossings start, and then their total.
    starts: Vec<u32>,
    /// In order along each line: the place, and the winding number after it.
    crossings: Vec<(f32, i32)>,
}

impl Crossings {
    pub fn new(triangles: &[Corners], bricks: Place, axis: usize) -> Self {
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        let width = bricks[u] * BRICK + 1;
        let mut found = Vec::new();
        let mut keys = Vec::new();
        for corners in triangles {
            let flat =
                corners.map(|corner| [u, v].map(|axis| (corner[axis] * STEPS as f32) as i64));
            rasterize(flat, &mut |[x, y], weights, step| {
                let depth: f32 = (0..3).map(|corner| weights[corner] * corners[corner][axis]).sum();
                // Depths are positive, so their bits are in their order.
                keys.push((
                    ((x + y * width) as u64) << 32 | u64::from(depth.to_bits()),
                    found.len() as u32,
                ));
                found.push((depth, step));
            });
        }
        crate::sorting::sort_numbered(&mut keys);
        let mut starts = Vec::new();
        let mut crossings = Vec::with_capacity(keys.len());
        let mut winding = 0;
        for (key, number) in keys {
            let line = (key >> 32) as usize;
            if starts.len() <= line {
                starts.resize(line + 1, crossings.len() as u32);
                winding = 0;
            }
            let (depth, step) = found[number as usize];
            winding += step;
            crossings.push((depth, winding));
        }
        starts.resize(width * (bricks[v] * BRICK + 1) + 1, crossings.len() as u32);
        Self { axis, width, starts, crossings }
    }

    /// The crossings of the line through a node.
    #[inline]
    pub fn line(&self, node: Place) -> &[(f32, i32)] {
        let line = node[(self.axis + 1) % 3] + node[(self.axis + 2) % 3] * self.width;
        &self.crossings[self.starts[line] as usize..self.starts[line + 1] as usize]
    }

    /// A node's winding number as counted from each end of its line. They differ only past a hole.
    #[inline]
    pub fn windings(&self, node: Place) -> [i32; 2] {
        let line = self.line(node);
        let at = node[self.axis] as i32 as f32;
        let passed = if line.len() <= SHORT_LINE {
            line.iter().take_while(|crossing| crossing.0 < at).count()
        } else {
            line.partition_point(|crossing| crossing.0 < at)
        };
        let after = |crossings: &[(f32, i32)]| crossings.last().map_or(0, |last| last.1);
        [after(&line[..passed]), after(&line[..passed]) - after(line)]
    }
}

/// Visits each line inside a flat triangle, with the corners' weights there and what passing
/// through adds to the winding number.
fn rasterize(corners: [[i64; 2]; 3], visit: &mut dyn FnMut([usize; 2], [f32; 3], i32)) {
    let [a, b, c] = corners;
    let span = |axis: usize| {
        (a[axis].min(b[axis]).min(c[axis]) + STEPS - 1) / STEPS
            ..a[axis].max(b[axis]).max(c[axis]) / STEPS + 1
    };
    let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    if area == 0 || span(0).is_empty() {
        return;
    }
    for y in span(1) {
        let mut xs = span(0);
        // Along this row, each corner's weight is `slope * x + start`, over the area.
        let lines = [[b, c], [c, a], [a, b]].map(|[from, to]| {
            let [dx, dy] = [0, 1].map(|axis| (to[axis] - from[axis]) * area.signum());
            let slope = -dy * STEPS;
            let start = dx * (y * STEPS - from[1]) + dy * from[0];
            // Of the two triangles on an edge, one takes the points that are exactly on it.
            let spare = start - i64::from((dy, dx) < (0, 0));
            match slope.signum() {
                1 => xs.start = xs.start.max(-spare.div_euclid(slope)),
                -1 => xs.end = xs.end.min(spare.div_euclid(-slope) + 1),
                _ if spare < 0 => xs.end = 0,
                _ => {}
            }
            (slope, start)
        });
        for x in xs {
            let weights =
                lines.map(|(slope, start)| (slope * x + start) as f32 / area.abs() as f32);
            visit([x as usize, y as usize], weights, -area.signum() as i32);
        }
    }
}
