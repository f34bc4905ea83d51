use std::hint::black_box;

use criterion::Criterion;
use twizzle::blend::Blend;
use twizzle::model::Target;
use twizzle::{Mesh, Model};
use twizzle_benches::{points, time_frames};

const TARGETS: usize = 52;

/// Each target moves a random `share` of the runs of `run` vertices.
fn deltas(size: usize, run: usize, share: f32) -> Vec<Vec<[f32; 3]>> {
    let target = |seed: u64| {
        let lots = points(size, seed);
        let moves = points(size, seed + 1000);
        (0..size)
            .map(|vertex| {
                if lots[vertex / run][0].abs() < share {
                    moves[vertex].map(|value| 0.1 * value)
                } else {
                    [0.0; 3]
                }
            })
            .collect()
    };
    (0..TARGETS as u64).map(target).collect()
}

pub fn run(criterion: &mut Criterion) {
    let cases = [
        ("blend52", 20, 0.18, TARGETS),
        ("blend5of52", 20, 0.18, 5),
        ("blend52_scattered", 1, 0.18, TARGETS),
        ("blend52_dense", 1, 1.0, TARGETS),
    ];
    for ((group, run, share, active), size) in
        cases.into_iter().flat_map(|case| [(case, 10_000), (case, 100_000)])
    {
        let values: Vec<f32> = (0..TARGETS)
            .map(|target| if target < active { 0.2 + target as f32 / 100.0 } else { 0.0 })
            .collect();
        time_frames(criterion, (group, "twizzle", size), || {
            let add = |mesh: Mesh, (name, deltas): (usize, Vec<_>)| {
                mesh.with_target(Target::new(name.to_string(), &deltas, &[], &[]).unwrap()).unwrap()
            };
            let blend = Blend::new(&Model::from(
                deltas(size, run, share)
                    .into_iter()
                    .enumerate()
                    .fold(Mesh::cloud(points(size, 99)).unwrap(), add),
            ));
            eprintln!(
                "{group}/{size} takes {:.1}% of dense storage",
                100.0 * blend.delta_bytes() as f64 / (12 * TARGETS * size) as f64
            );
            let mut weights = blend.weights();
            let mut out = vec![[0.0; 3]; size];
            let values = &values;
            move || {
                weights.set_all(black_box(values)).unwrap();
                blend.apply(&weights, black_box(&mut out)).unwrap();
            }
        });
        time_frames(criterion, (group, "plain", size), || {
            let base = points(size, 99);
            let deltas = deltas(size, run, share);
            let mut out = vec![[0.0; 3]; size];
            let values = &values;
            move || plain_blend(&base, &deltas, black_box(values), black_box(&mut out))
        });
    }
}

fn plain_blend(
    base: &[[f32; 3]],
    targets: &[Vec<[f32; 3]>],
    weights: &[f32],
    out: &mut [[f32; 3]],
) {
    out.copy_from_slice(base);
    for (deltas, &weight) in targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        for (out, delta) in out.as_flattened_mut().iter_mut().zip(deltas.as_flattened()) {
            *out += weight * delta;
        }
    }
}
