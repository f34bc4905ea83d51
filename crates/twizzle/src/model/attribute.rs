/// Further numbers for each vertex, such as a scan's intensity. They are carried along, never
/// interpreted.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Its name in the file.
    pub name: String,
    /// How many numbers each vertex has.
    pub width: usize,
    /// The numbers, vertex by vertex. Scanners write NaN where they have no value.
    pub values: Vec<f64>,
}

impl Attribute {
    /// One number for each vertex.
    pub fn scalar(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), width: 1, values }
    }
}

/// A missing value equals a missing value.
impl PartialEq for Attribute {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        (&self.name, self.width, self.values.len())
            == (&other.name, other.width, other.values.len())
            && self.values.iter().zip(&other.values).all(same)
    }
}

impl super::Mesh {
    /// The places among the attributes of each set of skin joints and of its weights.
    pub(crate) fn skin_sets(&self) -> Vec<[usize; 2]> {
        let find = |name: String| {
            self.attributes
                .iter()
                .position(|attribute| attribute.name == name && attribute.width == 4)
        };
        (0..)
            .map_while(|set| {
                Some([find(format!("JOINTS_{set}"))?, find(format!("WEIGHTS_{set}"))?])
            })
            .collect()
    }
}
