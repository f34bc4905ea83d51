//! Blending straight into an interleaved buffer, a tile at a time.

use std::ops::Range;

use super::layer::TILE;
use super::{Blend, Weights};
use crate::deform::VerticesMut;
use crate::error::{Result, require, require_length, require_of};
use crate::interleaved::{InterleavedMut, Layout, room};
use crate::parallel::{Split, for_chunks};

/// Vertices from which threads pay for waking, with one call a frame.
const WORTH_THREADS: usize = 20_000;

impl Blend {
    /// Like [`apply_to_vertices`](Self::apply_to_vertices), into an interleaved buffer of all the parts.
    pub fn apply_interleaved(&self, weights: &Weights, out: InterleavedMut<'_>) -> Result<()> {
        self.write_interleaved(weights, 0..self.vertex_count(), out)
    }

    /// Likewise, into a buffer of one of the [`parts`](Self::parts).
    pub fn apply_part(
        &self,
        weights: &Weights,
        part: usize,
        out: InterleavedMut<'_>,
    ) -> Result<()> {
        let vertices = self.parts().nth(part);
        require_of(&part, vertices.is_some(), "the part's number", "below their count")?;
        self.write_interleaved(weights, vertices.unwrap_or_default(), out)
    }

    fn write_interleaved(
        &self,
        weights: &Weights,
        vertices: Range<usize>,
        out: InterleavedMut<'_>,
    ) -> Result<()> {
        let weights = self.slots(weights)?;
        let Layout { position, normal, tangent, .. } = out.layout;
        require_length("output vertices", vertices.len(), out.len())?;
        let has =
            |offset: Option<usize>, count: usize| offset.is_none() || count == self.vertex_count();
        let has_all =
            has(normal, self.base.normals.len()) && has(tangent, self.base.tangents.len());
        require(has_all, "the model", "given any normals and tangents that the output has")?;
        for_chunks(out, TILE, WORTH_THREADS, |start, mut rest| {
            let [mut positions, mut normals] = [[[0.0; 3]; TILE]; 2];
            let mut tangents = [[0.0; 4]; TILE];
            let mut vertex = vertices.start + start;
            while rest.len() > 0 {
                let skipped = vertex % TILE;
                let count = TILE.min(skipped + rest.len());
                let lists = VerticesMut {
                    positions: &mut positions[..count],
                    normals: room(&mut normals, normal, count),
                    tangents: room(&mut tangents, tangent, count),
                };
                self.write(weights, vertex / TILE, lists);
                let mut out;
                (out, rest) = rest.split_at(count - skipped);
                out.scatter(Some(position), &positions[skipped..]);
                out.scatter(normal, &normals[skipped..]);
                out.scatter(tangent, &tangents[skipped..]);
                vertex += count - skipped;
            }
        });
        Ok(())
    }
}
