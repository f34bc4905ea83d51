//! Exact distances from the nodes near some triangles to those triangles.

use fearless_simd::Simd;

use super::volume::{BRICK, Place, Volume, node_of, place_of, point_of};
use crate::parallel::for_chunks;
use crate::real::{Lanes, Real, Vec3, simd_level, with_simd};
use crate::spatial::triangle::{Corners, Triangle};

pub(super) const NONE: u32 = u32::MAX;

/// The nodes that a brick owns: all but those on its upper faces.
pub(super) const OWN_NODES: usize = BRICK * BRICK * BRICK;

/// Bricks from which threads pay for waking.
const WORTH_THREADS: usize = 16;

pub(super) struct Band {
    /// Each brick's place in `bricks`, or [`NONE`].
    numbers: Volume<u32>,
    pub bricks: Vec<Place>,
    /// For each node of those bricks: its distance, or the band's reach if that is less.
    pub distances: Vec<f32>,
    /// Its nearest triangle, or [`NONE`] if that is out of reach.
    pub nearest: Vec<u32>,
}

impl Band {
    pub fn new(triangles: &[Corners], size: Place, reach: f32) -> Self {
        let mut numbers = Volume::new(size, NONE);
        let mut bricks = Vec::new();
        let mut lists: Vec<Vec<u32>> = Vec::new();
        for (corners, triangle) in triangles.iter().zip(0..) {
            let [low, high] =
                nodes_near(corners, reach, [0; 3], size.map(|count| count * BRICK - 1));
            cover(
                corners,
                reach,
                low.map(|at| at / BRICK),
                high.map(|at| at / BRICK),
                &mut |brick| {
                    let index = numbers.index(brick);
                    if numbers.items[index] == NONE {
                        numbers.items[index] = bricks.len() as u32;
                        bricks.push(brick);
                        lists.push(Vec::new());
                    }
                    lists[numbers.items[index] as usize].push(triangle);
                },
            );
        }
        let mut distances = vec![reach * reach; bricks.len() * OWN_NODES];
        let mut nearest = vec![NONE; distances.len()];
        let lists_of_nodes = (&mut distances[..], &mut nearest[..]);
        for_chunks(
            lists_of_nodes,
            OWN_NODES,
            WORTH_THREADS * OWN_NODES,
            |start, (distances, nearest)| {
                let each = distances.chunks_mut(OWN_NODES).zip(nearest.chunks_mut(OWN_NODES));
                for ((distances, nearest), number) in each.zip(start / OWN_NODES..) {
                    let nearest = bytemuck::cast_slice_mut(nearest);
                    with_simd!(simd_level(), simd => {
                        for &triangle in &lists[number] {
                            approach(simd, triangles, triangle, reach, bricks[number], distances, nearest);
                        }
                    });
                    for distance in distances {
                        *distance = distance.sqrt();
                    }
                }
            },
        );
        Self { numbers, bricks, distances, nearest }
    }

    /// A node's place in the lists, if its brick is in the band.
    #[inline]
    pub fn index(&self, [x, y, z]: Place) -> Option<usize> {
        let number =
            self.numbers.get([x / BRICK, y / BRICK, z / BRICK]).filter(|&number| number != NONE)?;
        Some(number as usize * OWN_NODES + x % BRICK + BRICK * (y % BRICK + BRICK * (z % BRICK)))
    }

    /// Undoes [`index`](Self::index).
    pub fn node(&self, index: usize) -> Place {
        node_of(self.bricks[index / OWN_NODES], place_of(index % OWN_NODES, [BRICK; 3]))
    }

    /// A node's nearest triangle, if that is in reach.
    pub fn nearest_to(&self, node: Place) -> Option<usize> {
        Some(self.nearest[self.index(node)?])
            .filter(|&triangle| triangle != NONE)
            .map(|it| it as usize)
    }
}

/// The lowest and highest node of the box round a triangle, within limits.
#[inline(always)]
fn nodes_near([a, b, c]: &Corners, reach: f32, mut low: Place, mut high: Place) -> [Place; 2] {
    for axis in 0..3 {
        low[axis] = low[axis].max((a[axis].min(b[axis]).min(c[axis]) - reach + 1.0) as usize);
        high[axis] = high[axis].min((a[axis].max(b[axis]).max(c[axis]) + reach) as usize);
    }
    [low, high]
}

/// Visits the bricks of a box that may be in a triangle's reach. Halving the box keeps the work
/// for a long, slanted triangle to its length.
fn cover(corners: &Corners, reach: f32, low: Place, high: Place, visit: &mut dyn FnMut(Place)) {
    let size = [0, 1, 2].map(|axis| high[axis] + 1 - low[axis]);
    let longest = (0..3).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
    if size[longest] <= 2 {
        for z in low[2]..=high[2] {
            for y in low[1]..=high[1] {
                for x in low[0]..=high[0] {
                    visit([x, y, z]);
                }
            }
        }
        return;
    }
    let half = nalgebra::Vector3::from(point_of(size)) * (BRICK as f32 / 2.0);
    let middle = half + nalgebra::Vector3::from(point_of(node_of(low, [0; 3])));
    if Triangle::new(*corners).squared_distance(Vec3::new(middle.x, middle.y, middle.z)).sqrt()
        <= half.norm() + reach
    {
        let [mut lower_end, mut upper_start] = [high, low];
        upper_start[longest] += size[longest] / 2;
        lower_end[longest] = upper_start[longest] - 1;
        cover(corners, reach, low, lower_end, visit);
        cover(corners, reach, upper_start, high, visit);
    }
}

/// Lowers one brick's squared distances to those from one more triangle. `nearest` holds
/// triangles' numbers as the bits of floats, which choosing between lanes leaves as they are.
#[inline(always)]
fn approach<S: Simd>(
    simd: S,
    triangles: &[Corners],
    number: u32,
    reach: f32,
    brick: Place,
    squares: &mut [f32],
    nearest: &mut [f32],
) {
    const LAYER: usize = BRICK * BRICK;
    /// The x and the y of each node of a layer.
    static PLACES: [[f32; LAYER]; 2] = {
        let mut places = [[0.0; LAYER]; 2];
        let mut node = 0;
        while node < LAYER {
            places[0][node] = (node % BRICK) as f32;
            places[1][node] = (node / BRICK) as f32;
            node += 1;
        }
        places
    };
    let corners = &triangles[number as usize];
    let first = node_of(brick, [0; 3]);
    let [low, high] = nodes_near(corners, reach, first, node_of(brick, [BRICK - 1; 3]));
    let triangle = Triangle::new(*corners);
    let number = Lanes::splat(simd, f32::from_bits(number));
    let lanes = Lanes::<S>::COUNT;
    for z in low[2]..high[2] + 1 {
        let mut start = (low[1] - first[1]) * BRICK / lanes * lanes;
        while start < (high[1] + 1 - first[1]) * BRICK {
            let square = triangle.squared_distance(Vec3::new(
                Lanes::load(simd, &PLACES[0], start) + first[0] as f32,
                Lanes::load(simd, &PLACES[1], start) + first[1] as f32,
                Lanes::splat(simd, z as f32),
            ));
            let index = z % BRICK * LAYER + start;
            let least = Lanes::load(simd, squares, index);
            square.if_below(least, number, Lanes::load(simd, nearest, index)).store(nearest, index);
            square.min(least).store(squares, index);
            start += lanes;
        }
    }
}
