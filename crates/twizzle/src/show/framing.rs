use nalgebra::Point3;

use super::outline::{Outline, Thinning};
use super::{Pose, Show};
use crate::error::{Result, require};
use crate::model::gather;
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
        let mut few = Vec::new();
        if let Self::Model(act) = self {
            let picked = act.model().parts_called(part.as_slice())?;
            for (number, range) in act.blend().parts().enumerate().filter(|it| picked[it.0]) {
                // A clip may move some vertices of a cluster far from the rest.
                if let Some(draft) = act.drafts().get(number).filter(|_| act.clip.is_none()) {
                    few.extend(draft.vertices.iter().map(|vertex| range.start as u32 + vertex));
                }
                ranges.push(range);
            }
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
            for moment in 0..moments {
                let phase = phase.unwrap_or(f64::from(moment) / f64::from(moments));
                // At rest and at full strength every vertex counts. Between them a draft's will do.
                let only = (moment % (MOMENTS / 2) != 0 && !few.is_empty()).then_some(&few[..]);
                self.positions_at(phase, only, &mut points, &mut spare, &mut pose)?;
                match (self, only) {
                    (Self::Model(_), None) => {
                        ranges.iter().for_each(|range| visit(&points[range.clone()]))
                    }
                    _ => visit(&points),
                }
            }
            Result::Ok(())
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

    /// Of a model, `only` these vertices, or all.
    fn positions_at(
        &self,
        phase: f64,
        only: Option<&[u32]>,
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
                spare.resize(act.blend().vertex_count(), [0.0; 3]);
                act.pose_at(phase, pose)?;
                act.blend().apply(&pose.weights, spare)?;
                let Some(only) = only else {
                    out.resize(spare.len(), [0.0; 3]);
                    return pose.stack.apply(spare, out);
                };
                for step in &mut pose.stack {
                    *step = step.reweighted(|weights| gather(weights, only));
                }
                out.resize(only.len(), [0.0; 3]);
                pose.stack.apply(&gather(spare, only), out)
            }
        }
    }
}
