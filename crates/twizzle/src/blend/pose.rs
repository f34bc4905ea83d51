//! Giving a model one blend of its targets for good.

use std::borrow::Cow;

use super::{Blend, Weights};
use crate::deform::VerticesMut;
use crate::error::{Result, require_all_finite, require_length};
use crate::model::Target;
use crate::{Mesh, Model};

impl Blend {
    /// Gives the model that this was made from the weights' shape for good, and removes its targets.
    ///
    /// A VRM keeps them, so that its expressions still work. Each then runs from the new shape to
    /// where its full weight took the old one.
    pub fn pose(&self, weights: &Weights, model: &mut Model) -> Result<()> {
        require_length("parts", self.part_slots.len(), model.parts.len())?;
        for (mesh, range) in model.meshes().zip(self.parts()) {
            require_length("vertices", range.len(), mesh.positions.len())?;
        }
        let Mesh { mut positions, mut normals, mut tangents, .. } = self.base.clone();
        let out = VerticesMut {
            positions: &mut positions,
            normals: &mut normals,
            tangents: &mut tangents,
        };
        self.apply_to_vertices(weights, out)?;
        require_all_finite("blended position", &positions)?;
        require_all_finite("blended normal", &normals)?;
        require_all_finite("blended tangent", &tangents)?;
        self.pose_hidden_parts(weights, model)?;

        for part in self.painted_parts() {
            let Mesh { colors, uvs, .. } = &mut model.parts[part].mesh;
            self.paint(weights, part, colors, uvs)?;
        }
        for ((part, range), slots) in model.parts.iter_mut().zip(self.parts()).zip(&self.part_slots)
        {
            let mesh = &mut part.mesh;
            if mesh.targets.is_empty() {
                continue;
            }
            copy_from(&mut mesh.positions, &positions, range.start);
            copy_from(&mut mesh.normals, &normals, range.start);
            copy_from(&mut mesh.tangents, &tangents, range.start);
            for (mut target, &slot) in std::mem::take(&mut mesh.targets).into_iter().zip(slots) {
                add_attributes(mesh, &target, weights.slots()[slot]);
                if model.is_avatar {
                    shorten(&mut target, 1.0 - weights.slots()[slot]);
                    mesh.targets.push(target);
                }
            }
        }
        Ok(())
    }

    /// A level of detail takes the weights that have been set, by their names.
    fn pose_hidden_parts(&self, weights: &Weights, model: &mut Model) -> Result<()> {
        if model.hidden_parts.iter().all(|part| part.mesh.targets.is_empty()) {
            return Ok(());
        }
        let mut hidden = Model::new(model.hidden_parts.clone());
        hidden.is_avatar = model.is_avatar;
        hidden.expressions.clone_from(&model.expressions);
        let blend = Self::new(&hidden);
        let defaults = self.weights();
        let mut hidden_weights = blend.weights();
        for (hidden, &shown) in hidden_weights.expressions.iter_mut().zip(&weights.expressions) {
            *hidden = shown;
        }
        hidden_weights.express();
        for (name, hidden_target) in blend.names().iter().zip(blend.targets()) {
            let shown = self.names().iter().zip(self.targets()).find(|(known, _)| *known == name);
            if let Some((_, target)) = shown
                && let Some(weight) =
                    weights.get(target).filter(|&it| Some(it) != defaults.get(target))
            {
                hidden_weights.set(hidden_target, weight)?;
            }
        }
        blend.pose(&hidden_weights, &mut hidden)?;
        model.hidden_parts = hidden.parts;
        Ok(())
    }
}

impl Model {
    /// The model as a viewer first shows it: [posed](Blend::pose) by its targets' own weights, if
    /// any of those is not zero.
    pub fn in_default_pose(&self) -> Cow<'_, Self> {
        if self.meshes().flat_map(|mesh| &mesh.targets).all(|target| target.weight == 0.0) {
            return Cow::Borrowed(self);
        }
        let blend = Blend::new(self);
        let mut posed = self.clone();
        // A pose that overflows leaves the model as it was.
        _ = blend.pose(&blend.weights(), &mut posed);
        Cow::Owned(posed)
    }

    /// One point for each of the file's own vertices, in the file's order and in the
    /// [default pose](Self::in_default_pose): what a morph pairs by. Plain material colours become
    /// vertex colours.
    pub fn to_cloud(&self) -> Mesh {
        self.in_default_pose().cloud().into_owned()
    }
}

fn copy_from<T: Copy>(own: &mut [T], all: &[T], first: usize) {
    for (own, new) in own.iter_mut().zip(all.iter().skip(first)) {
        *own = *new;
    }
}

/// Blends whichever of the mesh's further attributes the target changes.
fn add_attributes(mesh: &mut Mesh, target: &Target, weight: f32) {
    for change in &target.attributes {
        let Some(attribute) = mesh.attributes.iter_mut().find(|it| it.name == change.name) else {
            continue;
        };
        for (value, change) in attribute.values.iter_mut().zip(&change.values) {
            *value += f64::from(weight) * change;
        }
    }
}

/// Scales a target's deltas by `share`, the part of its way that a pose has left.
fn shorten(target: &mut Target, share: f32) {
    target.weight = 0.0;
    for deltas in [&mut target.positions, &mut target.normals, &mut target.tangents] {
        for value in deltas.as_flattened_mut() {
            *value *= share;
        }
    }
    for value in target.attributes.iter_mut().flat_map(|change| &mut change.values) {
        *value *= f64::from(share);
    }
}
