//! Deforming a model: every part, and everything that its vertices carry.

use std::sync::Arc;

use super::{Deformer, Field, Job, jacobian, run};
use crate::error::{Result, require_all_finite, require_length};
use crate::model::{Edit, Part, Reshading, Target, differences, gather};
use crate::{Mesh, Model};

pub(crate) fn check_weights(steps: &[Deformer], vertices: usize) -> Result<()> {
    steps
        .iter()
        .filter_map(|step| step.weights.as_ref())
        .try_for_each(|weights| require_length("weights", vertices, weights.len()))
}

pub(super) fn deform(steps: &[Deformer], model: &mut Model) -> Result<()> {
    if let Some((steps, mut copies)) = super::repeated(steps, model)? {
        return deform(&steps, &mut copies).map(|()| *model = copies);
    }
    check_weights(steps, model.vertex_count())?;
    let shown = deform_parts(steps, &model.parts)?;
    if model.all_parts().any(|part| part.source.link.is_some()) {
        let field = Field::new(steps, model);
        let hidden_steps = field.steps_for(&model.hidden_parts);
        let hidden = deform_parts(&hidden_steps, &model.hidden_parts)?;
        replace_vertices(&hidden_steps, &mut model.hidden_parts, hidden);
        model.history.push(Edit::Deform(Arc::new(field)));
    }
    replace_vertices(steps, &mut model.parts, shown);
    Ok(())
}

/// Each part's new positions, normals, tangents and targets.
fn deform_parts(steps: &[Deformer], parts: &[Part]) -> Result<Vec<Mesh>> {
    let mut results = Vec::new();
    let mut first = 0;
    for Part { mesh, .. } in parts {
        let mut result = deform_vertices(steps, mesh, first)?;
        for target in &mesh.targets {
            result.targets.push(deform_target(steps, mesh, target, first)?);
        }
        shade_from_faces(steps, mesh, &mut result, first);
        first += mesh.positions.len();
        results.push(result);
    }
    Ok(results)
}

fn replace_vertices(steps: &[Deformer], parts: &mut [Part], results: Vec<Mesh>) {
    let mut first = 0;
    for (Part { mesh, .. }, result) in parts.iter_mut().zip(results) {
        let rest = std::mem::replace(&mut mesh.positions, result.positions);
        mesh.normals = result.normals;
        mesh.tangents = result.tangents;
        mesh.targets = result.targets;
        mesh.transform_splats(&|splat| jacobian::at(steps, rest[splat], first + splat).1);
        first += rest.len();
    }
}

/// Just the positions, normals and tangents.
fn deform_vertices(steps: &[Deformer], mesh: &Mesh, first: usize) -> Result<Mesh> {
    // Tangents can only be carried beside normals.
    let stand_ins = (mesh.normals.len() < mesh.tangents.len()).then(|| mesh.unit_normals());
    let normals = stand_ins.as_ref().unwrap_or(&mesh.normals);
    let mut out = Mesh {
        positions: vec![[0.0; 3]; mesh.positions.len()],
        normals: vec![[0.0; 3]; normals.len()],
        tangents: vec![[0.0; 4]; mesh.tangents.len()],
        ..Mesh::default()
    };
    run(
        steps,
        Job {
            positions: (&mesh.positions, &mut out.positions),
            normals: (normals, &mut out.normals),
            tangents: (&mesh.tangents, &mut out.tangents),
            first,
        },
    );
    out.normals.truncate(mesh.normals.len());
    require_all_finite("deformed position", &out.positions)?;
    require_all_finite("deformed normal", &out.normals)?;
    require_all_finite("deformed tangent", &out.tangents).map(|()| out)
}

/// At full weight, the new target gives what deforming the old one's shape gives.
fn deform_target(steps: &[Deformer], mesh: &Mesh, target: &Target, first: usize) -> Result<Target> {
    let vertices = &target.vertices;
    let steps: Vec<Deformer> = steps
        .iter()
        .map(|step| step.reweighted(|weights| gather(&weights[first..], vertices)))
        .collect();
    let mut shape = Mesh {
        positions: gather(&mesh.positions, vertices),
        normals: gather(&mesh.normals, vertices),
        tangents: gather(&mesh.tangents, vertices),
        ..Mesh::default()
    };
    let base = deform_vertices(&steps, &shape, 0)?;
    add(&mut shape.positions, &target.positions);
    add(&mut shape.normals, &target.normals);
    add(&mut shape.tangents, &target.tangents);
    let shape = deform_vertices(&steps, &shape, 0)?;
    let if_it_had = |old: &[[f32; 3]], new| if old.is_empty() { Vec::new() } else { new };
    let lists = [
        differences(&shape.positions, &base.positions),
        if_it_had(&target.normals, differences(&shape.normals, &base.normals)),
        if_it_had(&target.tangents, differences(&shape.tangents, &base.tangents)),
    ];
    Ok(target.with_lists(vertices.clone(), lists))
}

fn add<const N: usize>(vectors: &mut [[f32; N]], deltas: &[[f32; 3]]) {
    for (vector, delta) in vectors.iter_mut().zip(deltas) {
        for axis in 0..3 {
            vector[axis] += delta[axis];
        }
    }
}

/// Weights have no gradient for the Jacobian, so where they vary, normals turn as the faces did.
fn shade_from_faces(steps: &[Deformer], rest: &Mesh, result: &mut Mesh, first: usize) {
    let weights: Vec<&[f32]> = steps
        .iter()
        .filter(|step| step.amount != 0.0)
        .filter_map(|step| Some(&step.weights.as_ref()?[first..]))
        .collect();
    if weights.is_empty() || rest.normals.is_empty() {
        return;
    }
    let varies = |&&[a, b, c]: &&[u32; 3]| {
        weights.iter().any(|weights| {
            weights[a as usize] != weights[b as usize] || weights[a as usize] != weights[c as usize]
        })
    };
    let reshading = Reshading::new(rest);
    let vertices =
        reshading.sharing_normals_with(rest.triangles.iter().filter(varies).flatten().copied());
    for (vertex, normal) in vertices
        .iter()
        .zip(reshading.normals(&vertices, |vertex| result.positions[vertex as usize]))
    {
        result.normals[*vertex as usize] = normal;
        if let Some([direction @ .., _]) = result.tangents.get_mut(*vertex as usize) {
            let normal = nalgebra::Vector3::from(normal);
            let tangent = nalgebra::Vector3::from(*direction);
            *direction = (tangent - normal * normal.dot(&tangent))
                .try_normalize(0.0)
                .unwrap_or(tangent)
                .into();
        }
    }
}
