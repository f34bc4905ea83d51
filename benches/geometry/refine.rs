use criterion::Criterion;
use twizzle::refine::Refiner;
use twizzle::shapes::{self, Bar};
use twizzle::{Axis, Deformer, Model};
use twizzle_benches::time;

/// A size is about the number of triangles in the result.
pub fn run(criterion: &mut Criterion) {
    let bar = || Bar::new([20.0, 60.0, 20.0]).mesh();
    let torus = || shapes::torus(20.0, 8.0, 300, 150);
    let cases: [(_, _, fn() -> _, _); 3] = [
        ("bar", 5_600, bar, 0.05),
        ("bar", 548_000, bar, 0.0005),
        ("torus", 298_000, torus, 0.002),
    ];
    for (name, size, mesh, tolerance) in cases {
        time(criterion, ("refine", name, size), || {
            let model = Model::from(mesh().unwrap());
            let twist = Deformer::twist(std::f32::consts::TAU, Axis::fit(&model).unwrap()).unwrap();
            let refined = move || {
                let mut model = model.clone();
                Refiner::new(tolerance).unwrap().deform(&twist, &mut model).unwrap();
                model
            };
            eprintln!("refine/{name}/{size} makes {} triangles", refined().triangle_count());
            refined
        });
    }
}
