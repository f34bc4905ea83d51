use criterion::Criterion;
use twizzle::matching::Matcher;
use twizzle::sample::{Sampler, Shape};
use twizzle::{Mesh, shapes};
use twizzle_benches::{normals, points, time};

pub fn run(criterion: &mut Criterion) {
    for size in [486, 3000, 100_000, 1_000_000] {
        time(criterion, ("match", "twizzle", size), || {
            let cube = points(size, 1);
            let sphere = normals(size);
            move || Matcher::new().pair(&cube, &sphere).unwrap()
        });
    }
    let shapes: [(_, fn() -> _); 2] = [
        ("sample_mesh", || shapes::torus(2.0, 1.0, 200, 100).unwrap()),
        ("sample_cloud", || Mesh::cloud(normals(300_000)).unwrap()),
    ];
    for ((group, shape), size) in
        shapes.into_iter().flat_map(|shape| [(shape, 100_000), (shape, 1_000_000)])
    {
        time(criterion, (group, "twizzle", size), || {
            let shape = Shape::from(shape());
            move || Sampler::new(size).sample(&shape).unwrap()
        });
    }
}
