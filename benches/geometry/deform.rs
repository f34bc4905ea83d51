use std::hint::black_box;

use criterion::Criterion;
use twizzle::{Axis, Deform, Deformer};
use twizzle_benches::{normals, points, time};

const ANGLE: f32 = 2.5;

type Points = [[f32; 3]];

pub fn run(criterion: &mut Criterion) {
    let upright = Axis::Y.with_range(-1.0..1.0).unwrap();
    let tilted =
        Axis::new([0.1, 0.2, 0.3], [1.0, 2.0, 3.0]).unwrap().with_range(-1.0..1.0).unwrap();
    let twist = Deformer::twist(ANGLE, upright).unwrap();
    let tilted_twist = Deformer::twist(ANGLE, tilted).unwrap();
    for size in [10_000, 100_000, 1_000_000] {
        positions(criterion, ("twist", "twizzle", size), |p, out| twist.apply(p, out).unwrap());
        positions(criterion, ("twist", "tilted", size), |p, out| {
            tilted_twist.apply(p, out).unwrap()
        });
        positions(criterion, ("twist", "plain", size), |p, out| {
            plain_twist(p, black_box(ANGLE / 2.0), out)
        });
    }
    with_normals(criterion, ("twist_normals", "twizzle", 100_000), |p, n, out_p, out_n| {
        twist.apply_with_normals(p, n, out_p, out_n).unwrap();
    });
    with_normals(criterion, ("twist_normals", "plain", 100_000), |p, n, out_p, out_n| {
        plain_twist_normals(p, n, black_box(ANGLE / 2.0), out_p, out_n);
    });
}

fn positions(
    criterion: &mut Criterion,
    id: (&str, &str, usize),
    work: impl Fn(&Points, &mut Points) + Copy,
) {
    time(criterion, id, || {
        let (source, mut out) = (points(id.2, 1), vec![[0.0; 3]; id.2]);
        move || work(black_box(&source), black_box(&mut out))
    });
}

fn with_normals(
    criterion: &mut Criterion,
    id: (&str, &str, usize),
    work: impl Fn(&Points, &Points, &mut Points, &mut Points) + Copy,
) {
    time(criterion, id, || {
        let (positions, normals) = (points(id.2, 1), normals(id.2));
        let (mut out_positions, mut out_normals) = (positions.clone(), normals.clone());
        move || {
            work(&positions, &normals, black_box(&mut out_positions), black_box(&mut out_normals))
        }
    });
}

fn plain_twist(positions: &Points, rate: f32, out: &mut Points) {
    for (&[x, y, z], out) in positions.iter().zip(out) {
        let (sin, cos) = (rate * y.clamp(-1.0, 1.0)).sin_cos();
        *out = [x * cos + z * sin, y, z * cos - x * sin];
    }
}

fn plain_twist_normals(
    positions: &Points,
    normals: &Points,
    rate: f32,
    out_positions: &mut Points,
    out_normals: &mut Points,
) {
    let outputs = out_positions.iter_mut().zip(out_normals);
    for ((&[x, y, z], &[nx, ny, nz]), (position, normal)) in
        positions.iter().zip(normals).zip(outputs)
    {
        let (sin, cos) = (rate * y.clamp(-1.0, 1.0)).sin_cos();
        *position = [x * cos + z * sin, y, z * cos - x * sin];
        let slope = if y.abs() <= 1.0 { rate } else { 0.0 };
        let n = [nx * cos + nz * sin, ny - slope * (nx * z - nz * x), nz * cos - nx * sin];
        let scale = 1.0 / (n[0] * n[0] + n[1] * n[1] + n[2] * n[2]).sqrt();
        *normal = n.map(|component| component * scale);
    }
}
