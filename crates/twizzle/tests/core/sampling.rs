use twizzle::model::{Filter, Texture};
use twizzle::sample::{Sampler, Shape, spacing};
use twizzle::{Image, Mesh, Model, Up, shapes};

use crate::common::*;

fn sample(shape: impl Into<Shape>, count: usize) -> Mesh {
    let cloud = Sampler::new(count).sample(&shape.into()).unwrap().to_cloud();
    assert_eq!(cloud.positions().len(), count);
    cloud
}

fn share(cloud: &Mesh, test: impl Fn(&[f32; 3]) -> bool) -> f64 {
    cloud.positions().iter().filter(|point| test(point)).count() as f64
        / cloud.positions().len() as f64
}

/// The mean distance to the nearest neighbour, in units of a square grid's. Random points give 0.5.
fn evenness(cloud: &Mesh, area: f64) -> f64 {
    let points: Vec<V> = cloud.positions().iter().map(|&point| wide(point)).collect();
    let nearest = |i: usize| {
        (0..points.len())
            .filter(|&j| j != i)
            .map(|j| (points[i] - points[j]).norm())
            .fold(f64::MAX, f64::min)
    };
    (0..points.len()).map(nearest).sum::<f64>() / (area * points.len() as f64).sqrt()
}

#[test]
fn a_mesh_is_covered_evenly_by_area_with_its_normals() {
    let cloud = sample(shapes::sphere(1.0, 64, 32).unwrap(), 2003);
    // Archimedes: equal heights of a sphere have equal areas.
    assert!((share(&cloud, |point| point[1] > 0.8) - 0.1).abs() < 0.005);
    assert!(evenness(&cloud, 4.0 * std::f64::consts::PI) > 0.72);
    assert!(
        cloud.positions().iter().zip(cloud.normals().unwrap()).all(|(&point, &normal)| (wide(
            point
        ) - wide(
            normal
        ))
        .norm()
            < 0.005)
    );
    approx::assert_relative_eq!(
        spacing(cloud.positions()),
        (4.0 * std::f32::consts::PI / 2003.0).sqrt(),
        max_relative = 0.1
    );
    assert!(evenness(&sample(shapes::plane([10.0, 0.5], [1, 1]).unwrap(), 1000), 5.0) > 0.72);
}

#[test]
fn colours_come_from_the_texture() {
    let mut model = Model::from(shapes::plane([2.0; 2], [1; 2]).unwrap());
    let image = Image::new(1, 2, vec![[255, 0, 0, 255], [0, 51, 0, 255]]).unwrap();
    model.parts[0].material.texture = Some(Texture { filter: Filter::Nearest, ..image.into() });
    let cloud = sample(model, 200);
    for (point, color) in cloud.positions().iter().zip(cloud.colors().unwrap()) {
        assert_eq!(
            *color,
            if point[2] < 0.0 { [1.0, 0.0, 0.0, 1.0] } else { [0.0, 0.2, 0.0, 1.0] }
        );
    }
}

#[test]
fn a_clumped_cloud_is_thinned_evenly_to_its_own_points() {
    let flat = |seed, scale| {
        points(20_000, seed).into_iter().map(move |[x, y, _]| [x * scale, y * scale, 0.0])
    };
    let scan: Vec<_> = flat(1, 1.0).chain(flat(2, 0.1)).collect();
    let cloud = sample(Mesh::cloud(scan.clone()).unwrap(), 1000);
    assert!(
        share(&cloud, |point| point[0].abs().max(point[1].abs()) < 0.1) < 0.02
            && evenness(&cloud, 4.0) > 0.72
    );
    assert!(cloud.positions().iter().all(|point| scan.contains(point)));
    assert!(cloud.normals().unwrap().iter().all(|normal| normal[2].abs() > 0.999));
}

