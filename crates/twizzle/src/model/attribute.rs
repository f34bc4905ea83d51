/// Further numbers for each vertex or triangle, such as a scan's intensity or class.
///
/// Refinement interpolates them, unless they are [labels](Self::is_label).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Attribute {
    /// Its name in the file.
    pub name: String,
    /// How many numbers each vertex has.
    pub width: usize,
    /// The numbers, vertex by vertex. Scanners write NaN where they have no value.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub values: Vec<f64>,
    /// The type to save them in. With `None` it is the smallest float that keeps their digits.
    pub stored_as: Option<NumberType>,
}

/// How a binary file stores a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the Rust type of the same name")]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub enum NumberType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl NumberType {
    pub(crate) fn is_integer(self) -> bool {
        !matches!(self, Self::F32 | Self::F64)
    }
}

impl Attribute {
    /// One number for each vertex.
    pub fn scalar(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), width: 1, values, stored_as: None }
    }

    /// Whether the numbers are names and not amounts: they are stored as integers, or are glTF's
    /// feature IDs. A new vertex takes its label from the nearer end of its edge.
    pub fn is_label(&self) -> bool {
        self.stored_as.is_some_and(NumberType::is_integer)
            || ["_FEATURE_ID", "_BATCHID"].iter().any(|start| self.name.starts_with(start))
    }

    /// The same attribute with other numbers.
    pub(crate) fn with_values(&self, values: Vec<f64>) -> Self {
        Self { name: self.name.clone(), values, ..*self }
    }

    /// The numbers of these vertices or triangles.
    pub(crate) fn gather(&self, items: &[u32]) -> Self {
        let row = |&item: &u32| &self.values[item as usize * self.width..][..self.width];
        self.with_values(items.iter().flat_map(row).copied().collect())
    }
}

/// A missing value equals a missing value, and how the numbers are stored does not count.
impl PartialEq for Attribute {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        (&self.name, self.width, self.values.len())
            == (&other.name, other.width, other.values.len())
            && self.values.iter().zip(&other.values).all(same)
    }
}

/// [`Attribute::gather`] on each.
pub(crate) fn gather_attributes(attributes: &[Attribute], items: &[u32]) -> Vec<Attribute> {
    attributes.iter().map(|attribute| attribute.gather(items)).collect()
}

/// `items[i]` for each index. An absent attribute stays absent.
pub(crate) fn gather<T: Copy>(items: &[T], indices: &[u32]) -> Vec<T> {
    if items.is_empty() {
        Vec::new()
    } else {
        indices.iter().map(|&index| items[index as usize]).collect()
    }
}
