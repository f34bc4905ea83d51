//! In a process of its own, since rayon's global pool can be started only once.

use twizzle::formats::{Format, NoCompanions};
use twizzle::{Axis, Blend, Choreography, Deform, Deformer, Model, Refiner, Sequence, shapes};

#[test]
fn small_jobs_leave_rayons_global_pool_unstarted() {
    let mut model = Model::from(shapes::sphere(1.0, 12, 8).unwrap());
    let twist = Deformer::twist(1.0, Axis::fit(&model).unwrap()).unwrap();
    model.bake_target("twisted", &twist).unwrap();
    Blend::new(&model);
    twist.deform(&mut model).unwrap();
    Refiner::new(0.05).unwrap().deform(&twist, &mut model).unwrap();
    for &(format, _) in
        Format::ALL.iter().filter(|(_, extension)| !["gltf", "vrm"].contains(extension))
    {
        let mut file = Vec::new();
        format.write(&model, &mut file, &mut NoCompanions).unwrap();
        format.read(&file, &mut NoCompanions).unwrap();
    }
    Sequence::new(&[model.clone().into(), model.into()], &Choreography::default().with_points(500))
        .unwrap();
    rayon::ThreadPoolBuilder::new().build_global().unwrap();
}
