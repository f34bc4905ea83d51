//! The figure in a picture, as a slab with rounded edges.

use nalgebra::Vector3;

use super::contour::{Contour, Finish, NODES, SIDE};
use super::enclosure::LEAST_VOLUME;
use super::volume::{BRICK, Volume, node_of, place_of, point_of};
use crate::error::Result;
use crate::model::{Filter, Texture, Wrap};
use crate::parallel::tabulate;
use crate::sample::figure_weights;
use crate::spatial::Tree;
use crate::spatial::triangle::Triangle;
use crate::{Image, Material, Mesh, Model};

/// Half the slab's thickness, as a share of the figure's longer side.
const HALF_THICKNESS: f32 = 0.04;

/// Cells round the figure.
const MARGIN: f32 = 3.0;

/// A closed mesh that faces +Z and has the picture as its texture, `resolution` cells across.
/// A pixel is one unit. It has no triangles if the figure is too fine for that resolution.
pub(super) fn slab(image: &Image, resolution: usize) -> Result<Model> {
    let figure = Figure::new(image, resolution)?;
    let half = (HALF_THICKNESS * resolution as f32).max(1.5);
    let middle = (half + MARGIN).ceil();
    let [width, height, _] = figure.coverage.size;
    let bricks = [width / BRICK, height / BRICK, (2 * middle as usize).div_ceil(BRICK)];
    let outline = figure.distances();
    let seeds = Vec::from_iter((0..bricks.iter().product()).map(|index| place_of(index, bricks)));
    let mut contour = Contour::default();
    contour.trace(bricks, &seeds, &|brick, samples| {
        for (local, sample) in samples[..NODES].iter_mut().enumerate() {
            let [x, y, z] = node_of(brick, place_of(local, [SIDE; 3]));
            *sample = (outline[x + y * width] + half).max(0.0).hypot(z as f32 - middle) - half;
        }
        true
    });
    let mut mesh = Mesh::default();
    let offset = Vector3::new(figure.corner[0], figure.corner[1], -middle * figure.cell);
    contour.write(
        &Finish {
            least_volume: LEAST_VOLUME,
            scale: figure.cell,
            offset,
            has_colors: false,
            paint: None,
        },
        &mut mesh,
    );
    // At the rim the picture is read from a little inside, where it has the figure's colours.
    let uv = |(&[x, y, _], &[nx, ny, _]): (&[f32; 3], &[f32; 3])| {
        let inset = (1.5 * figure.cell).max(1.5);
        [(x - nx * inset) / image.width() as f32, 1.0 - (y - ny * inset) / image.height() as f32]
    };
    mesh.uvs = mesh.positions.iter().zip(&mesh.normals).map(uv).collect();
    let mut model = Model::from(mesh);
    let texture =
        Texture { image: image.clone().into(), wrap: [Wrap::Clamp; 2], filter: Filter::Linear };
    model.parts[0].material = Material { texture: Some(texture), ..Material::default() };
    Ok(model)
}

struct Figure {
    /// How much of the square round each node is figure, in one layer.
    coverage: Volume<f32>,
    /// The first node's place, and a cell's side, in pixels from the lower left.
    corner: [f32; 2],
    cell: f32,
}

impl Figure {
    fn new(image: &Image, resolution: usize) -> Result<Self> {
        let weights = figure_weights(image)?;
        let [width, height] = [image.width() as usize, image.height() as usize];
        let mut low = [f32::MAX; 2];
        let mut high = [0_f32; 2];
        for (pixel, _) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            for (axis, at) in [pixel % width, height - 1 - pixel / width].into_iter().enumerate() {
                low[axis] = low[axis].min(at as f32);
                high[axis] = high[axis].max(at as f32 + 1.0);
            }
        }
        let cell = (high[0] - low[0]).max(high[1] - low[1]) / resolution as f32;
        let corner = low.map(|low| low - MARGIN * cell);
        let nodes = |axis: usize| {
            (((high[axis] - corner[axis]) / cell + MARGIN) as usize).next_multiple_of(BRICK) + 1
        };
        let size = [nodes(0), nodes(1), 1];
        // A tent filter a cell wide, or a pixel if that is more, gives a smooth outline at any scale.
        let radius = cell.max(1.0);
        let items = tabulate(size[0] * size[1], |node| {
            let at = point_of(place_of(node as usize, size));
            let [x, y] = [0, 1].map(|axis| corner[axis] + at[axis] * cell - 0.5);
            let near = |middle: f32| {
                (middle - radius).ceil() as isize..=(middle + radius).floor() as isize
            };
            let mut sum = 0.0;
            let mut total = f32::MIN_POSITIVE;
            for row in near(y) {
                for column in near(x) {
                    let share =
                        (radius - (column as f32 - x).abs()) * (radius - (row as f32 - y).abs());
                    total += share;
                    if (column as usize) < width && (row as usize) < height {
                        sum +=
                            share * weights[column as usize + (height - 1 - row as usize) * width];
                    }
                }
            }
            sum / total
        });
        Ok(Self { coverage: Volume { size, items }, corner, cell })
    }

    /// Each node's distance from the outline, negative inside.
    fn distances(&self) -> Vec<f32> {
        /// A stroke that is thinner than a cell still counts, as long as it covers this much of one.
        const OUTLINE: f32 = 0.4;
        let Volume { size, items } = &self.coverage;
        let level = OUTLINE * items.iter().fold(0_f32, |most, &item| most.max(item));
        let mut outline = Vec::new();
        for (node, &own) in items.iter().enumerate() {
            for axis in 0..2 {
                let next = items.get(node + self.coverage.strides()[axis]).copied().unwrap_or(0.0);
                if (own > level) != (next > level) {
                    let mut point = point_of(place_of(node, *size));
                    point[axis] += (level - own) / (next - own);
                    outline.push(point);
                }
            }
        }
        let tree = Tree::new(&outline);
        tabulate(items.len(), |node| {
            let point = point_of(place_of(node as usize, *size));
            // Between the two nearest points the outline is straight, unless they face each other across a stroke.
            let [(_, a), (_, b), ..] = tree.nearest(point, u32::MAX);
            let ends = outline.get(a as usize).zip(outline.get(b as usize));
            let distance = ends.map_or(1.0, |(&a, &b)| {
                let b = if (Vector3::from(a) - Vector3::from(b)).amax() <= 1.0 { b } else { a };
                Triangle::new([a, b, b]).squared_distance(point.into()).sqrt()
            });
            if items[node as usize] > level { -distance } else { distance }
        })
    }
}
