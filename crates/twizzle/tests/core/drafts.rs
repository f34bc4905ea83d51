//! The stand-ins for dense models, and the framing that leans on them.

use twizzle::deform::{Extent, Step};
use twizzle::show::{Act, Pose, Show};
use twizzle::{Bounds, Deform, Mesh, Model, shapes};

fn act(mesh: Mesh, step: &str) -> Act {
    let model = Model::from(mesh);
    let stack = Step::place_all(&[step.parse().unwrap()], &model, Extent::Surface).unwrap().0;
    Act::new(model, stack).unwrap()
}

fn dense_ring() -> Mesh {
    shapes::torus(3.0, 1.0, 640, 320).unwrap()
}

#[test]
fn a_draft_is_far_smaller_and_holds_the_same_volume() {
    assert_eq!(act(shapes::torus(3.0, 1.0, 64, 32).unwrap(), "twist:20").drafts(), []);
    let act = act(dense_ring(), "twist:20");
    let [draft] = act.drafts() else { panic!("it has one part") };
    assert!(draft.triangles.len() < act.model().triangle_count() / 3);
    let corner =
        |vertex: u32| crate::common::wide(act.model().parts[0].mesh.positions()[vertex as usize]);
    let cone = |&[a, b, c]: &[u32; 3]| corner(a).dot(&corner(b).cross(&corner(c))) / 6.0;
    let volume: f64 = draft.triangles.iter().map(cone).sum();
    // Pappus: the tube's section, times the way that its middle travels.
    let exact = 6.0 * std::f64::consts::PI.powi(2);
    assert!((volume / exact - 1.0).abs() < 0.005, "{volume} of {exact}");
}

#[test]
fn a_dense_model_is_framed_as_all_its_vertices_would_be() {
    for step in ["bend:300", "twist:720", "wave:20%"] {
        let act = act(dense_ring(), step);
        let rest = act.model().parts[0].mesh.positions();
        let mut moved = rest.to_vec();
        let mut pose = Pose::default();
        let boxes = (0..24).filter_map(|moment| {
            act.pose_at(f64::from(moment) / 24.0, &mut pose).unwrap();
            pose.stack.apply(rest, &mut moved).unwrap();
            Bounds::of(&moved)
        });
        let exact = boxes.reduce(Bounds::union).unwrap();
        let found = Show::from(act).outline(None, None).unwrap().bounds;
        let off = (found.min - exact.min).amax().max((found.max - exact.max).amax());
        assert!(off < 0.005 * exact.size().max(), "{step}: {off}");
    }
}

#[test]
fn loose_triangles_are_shown_with_shared_corners_and_keep_their_creases() {
    let loose = |mesh: Mesh| {
        let corners = mesh.triangles().as_flattened().iter();
        let positions = Vec::from_iter(corners.map(|&vertex| mesh.positions()[vertex as usize]));
        let triangles =
            (0..mesh.triangles().len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at));
        let model = Model::from(Mesh::new(positions, triangles.collect()).unwrap());
        Act::new(model, Vec::new()).unwrap().model().clone()
    };
    let cube = loose(shapes::Bar::new([1.0, 2.0, 3.0]).mesh().unwrap());
    assert_eq!((cube.vertex_count(), cube.volume()), (6 * 4, Some(6.0)));
    assert_eq!(loose(shapes::torus(3.0, 1.0, 40, 20).unwrap()).vertex_count(), 40 * 20);
}
