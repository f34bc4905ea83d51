use nalgebra::{Point3, Vector3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The corner with the smallest coordinates.
    pub min: Point3<f32>,
    /// The corner with the largest coordinates.
    pub max: Point3<f32>,
}

impl Bounds {
    /// The smallest box round `points`, or `None` if there are none.
    pub fn of(points: &[[f32; 3]]) -> Option<Self> {
        // Eight points at a time are 24 independent columns, which vectorise.
        let mut low = [*points.first()?; 8];
        let mut high = low;
        for group in points.chunks(8) {
            let columns = low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut());
            for ((low, high), &value) in columns.zip(group.as_flattened()) {
                *low = if value < *low { value } else { *low };
                *high = if value > *high { value } else { *high };
            }
        }
        let boxes = low.into_iter().zip(high);
        boxes.map(|(min, max)| Self { min: min.into(), max: max.into() }).reduce(Self::union)
    }

    /// The smallest box round both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// The box with a margin on every side.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - Vector3::repeat(margin), max: self.max + Vector3::repeat(margin) }
    }

    /// The middle of the box.
    pub fn center(&self) -> Point3<f32> {
        self.min * 0.5 + self.max.coords * 0.5
    }

    /// The length of each side.
    pub fn size(&self) -> Vector3<f32> {
        self.max - self.min
    }

    /// Half the diagonal: the radius of the sphere round the box.
    pub fn radius(&self) -> f32 {
        (self.size().cast::<f64>().norm() / 2.0) as f32
    }
}
