use nalgebra::Vector3;

use super::grid::{Grids, Vertex};
use crate::Mesh;
use crate::error::{Result, require_of, require_positive};

/// A box that stands along Y, cut into layers so that it can twist.
///
/// ```
/// use twizzle::shapes::Bar;
///
/// let bar = Bar::new([0.5, 1.5, 0.5]).with_layers(6).with_caps(false).mesh()?;
/// assert_eq!(bar.triangles().len(), 48);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    size: [f32; 3],
    layers: u32,
    columns: u32,
    caps: bool,
    rounding: f32,
    texture_per_layer: bool,
}

/// Steps in the half of a rounded edge that belongs to one face.
const ROUNDING_STEPS: u32 = 6;

/// A face as the axes that run rightwards, downwards and outwards, each with its sign.
type Face = [(usize, f32); 3];

const FACES: [Face; 6] = [
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
];

impl Bar {
    /// A capped, sharp-edged bar with these side lengths, and one quad on each face.
    pub fn new(size: [f32; 3]) -> Self {
        Self { size, layers: 1, columns: 1, caps: true, rounding: 0.0, texture_per_layer: false }
    }

    /// Sets the number of quads along Y.
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets the number of quads across each face.
    #[must_use]
    pub fn with_columns(self, columns: u32) -> Self {
        Self { columns, ..self }
    }

    /// Closes both ends, or leaves them open.
    #[must_use]
    pub fn with_caps(self, caps: bool) -> Self {
        Self { caps, ..self }
    }

    /// Rounds every edge to this radius, which must be under half the shortest side.
    #[must_use]
    pub fn with_rounding(self, rounding: f32) -> Self {
        Self { rounding, ..self }
    }

    /// Shows the whole texture on each layer of a side, instead of once on each face.
    #[must_use]
    pub fn with_texture_per_layer(self, texture_per_layer: bool) -> Self {
        Self { texture_per_layer, ..self }
    }

    /// Builds the bar.
    pub fn mesh(&self) -> Result<Mesh> {
        require_positive("a bar's size", &self.size)?;
        let fits = self.size.iter().all(|side| (0.0..side / 2.0).contains(&self.rounding));
        require_of(
            &self.rounding,
            fits,
            "a bar's rounding",
            "at least zero and under half its shortest side",
        )?;
        let counted = [self.layers, self.columns].iter().all(|count| (1..=1 << 24).contains(count));
        require_of(
            &[self.layers, self.columns],
            counted,
            "a bar's layer and column counts",
            "from 1 to 16,777,216",
        )?;

        let cuts =
            [self.cuts(0, self.columns), self.cuts(1, self.layers), self.cuts(2, self.columns)];
        let mut grids = Grids::default();
        for face in &FACES[..if self.caps { 6 } else { 4 }] {
            let across = &cuts[face[0].0];
            let down = &cuts[face[1].0];
            let rows = if self.texture_per_layer && face[1].0 == 1 { 1 } else { down.len() - 1 };
            for band in down.windows(rows + 1).step_by(rows) {
                grids.add(across.len() as u32 - 1, rows as u32, |column, row| {
                    let uv = [share(across, column), share(band, row)];
                    self.vertex(face, [across[column as usize], band[row as usize]], uv)
                })?;
            }
        }
        grids.finish()
    }

    /// Where the sharp box is cut along an axis. The cuts mirror exactly, so that faces meet.
    fn cuts(&self, axis: usize, quads: u32) -> Vec<f32> {
        let flat = self.size[axis] / 2.0 - self.rounding;
        let steps = if self.rounding > 0.0 { ROUNDING_STEPS } else { 0 };
        let edge = (1..=steps).map(|step| flat + self.rounding * (step as f32 / steps as f32));
        let middle =
            (0..=quads).map(|quad| flat * ((2 * quad as i32 - quads as i32) as f32 / quads as f32));
        edge.clone().rev().map(|cut| -cut).chain(middle).chain(edge).collect()
    }

    fn vertex(&self, face: &Face, on_face: [f32; 2], uv: [f32; 2]) -> Vertex {
        let core = Vector3::from(self.size).map(|side| side / 2.0 - self.rounding);
        let (out_axis, out_sign) = face[2];
        let mut sharp = Vector3::zeros();
        for (&(axis, sign), distance) in
            face.iter().zip([on_face[0], on_face[1], core[out_axis] + self.rounding])
        {
            sharp[axis] = sign * distance;
        }
        let nearest = sharp.inf(&core).sup(&-core);
        let normal =
            (sharp - nearest).try_normalize(0.0).unwrap_or(Vector3::ith(out_axis, out_sign));
        Vertex { position: (nearest + normal * self.rounding).into(), normal: normal.into(), uv }
    }
}

/// How far along `cuts` one of them lies, from 0 to 1.
fn share(cuts: &[f32], index: u32) -> f32 {
    (cuts[index as usize] - cuts[0]) / (cuts[cuts.len() - 1] - cuts[0])
}
