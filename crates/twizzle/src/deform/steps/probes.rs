//! Points that stand for a model's surface while its steps are measured.

use nalgebra::Vector3;

use crate::{Mesh, Model};

/// Probes across the model's diagonal. A half turn is then measured to a ten-thousandth.
const ACROSS: f32 = 128.0;

/// The most probes between the vertices. A model that would need more has vertices enough.
const MOST_ADDED: f32 = 200_000.0;

/// Places on the large triangles and long lines of a model, which a deformation may take farther
/// out than any vertex.
#[derive(Default)]
pub(super) struct Probes {
    /// Three vertices, counted through all the parts, and the shares of the second and third.
    places: Vec<([usize; 3], [f32; 2])>,
}

impl Probes {
    pub fn on(model: &Model) -> Self {
        let mut spacing = model.bounds().map_or(0.0, |bounds| 2.0 * bounds.radius() / ACROSS);
        let mut large = Vec::new();
        let mut first = 0;
        for mesh in model.meshes() {
            let lines = mesh.lines.iter().map(|&[a, b]| [a, b, b]);
            let fans =
                mesh.triangles.iter().copied().chain(lines).map(|it| Fan::new(mesh, it, first));
            large.extend(fans.filter(|fan| fan.length > spacing));
            first += mesh.positions.len();
        }
        while large.iter().map(|fan| fan.steps(spacing).iter().product::<f32>()).sum::<f32>()
            > MOST_ADDED
        {
            spacing *= 1.5;
            large.retain(|fan| fan.length > spacing);
        }
        let mut places = Vec::new();
        for fan in large {
            let [rows, columns] = fan.steps(spacing);
            for depth in (1..=rows as usize).map(|row| row as f32 / rows) {
                let count = (columns * depth).ceil();
                let sides = (0..=count as usize).map(|column| column as f32 / count);
                places
                    .extend(sides.map(|side| (fan.corners, [depth * side, depth * (1.0 - side)])));
            }
        }
        Self { places }
    }

    /// The values at the vertices, followed by those at the probes.
    pub fn extend<const N: usize>(&self, mut values: Vec<[f32; N]>) -> Vec<[f32; N]> {
        for &(corners, [u, v]) in &self.places {
            let [a, b, c] = corners.map(|corner| values[corner]);
            // Rounding must not take a probe past the corners, or it would show in the measured range.
            values.push(std::array::from_fn(|i| {
                (a[i] + (b[i] - a[i]) * u + (c[i] - a[i]) * v)
                    .max(a[i].min(b[i]).min(c[i]))
                    .min(a[i].max(b[i]).max(c[i]))
            }));
        }
        values
    }
}

/// A triangle seen from the corner that faces its shortest edge, so that a sliver costs one row.
struct Fan {
    corners: [usize; 3],
    length: f32,
    width: f32,
}

impl Fan {
    fn new(mesh: &Mesh, triangle: [u32; 3], first: usize) -> Self {
        let corner = |index: usize| Vector3::from(mesh.positions[triangle[index % 3] as usize]);
        let squares =
            Vector3::from_fn(|apex, _| (corner(apex + 1) - corner(apex + 2)).norm_squared());
        let apex = squares.imin();
        Self {
            corners: [0, 1, 2].map(|step| first + triangle[(apex + step) % 3] as usize),
            length: squares.max().sqrt(),
            width: squares[apex].sqrt(),
        }
    }

    fn steps(&self, spacing: f32) -> [f32; 2] {
        [self.length, self.width].map(|side| (side / spacing).ceil().clamp(1.0, ACROSS))
    }
}
