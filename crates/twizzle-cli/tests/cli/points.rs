use twizzle::{Image, shapes};

use crate::common::Folder;

#[test]
fn sampled_shapes_are_matched_with_their_colours() {
    let folder = Folder::with([("ring.stl", shapes::torus(20.0, 5.0, 16, 8).unwrap().into())]);
    let logo =
        Image::from_fn(16, 16, |x, y| [16 * x as u8, 0, 0, if x > y { 255 } else { 0 }]).unwrap();
    twizzle_io::save_image(&logo, folder.path("logo.png")).unwrap();
    folder.run("sample ring.stl a.ply -n 1201 --fit");
    folder.run("sample logo.png b.ply -n 1201 --fit");
    folder.run("match a.ply b.ply c.ply");

    let [a, b, c] = ["a.ply", "b.ply", "c.ply"].map(|name| folder.open(name).to_cloud());
    let cost = |other: &twizzle::Mesh| {
        a.positions()
            .as_flattened()
            .iter()
            .zip(other.positions().as_flattened())
            .map(|(a, b)| (a - b).powi(2))
            .sum::<f32>()
    };
    assert!(cost(&c) < cost(&b));
    let order: Vec<u32> = c
        .positions()
        .iter()
        .map(|point| b.positions().iter().position(|other| other == point).unwrap() as u32)
        .collect();
    assert_eq!(b.select(&order).unwrap(), c);
    assert!(
        folder.exits(1, "match a.ply ring.stl c.ply").contains("cannot pair 1201 points with 768")
    );
    assert!(
        folder
            .exits(1, "sample ring.stl c.ply -n 99999999999")
            .contains("limit of 100000000 points")
    );
}
