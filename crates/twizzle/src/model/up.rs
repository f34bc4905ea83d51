use nalgebra::{Matrix3, Rotation3};

/// Which way is up in a model's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Up {
    /// +Y, as in glTF and most OBJ files.
    #[default]
    Y,
    /// +Z, as in prints and surveys.
    Z,
}

impl Up {
    /// The index of its coordinate.
    pub fn axis(self) -> usize {
        if self == Self::Y { 1 } else { 2 }
    }

    /// The exact quarter turn about X, if any, that takes this up axis to `other`.
    pub fn rotation_to(self, other: Self) -> Rotation3<f32> {
        let z_to_y = Matrix3::new(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0);
        Rotation3::from_matrix_unchecked(match (self, other) {
            (Self::Z, Self::Y) => z_to_y,
            (Self::Y, Self::Z) => z_to_y.transpose(),
            (Self::Y, Self::Y) | (Self::Z, Self::Z) => Matrix3::identity(),
        })
    }
}
