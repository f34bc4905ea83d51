//! Morph targets on the GPU. GL 3.3 and ES 3.0 have no storage buffers, so the sparse lists go
//! into textures.

use bytemuck::Pod;
use twizzle::blend::{Blend, Weights};

use crate::error::Result;
use crate::objects::{Bound, Gl, Texture};

const WEIGHTS: (u32, u32, u32) = (glow::R32F, glow::RED, glow::FLOAT);

/// A list wrapped into rows whose width is a power of two.
struct Table {
    texture: Texture,
    size: [u32; 2],
}

impl Table {
    /// Fills `items` out to whole rows.
    fn new<T: Pod>(gl: &Gl, format: (u32, u32, u32), items: &mut Vec<T>) -> Result<Self> {
        let width = (items.len().isqrt() + 2).next_power_of_two();
        items.resize(items.len().max(1).next_multiple_of(width), T::zeroed());
        let size = [width as u32, (items.len() / width) as u32];
        Ok(Self { texture: Texture::new(gl, size, format, bytemuck::cast_slice(items))?, size })
    }
}

pub(super) struct GpuBlend {
    /// Entry starts, entries and weights.
    tables: [Table; 3],
    padded_weights: Vec<f32>,
    slot_count: usize,
    entry_texels: usize,
}

impl GpuBlend {
    pub fn new(gl: &Gl, blend: &Blend) -> Result<Self> {
        let mut starts = Vec::<u32>::new();
        let mut entries = Vec::<[f32; 4]>::new();
        let entry_texels = if blend.has_tilts() { 4 } else { 2 };
        for delta in blend.deltas() {
            starts.resize(delta.vertex as usize + 1, (entries.len() / entry_texels) as u32);
            let vectors = [delta.position, delta.normal, delta.tilt[0], delta.tilt[1]];
            entries.extend(&vectors.map(|[x, y, z]| [x, y, z, delta.slot as f32])[..entry_texels]);
        }
        starts.resize(blend.vertex_count() + 1, (entries.len() / entry_texels) as u32);
        let mut padded_weights = blend.weights().slots().to_vec();
        let slot_count = padded_weights.len();
        let tables = [
            Table::new(gl, (glow::R32UI, glow::RED_INTEGER, glow::UNSIGNED_INT), &mut starts)?,
            Table::new(gl, (glow::RGBA32F, glow::RGBA, glow::FLOAT), &mut entries)?,
            Table::new(gl, WEIGHTS, &mut padded_weights)?,
        ];
        Ok(Self { tables, padded_weights, slot_count, entry_texels })
    }

    pub fn code(&self) -> String {
        let widths = ["STARTS", "ENTRIES", "WEIGHTS"]
            .iter()
            .zip(&self.tables)
            .map(|(name, table)| format!("#define {name}_WIDTH {}\n", table.size[0]));
        let widths: String = widths.collect();
        format!(
            "{widths}#define ENTRY_TEXELS {}\n{}",
            self.entry_texels,
            include_str!("blend.glsl")
        )
    }

    pub fn set_weights(&mut self, weights: &Weights) -> Result<()> {
        let expected = self.slot_count;
        let found = weights.slots().len();
        if expected != found {
            return Err(twizzle::Error::Length { what: "weights", expected, found }.into());
        }
        self.padded_weights[..found].copy_from_slice(weights.slots());
        self.tables[2].texture.fill(
            self.tables[2].size,
            WEIGHTS,
            bytemuck::cast_slice(&self.padded_weights),
        );
        Ok(())
    }

    /// Unit 0 is the material's.
    pub fn bind(&self, program: &Bound<'_>) {
        for ((unit, name), table) in
            (1_u8..).zip(["entry_starts", "entries", "slot_weights"]).zip(&self.tables)
        {
            table.texture.bind(unit.into());
            program.integer(name, unit);
        }
    }
}
