use crate::error::{Result, require_length};

/// A reordering of the second cloud: its point `indices()[i]` pairs with point `i` of the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permutation(pub(super) Vec<u32>);

impl Permutation {
    /// Each index once. [`Mesh::select`](crate::Mesh::select) takes these to reorder a whole cloud.
    pub fn indices(&self) -> &[u32] {
        &self.0
    }

    /// Reorders anything that has one item for each of the second cloud's points.
    pub fn apply<T: Clone>(&self, items: &[T]) -> Result<Vec<T>> {
        require_length("items to reorder", self.0.len(), items.len())?;
        Ok(self.0.iter().map(|&index| items[index as usize].clone()).collect())
    }
}
