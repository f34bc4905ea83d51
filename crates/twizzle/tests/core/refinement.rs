use std::assert_matches;
use std::f32::consts::TAU;

use std::ops::ControlFlow;

use proptest::prelude::*;
use twizzle::deform::Falloff;
use twizzle::formats::Format;
use twizzle::model::Target;
use twizzle::refine::{Refiner, folds};
use twizzle::shapes::{self, Bar};
use twizzle::{Axis, Deform, Deformer, Error, Mesh, Model};

use crate::common::*;
use crate::deformers::{apply, every_kind};
use crate::gltf::Gltf;

fn cube() -> Model {
    Bar::new([2.0; 3]).mesh().unwrap().into()
}

/// The largest gap at many places on each triangle, none of which refinement probes.
fn gap(stack: &[Deformer], mesh: &Mesh) -> f64 {
    let moved = apply(stack, mesh.positions());
    let rest: Vec<V> = mesh.positions().iter().map(|&point| wide(point)).collect();
    let places = (0..=9).flat_map(|i| {
        (0..=9 - i).map(move |j| [i, j, 9 - i - j].map(|share| f64::from(share) / 9.0))
    });
    let mix = |list: &[V], triangle: &[u32; 3], shares: [f64; 3]| {
        (0..3).map(|corner| list[triangle[corner] as usize] * shares[corner]).sum::<V>()
    };
    let pairs: Vec<_> = mesh
        .triangles()
        .iter()
        .flat_map(|triangle| {
            places
                .clone()
                .map(|shares| (mix(&rest, triangle, shares), mix(&moved, triangle, shares)))
        })
        .collect();
    let truths = apply(stack, &pairs.iter().map(|pair| pair.0.cast().into()).collect::<Vec<_>>());
    truths.iter().zip(pairs).map(|(truth, pair)| (truth - pair.1).norm()).fold(0.0, f64::max)
}

fn subdivided(stack: &[Deformer], mut model: Model, tolerance: f32) -> Mesh {
    let report =
        Refiner::new(tolerance).unwrap().with_budget(300_000).subdivide(stack, &mut model).unwrap();
    let mesh = model.parts.remove(0).mesh;
    assert!(
        report.error <= tolerance && gap(stack, &mesh) <= f64::from(tolerance),
        "{stack:?}: {}",
        gap(stack, &mesh) / f64::from(tolerance)
    );
    mesh
}

#[test]
fn whole_turns_and_small_bumps_are_not_missed() {
    let axis = Axis::fit(&cube()).unwrap();
    for turns in [2.0, 4.0, 8.0] {
        assert!(
            subdivided(&[Deformer::twist(turns * TAU, axis).unwrap()], cube(), 0.05)
                .triangles()
                .len()
                > 1000
        );
    }
    let bump = Deformer::taper(0.5, axis)
        .unwrap()
        .with_falloff(Falloff::sphere([0.37, 0.71, 1.0], 0.0, 0.03).unwrap());
    assert!((50..20_000).contains(&subdivided(&[bump], cube(), 0.02).triangles().len()));
}

#[test]
fn nothing_is_cut_that_does_not_need_it() {
    let axis = Axis::Y.with_origin([0.0, 0.5, 0.0]).unwrap().with_range(0.0..0.5).unwrap();
    let mesh = subdivided(&[Deformer::twist(2.0, axis).unwrap()], cube(), 0.005);
    assert!(mesh.positions().iter().filter(|point| point[1] < 0.499).count() <= 20);
    assert_eq!(
        subdivided(&[Deformer::twist(0.0, axis).unwrap()], cube(), 1e-4),
        cube().parts[0].mesh
    );
}

#[test]
fn a_bent_sheet_takes_little_more_than_a_strip() {
    // An arc of radius 1 and length 2 needs 71 chords, which is 142 triangles.
    let sheet = Model::from(shapes::plane([2.0; 2], [1; 2]).unwrap());
    let count = |axis| {
        subdivided(&[Deformer::bend_rate(1.0, axis).unwrap()], sheet.clone(), 1e-4)
            .triangles()
            .len()
    };
    assert!(count(Axis::X) < 200, "{}", count(Axis::X));
    // Across its diagonal the arc is √2 times as long.
    let slanted =
        Axis::new([0.0; 3], [1.0, 0.0, 1.0]).unwrap().with_toward([0.0, 1.0, 0.0]).unwrap();
    assert!(count(slanted) < 2 * 200, "{}", count(slanted));
}

