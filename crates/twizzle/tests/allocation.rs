//! After the first frame, per-frame calls allocate nothing unless they share their work out.

use twizzle::shapes::random_cloud;
use twizzle::show::{Act, Pose};
use twizzle::{Axis, Deform, Deformer, Morph, Stepper};

#[test]
fn a_frame_allocates_nothing() {
    let cloud = random_cloud(5003, 1.0, 1).unwrap();
    let mut positions = cloud.positions().to_vec();
    let mut normals = cloud.positions().to_vec();
    let mut stack = [
        Deformer::twist_rate(1.0, Axis::Y).unwrap(),
        Deformer::ripple(0.1, 1.0, 0.0, Axis::X).unwrap(),
    ];
    let mut stepper = Stepper::new(Morph::new(cloud.clone(), cloud.clone()).unwrap(), 200).unwrap();
    let mut model = twizzle::Model::from(cloud.clone());
    model.bake_target("twisted", &stack).unwrap();
    let blend = twizzle::blend::Blend::new(&model);
    let target = blend.target("twisted").unwrap();
    let mut weights = blend.weights();
    let fluid = stepper.morph().clone().with_motion(twizzle::morph::Motion::FLUID).unwrap();
    let mut block = Vec::new();
    let wave = Deformer::wave(0.01, 9.0, 0.0, Axis::Y).unwrap();
    let act = Act::new(model, vec![wave]).unwrap();
    let mut pose = Pose::default();
    let mut points = [[0.0; 3], [0.0, 1.0, 0.0], [1.0, 2.0, 0.0]];
    let mut curve = twizzle::deform::Path::new(&points).unwrap();
    let mut path = Deformer::path(&curve, Axis::Y.with_range(0.0..1.0).unwrap()).unwrap();
    let layout = twizzle::Layout::new(16, 0);
    let mut vertices = vec![[0.0_f32; 4]; 5003];
    let mut frame = |phase: f64| {
        points[1][2] = phase as f32;
        curve.set_points(&points).and_then(|()| path.set_path(&curve)).unwrap();
        path.apply_interleaved_in_place(layout.write(&mut vertices).unwrap()).unwrap();
        blend.apply_interleaved(&weights, layout.write(&mut vertices).unwrap()).unwrap();
        fluid.interleaved_at(0.5, layout.write(&mut vertices).unwrap()).unwrap();
        stack[1].set_axis(Axis::new(points[1], [phase as f32, 1.0, 0.0]).unwrap()).unwrap();
        stack[1].set_falloff(twizzle::deform::Falloff::sphere(points[1], 1.0, 1.0).ok());
        stack.invert([0.1; 3]).unwrap();
        act.pose_at(phase, &mut pose).unwrap();
        stack[0].set_amount(2.0).unwrap();
        stack
            .apply_with_normals(cloud.positions(), cloud.positions(), &mut positions, &mut normals)
            .unwrap();
        stack.shader_parameters(&mut block);
        weights.set(target, 0.5).unwrap();
        blend.apply(&weights, &mut positions).unwrap();
        fluid.positions_at(0.5, &mut positions).unwrap();
        stack.bounds(blend.bounds(&weights).unwrap().unwrap());
        stepper.step();
        stepper.positions(&mut positions).unwrap();
    };
    frame(0.0);
    assert_eq!(allocation_counter::measure(|| frame(0.9)).count_total, 0);
}

#[test]
fn one_that_is_large_enough_for_threads_allocates_only_their_job() {
    let cloud = random_cloud(400_000, 1.0, 1).unwrap();
    let twist = Deformer::twist_rate(1.0, Axis::Y).unwrap();
    let mut out = cloud.positions().to_vec();
    let mut frame = || twist.apply(cloud.positions(), &mut out).unwrap();
    frame();
    assert!(allocation_counter::measure(frame).bytes_total < 4096);
}
