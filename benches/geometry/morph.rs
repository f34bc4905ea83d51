use std::hint::black_box;

use criterion::Criterion;
use twizzle::morph::Motion;
use twizzle::{Mesh, Morph, Stepper};
use twizzle_benches::{normals, points, time_frames};

pub fn run(criterion: &mut Criterion) {
    for size in [486, 10_000, 100_000, 1_000_000] {
        time_frames(criterion, ("morph_step", "twizzle", size), || {
            let [from, to] = [1, 2].map(|seed| Mesh::cloud(points(size, seed)).unwrap());
            let mut stepper = Stepper::new(Morph::new(from, to).unwrap(), black_box(200)).unwrap();
            let mut out = vec![[0.0; 3]; size];
            move || {
                if stepper.is_done() {
                    stepper.restart();
                }
                stepper.step();
                stepper.positions(black_box(&mut out)).unwrap();
            }
        });
        time_frames(criterion, ("morph_step", "plain", size), || {
            let from = points(size, 1);
            let to = points(size, 2);
            let mut current = from.clone();
            move || plain_step(black_box(&mut current), &from, &to, black_box(200))
        });
        time_frames(criterion, ("morph_step", "lerp", size), || {
            let [from, to, mut out] = [1, 2, 3].map(|seed| points(size, seed).into_flattened());
            move || flat_lerp(&from, &to, black_box(0.4), black_box(&mut out))
        });
        fluid(criterion, size);
        time_frames(criterion, ("morph_step", "copy", size), || {
            let from = points(size, 1);
            let mut out = vec![[0.0; 3]; size];
            move || black_box(&mut out).copy_from_slice(&from)
        });
    }
}

/// Staggered, eased and swirled.
fn fluid(criterion: &mut Criterion, size: usize) {
    let morph = || {
        let [from, to] = [1, 2].map(|seed| {
            let cloud = Mesh::cloud(points(size, seed)).unwrap().with_normals(normals(size));
            cloud.unwrap().with_colors(vec![[0.3 * seed as f32; 4]; size]).unwrap()
        });
        Morph::new(from, to).unwrap().with_motion(Motion::FLUID).unwrap()
    };
    time_frames(criterion, ("morph_fluid", "twizzle", size), || {
        let morph = morph();
        let mut out = vec![[0.0; 3]; size];
        move || morph.positions_at(black_box(0.4), black_box(&mut out)).unwrap()
    });
    time_frames(criterion, ("morph_colors", "twizzle", size), || {
        let morph = morph();
        let mut out = vec![[0.0; 4]; size];
        move || morph.colors_at(black_box(0.4), black_box(&mut out)).unwrap()
    });
    time_frames(criterion, ("morph_normals", "twizzle", size), || {
        let morph = morph();
        let mut out = vec![[0.0; 3]; size];
        move || morph.normals_at(black_box(0.4), black_box(&mut out)).unwrap()
    });
}

/// The best plain loop: one list of floats, and no division.
fn flat_lerp(from: &[f32], to: &[f32], t: f32, out: &mut [f32]) {
    for ((out, from), to) in out.iter_mut().zip(from).zip(to) {
        *out = from + (to - from) * t;
    }
}

/// The lesson's loop.
fn plain_step(current: &mut [[f32; 3]], from: &[[f32; 3]], to: &[[f32; 3]], steps: u32) {
    for ((p, from), to) in current.iter_mut().zip(from).zip(to) {
        p[0] -= (from[0] - to[0]) / steps as f32;
        p[1] -= (from[1] - to[1]) / steps as f32;
        p[2] -= (from[2] - to[2]) / steps as f32;
    }
}