#[test]
fn flips_change_nothing_that_the_vertices_carry() {
    // Each quantity has a fold along the sheet's one diagonal, which a flip would move.
    let sheet = shapes::plane([2.0; 2], [1; 2]).unwrap();
    let [first, second] = [0, 1].map(|triangle| sheet.triangles()[triangle]);
    let peak = *first.iter().find(|vertex| !second.contains(vertex)).unwrap() as usize;
    let toward_peak = wide(sheet.positions()[peak]) / 2.0;
    let fold = |point: &[f32; 3]| wide(*point).dot(&toward_peak).max(0.0) as f32;
    let folded = Vec::from_iter(sheet.positions().iter().map(fold));
    let lift =
        Target::new("lift", &Vec::from_iter(folded.iter().map(|&y| [0.0, y, 0.0])), &[], &[]);
    type Carried = fn(&Mesh, usize) -> f32;
    let cases: [(_, Carried); 3] = [
        (sheet.clone().with_uvs(folded.iter().map(|&u| [u, 0.0]).collect()), |mesh, vertex| {
            mesh.uvs().unwrap()[vertex][0]
        }),
        (
            sheet.clone().with_colors(folded.iter().map(|&red| [red; 4]).collect()),
            |mesh, vertex| mesh.colors().unwrap()[vertex][0],
        ),
        (sheet.clone().with_target(lift.unwrap()), |mesh, vertex| {
            mesh.targets()[0]
                .deltas()
                .find(|delta| delta.0 as usize == vertex)
                .map_or(0.0, |delta| delta.1[1])
        }),
    ];
    for (mesh, carried) in cases {
        let mesh =
            subdivided(&[Deformer::bend_rate(1.0, Axis::X).unwrap()], mesh.unwrap().into(), 0.003);
        for triangle in mesh.triangles() {
            let middle: V =
                triangle.iter().map(|&vertex| wide(mesh.positions()[vertex as usize]) / 3.0).sum();
            let mean: f32 =
                triangle.iter().map(|&vertex| carried(&mesh, vertex as usize) / 3.0).sum();
            assert!((mean - fold(&middle.cast().into())).abs() < 1e-5);
        }
    }
}

#[test]
fn refining_reports_progress_and_stops_when_told() {
    let twist = Deformer::twist(TAU, Axis::fit(&cube()).unwrap()).unwrap();
    let refiner = Refiner::new(3e-4).unwrap();
    let mut shares = Vec::new();
    let note = |share| {
        shares.push(share);
        ControlFlow::Continue(())
    };
    refiner.subdivide_with_progress(&twist, &mut cube(), note).unwrap();
    assert!(
        shares.is_sorted()
            && shares.last() == Some(&1.0)
            && shares.iter().any(|share| (0.2..0.8).contains(share))
    );
    let mut model = cube();
    let stop = |share| if share > 0.1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert_eq!(
        refiner.subdivide_with_progress(&twist, &mut model, stop).unwrap_err(),
        Error::Cancelled
    );
    assert_eq!(model.triangle_count(), 12);
}

#[test]
fn parts_and_an_stls_unshared_vertices_stay_joined() {
    let soup = Shelf::round_trip(Format::Stl, &cube()).parts.remove(0).mesh;
    let half = |triangles: &[[u32; 3]]| {
        Mesh::new(soup.positions().to_vec(), triangles.to_vec()).unwrap().into()
    };
    let mut model = Model::new(soup.triangles().chunks(5).map(half).collect());
    Refiner::new(0.01)
        .unwrap()
        .deform(&every_kind(0.5, 1.0, Axis::fit(&model).unwrap())[..2], &mut model)
        .unwrap();
    assert!(is_closed(&Shelf::round_trip(Format::Stl, &model).parts[0].mesh));
}

