use nalgebra::Point3;

use super::outline::{Outline, Thinning};
use super::{Pose, Show};
use crate::error::{Result, require};
use crate::view::Orbit;
use crate::{Bounds, Deform, Up};

/// Moments of a loop that framing looks at.
const MOMENTS: u32 = 24;

/// Those for each shape of a solid morph, whose in-betweens hardly reach past its shapes.
const SOLID_MOMENTS: u32 = 3;

/// How much the frame is widened, for what happens between those moments.
const MARGIN: f32 = 1.06;

/// A subject is flat if one side is under this share of the others.
const THIN: f32 = 0.1;

impl Show {
    /// A camera from which the whole loop stays in the picture, however it circles.
    pub fn framing(&self) -> Result<Orbit> {
        self.outline(None, None).map(|outline| outline.orbit)
    }

    /// The space that it fills at one phase, or else through its whole loop. With a `part`'s name,
    /// its material's or its number, only that part of a model counts.
    pub fn outline(&self, phase: Option<f64>, part: Option<&str>) -> Result<Outline> {
        let mut ranges = Vec::new();
        if let Self::Model(act) = self {
            let picked = act.model().parts_called(part.as_slice())?;
            ranges.extend(
                act.blend().parts().zip(picked).filter_map(|(range, is)| is.then_some(range)),
            );
        }
        require(part.is_none() || !ranges.is_empty(), "the aim of a morph's camera", "a point")?;
        let moments = match self {
            _ if phase.is_some() => 1,
            Self::Morph(sequence) => MOMENTS / 3 * sequence.shapes().count() as u32,
            Self::Solid(sequence) => SOLID_MOMENTS * sequence.morphs().len() as u32,
            Self::Model(_) => self.duration().map_or(1, |_| MOMENTS),
        };
        let mut points = Vec::new();
        let mut spare = Vec::new();
        let mut pose = Pose::default();
        let mut each_moment = |visit: &mut dyn FnMut(&[[f32; 3]])| {
            (0..moments).try_for_each(|moment| {
                self.positions_at(
                    phase.unwrap_or(f64::from(moment) / f64::from(moments)),
                    &mut points,
                    &mut spare,
                    &mut pose,
                )
                .map(|()| match self {
                    Self::Model(_) => ranges.iter().for_each(|range| visit(&points[range.clone()])),
                    Self::Morph(_) | Self::Solid(_) => visit(&points),
                })
            })
        };
        let mut bounds = None;
        each_moment(&mut |points| {
            bounds = bounds.into_iter().chain(Bounds::of(points)).reduce(Bounds::union)
        })?;
        let bounds = bounds.unwrap_or(Bounds { min: Point3::origin(), max: Point3::origin() });
        let up = match self {
            Self::Morph(sequence) => sequence.up(),
            Self::Solid(sequence) => sequence.up(),
            Self::Model(act) => act.model().up,
        };
        let mut orbit = Orbit::framing(bounds, up);
        let mut reach = 0_f32;
        let scale = orbit.radius.recip();
        let mut thinning = Thinning::new(bounds);
        each_moment(&mut |points| {
            thinning.add(points);
            reach = points.iter().fold(reach, |most, &point| {
                ((Point3::from(point) - bounds.center()) * scale).norm_squared().max(most)
            })
        })?;
        orbit.radius *= if reach > 0.0 { MARGIN * reach.sqrt() } else { 1.0 };
        let size = bounds.size();
        let depth = if up == Up::Y { 2 } else { 1 };
        if size[up.axis()] < THIN * size[0].min(size[depth]) {
            orbit.pitch = self.staging().flat_pitch;
        } else if size[0] < THIN * size[depth].min(size[up.axis()]) {
            orbit.yaw = self.staging().edge_on_yaw;
        }
        orbit.yaw += self.front_yaw();
        Ok(Outline { bounds, orbit, points: thinning.finish() })
    }

    fn positions_at(
        &self,
        phase: f64,
        out: &mut Vec<[f32; 3]>,
        spare: &mut Vec<[f32; 3]>,
        pose: &mut Pose,
    ) -> Result<()> {
        match self {
            Self::Morph(sequence) => {
                let (morph, t) = sequence.at_phase(phase);
                out.resize(morph.point_count(), [0.0; 3]);
                morph.positions_at(t, out)
            }
            Self::Solid(sequence) => {
                let (morph, t) = sequence.at_phase(phase);
                morph.mesh_at(t, &mut Default::default())?.positions.clone_into(out);
                Ok(())
            }
            Self::Model(act) => {
                for list in [&mut *out, &mut *spare] {
                    list.resize(act.blend().vertex_count(), [0.0; 3]);
                }
                act.pose_at(phase, pose)?;
                act.blend().apply(&pose.weights, spare)?;
                pose.stack.apply(spare, out)
            }
        }
    }
}
