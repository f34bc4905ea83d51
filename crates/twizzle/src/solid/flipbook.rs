//! A solid morph as a few meshes, each of which slides along morph targets to where the next takes over.

use std::ops::ControlFlow;

use nalgebra::Vector3;

use super::blend::Blend;
use super::morph::Placement;
use super::simplify::simplified;
use super::{SolidFrame, SolidMorph, SolidSequence};
use crate::error::{Result, carry_on};
use crate::model::Flipbook;
use crate::morph::flipbook::{KEYS, target_to};
use crate::spatial::Tree;
use crate::{Mesh, Model};

/// The meshes for each morph. Within one, holes cannot open and pieces cannot part.
const PAGES: usize = 16;

/// What the in-betweens of a whole sequence may take, in bytes.
const BUDGET: usize = 9_400_000;

/// The bytes of a vertex, in threes of floats: a position, a normal and its share of the indices,
/// and a position and a normal for each of two targets. Colours add one for the mesh and each target.
const PLAIN_VERTEX: usize = 7 * 12;
const COLORED_VERTEX: usize = 10 * 12;

/// The seconds that each true model is shown for even with no hold, which is a frame or two.
const LEAST_REST: f32 = 0.04;

/// Steps that a vertex takes toward a later surface, and the most cells that it moves in each.
const SETTLING_STEPS: usize = 5;
const LONGEST_STEP: f32 = 1.0;

/// A vertex that ends more cells than this from the surface has not found it.
const STRAY: f32 = 2.0;

impl SolidSequence {
    /// The sequence as an animation for other programs. It rests on the true models, and its
    /// in-betweens are simplified to under 10 MB in all. `progress` is as for
    /// [`with_progress`](Self::with_progress).
    pub fn flipbook(&self, mut progress: impl FnMut(f32) -> ControlFlow<()>) -> Result<Flipbook> {
        self.make_flipbook(&mut progress)
    }

    fn make_flipbook(&self, progress: &mut dyn FnMut(f32) -> ControlFlow<()>) -> Result<Flipbook> {
        let placed = |model: Model| Model { origin: self.origin(), up: self.up(), ..model };
        let mut book = Flipbook { duration: self.duration().as_secs_f32(), ..Flipbook::default() };
        let morphs = self.morphs();
        // A morph back again shows the same pages in reverse.
        let distinct = Vec::from_iter(morphs.iter().filter(|morph| !morph.is_reversed));
        let has_colors =
            morphs.iter().any(|morph| morph.start().has_colors() || morph.end().has_colors());
        let vertices = BUDGET
            / if has_colors { COLORED_VERTEX } else { PLAIN_VERTEX }
            / (PAGES * distinct.len());
        let jobs = (0..distinct.len() * PAGES).map(|job| (distinct[job / PAGES], job % PAGES));
        crate::parallel::pipeline(
            jobs,
            |(morph, page)| morph.page(page, vertices),
            |mesh| {
                let done = book.add(placed(mesh.into())) + 1;
                carry_on(progress(done as f32 / (distinct.len() * PAGES) as f32))
            },
        )?;
        let first_model = book.pages.len();
        for morph in morphs {
            book.add(placed(Model::clone(morph.start())));
        }
        if !self.plan.looping {
            book.add(placed(Model::clone(morphs[morphs.len() - 1].end())));
        }
        let models = book.pages.len() - first_model;
        book.show(0.0, first_model);
        for (number, morph) in morphs.iter().enumerate() {
            let start = self.plan.period() * number as u32 + self.plan.hold;
            let travel = self.plan.travel.as_secs_f32();
            let inset =
                ((LEAST_REST - self.plan.hold.as_secs_f32()) / 2.0).clamp(0.0, travel / 10.0);
            let time =
                |t: f32| start.as_secs_f32() + inset + self.time_share(t) * (travel - 2.0 * inset);
            for step in 0..PAGES {
                let page = if morph.is_reversed { PAGES - 1 - step } else { number * PAGES + step };
                book.show(time(step as f32 / PAGES as f32), page);
                let keys = (KEYS / PAGES).next_multiple_of(2);
                for key in 0..=keys {
                    let share = key as f32 / keys as f32;
                    let onward = (2.0 * share - 1.0) * if morph.is_reversed { -1.0 } else { 1.0 };
                    book.set_weights(
                        page,
                        time((step as f32 + share) / PAGES as f32),
                        vec![(-onward).max(0.0), onward.max(0.0)],
                    );
                }
            }
            book.show(time(1.0), first_model + (number + 1) % models);
        }
        Ok(book)
    }

