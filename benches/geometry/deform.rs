use std::hint::black_box;

use criterion::Criterion;
use twizzle::deform::{Falloff, Lattice, Noise, Path};
use twizzle::{Axis, Bounds, Deform, Deformer, Layout};
use twizzle_benches::{normals, points, time, time_frames};

const ANGLE: f32 = 2.5;
const SIZES: [usize; 4] = [100, 10_000, 100_000, 1_000_000];

type Points = [[f32; 3]];

pub fn run(criterion: &mut Criterion) {
    let axis = Axis::Y.with_range(-1.0..1.0).unwrap();
    let tilted =
        Axis::new([0.1, 0.2, 0.3], [1.0, 2.0, 3.0]).unwrap().with_range(-1.0..1.0).unwrap();
    let twist = Deformer::twist(ANGLE, axis);
    let bend = Deformer::bend(ANGLE, axis);
    let taper = Deformer::taper(0.5, axis);
    let mut lattice = Lattice::new(Bounds::of(&[[-1.0; 3], [1.0; 3]]).unwrap(), [3; 3]).unwrap();
    lattice.set_offset([1, 2, 0], [0.3, 0.2, 0.1]).unwrap();
    let soft =
        twist.clone().map(|twist| twist.with_falloff(Falloff::sphere([0.0; 3], 0.3, 0.7).unwrap()));
    let curve =
        [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0].map(|at: f32| [at.cos(), at.sin(), at / 4.0]);
    let stacks = [
        ("twist", vec![twist.clone()]),
        ("bend", vec![bend.clone()]),
        ("stack3", vec![taper.clone(), twist, bend]),
        ("taper", vec![taper]),
        ("stretch", vec![Deformer::stretch(0.4, axis)]),
        ("wave", vec![Deformer::wave(0.1, 0.7, 1.0, axis)]),
        ("ripple", vec![Deformer::ripple(0.1, 0.7, 1.0, axis)]),
        ("lattice", vec![Deformer::lattice(&lattice)]),
        ("path", vec![Deformer::path(&Path::new(&curve).unwrap(), axis)]),
        ("wrap", vec![Deformer::wrap(1.5, Some(0.5), axis)]),
        ("profile", vec![Deformer::profile(&[1.0, 1.5, 0.6, 0.9], axis)]),
        ("noise", vec![Deformer::noise(0.1, Noise::new(0.25))]),
        ("shear", vec![Deformer::shear(0.5, axis)]),
        ("spherify", vec![Deformer::spherify(0.5, [0.0; 3], 1.0)]),
        ("twist_tilted", vec![Deformer::twist(ANGLE, tilted)]),
        ("twist_soft", vec![soft]),
    ];
    for (index, (group, stack)) in stacks.into_iter().enumerate() {
        let stack: Vec<Deformer> = stack.into_iter().map(Result::unwrap).collect();
        for &size in if index < 2 { &SIZES[..] } else { &[100_000] } {
            positions(criterion, (group, "twizzle", size), |p, out| stack.apply(p, out).unwrap());
        }
        with_normals(
            criterion,
            (&format!("{group}_normals"), "twizzle", 100_000),
            |p, n, out_p, out_n| {
                stack.apply_with_normals(p, n, out_p, out_n).unwrap();
            },
        );
        time(criterion, (&format!("{group}_bounds"), "twizzle", 1), || {
            || stack.bounds(black_box(Bounds::of(&[[-1.0; 3], [1.0; 3]]).unwrap()))
        });
    }
    for size in SIZES {
        positions(criterion, ("twist", "plain", size), |p, out| {
            plain_twist(p, black_box(ANGLE / 2.0), out)
        });
        positions(criterion, ("bend", "plain", size), |p, out| {
            plain_bend(p, black_box(ANGLE / 2.0), out)
        });
    }
    with_normals(criterion, ("twist_normals", "plain", 100_000), |p, n, out_p, out_n| {
        plain_twist_normals(p, n, black_box(ANGLE / 2.0), out_p, out_n);
    });
}

/// A position, a normal, a tangent and a UV: 48 bytes.
type Vertex = [f32; 12];

