//! The easy calls on whole models, which check, allocate and prepare.

use criterion::Criterion;
use twizzle::show::{Act, Show};
use twizzle::{Axis, Blend, Choreography, Deform, Deformer, Model, Sequence};
use twizzle_benches::{ring, time, with_targets};

fn twist(model: &Model) -> Deformer {
    Deformer::twist(1.0, Axis::fit(model).unwrap()).unwrap()
}

pub fn run(criterion: &mut Criterion) {
    for size in [1_000, 100_000, 1_000_000] {
        let cases: [(_, fn(_) -> _); 3] = [
            ("model_twist", |size| ring(size, 1)),
            ("model_twist_parts", |size| ring(size, size / 100)),
            ("model_twist_targets", |size| with_targets(ring(size, 1))),
        ];
        for (group, model) in cases {
            time(criterion, (group, "twizzle", size), || {
                let mut model = model(size);
                let twist = twist(&model);
                move || twist.deform(&mut model).unwrap()
            });
        }
        time(criterion, ("model_blend", "twizzle", size), || {
            let model = with_targets(ring(size, 1));
            move || Blend::new(&model)
        });
        time(criterion, ("model_show", "twizzle", size), || {
            let model = ring(size, 1);
            move || Show::from(Act::new(model.clone(), vec![twist(&model)]).unwrap()).framing()
        });
        time(criterion, ("model_sequence", "twizzle", size), || {
            let ball = twizzle::shapes::sphere(1.0, 64, 32).unwrap();
            let shapes = [ring(10_000, 1).into(), ball.into()];
            move || Sequence::new(&shapes, &Choreography::default().with_points(size)).unwrap()
        });
    }
}
