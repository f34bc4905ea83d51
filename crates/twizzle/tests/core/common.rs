use std::collections::HashMap;

use proptest::test_runner::{Config, RngSeed};
use twizzle::deform::{Extent, Step};
use twizzle::formats::{Attachments, Companions, Format, Loaded, NoCompanions, ReadError, Role};
use twizzle::nalgebra::Vector3;
use twizzle::{Deform, Image, Mesh, Model, shapes};

pub type V = Vector3<f64>;

/// Seeded, so that a failure repeats.
pub fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(25),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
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

/// Places steps as people type them, and applies them without refining.
pub fn deformed(mut model: Model, steps: &str) -> Model {
    let steps: Vec<Step> = steps.split(' ').map(|step| step.parse().unwrap()).collect();
    Step::place_all(&steps, &model, Extent::Vertices).unwrap().0.deform(&mut model).unwrap();
    model
}

/// A model's file, its companions, and the notices.
pub fn written(format: Format, model: &Model) -> (Vec<u8>, Shelf, String) {
    let mut shelf = Shelf::default();
    let mut bytes = Vec::new();
    let notices = format.write(model, &mut bytes, &mut shelf).unwrap();
    (bytes, shelf, notices.join("\n"))
}

pub fn read_as(format: Format, bytes: impl AsRef<[u8]>) -> Result<Loaded, ReadError> {
    format.read(bytes.as_ref(), &mut NoCompanions)
}

/// The message that reading fails with.
pub fn refusal(format: Format, bytes: impl AsRef<[u8]>) -> String {
    read_as(format, bytes).map(|_| ()).expect_err("this should be refused").to_string()
}

/// Companion files in memory. A "picture" is a PNG's mark and then one pixel.
#[derive(Default)]
pub struct Shelf(pub HashMap<String, Vec<u8>>);

pub const PICTURE: &[u8] = b"\x89PNG\x01\x02\x03\xFF";

impl Shelf {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        Self(files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect())
    }

    /// Writes a model and reads it back.
    pub fn round_trip(format: Format, model: &Model) -> Model {
        let (bytes, mut shelf, _) = written(format, model);
        format.read(&bytes, &mut shelf).unwrap().model
    }
}

impl Companions for Shelf {
    fn read(&mut self, path: &str, _: Role) -> Result<Vec<u8>, String> {
        self.0.get(path).cloned().ok_or("missing".to_owned())
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Image, String> {
        let pixel = bytes
            .strip_prefix(b"\x89PNG")
            .and_then(|pixel| pixel.try_into().ok())
            .ok_or("unsupported")?;
        Ok(Image::new(1, 1, vec![pixel]).unwrap())
    }
}

impl Attachments for Shelf {
    fn attach(&mut self, extension: &str, pieces: &[&[u8]]) -> std::io::Result<String> {
        let name = format!("file{}.{extension}", self.0.len());
        self.0.insert(name.clone(), pieces.concat());
        Ok(name)
    }

    fn encode(&mut self, image: &Image) -> std::io::Result<Vec<u8>> {
        Ok([*b"\x89PNG", image.pixels()[0]].concat())
    }
}

/// Each triangle's corners, in the file's own coordinates.
pub fn triangles(model: &Model) -> Vec<[V; 3]> {
    let corners = |mesh: &Mesh, triangle: &[u32; 3]| {
        triangle.map(|i| wide(mesh.positions()[i as usize]) + V::from(model.origin))
    };
    model
        .parts
        .iter()
        .flat_map(|part| part.mesh.triangles().iter().map(|triangle| corners(&part.mesh, triangle)))
        .collect()
}

pub fn assert_same_surface(a: &Model, b: &Model, allowed: f64) {
    let a = triangles(a);
    let b = triangles(b);
    assert_eq!(a.len(), b.len());
    for (a, b) in a.as_flattened().iter().zip(b.as_flattened()) {
        assert!((a - b).norm() <= allowed, "{a:?} is not {b:?}");
    }
}
