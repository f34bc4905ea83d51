//! A sequence of point morphs as clouds with morph targets.

use super::Sequence;
use crate::error::Result;
use crate::model::{Attribute, Flipbook, Target, differences, srgb_to_linear};
use crate::{Mesh, Model};

/// The straight pieces that stand for a staggered or swirled way. Some engines allow no more than
/// eight targets for a mesh.
const CURVED_PIECES: usize = 8;

/// Keys for each morph, so that an eased one speeds up smoothly.
pub(crate) const KEYS: usize = 48;

impl Sequence {
    /// The sequence as an animation for other programs: a cloud for each morph, whose targets
    /// move and recolour it.
    pub fn flipbook(&self) -> Result<Flipbook> {
        let motion = self.plan.motion;
        let is_straight = motion.stagger == 0.0 && motion.swirl == 0.0;
        let pieces = if is_straight { 1 } else { CURVED_PIECES };
        let mut book = Flipbook { duration: self.duration().as_secs_f32(), ..Flipbook::default() };
        for (number, morph) in self.morphs.iter().enumerate() {
            let mut cloud = Mesh { normals: Vec::new(), ..morph.cloud_at(0.0)? };
            for piece in 1..=pieces {
                let pose = morph.cloud_at(piece as f32 / pieces as f32)?;
                cloud.targets.push(target_to(&cloud, &pose, format!("step {piece}")));
            }
            let page = book.add(Model { origin: self.origin(), up: self.up(), ..cloud.into() });
            let arrival = (self.plan.period() * number as u32).as_secs_f32();
            book.show(arrival, page);
            for key in 0..=KEYS {
                let t = key as f32 / KEYS as f32;
                let weight = |piece: usize| match is_straight {
                    true => motion.easing.apply(t),
                    false => (1.0 - (t * pieces as f32 - piece as f32).abs()).max(0.0),
                };
                let time =
                    arrival + self.plan.hold.as_secs_f32() + t * self.plan.travel.as_secs_f32();
                book.set_weights(page, time, (1..=pieces).map(weight).collect());
            }
        }
        Ok(book)
    }
}

/// The target that takes a mesh to a pose of the same vertices: its positions, normals and colours.
pub(crate) fn target_to(mesh: &Mesh, pose: &Mesh, name: String) -> Target {
    let positions = differences(&pose.positions, &mesh.positions);
    let normals = differences(&pose.normals, &mesh.normals);
    let mut target = Target::sparse(name, [&positions, &normals, &[]]);
    if mesh.colors != pose.colors {
        let change = |(from, to): (&[f32; 4], &[f32; 4])| {
            let [red, green, blue] =
                [0, 1, 2].map(|i| srgb_to_linear(to[i]) - srgb_to_linear(from[i]));
            [red, green, blue, to[3] - from[3]].map(f64::from)
        };
        let values = mesh.colors.iter().zip(&pose.colors).flat_map(change).collect();
        target.attributes.push(Attribute {
            name: Target::COLOR.into(),
            width: 4,
            values,
            stored_as: None,
        });
    }
    target
}
