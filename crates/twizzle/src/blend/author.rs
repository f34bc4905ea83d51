//! Making targets from other shapes and from deformers.

use std::collections::HashSet;

use super::correspondence::goals;
use super::normals::with_normal_deltas;
use crate::error::{Result, require};
use crate::model::{Target, differences};
use crate::{Deform, Model};

impl Model {
    /// Adds a morph target that takes each vertex to its place in `shape`, replacing any of the
    /// same name. Vertices pair up in their files' order, so `shape` may have other seams and parts.
    ///
    /// Where the faces show that the vertices were renumbered, they pair up by the faces' corners
    /// instead. If that fails too, so does this.
    pub fn add_target(&mut self, name: &str, shape: &Self) -> Result<()> {
        let mut goals = goals(self, &shape.in_default_pose())?.into_iter();
        let mut targets = Vec::new();
        for mesh in self.meshes() {
            let delta = |(position, goal): (&[f32; 3], [f32; 3])| {
                [0, 1, 2].map(|axis| {
                    let shift = shape.origin[axis] - self.origin[axis];
                    (shift + f64::from(goal[axis]) - f64::from(position[axis])) as f32
                })
            };
            let deltas: Vec<_> = mesh.positions.iter().zip(&mut goals).map(delta).collect();
            targets.extend(with_normal_deltas(mesh, vec![Target::new(name, &deltas, &[], &[])?]));
        }
        self.attach(targets)
    }

    /// Adds a morph target that does what `stack` does, replacing any of the same name. Vertices
    /// travel straight to their goals, so a half weight is not quite half a twist.
    pub fn bake_target(&mut self, name: &str, stack: &(impl Deform + ?Sized)) -> Result<()> {
        let are_splats = self.meshes().any(crate::Mesh::has_splats);
        require(
            !are_splats,
            "a model to bake into",
            "other than Gaussian splats, whose shapes no target can change",
        )?;
        let is_single = stack.steps().iter().all(|step| step.copies() == 1);
        require(
            is_single,
            "a stack to bake",
            "one that repeats nothing, as a target adds no vertices",
        )?;
        let mut shape = self.clone();
        for part in shape.all_parts_mut() {
            part.mesh.targets.clear();
        }
        stack.deform(&mut shape)?;
        let targets = self.all_parts().zip(shape.all_parts()).map(|(base, shape)| {
            let base = &base.mesh;
            let shape = &shape.mesh;
            // Taking a direction back to length 1 changes its last digits even where nothing moves.
            let turns = |deltas: Vec<[f32; 3]>| {
                deltas
                    .into_iter()
                    .map(|delta| {
                        if delta.iter().all(|value| value.abs() < 1e-6) { [0.0; 3] } else { delta }
                    })
                    .collect::<Vec<_>>()
            };
            Target::new(
                name,
                &differences(&shape.positions, &base.positions),
                &turns(differences(&shape.normals, &base.normals)),
                &turns(differences(&shape.tangents, &base.tangents)),
            )
        });
        let targets = targets.collect::<Result<_>>()?;
        self.attach(targets)
    }

    /// Parts that don't move are left alone, unless they share a glTF node with one that does.
    pub(crate) fn attach(&mut self, targets: Vec<Target>) -> Result<()> {
        let moving =
            self.all_parts().zip(&targets).filter(|(_, target)| !target.vertices.is_empty());
        let nodes: HashSet<_> = moving.map(|(part, _)| part.source.node()).collect();
        for (part, target) in self.all_parts_mut().zip(targets) {
            let is_needed = nodes.is_empty()
                || !target.vertices.is_empty()
                || (part.source.node().is_some() && nodes.contains(&part.source.node()));
            if is_needed || part.mesh.targets.iter().any(|other| other.name == target.name) {
                part.mesh = std::mem::take(&mut part.mesh).with_target(target)?;
            }
        }
        Ok(())
    }
}
