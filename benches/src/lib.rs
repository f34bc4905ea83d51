//! What the benchmarks share. Their IDs are `GROUP/FUNCTION/SIZE`.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};
use twizzle::model::Target;
use twizzle::{Model, shapes};

/// Criterion's settings for every benchmark.
pub fn criterion() -> Criterion {
    Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .nresamples(5_000)
        .configure_from_args()
}

/// Times one function. `prepare` runs only if the benchmark is selected, and returns the work.
pub fn time<R, W: FnMut() -> R>(
    criterion: &mut Criterion,
    id: (&str, &str, usize),
    prepare: impl Fn() -> W,
) {
    let (group, function, size) = id;
    let mut work = None;
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(size as u64));
    group.bench_function(BenchmarkId::new(function, size), |bencher| {
        bencher.iter(work.get_or_insert_with(&prepare));
    });
}

/// Times a call that is made once a frame in two ways: back to back, and at a frame's pace as
/// `FUNCTION_paced`. Between frames, threads fall asleep and caches cool.
pub fn time_frames<R, W: FnMut() -> R>(
    criterion: &mut Criterion,
    id: (&str, &str, usize),
    prepare: impl Fn() -> W,
) {
    /// Each sample is the median of this many frames, however many calls Criterion asks for.
    const FRAMES: usize = 15;
    const BETWEEN_FRAMES: Duration = Duration::from_millis(4);
    time(criterion, id, &prepare);
    let (group, function, size) = id;
    let mut work = None;
    let id = BenchmarkId::new(format!("{function}_paced"), size);
    criterion.benchmark_group(group).bench_function(id, |bencher| {
        let work = work.get_or_insert_with(&prepare);
        bencher.iter_custom(|calls| {
            let mut times = [(); FRAMES].map(|()| {
                std::thread::sleep(BETWEEN_FRAMES);
                let start = Instant::now();
                std::hint::black_box(work());
                start.elapsed()
            });
            times.sort();
            times[FRAMES / 2].mul_f64(calls as f64)
        });
    });
}

/// Random points in ±1.
pub fn points(count: usize, seed: u64) -> Vec<[f32; 3]> {
    shapes::random_cloud(count, 1.0, seed).expect("a valid cloud").positions().to_vec()
}

/// Random unit vectors.
pub fn normals(count: usize) -> Vec<[f32; 3]> {
    let unit = |point| twizzle::nalgebra::Vector3::from(point).normalize().into();
    points(count, 99).into_iter().map(unit).collect()
}

/// A torus with normals, or one for each part, of about this many vertices in all.
pub fn ring(vertices: usize, parts: usize) -> Model {
    let side = (vertices / parts).isqrt() as u32 - 1;
    let ring = Model::from(shapes::torus(0.9, 0.35, side, side).expect("a valid torus"));
    Model::new(vec![ring.parts[0].clone(); parts])
}

/// Gives a model's first part 52 morph targets, each of which moves a twentieth of it.
pub fn with_targets(mut model: Model) -> Model {
    let mesh = &mut model.parts[0].mesh;
    let count = mesh.positions().len();
    for number in 0..52 {
        let mut deltas = vec![[0.0; 3]; count];
        deltas[number * count / 55..][..count / 20].fill([0.01, 0.02, 0.0]);
        let target = Target::new(number.to_string(), &deltas, &[], &[]).expect("finite deltas");
        *mesh = std::mem::take(mesh).with_target(target).expect("a delta for each vertex");
    }
    model
}
