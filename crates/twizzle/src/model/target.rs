use super::Attribute;
use crate::error::{Result, require_all_finite, require_finite, require_length};

/// A morph target: how some of a mesh's vertices move at full weight. Only those are stored.
///
/// ```
/// use twizzle::{Mesh, model::Target};
///
/// let lift = Target::new("lift", &[[0.0; 3], [0.0, 1.0, 0.0]], &[], &[])?;
/// let mesh = Mesh::cloud(vec![[0.0; 3], [1.0, 0.0, 0.0]])?.with_target(lift)?;
/// assert_eq!(Vec::from_iter(mesh.targets()[0].deltas()), [(1, [0.0, 1.0, 0.0])]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Target {
    pub(crate) name: String,
    pub(crate) weight: f32,
    /// Ascending. The lists below go with this one, unless they are empty.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) vertices: Vec<u32>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) positions: Vec<[f32; 3]>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) normals: Vec<[f32; 3]>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) tangents: Vec<[f32; 3]>,
    /// Changes of colour, of UV and of the mesh's attributes of the same names. These are rare,
    /// so they have numbers for every vertex.
    pub(crate) attributes: Vec<Attribute>,
}

impl Target {
    /// The attribute that changes the colours, by red, green, blue and alpha in linear light.
    pub(crate) const COLOR: &str = "COLOR_0";
    /// The attribute that changes the UVs.
    pub(crate) const UV: &str = "UV";
    /// From a change of position, normal and tangent for every vertex. The last two may be empty.
    pub fn new(
        name: impl Into<String>,
        positions: &[[f32; 3]],
        normals: &[[f32; 3]],
        tangents: &[[f32; 3]],
    ) -> Result<Self> {
        let lists = [positions, normals, tangents];
        for list in lists.into_iter().filter(|list| !list.is_empty()) {
            require_length("deltas", positions.len(), list.len())?;
            require_all_finite("delta", list)?;
        }
        Ok(Self::sparse(name.into(), lists))
    }

    pub(crate) fn sparse(name: String, lists: [&[[f32; 3]]; 3]) -> Self {
        let moves = |&vertex: &u32| {
            lists
                .iter()
                .any(|list| list.get(vertex as usize).is_some_and(|delta| *delta != [0.0; 3]))
        };
        let vertices: Vec<u32> = (0..lists[0].len() as u32).filter(moves).collect();
        let [positions, normals, tangents] = lists.map(|list| super::gather(list, &vertices));
        Self { name, vertices, positions, normals, tangents, ..Self::default() }
    }

    /// Undoes [`sparse`](Self::sparse).
    pub(crate) fn dense(&self, vertex_count: usize) -> [Vec<[f32; 3]>; 3] {
        [&self.positions, &self.normals, &self.tangents].map(|deltas| {
            let mut dense = vec![[0.0; 3]; if deltas.is_empty() { 0 } else { vertex_count }];
            for (&vertex, &delta) in self.vertices.iter().zip(deltas) {
                dense[vertex as usize] = delta;
            }
            dense
        })
    }

    /// Sets the [`weight`](Self::weight).
    pub fn with_weight(self, weight: f32) -> Result<Self> {
        require_finite("a target's weight", &[weight])?;
        Ok(Self { weight, ..self })
    }

    /// Its name. A file's unnamed targets are called `0`, `1` and so on.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same name, weight and attributes, for other vertices and deltas.
    pub(crate) fn with_lists(
        &self,
        vertices: Vec<u32>,
        [positions, normals, tangents]: [Vec<[f32; 3]>; 3],
    ) -> Self {
        Self {
            name: self.name.clone(),
            weight: self.weight,
            attributes: self.attributes.clone(),
            vertices,
            positions,
            normals,
            tangents,
        }
    }

    /// The weight that it has when nothing animates it.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// Each vertex that it touches, with the change of that vertex's position.
    pub fn deltas(&self) -> impl Iterator<Item = (u32, [f32; 3])> {
        self.vertices.iter().copied().zip(self.positions.iter().copied())
    }

    /// Likewise for normals, or nothing if it has no changes of normal.
    pub fn normal_deltas(&self) -> impl Iterator<Item = (u32, [f32; 3])> {
        self.vertices.iter().copied().zip(self.normals.iter().copied())
    }

    /// The vertices whose tangents change, each with its change.
    pub fn tangent_deltas(&self) -> impl Iterator<Item = (u32, [f32; 3])> {
        self.vertices.iter().copied().zip(self.tangents.iter().copied())
    }
}

/// The first three components of each of `shape`, less those of `base`.
pub(crate) fn differences<const N: usize>(shape: &[[f32; N]], base: &[[f32; N]]) -> Vec<[f32; 3]> {
    shape
        .iter()
        .zip(base)
        .map(|(shape, base)| [0, 1, 2].map(|axis| shape[axis] - base[axis]))
        .collect()
}
