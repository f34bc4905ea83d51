//! Making targets from other shapes and from deformers.

use std::collections::HashSet;

use super::normals::with_normal_deltas;
use crate::error::{Result, require_length};
use crate::model::{Target, differences};
use crate::{Deform, Model};

impl Model {
    /// Adds a morph target that takes each vertex to its place in `shape`, replacing any of the
    /// same name. Vertices pair up in their files' order, so `shape` may have other seams and parts.
    pub fn add_target(&mut self, name: &str, shape: &Self) -> Result<()> {
        let (goals, order) = (shape.cloud(), self.file_order());
        require_length(
            "vertices in the target's shape",
            order.as_ref().map_or(self.vertex_count(), |order| order.firsts.len()),
            goals.positions.len(),
        )?;
        let mut vertices = (0..)
            .map(|vertex| order.as_ref().map_or(vertex, |order| order.indices[vertex] as usize));
        let targets = self.meshes().map(|mesh| {
            let delta = |(position, vertex): (&[f32; 3], usize)| {
                [0, 1, 2].map(|axis| {
                    (shape.origin[axis] - self.origin[axis]
                        + f64::from(goals.positions[vertex][axis])
                        - f64::from(position[axis])) as f32
                })
            };
            let target = Target::new(
                name,
                &mesh.positions.iter().zip(&mut vertices).map(delta).collect::<Vec<_>>(),
                &[],
                &[],
            )?;
            Ok(with_normal_deltas(mesh, &[target]).remove(0).into_owned())
        });
        let targets = targets.collect::<Result<_>>()?;
        self.attach(targets)
    }

    /// Adds a morph target that does what `stack` does, replacing any of the same name. Vertices
    /// travel straight to their goals, so a half weight is not quite half a twist.
    pub fn bake_target(&mut self, name: &str, stack: &(impl Deform + ?Sized)) -> Result<()> {
        let mut shape = self.clone();
        shape.parts.iter_mut().for_each(|part| part.mesh.targets.clear());
        stack.deform(&mut shape)?;
        let targets = self.meshes().zip(shape.meshes()).map(|(base, shape)| {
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
    fn attach(&mut self, targets: Vec<Target>) -> Result<()> {
        let moving =
            self.parts.iter().zip(&targets).filter(|(_, target)| !target.vertices.is_empty());
        let nodes: HashSet<_> = moving.map(|(part, _)| part.source.node()).collect();
        for (part, target) in self.parts.iter_mut().zip(targets) {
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
