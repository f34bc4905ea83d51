//! Targets that change colours and UVs.

use crate::Mesh;
use crate::model::{Target, linear_to_srgb, srgb_to_linear};

/// One part's colours and UVs, with each slot's changes to them.
#[derive(Clone, Debug)]
pub(super) struct Paint {
    /// The base colours in linear light, which is where glTF blends them.
    colors: Vec<[f32; 4]>,
    uvs: Vec<[f32; 2]>,
    color_changes: Vec<(usize, Vec<f32>)>,
    uv_changes: Vec<(usize, Vec<f32>)>,
}

impl Paint {
    /// `None` if no target changes either. `slots` has the slot of each of the mesh's targets.
    pub fn of(mesh: &Mesh, slots: &[usize]) -> Option<Self> {
        let changes = |name: &str| {
            let of_target = |(target, &slot): (&Target, &usize)| {
                let change = target.attributes.iter().find(|it| it.name == name)?;
                Some((slot, change.values.iter().map(|&value| value as f32).collect()))
            };
            mesh.targets.iter().zip(slots).filter_map(of_target).collect::<Vec<_>>()
        };
        let [color_changes, uv_changes] = [Target::COLOR, Target::UV].map(changes);
        (!color_changes.is_empty() || !uv_changes.is_empty()).then(|| Self {
            colors: mesh.colors.iter().map(|&color| recoded(color, srgb_to_linear)).collect(),
            uvs: mesh.uvs.clone(),
            color_changes,
            uv_changes,
        })
    }

    /// Fills two empty lists.
    pub fn apply(&self, weights: &[f32], colors: &mut Vec<[f32; 4]>, uvs: &mut Vec<[f32; 2]>) {
        colors.extend(&self.colors);
        uvs.extend(&self.uvs);
        let lists = [
            (colors.as_flattened_mut(), &self.color_changes),
            (uvs.as_flattened_mut(), &self.uv_changes),
        ];
        for (values, changes) in lists {
            for (slot, change) in changes {
                for (value, change) in values.iter_mut().zip(change) {
                    *value += weights[*slot] * change;
                }
            }
        }
        for color in colors {
            *color = recoded(color.map(|channel| channel.clamp(0.0, 1.0)), linear_to_srgb);
        }
    }
}

fn recoded([red, green, blue, alpha]: [f32; 4], code: fn(f32) -> f32) -> [f32; 4] {
    [code(red), code(green), code(blue), alpha]
}
