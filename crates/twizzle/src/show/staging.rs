use std::time::Duration;

use crate::model::{position_key, weld};
use crate::{Mesh, Model};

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

impl Staging {
    /// Gives normals to the meshes and clouds that have none, which may renumber vertices. An
    /// [`Act`](super::Act) does so itself; do it first if you will make many of one model.
    pub fn shade(&self, model: &mut Model) {
        self.shade_if(model, true);
    }

    pub(super) fn shade_if(&self, model: &mut Model, may_renumber: bool) {
        for part in model.parts.iter_mut().filter(|part| may_renumber || part.mesh.is_cloud()) {
            let mesh = std::mem::take(&mut part.mesh);
            part.mesh = match mesh.is_cloud() {
                true => crate::sample::with_normals(mesh),
                false => joined(mesh).with_smooth_normals(self.crease),
            };
        }
    }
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

/// Has triangles that are nothing but loose corners, as an STL's are, share them. That leaves a
/// sixth of the vertices to deform and draw.
fn joined(mut mesh: Mesh) -> Mesh {
    let Mesh { normals, tangents, uvs, colors, attributes, targets, file_indices, .. } = &mesh;
    let carried = [normals.len(), tangents.len(), uvs.len(), colors.len()];
    let is_bare = carried == [0; 4]
        && attributes.is_empty()
        && targets.is_empty()
        && file_indices.is_empty()
        && mesh.outline.is_empty();
    if !is_bare || mesh.positions.len() != 3 * mesh.triangles.len() {
        return mesh;
    }
    let (point_of, points) =
        weld(mesh.positions.len(), |vertex| position_key(&mesh.positions[vertex]));
    let mut positions = vec![[0.0; 3]; points];
    for (&point, &position) in point_of.iter().zip(&mesh.positions) {
        positions[point as usize] = position;
    }
    mesh.positions = positions;
    for index in mesh.indices_mut() {
        *index = point_of[*index as usize];
    }
    mesh
}
