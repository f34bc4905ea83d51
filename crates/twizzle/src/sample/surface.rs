//! Points on a model's triangles, by area, or on its lines, by length.

use nalgebra::Vector3;

use super::sampler::Job;
use super::shares::Shares;
use super::thin::{Dice, candidates_for, choose};
use crate::error::Result;
use crate::model::tinted;
use crate::parallel::made;
use crate::{Mesh, Model, Part};

/// A place between three vertices.
#[derive(Clone, Copy)]
pub(super) struct Between {
    pub corners: [u32; 3],
    pub weights: [f32; 3],
}

impl Between {
    /// The attribute there, if it is present.
    pub fn mix<const N: usize>(&self, values: &[[f32; N]]) -> Option<[f32; N]> {
        let [a, b, c] = self.corners.map(|corner| values.get(corner as usize));
        let (a, b, c) = (a?, b?, c?);
        // As offsets from the first, so that what all three share comes out exactly.
        Some(std::array::from_fn(|i| {
            a[i] + (b[i] - a[i]) * self.weights[1] + (c[i] - a[i]) * self.weights[2]
        }))
    }
}

/// A position, a normal and a colour.
pub(super) type Point = ([f32; 3], [f32; 3], [f32; 4]);

/// Colours that are all white, and normals that are all zero, are left out.
pub(super) fn cloud_of(points: &[Point]) -> Mesh {
    let mut cloud =
        Mesh { positions: points.iter().map(|point| point.0).collect(), ..Mesh::default() };
    if points.iter().any(|point| point.1 != [0.0; 3]) {
        cloud.normals = points.iter().map(|point| point.1).collect();
    }
    if points.iter().any(|point| point.2 != [1.0; 4]) {
        cloud.colors = points.iter().map(|point| point.2).collect();
    }
    cloud
}

pub(super) fn unit(vector: Vector3<f64>) -> Option<[f32; 3]> {
    vector.try_normalize(0.0).map(|unit| unit.cast::<f32>().into())
}

/// `None` if the model has neither area nor length.
pub(super) fn sample(model: &Model, job: &mut Job<'_>) -> Result<Option<Mesh>> {
    let Job { count, seed, .. } = *job;
    let triangles = model
        .meshes()
        .flat_map(|mesh| mesh.triangles.iter().map(|&triangle| mesh.area_vector(triangle).norm()));
    let length = |mesh: &Mesh, line: &[u32; 2]| {
        let [a, b] = line.map(|end| Vector3::from(mesh.positions[end as usize]).cast::<f64>());
        (a - b).norm()
    };
    let lines = model.meshes().flat_map(|mesh| mesh.lines.iter().map(|line| length(mesh, line)));
    let found = Shares::new(triangles)
        .map(|shares| (shares, false))
        .or_else(|| Some((Shares::new(lines)?, true)));
    let Some((shares, on_lines)) = found else { return Ok(None) };
    let counts =
        model.meshes().map(|mesh| if on_lines { mesh.lines.len() } else { mesh.triangles.len() });
    let starts: Vec<usize> =
        counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();

    let candidates = candidates_for(count);
    let place = |candidate: u32| {
        let mut dice = Dice::new(seed, candidate);
        let element = shares.item(candidate, candidates, &mut dice);
        let part = starts.partition_point(|&start| start <= element) - 1;
        let (part, element) = (&model.parts[part], element - starts[part]);
        if on_lines {
            let ([from, to], along) = (part.mesh.lines[element], dice.spread[0]);
            (part, Between { corners: [from, to, to], weights: [1.0 - along, along, 0.0] })
        } else {
            (
                part,
                Between { corners: part.mesh.triangles[element], weights: dice.corner_weights() },
            )
        }
    };
    let chosen = choose(job, candidates, count, |candidate| {
        let (part, between) = place(candidate);
        between.mix(&part.mesh.positions).unwrap_or_default()
    })?;
    Ok(Some(cloud_of(&made(count, |index| {
        let (part, between) = place(chosen[index as usize]);
        point(part, between)
    }))))
}

fn point(Part { mesh, material, .. }: &Part, between: Between) -> Point {
    let smooth = between.mix(&mesh.normals).and_then(|normal| unit(Vector3::from(normal).cast()));
    let normal = smooth.or_else(|| unit(mesh.area_vector(between.corners))).unwrap_or_default();
    let texel = material
        .texture
        .as_ref()
        .zip(between.mix(&mesh.uvs))
        .map(|(texture, uv)| texture.color_at(uv));
    let mut color =
        [texel, between.mix(&mesh.colors)].into_iter().flatten().fold(material.color, tinted);
    if material.alpha == crate::model::Alpha::Opaque {
        color[3] = 1.0;
    }
    (between.mix(&mesh.positions).unwrap_or_default(), normal, color)
}
