use criterion::Criterion;
use twizzle::model::Target;
use twizzle::nalgebra::Vector3;
use twizzle::transfer::{Options, Transfer};
use twizzle::{Mesh, Model, shapes};
use twizzle_benches::time;

const TARGETS: usize = 52;

/// The cosine of a target's reach. It then covers 18% of a ball.
const REACH: f32 = 0.64;

fn ball(radius: f32, around: u32) -> Mesh {
    let ball = shapes::sphere(radius, around, around / 2).unwrap();
    Mesh::new(ball.positions().to_vec(), ball.triangles().to_vec()).unwrap()
}

/// 41,000 vertices, with bumps spread evenly over them.
fn head() -> Model {
    let mut head = ball(1.0, 286);
    for number in 0..TARGETS {
        let height = (2 * number + 1) as f32 / TARGETS as f32 - 1.0;
        let (sin, cos) = (2.4 * number as f32).sin_cos();
        let across = (1.0 - height * height).sqrt();
        let center = Vector3::new(across * cos, height, across * sin);
        let bump = |&point: &[f32; 3]| {
            (center * (center.dot(&Vector3::from(point)) - REACH).max(0.0).powi(2)).into()
        };
        let deltas = Vec::from_iter(head.positions().iter().map(bump));
        head =
            head.with_target(Target::new(number.to_string(), &deltas, &[], &[]).unwrap()).unwrap();
    }
    head.into()
}

/// Binds a shell that stands a little off, and applies every target.
pub fn run(criterion: &mut Criterion) {
    for (size, around) in [(5_000, 100), (100_000, 446)] {
        time(criterion, ("transfer", "twizzle", size), || {
            let from = head();
            let rest = Model::from(ball(1.02, around));
            move || {
                let mut onto = rest.clone();
                Transfer::bind(&from, &onto, &Options::default()).unwrap().apply(&mut onto).unwrap()
            }
        });
    }
}