pub fn interleaved(criterion: &mut Criterion) {
    let twist = Deformer::twist(ANGLE, Axis::Y.with_range(-1.0..1.0).unwrap()).unwrap();
    let layout = Layout::new(size_of::<Vertex>(), 0).with_normal(12);
    let mut time = |function: &str, work: &dyn Fn(&[Vertex], &mut [Vertex])| {
        time_frames(criterion, ("twist_interleaved", function, 100_000), || {
            let pairs = points(100_000, 1).into_iter().zip(normals(100_000));
            let source =
                Vec::from_iter(pairs.map(|([x, y, z], [a, b, c])| {
                    [x, y, z, a, b, c, 1.0, 0.0, 0.0, 1.0, 0.5, 0.5]
                }));
            let mut out = source.clone();
            move || work(black_box(&source), black_box(&mut out))
        });
    };
    time("twizzle", &|source, out| {
        twist.apply_interleaved(layout.read(source).unwrap(), layout.write(out).unwrap()).unwrap()
    });
    time("plain", &|source, out| {
        let rate = black_box(ANGLE / 2.0);
        for (&[x, y, z, a, b, c, ..], out) in source.iter().zip(out) {
            out[..6].copy_from_slice(twisted([x, y, z], [a, b, c], rate).as_flattened());
        }
    });
}

/// A tuft of grass. The size is the vertices that the plain way deforms and measures.
pub fn culling(criterion: &mut Criterion) {
    let axis = Axis::Y.with_range(-1.0..1.0).unwrap();
    let stack = [Deformer::wave(0.1, 0.7, 1.0, axis).unwrap(), Deformer::bend(0.8, axis).unwrap()];
    let source = points(1000, 1);
    let rest = Bounds::of(&source).unwrap();
    time(criterion, ("bounds", "twizzle", 1000), || || stack.bounds(black_box(rest)));
    time(criterion, ("bounds", "plain", 1000), || {
        let mut out = source.clone();
        let (stack, source) = (&stack, &source);
        move || {
            stack.apply(black_box(source), &mut out).unwrap();
            Bounds::of(&out)
        }
    });
}

fn plain_bend(positions: &Points, curvature: f32, out: &mut Points) {
    let radius = 1.0 / curvature;
    for (&[x, y, z], out) in positions.iter().zip(out) {
        let along = y.clamp(-1.0, 1.0);
        let (sin, cos) = (curvature * along).sin_cos();
        let past = y - along;
        *out = [radius - (radius - x) * cos + past * sin, (radius - x) * sin + past * cos, z];
    }
}

fn positions(
    criterion: &mut Criterion,
    id: (&str, &str, usize),
    work: impl Fn(&Points, &mut Points) + Copy,
) {
    time_frames(criterion, id, || {
        let source = points(id.2, 1);
        let mut out = vec![[0.0; 3]; id.2];
        move || work(black_box(&source), black_box(&mut out))
    });
}

fn with_normals(
    criterion: &mut Criterion,
    id: (&str, &str, usize),
    work: impl Fn(&Points, &Points, &mut Points, &mut Points) + Copy,
) {
    time_frames(criterion, id, || {
        let positions = points(id.2, 1);
        let normals = normals(id.2);
        let mut out_positions = positions.clone();
        let mut out_normals = normals.clone();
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
    for ((&position, &normal), (moved, turned)) in positions.iter().zip(normals).zip(outputs) {
        [*moved, *turned] = twisted(position, normal, rate);
    }
}

#[inline(always)]
fn twisted([x, y, z]: [f32; 3], [nx, ny, nz]: [f32; 3], rate: f32) -> [[f32; 3]; 2] {
    let (sin, cos) = (rate * y.clamp(-1.0, 1.0)).sin_cos();
    let slope = if y.abs() <= 1.0 { rate } else { 0.0 };
    let n = [nx * cos + nz * sin, ny - slope * (nx * z - nz * x), nz * cos - nx * sin];
    let scale = 1.0 / (n[0] * n[0] + n[1] * n[1] + n[2] * n[2]).sqrt();
    [[x * cos + z * sin, y, z * cos - x * sin], n.map(|component| component * scale)]
}
