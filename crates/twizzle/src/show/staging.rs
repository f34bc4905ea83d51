use std::time::Duration;

/// The matters of taste in a [`Show`](super::Show). Change a default, and give it to
/// [`Act::with_staging`](super::Act::with_staging).
///
/// ```
/// let mut staging = twizzle::show::Staging::default();
/// staging.period = std::time::Duration::from_secs(10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Staging {
    /// How long deformers take to swell and fade. Default: 3 seconds.
    pub period: Duration,
    /// How long a camera takes to circle what stands still. Default: 4 seconds.
    pub turntable: Duration,
    /// The share of a clip over which it fades back, if it ends elsewhere than it starts. Default: 0.15.
    pub clip_fade: f32,
    /// The sharpest edge that a model without normals is shaded smoothly across, in radians. Default: 40°.
    pub crease: f32,
    /// The most triangles that refining adds for the picture's sake. Default: 400,000.
    pub budget: usize,
    /// How far the camera looks down on a subject that lies flat, in radians. Default: 0.75.
    pub flat_pitch: f32,
    /// How far it walks round one that is edge-on from the front, in radians. Default: 1.1.
    pub edge_on_yaw: f32,
}

impl Default for Staging {
    fn default() -> Self {
        Self {
            period: Duration::from_secs(3),
            turntable: Duration::from_secs(4),
            clip_fade: 0.15,
            crease: 40_f32.to_radians(),
            budget: 400_000,
            flat_pitch: 0.75,
            edge_on_yaw: 1.1,
        }
    }
}
