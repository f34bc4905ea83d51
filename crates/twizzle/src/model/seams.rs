//! Splits a vertex wherever its corners disagree about a UV, a normal or a colour.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::Mesh;

/// Marks a copy's number until the file's vertex count is known.
const COPY: u32 = 1 << 31;

/// A vertex's first corner keeps its number, so the file's order survives. Copies come after.
pub(crate) struct Seams<K> {
    firsts: Vec<Option<K>>,
    copies: Vec<(u32, K)>,
    known: FxHashMap<(u32, K), u32>,
}

impl<K> Default for Seams<K> {
    fn default() -> Self {
        Self { firsts: Vec::new(), copies: Vec::new(), known: FxHashMap::default() }
    }
}

impl<K: Copy + Eq + Hash> Seams<K> {
    pub fn is_empty(&self) -> bool {
        self.firsts.is_empty()
    }

    /// A provisional number for `vertex` as this corner sees it.
    #[inline]
    pub fn corner(&mut self, vertex: u32, key: K) -> u32 {
        if vertex as usize >= self.firsts.len() {
            self.firsts.resize(vertex as usize + 1, None);
        }
        if *self.firsts[vertex as usize].get_or_insert(key) == key {
            return vertex;
        }
        *self.known.entry((vertex, key)).or_insert_with(|| {
            self.copies.push((vertex, key));
            COPY | (self.copies.len() as u32 - 1)
        })
    }

    /// Adds the copies to `vertices`, makes the numbers in `corners` final, and returns each
    /// vertex's key, if any corner used it.
    pub fn finish<'a>(
        self,
        vertices: &mut Mesh,
        corners: impl Iterator<Item = &'a mut u32>,
    ) -> Vec<Option<K>> {
        let Self { firsts: mut keys, copies, known } = self;
        drop(known);
        let count = vertices.positions.len() as u32;
        keys.resize(count as usize, None);
        if !copies.is_empty() {
            for corner in corners.filter(|corner| **corner >= COPY) {
                *corner = *corner - COPY + count;
            }
            keys.extend(copies.iter().map(|&(_, key)| Some(key)));
            let sources: Vec<u32> =
                (0..count).chain(copies.into_iter().map(|(vertex, _)| vertex)).collect();
            let split = vertices.gather(&sources);
            let earlier = super::gather(&vertices.file_indices, &sources);
            *vertices =
                Mesh { file_indices: if earlier.is_empty() { sources } else { earlier }, ..split };
        }
        keys
    }
}