#[test]
fn uvs_colours_weights_targets_and_lines_are_carried_along() {
    let sheet = shapes::plane([2.0; 2], [1; 2]).unwrap();
    let ramp = |point: &[f32; 3]| (point[0] + 1.0) / 2.0;
    let weights: Vec<f32> = sheet.positions().iter().map(ramp).collect();
    let lift: Vec<_> = weights.iter().map(|&weight| [0.0, weight, 0.0]).collect();
    let sheet = sheet
        .with_colors(weights.iter().map(|&weight| [weight; 4]).collect())
        .unwrap()
        .with_lines(vec![[0, 3]])
        .unwrap();
    let mut model =
        Model::from(sheet.with_target(Target::new("lift", &lift, &[], &[]).unwrap()).unwrap());
    let twist = Deformer::twist_rate(2.0, Axis::Z).unwrap().with_weights(weights).unwrap();
    let report = Refiner::new(0.01).unwrap().subdivide(&twist, &mut model).unwrap();
    let mesh = &model.parts[0].mesh;
    assert!(mesh.triangles().len() > 100 && mesh.lines().len() > 10);
    for (i, point) in mesh.positions().iter().enumerate() {
        let carried = [
            mesh.uvs().unwrap()[i][0],
            mesh.colors().unwrap()[i][1],
            report.stack[0].weights().unwrap()[i],
        ];
        assert!(carried.iter().all(|value| (value - ramp(point)).abs() < 1e-6));
    }
    assert!(
        mesh.targets()[0]
            .deltas()
            .all(|(vertex, delta)| (delta[1] - ramp(&mesh.positions()[vertex as usize])).abs()
                < 1e-6)
    );
}

#[test]
fn a_refined_skin_is_written_back_and_poses_the_same() {
    let mut model = Gltf::skinned().model();
    Refiner::new(0.01)
        .unwrap()
        .deform(&Deformer::twist_rate(1.0, Axis::Z).unwrap(), &mut model)
        .unwrap();
    let again = Shelf::round_trip(Format::Glb, &model);
    assert_same_surface(&model, &again, 1e-5);
    let weights = again.parts[0]
        .mesh
        .attributes()
        .iter()
        .find(|attribute| attribute.name == "WEIGHTS_0")
        .unwrap();
    assert!(
        model.triangle_count() > 20
            && weights
                .values
                .chunks(4)
                .skip(3)
                .all(|weights| (weights.iter().sum::<f64>() - 1.0).abs() < 1e-6)
    );
}

#[test]
fn folds_are_reported_and_hopeless_jobs_refused() {
    let mut model = cube();
    let axis = Axis::fit(&cube()).unwrap();
    assert!(folds(&Deformer::bend(1.9, axis).unwrap(), &model).unwrap().is_empty());
    let report = Refiner::fit(&model)
        .deform(&Deformer::bend(4.0, axis).unwrap(), &mut model.clone())
        .unwrap();
    assert!(!report.folds.is_empty() && report.folds.iter().all(|point| point[0] > 0.499));

    let twist = Deformer::twist(TAU, axis).unwrap();
    let refused =
        Refiner::new(1e-4).unwrap().with_budget(5000).deform(&twist, &mut model).unwrap_err();
    assert_matches!(refused, Error::Limit { what: "added triangles", limit: 5000, found: 5001.. });
    assert_eq!(model.triangle_count(), 12);
    assert!(
        Refiner::new(1e-9).unwrap().deform(&twist, &mut model).is_err()
            && Refiner::new(0.0).is_err()
    );
}

