use std::collections::HashMap;

use proptest::test_runner::{Config, RngSeed};
use twizzle::nalgebra::Vector3;
use twizzle::{Mesh, shapes};

pub type V = Vector3<f64>;

/// Seeded, so that a failure repeats.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(25), failure_persistence: None, ..Config::default() }
}

pub fn wide(point: impl Into<[f32; 3]>) -> V {
    point.into().map(f64::from).into()
}

pub fn points(count: usize, seed: u64) -> Vec<[f32; 3]> {
    shapes::random_cloud(count, 1.0, seed).unwrap().positions().to_vec()
}

pub fn directions(count: usize, seed: u64) -> Vec<[f32; 3]> {
    points(count, seed).into_iter().map(|point| Vector3::from(point).normalize().into()).collect()
}

pub fn volume(mesh: &Mesh) -> f64 {
    let corners = mesh
        .triangles()
        .iter()
        .map(|triangle| triangle.map(|i| wide(mesh.positions()[i as usize])));
    corners.map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum()
}

/// Whether every edge, by its ends' exact positions, is met once in each direction.
pub fn is_closed(mesh: &Mesh) -> bool {
    let mut edges = HashMap::new();
    for triangle in mesh.triangles() {
        let [a, b, c] =
            triangle.map(|i| mesh.positions()[i as usize].map(|value| (value + 0.0).to_bits()));
        for edge in [(a, b), (b, c), (c, a)] {
            *edges.entry(edge).or_insert(0) += 1;
        }
    }
    edges.iter().all(|(&(a, b), &count)| count == 1 && edges.get(&(b, a)) == Some(&1))
}

pub fn with_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
