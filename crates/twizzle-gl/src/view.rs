use twizzle::nalgebra::Matrix4;
use twizzle::view::Camera;

/// What a model is seen through, and where in the framebuffer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// From the model's space to the camera's, which looks along -Z. It may scale.
    pub model_view: Matrix4<f32>,
    /// From the camera's space to OpenGL's clip space.
    pub projection: Matrix4<f32>,
    /// The viewport's lower left corner, in pixels.
    pub corner: [i32; 2],
    /// The viewport's width and height, in pixels.
    pub size: [u32; 2],
}

impl View {
    /// Through one of twizzle's cameras.
    pub fn new(camera: Camera, size: [u32; 2]) -> Self {
        Self::from_matrices(camera.view.to_homogeneous(), camera.projection_matrix(size), size)
    }

    /// Through matrices of your own: nalgebra's, or any library's as an array of columns.
    pub fn from_matrices(
        model_view: impl Into<Matrix4<f32>>,
        projection: impl Into<Matrix4<f32>>,
        size: [u32; 2],
    ) -> Self {
        Self { model_view: model_view.into(), projection: projection.into(), corner: [0; 2], size }
    }

    /// Sets the [`corner`](Self::corner).
    #[must_use]
    pub fn with_corner(self, corner: [i32; 2]) -> Self {
        Self { corner, ..self }
    }

    /// How much lengths grow on the way to the camera's space, on average.
    pub(crate) fn scale(&self) -> f32 {
        self.volume().abs().cbrt() as f32
    }

    /// Whether triangles that face the camera wind clockwise in the picture.
    pub(crate) fn is_mirrored(&self) -> bool {
        (self.volume() < 0.0) != (self.projection.fixed_view::<2, 2>(0, 0).determinant() < 0.0)
    }

    fn volume(&self) -> f64 {
        self.model_view.fixed_view::<3, 3>(0, 0).into_owned().cast::<f64>().determinant()
    }

    /// Turns normals, and leaves them at about length 1.
    pub(crate) fn normal_matrix(&self) -> Matrix4<f32> {
        let turn = self.model_view.fixed_view::<3, 3>(0, 0) / self.scale();
        turn.try_inverse().unwrap_or_default().transpose().to_homogeneous()
    }
}
