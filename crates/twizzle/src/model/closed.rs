//! Whether a surface has a border.

use super::{Model, position_key};

impl Model {
    /// Whether it has triangles, and every edge is used as often in one direction as in the other.
    /// Vertices in the same place count as one, so seams and parts do not open it.
    ///
    /// ```
    /// use twizzle::{Model, shapes};
    ///
    /// assert!(Model::from(shapes::Bar::new([1.0; 3]).mesh()?).is_closed());
    /// assert!(!Model::from(shapes::plane([1.0; 2], [1; 2])?).is_closed());
    /// # Ok::<(), twizzle::Error>(())
    /// ```
    pub fn is_closed(&self) -> bool {
        // Each edge adds a hash that its reverse takes away, so this needs no list of edges.
        let mut sum = 0_u64;
        for mesh in self.meshes() {
            let hash = |position| {
                position_key(position)
                    .iter()
                    .fold(1, |hash, &bits| scrambled(hash ^ u64::from(bits)))
            };
            let hashes = Vec::from_iter(mesh.positions.iter().map(hash));
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|vertex| hashes[vertex as usize]);
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    sum = sum
                        .wrapping_add(scrambled(from ^ to.rotate_left(21)))
                        .wrapping_sub(scrambled(to ^ from.rotate_left(21)));
                }
            }
        }
        sum == 0 && self.triangle_count() > 0
    }

    /// The volume inside it, if it [is closed](Self::is_closed). It is negative if the model is
    /// inside out, and where shells overlap it counts both.
    pub fn volume(&self) -> Option<f64> {
        let apex = self.bounds()?.center();
        self.is_closed().then(|| self.meshes().map(|mesh| mesh.volume_from(apex.into())).sum())
    }
}

fn scrambled(bits: u64) -> u64 {
    // An odd number near 2⁶⁴ over the golden ratio.
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    let bits = (bits ^ bits >> 31).wrapping_mul(FACTOR);
    (bits ^ bits >> 29).wrapping_mul(FACTOR)
}
