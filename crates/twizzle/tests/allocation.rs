//! Per-frame calls allocate nothing.

use twizzle::shapes::random_cloud;
use twizzle::show::{Act, Pose};
use twizzle::{Axis, Deform, Deformer, Morph, Stepper};

#[test]
fn a_frame_allocates_nothing() {
    let cloud = random_cloud(5003, 1.0, 1).unwrap();
    let (mut positions, mut normals) = (cloud.positions().to_vec(), cloud.positions().to_vec());
    let mut stack =
        [Deformer::twist_rate(1.0, Axis::Y).unwrap(), Deformer::twist_rate(1.0, Axis::X).unwrap()];
    let mut stepper = Stepper::new(Morph::new(cloud.clone(), cloud.clone()).unwrap(), 200).unwrap();
    let mut model = twizzle::Model::from(cloud.clone());
    model.bake_target("twisted", &stack).unwrap();
    let blend = twizzle::blend::Blend::new(&model);
    let (target, mut weights, fluid) = (
        blend.target("twisted").unwrap(),
        blend.weights(),
        stepper.morph().clone().with_motion(twizzle::morph::Motion::FLUID).unwrap(),
    );
    let mut block = Vec::new();
    stack.shader_parameters(&mut block);
    let wave = Deformer::wave(0.01, 9.0, 0.0, Axis::Y).unwrap();
    let (act, mut pose) = (Act::new(model, vec![wave]).unwrap(), Pose::default());
    act.pose_at(0.0, &mut pose).unwrap();
    let used = allocation_counter::measure(|| {
        act.pose_at(0.9, &mut pose).unwrap();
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
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn nor_does_one_that_is_large_enough_for_threads() {
    let cloud = random_cloud(150_000, 1.0, 1).unwrap();
    let (twist, mut out) =
        (Deformer::twist_rate(1.0, Axis::Y).unwrap(), cloud.positions().to_vec());
    let mut frame = || twist.apply(cloud.positions(), &mut out).unwrap();
    // The first one starts the threads. Rayon's queue would allocate at every 63rd.
    frame();
    assert_eq!(allocation_counter::measure(|| (0..70).for_each(|_| frame())).count_total, 0);
}
