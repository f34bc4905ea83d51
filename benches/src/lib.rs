//! What the benchmarks share. Their IDs are `GROUP/FUNCTION/SIZE`.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};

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

/// Random points in ±1.
pub fn points(count: usize, seed: u64) -> Vec<[f32; 3]> {
    twizzle::shapes::random_cloud(count, 1.0, seed).expect("a valid cloud").positions().to_vec()
}

/// Random unit vectors.
pub fn normals(count: usize) -> Vec<[f32; 3]> {
    let unit = |point| twizzle::nalgebra::Vector3::from(point).normalize().into();
    points(count, 99).into_iter().map(unit).collect()
}