    /// The share of a morph's time after which it has first come to `t`: the easing, undone.
    fn time_share(&self, t: f32) -> f32 {
        let mut range = [0.0, 1.0];
        for _ in 0..f32::MANTISSA_DIGITS {
            let middle = (range[0] + range[1]) / 2.0;
            range[usize::from(self.plan.motion.easing.apply(middle) >= t)] = middle;
        }
        range[usize::from(t > 0.0)]
    }
}

impl SolidMorph {
    /// The in-between in the middle of a page, with targets for the page's start and end.
    fn page(&self, page: usize, vertices: usize) -> Mesh {
        let time = |share: f32| (page as f32 + share) / PAGES as f32;
        let mut frame = SolidFrame::default();
        let middle = self.trace(time(0.5), &mut frame);
        let mut mesh = simplified(frame.mesh(), middle.scale, vertices);
        let points = Vec::from_iter(mesh.positions.iter().map(|&position| {
            <[f32; 3]>::from((Vector3::from(position) - middle.offset) / middle.scale)
        }));
        let mut ways = Default::default();
        let now = self.blend(time(0.5), &mut ways);
        let slopes_now = gradients(&now, &points);
        for (name, share) in [("before", 0.0), ("after", 1.0)] {
            let placement = self.trace(time(share), &mut frame);
            let mut ways = Default::default();
            let then = self.blend(time(share), &mut ways);
            let mut moved = followed(&points, &now, &then);
            bring_in_strays(&mut moved, frame.mesh(), placement);
            let mut pose = Mesh { colors: mesh.colors.clone(), ..Mesh::default() };
            then.paint(&moved, &mut pose.colors, &mut []);
            for (vertex, slope) in gradients(&then, &moved).into_iter().enumerate() {
                pose.positions.push(
                    (Vector3::from(moved[vertex]) * placement.scale + placement.offset).into(),
                );
                let unit = |vector: Vector3<f32>| vector.try_normalize(0.0).unwrap_or_default();
                let turned =
                    Vector3::from(mesh.normals[vertex]) + unit(slope) - unit(slopes_now[vertex]);
                pose.normals.push(unit(turned).into());
            }
            mesh.targets.push(target_to(&mesh, &pose, name.to_owned()));
        }
        mesh
    }
}

/// Where points of one in-between's surface are on another's: along the flow, and then onto that surface.
fn followed(points: &[[f32; 3]], now: &Blend<'_>, then: &Blend<'_>) -> Vec<[f32; 3]> {
    let carried = |&point: &[f32; 3]| {
        (Vector3::from(point) + nalgebra::Vector4::from(now.way(point)).xyz() * (then.t - now.t))
            .into()
    };
    let mut points: Vec<[f32; 3]> = points.iter().map(carried).collect();
    let mut distances = vec![0.0; points.len()];
    for _ in 0..SETTLING_STEPS {
        then.distances(&points, &mut distances);
        let slopes = gradients(then, &points);
        for ((point, slope), distance) in points.iter_mut().zip(slopes).zip(&distances) {
            // Where the field is level, as between parts that are about to join, a vertex stays put.
            let step = slope * (distance / slope.norm_squared().max(0.25));
            *point = (Vector3::from(*point) - step.cap_magnitude(LONGEST_STEP)).into();
        }
    }
    points
}

/// Moves the points that have missed a surface to its nearest vertex. A part that comes or goes
/// within a page then grows from the body or sinks into it, and does not pop.
fn bring_in_strays(points: &mut [[f32; 3]], surface: &Mesh, placement: Placement) {
    let targets = Vec::from_iter(surface.positions.iter().step_by(2).map(|&position| {
        <[f32; 3]>::from((Vector3::from(position) - placement.offset) / placement.scale)
    }));
    let tree = Tree::new(&targets);
    for point in points {
        let Some(nearest) = tree.closest(*point) else { return };
        if (Vector3::from(targets[nearest]) - Vector3::from(*point)).norm() > STRAY {
            *point = targets[nearest];
        }
    }
}

/// By central differences, a cell apart.
fn gradients(blend: &Blend<'_>, points: &[[f32; 3]]) -> Vec<Vector3<f32>> {
    let mut probes = Vec::with_capacity(6 * points.len());
    for &point in points {
        for probe in 0..6 {
            let mut point = point;
            point[probe / 2] += (probe % 2) as f32 - 0.5;
            probes.push(point);
        }
    }
    let mut values = vec![[0.0; 6]; points.len()];
    blend.distances(&probes, values.as_flattened_mut());
    values.iter().map(|at| Vector3::new(at[1] - at[0], at[3] - at[2], at[5] - at[4])).collect()
}
