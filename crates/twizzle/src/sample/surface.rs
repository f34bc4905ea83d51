//! Points on a model's triangles, by area, or on its lines, by length.

use nalgebra::Vector3;

use super::job::{EMPTY, Job};
use super::rng::Rng;
use super::shares::Shares;
use super::thin::{candidates_for, choose};
use crate::error::Result;
use crate::model::{Alpha, tinted};
use crate::parallel::tabulate;
use crate::{Mesh, Model, Part};

/// A place between three vertices.
#[derive(Clone, Copy)]
pub(crate) struct Between {
    pub corners: [u32; 3],
    pub weights: [f32; 3],
}

impl Between {
    /// The attribute there, if it is present.
    pub fn mix<const N: usize>(&self, values: &[[f32; N]]) -> Option<[f32; N]> {
        let [a, b, c] = self.corners.map(|corner| values.get(corner as usize));
        let a = a?;
        let b = b?;
        let c = c?;
        // As offsets from the first, so that what all three share comes out exactly.
        Some(std::array::from_fn(|i| {
            a[i] + (b[i] - a[i]) * self.weights[1] + (c[i] - a[i]) * self.weights[2]
        }))
    }

    /// The texture's and the vertices' colours there.
    fn layers(&self, Part { mesh, material, .. }: &Part) -> impl Iterator<Item = [f32; 4]> {
        let texel = material
            .texture
            .as_ref()
            .zip(self.mix(&mesh.uvs))
            .map(|(texture, uv)| texture.color_at(uv));
        [texel, self.mix(&mesh.colors)].into_iter().flatten()
    }

    /// Whether the part's alpha leaves a hole there.
    pub fn is_cut_away(&self, part: &Part) -> bool {
        self.layers(part).fold(part.material.color[3], |alpha, color| alpha * color[3])
            < part.material.alpha.cutoff()
    }

    /// The colour that the part shows there.
    pub fn color(&self, part: &Part) -> [f32; 4] {
        let mut color = self.layers(part).fold(part.material.color, tinted);
        if part.material.alpha != Alpha::Blend {
            color[3] = 1.0;
        }
        color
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

/// Samples a model, or gives `None` if it has neither area nor length.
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

    let place_among = |candidate: u32, candidates: usize| {
        let mut rng = Rng::new(seed, candidate);
        let element = shares.item(candidate, candidates, &mut rng);
        let part = starts.partition_point(|&start| start <= element) - 1;
        let (part, element) = (&model.parts[part], element - starts[part]);
        if on_lines {
            let [from, to] = part.mesh.lines[element];
            let along = rng.spread[0];
            (part, Between { corners: [from, to, to], weights: [1.0 - along, along, 0.0] })
        } else {
            (part, Between { corners: part.mesh.triangles[element], weights: rng.corner_weights() })
        }
    };
    let is_cut_away = |candidate: u32, candidates: usize| {
        let (part, between) = place_among(candidate, candidates);
        between.is_cut_away(part)
    };
    let mut offered = candidates_for(count);
    let mut visible = Vec::new();
    if count > 0 && model.parts.iter().any(|part| part.material.alpha != Alpha::Opaque) {
        (offered, visible) = visible_candidates(job, &is_cut_away)?;
    }
    let candidates = if visible.is_empty() { offered } else { visible.len() };
    let place = |candidate: u32| {
        place_among(*visible.get(candidate as usize).unwrap_or(&candidate), offered)
    };
    let chosen = choose(job, candidates, count, |candidate| {
        let (part, between) = place(candidate);
        between.mix(&part.mesh.positions).unwrap_or_default()
    })?;
    Ok(Some(cloud_of(&tabulate(count, |index| {
        let (part, between) = place(chosen[index as usize]);
        point(part, between)
    }))))
}

/// Offers more and more candidates until enough of them are on what can be seen. Returns how many
/// that took, and the numbers of the visible ones.
fn visible_candidates(
    job: &mut Job<'_>,
    is_cut_away: &(dyn Fn(u32, usize) -> bool + Sync),
) -> Result<(usize, Vec<u32>)> {
    /// About a second's work. Past it, a nearly empty surface gets some points twice.
    const MOST_OFFERED: usize = 1 << 25;
    let wanted = candidates_for(job.count);
    let most = MOST_OFFERED.max(8 * wanted);
    let mut offered = wanted;
    loop {
        job.report(0.0)?;
        let is_cut = tabulate(offered, |candidate| is_cut_away(candidate, offered));
        let visible: Vec<u32> = (0..offered as u32).filter(|&it| !is_cut[it as usize]).collect();
        if 3 * visible.len() >= 2 * wanted {
            return Ok((offered, visible));
        } else if offered == most {
            let repeated = visible.iter().cycle().take(visible.len().max(job.count));
            return if visible.is_empty() {
                Err(EMPTY)
            } else {
                Ok((offered, repeated.copied().collect()))
            };
        }
        offered =
            (offered as f64 * wanted as f64 / (visible.len() + 1) as f64).min(most as f64) as usize;
    }
}

fn point(part @ Part { mesh, .. }: &Part, between: Between) -> Point {
    let smooth = between.mix(&mesh.normals).and_then(|normal| unit(Vector3::from(normal).cast()));
    let normal = smooth.or_else(|| unit(mesh.area_vector(between.corners))).unwrap_or_default();
    (between.mix(&mesh.positions).unwrap_or_default(), normal, between.color(part))
}