#[test]
fn the_thread_count_changes_nothing() {
    let refine = || subdivided(&[Deformer::twist_rate(3.0, Axis::Y).unwrap()], cube(), 0.004);
    assert!(with_threads(1, refine) == with_threads(3, refine));
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn any_stack_ends_closed_and_within_its_tolerance(
        kinds in prop::collection::vec(0..16_usize, 1..3),
        (amount, scale) in (-0.6..0.6_f32, -3..4),
        direction in prop_oneof![Just([0.0, 1.0, 0.0]), [0.1..1_f32, -1.0..1_f32, -1.0..1_f32]],
    ) {
        let size = 10_f32.powi(scale);
        let axis = Axis::new([0.0; 3], direction).unwrap().with_range(-0.7 * size..0.6 * size).unwrap();
        let stack: Vec<_> = kinds.iter().map(|&kind| every_kind(amount, size, axis).swap_remove(kind)).collect();
        let mut model = Model::from(subdivided(&stack, Bar::new([size, 2.0 * size, size]).mesh().unwrap().into(), 0.005 * size));
        approx::assert_relative_eq!(volume(&model.parts[0].mesh), 2.0 * f64::from(size).powi(3), max_relative = 1e-5);
        stack.deform(&mut model).unwrap();
        prop_assert!(is_closed(&model.parts[0].mesh));
    }

    #[test]
    fn waves_in_a_narrow_range_are_met(start in -0.9..0.9_f32, width in 0.001..0.05_f32, waves in 1..4, after_a_bend: bool) {
        let axis = Axis::Y.with_origin([0.0, start, 0.0]).unwrap().with_range(0.0..width).unwrap();
        let bend = Deformer::bend_rate(if after_a_bend { 0.1 } else { 0.0 }, Axis::Y).unwrap();
        let stack = [bend, Deformer::wave(0.05, width / waves as f32, 0.0, axis).unwrap()];
        let mesh = subdivided(&stack, Bar::new([0.1, 2.0, 0.1]).mesh().unwrap().into(), 0.004);
        let swings = apply(&stack, mesh.positions()).into_iter().zip(apply(&stack[..1], mesh.positions()));
        prop_assert!(swings.map(|(waved, bent)| waved.x - bent.x).fold(0.0, f64::max) > 0.046);
    }

    #[test]
    fn any_whole_number_of_waves_is_met(waves in prop_oneof![1..200, Just(100), Just(64)], height in 0.012..0.1_f32) {
        let wave = Deformer::wave(height, 2.0 / waves as f32, 0.0, Axis::Y).unwrap();
        subdivided(&[wave], Bar::new([0.01, 2.0, 0.01]).mesh().unwrap().into(), 0.01);
    }

    #[test]
    fn a_slender_or_thin_solid_keeps_its_volume(length in 1.0..3.2_f32, width in 0.0..1_f32, angle in 0.5..15_f32, is_bent: bool) {
        let size = [10_f32.powf(width), 10_f32.powf(length + width), 1.0];
        let mut model = Model::from(Bar::new(size).mesh().unwrap());
        let axis = Axis::fit(&model).unwrap();
        let step = if is_bent { Deformer::bend(angle / 3.0, axis) } else { Deformer::twist(angle, axis) };
        Refiner::fit(&model).deform(&step.unwrap(), &mut model).unwrap();
        approx::assert_relative_eq!(model.volume().unwrap(), f64::from(size[0] * size[1]), max_relative = 0.006);
    }

    #[test]
    fn a_model_far_from_zero_is_as_fine_as_one_at_zero(shift in [-3000.0..3000_f32, -3000.0..3000_f32, -3000.0..3000_f32], angle in 0.2..1.5_f32) {
        let counts = [[0.0; 3], shift].map(|shift| {
            let bar = Bar::new([1.0, 3.0, 1.0]).mesh().unwrap();
            let moved = bar.positions().iter().map(|point| [0, 1, 2].map(|axis| point[axis] + shift[axis])).collect();
            let mut model = Model::from(bar.with_positions(moved).unwrap());
            Refiner::fit(&model).deform(&Deformer::twist(angle, Axis::fit(&model).unwrap()).unwrap(), &mut model).unwrap();
            assert!(is_closed(&model.parts[0].mesh));
            model.triangle_count() as f64
        });
        approx::assert_relative_eq!(counts[0], counts[1], max_relative = 0.25);
    }
}

#[test]
fn a_triangle_with_no_area_costs_no_more_than_a_thin_one() {
    let bend = Deformer::bend_rate(0.5, Axis::X).unwrap();
    for (along, height) in
        [1.0, 0.3, 0.0].into_iter().flat_map(|x| [0.0, 1e-6, 1e-4, 1e-2].map(|h| (x, h)))
    {
        let corners = vec![[0.0; 3], [along, 0.0, height], [2.0, 0.0, 0.0]];
        let mut model = Model::from(Mesh::new(corners, vec![[0, 1, 2]]).unwrap());
        let report =
            Refiner::new(1e-3).unwrap().with_budget(1000).deform(&bend, &mut model).unwrap();
        assert!(report.error <= 1e-3);
    }
}

#[test]
fn a_bump_far_finer_than_the_probes_is_found() {
    let peak = [1.0, 0.313, 0.217];
    let bump = Deformer::wave(0.5, 1000.0, -TAU / 4.0, Axis::Y).unwrap();
    let bump = bump.with_falloff(Falloff::sphere(peak, 0.0, 0.002).unwrap());
    let mut model = cube();
    Refiner::new(0.01).unwrap().deform(&bump, &mut model).unwrap();
    approx::assert_abs_diff_eq!(model.bounds().unwrap().max.x, 1.5, epsilon = 0.011);
}

#[test]
fn a_fitted_tolerance_grows_with_the_model() {
    let taper = Deformer::taper(2000.0, Axis::fit(&cube()).unwrap()).unwrap();
    let fitted = Refiner::fit(&cube());
    let report = fitted.subdivide(&taper, &mut cube()).unwrap();
    assert!(report.tolerance > fitted.tolerance() && report.error <= report.tolerance);
    assert!(Refiner::new(fitted.tolerance()).unwrap().subdivide(&taper, &mut cube()).is_err());
}
