//! The morph example's three files are exactly what the generators make.
//! Run with `REWRITE_TESTDATA=1` to write them afresh.

use twizzle::formats::{Format, NoCompanions};
use twizzle::{Mesh, shapes};

use crate::common::read_as;

/// The distinct vertices that `keep` accepts, to three decimals like the lesson's.
fn points_of(mesh: &Mesh, keep: impl Fn([f32; 3]) -> bool) -> Mesh {
    let mut points = Vec::new();
    for point in
        mesh.positions().iter().map(|point| point.map(|value| (value * 1e3).round() / 1e3 + 0.0))
    {
        if keep(point) && !points.contains(&point) {
            points.push(point);
        }
    }
    Mesh::cloud(points).unwrap()
}

#[test]
fn the_example_files_are_generated() {
    let clouds = [
        ("sphere", points_of(&shapes::sphere(2.27, 27, 19).unwrap(), |[_, y, _]| y.abs() < 2.27)),
        ("torus", points_of(&shapes::torus(1.9, 0.42, 27, 18).unwrap(), |_| true)),
        ("tube", points_of(&shapes::tube(2.0, 1.6, 4.0, 27, 8).unwrap(), |_| true)),
    ];
    for (name, cloud) in clouds {
        assert_eq!(cloud.positions().len(), 486);
        let path = format!("{}/../../testdata/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("REWRITE_TESTDATA").is_some() {
            Format::Txt
                .write(
                    &cloud.clone().into(),
                    &mut std::fs::File::create(&path).unwrap(),
                    &mut NoCompanions,
                )
                .unwrap();
        }
        assert_eq!(
            read_as(Format::Txt, std::fs::read(path).unwrap()).unwrap().model.parts[0].mesh,
            cloud
        );
    }
}
