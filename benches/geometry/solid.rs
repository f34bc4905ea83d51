use std::hint::black_box;

use criterion::Criterion;
use fast_surface_nets::ndshape::RuntimeShape;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use twizzle::sample::Shape;
use twizzle::shapes::{self, Bar};
use twizzle::solid::{SolidFrame, SolidSequence};
use twizzle::{Choreography, Mesh};
use twizzle_benches::{ring, time, time_frames};

const RING: [f32; 2] = [0.7, 0.3];
const BOX: [f32; 3] = [1.2, 2.0, 1.2];

/// The times that frames are made at, in turn.
fn times() -> impl Iterator<Item = f32> {
    [0.1, 0.3, 0.5, 0.7, 0.9].into_iter().cycle()
}

fn plan(resolution: usize) -> Choreography {
    Choreography::default().with_resolution(resolution).with_looping(false).with_paint(false)
}

/// A size is the resolution.
pub fn frames(criterion: &mut Criterion) {
    for size in [128, 256] {
        time_frames(criterion, ("solid_frame", "twizzle", size), || {
            let shapes = [shapes::torus(RING[0], RING[1], 96, 48), Bar::new(BOX).mesh()];
            let shapes = shapes.map(|mesh| Shape::from(mesh.unwrap()));
            let sequence = SolidSequence::new(&shapes, &plan(size).with_fit(false)).unwrap();
            let mut frame = SolidFrame::default();
            let mut times = times();
            move || {
                let t = times.next().unwrap();
                black_box(sequence.morphs()[0].mesh_at(t, &mut frame).unwrap());
            }
        });
        time_frames(criterion, ("solid_frame", "surface_nets", size), || {
            let [from, to] = [ring_distance, box_distance].map(|distance| grid(size, distance));
            let mut mixed = from.clone();
            let mut mesh = SurfaceNetsBuffer::default();
            let mut times = times();
            move || {
                let t = times.next().unwrap();
                for ((mixed, from), to) in mixed.iter_mut().zip(&from).zip(&to) {
                    *mixed = from + (to - from) * t;
                }
                let shape = RuntimeShape::<u32, 3>::new([size as u32; 3]);
                surface_nets(&mixed, &shape, [0; 3], [size as u32 - 1; 3], black_box(&mut mesh));
            }
        });
    }
}

/// A size is the triangles of the first shape. The second has 10,000.
pub fn preparing(criterion: &mut Criterion) {
    for size in [10_000, 1_000_000] {
        time(criterion, ("solid_prepare", "twizzle", size), || {
            let ball: Mesh = shapes::sphere(1.0, 100, 50).unwrap();
            let shapes = [ring(size / 2, 1).into(), ball.into()];
            move || SolidSequence::new(&shapes, &plan(128)).unwrap()
        });
    }
}

/// The shapes are 2 across, and have a cell round them.
fn grid(size: usize, distance: fn([f32; 3]) -> f32) -> Vec<f32> {
    let place = |index: usize| {
        (index % size) as f32 / (size - 3) as f32 * 2.0 - 1.0 - 2.0 / (size - 3) as f32
    };
    (0..size.pow(3))
        .map(|index| distance([index, index / size, index / size / size].map(place)))
        .collect()
}

fn ring_distance([x, y, z]: [f32; 3]) -> f32 {
    (x.hypot(z) - RING[0]).hypot(y) - RING[1]
}

fn box_distance(point: [f32; 3]) -> f32 {
    let [x, y, z] = [0, 1, 2].map(|axis| point[axis].abs() - BOX[axis] / 2.0);
    x.max(0.0).hypot(y.max(0.0)).hypot(z.max(0.0)) + x.max(y).max(z).min(0.0)
}