#[test]
fn a_sparse_cloud_is_filled_out_on_its_surface() {
    let sparse = sample(shapes::sphere(1.0, 64, 32).unwrap(), 300);
    let cloud = sample(Mesh::cloud(sparse.positions().to_vec()).unwrap(), 2400);
    assert_eq!(cloud.positions()[..300], *sparse.positions());
    assert!(cloud.positions().iter().all(|&point| (0.93..1.001).contains(&wide(point).norm())));
    assert!(evenness(&cloud, 4.0 * std::f64::consts::PI) > 0.58);
}

#[test]
fn a_picture_gives_its_figure_by_alpha_or_by_contrast() {
    for ground in [[9, 9, 9, 0], [250, 250, 250, 255], [0, 0, 0, 255]] {
        let noisy = |x: u32| [ground[0] + (x % 3) as u8, ground[1], ground[2], ground[3]];
        let image = Image::from_fn(40, 20, |x, y| {
            if (5..15).contains(&x) && (2..6).contains(&y) { [255, 51, 0, 255] } else { noisy(x) }
        });
        let cloud = sample(image.unwrap(), 500);
        assert_eq!(
            share(&cloud, |point| (5.0..=15.0).contains(&point[0])
                && (14.0..=18.0).contains(&point[1])),
            1.0
        );
        assert!(cloud.colors().unwrap().iter().all(|color| *color == [1.0, 0.2, 0.0, 1.0]));
    }
    assert!(Sampler::new(5).sample(&Image::new(1, 1, vec![[0; 4]]).unwrap().into()).is_err());
}

#[test]
fn any_count_works_on_degenerate_shapes() {
    let line = Mesh::cloud(vec![[0.0; 3], [1.0, 0.0, 0.0]]).unwrap();
    let shapes = [
        Mesh::cloud(vec![[3.0; 3]]),
        Mesh::new(vec![[3.0; 3]; 30], vec![[0, 1, 2]]),
        Ok(line.clone()),
        line.with_lines(vec![[0, 1]]),
    ];
    for (mesh, count) in shapes
        .into_iter()
        .flatten()
        .flat_map(|mesh| [0, 1, 2, 7, 101].map(|count| (mesh.clone(), count)))
    {
        let bounds = mesh.bounds().unwrap();
        assert!(sample(mesh, count).bounds().is_none_or(|inner| inner.union(bounds) == bounds));
    }
    assert!(Sampler::new(5).sample(&Model::default().into()).is_err());
}

#[test]
fn fitting_stands_a_shape_upright_in_the_unit_sphere() {
    let mut tower = Model::from(shapes::Bar::new([10.0, 10.0, 900.0]).mesh().unwrap());
    (tower.up, tower.origin) = (Up::Z, [5e6; 3]);
    let fitted = Sampler::new(999).with_fit(true).sample(&tower.into()).unwrap();
    let bounds = fitted.bounds().unwrap();
    assert!(
        fitted.origin == [0.0; 3]
            && bounds.center().coords.norm() < 1e-6
            && (1.99..=2.0).contains(&bounds.size().y)
    );
}

#[test]
fn the_seed_and_not_the_thread_count_picks_the_points() {
    for shape in [
        shapes::torus(2.0, 1.0, 9, 9),
        shapes::random_cloud(9000, 1.0, 1),
        shapes::random_cloud(90_000, 1.0, 1),
    ] {
        let shape = Shape::from(shape.unwrap());
        let sample = |seed| Sampler::new(20_000).with_seed(seed).sample(&shape).unwrap().parts;
        assert!(
            with_threads(1, || sample(1)) == with_threads(3, || sample(1))
                && sample(1) != sample(2)
        );
    }
}

#[test]
fn points_avoid_what_a_textures_alpha_cuts_away() {
    let mut leaf = Model::from(shapes::plane([2.0; 2], [1; 2]).unwrap());
    let picture = Image::from_fn(4, 1, |x, _| [255, 0, 0, if x == 0 { 255 } else { 0 }]).unwrap();
    leaf.parts[0].material.texture = Some(picture.into());
    leaf.parts[0].material.alpha = twizzle::model::Alpha::Mask(0.5);
    assert_eq!(share(&sample(leaf, 1000), |point| point[0] <= -0.5), 1.0);
}
