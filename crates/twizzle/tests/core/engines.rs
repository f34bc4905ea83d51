//! What an engine calls each frame, against the plain calls on separate lists.

use proptest::prelude::*;
use twizzle::deform::{Falloff, Path, Vertices, VerticesMut};
use twizzle::morph::Motion;
use twizzle::{
    Axis, Blend, Bounds, Deform, Deformer, Error, Language, Layout, Mesh, Model, Morph,
    ShaderOptions, shapes,
};

use crate::common::*;
use crate::deformers::{apply, every_kind};

/// A UV, a normal, a position and a tangent or a colour.
type Vertex = [f32; 12];
const LAYOUT: Layout = Layout::new(48, 20).with_normal(8);

#[derive(Clone, Debug, PartialEq)]
struct Lists(Vec<[f32; 3]>, Vec<[f32; 3]>, Vec<[f32; 4]>);

impl Lists {
    fn random(count: usize) -> Self {
        Self(
            points(count, 1),
            directions(count, 2),
            directions(count, 3).iter().map(|&[x, y, z]| [x, y, z, -1.0]).collect(),
        )
    }

    fn as_mut(&mut self) -> VerticesMut<'_> {
        VerticesMut { positions: &mut self.0, normals: &mut self.1, tangents: &mut self.2 }
    }

    fn interleaved(&self) -> Vec<Vertex> {
        let vertex = |i: usize| {
            [&[7.0, 8.0][..], &self.1[i], &self.0[i], &self.2[i]].concat().try_into().unwrap()
        };
        (0..self.0.len()).map(vertex).collect()
    }
}

fn axis() -> Axis {
    Axis::Y.with_range(-0.8..0.7).unwrap()
}

#[test]
fn interleaved_and_in_place_give_the_same_bits() {
    for count in [0, 1, 31, 129, 700, 60_001] {
        let rest = Lists::random(count);
        let mut stack = every_kind(0.3, 1.0, axis())[..3].to_vec();
        stack[1] = stack[1]
            .clone()
            .with_weights(Vec::from_iter(rest.0.iter().map(|point| point[0].abs())))
            .unwrap();
        let mut expected = rest.clone();
        stack
            .apply_to_vertices(
                Vertices { positions: &rest.0, normals: &rest.1, tangents: &rest.2 },
                expected.as_mut(),
            )
            .unwrap();
        let mut in_place = rest.clone();
        stack.apply_in_place(in_place.as_mut()).unwrap();
        assert!(in_place == expected);

        let layout = LAYOUT.with_tangent(32);
        let mut buffers = [rest.interleaved(), rest.interleaved()];
        let [source, out] = &mut buffers;
        stack.apply_interleaved(layout.read(source).unwrap(), layout.write(out).unwrap()).unwrap();
        // Into bytes that are not aligned, with positions only.
        let mut bytes = vec![0_u8; 13 * count];
        stack
            .apply_interleaved(
                layout.read(source).unwrap(),
                Layout::new(13, 1).write(&mut bytes).unwrap(),
            )
            .unwrap();
        assert!(
            bytes
                .chunks(13)
                .zip(&expected.0)
                .all(|(got, point)| got[1..] == *bytemuck::bytes_of(point))
        );
        stack.apply_interleaved_in_place(layout.write(source).unwrap()).unwrap();
        assert!(buffers == [expected.interleaved(), expected.interleaved()]);
    }
}

#[test]
fn a_wrong_layout_is_refused() {
    let mut buffer = [0_f32; 24];
    for layout in [
        Layout::new(0, 0),
        Layout::new(48, 40),
        Layout::new(48, 0).with_normal(8),
        Layout::new(48, 0).with_tangent(16),
        Layout::new(40, 0),
        Layout::new(48, usize::MAX),
    ] {
        assert!(layout.read(&buffer).is_err(), "{layout:?}");
    }
    let twist = Deformer::twist(1.0, axis()).unwrap();
    assert!(
        twist
            .apply_interleaved(
                Layout::new(48, 0).read(&[0_f32; 24]).unwrap(),
                LAYOUT.write(&mut buffer).unwrap()
            )
            .is_err()
    );
    assert!(
        twist
            .apply_interleaved(
                LAYOUT.read(&[0_f32; 12]).unwrap(),
                LAYOUT.write(&mut buffer).unwrap()
            )
            .is_err()
    );
}

#[test]
fn blends_and_morphs_write_interleaved_buffers() {
    let mut model =
        Model::new([20, 70].map(|rings| shapes::sphere(1.0, 60, rings).unwrap().into()).into());
    model.bake_target("twisted", &Deformer::twist(1.0, axis()).unwrap()).unwrap();
    let blend = Blend::new(&model);
    let mut weights = blend.weights();
    weights.set_all(&[0.6]).unwrap();
    let mut expected = Lists::random(blend.vertex_count());
    let [mut whole, mut by_parts] = [expected.interleaved(), expected.interleaved()];
    blend
        .apply_to_vertices(&weights, VerticesMut { tangents: &mut [], ..expected.as_mut() })
        .unwrap();
    blend.apply_interleaved(&weights, LAYOUT.write(&mut whole).unwrap()).unwrap();
    for (part, vertices) in blend.parts().enumerate() {
        blend.apply_part(&weights, part, LAYOUT.write(&mut by_parts[vertices]).unwrap()).unwrap();
    }
    assert!(whole == expected.interleaved() && by_parts == whole);

    let mesh = model.into_mesh();
    let count = mesh.positions().len();
    let cloud = Mesh::cloud(points(count, 5)).unwrap().with_colors(vec![[0.5; 4]; count]).unwrap();
    let morph = Morph::new(mesh, cloud).unwrap().with_motion(Motion::FLUID).unwrap();
    morph.interleaved_at(0.4, LAYOUT.with_color(32).write(&mut whole).unwrap()).unwrap();
    let cloud = morph.cloud_at(0.4).unwrap().into_buffers();
    assert!(whole == Lists(cloud.positions, cloud.normals, cloud.colors).interleaved());
}

#[test]
fn a_position_and_the_normal_after_it_give_the_same_bits() {
    for count in [1, 2, 257, 1000] {
        let mut rest = Lists::random(count);
        let packed = |lists: &Lists| {
            Vec::from_iter(lists.0.iter().zip(&lists.1).map(|(&p, &n)| [p, n, [7.0; 3]]))
        };
        let source = packed(&rest);
        let mut out = source.clone();
        let layout = Layout::new(36, 0).with_normal(12);
        let twist = Deformer::twist(2.0, axis()).unwrap();
        twist
            .apply_interleaved(layout.read(&source).unwrap(), layout.write(&mut out).unwrap())
            .unwrap();
        twist.apply_in_place(VerticesMut { tangents: &mut [], ..rest.as_mut() }).unwrap();
        assert_eq!(out, packed(&rest));
    }
    assert!(Layout::new(16, 0).read(&[[0.0_f32; 17]; 4]).is_err());
}

#[test]
fn keyframes_mix_between_interleaved_buffers() {
    let from = [[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 9.0]; 300];
    let to = [[0.0_f32, 1.0, 0.0, 4.0, 2.0, 0.0]; 300];
    let mut out = [[5.0_f32; 7]; 300];
    let layout = Layout::new(28, 0).with_normal(12);
    let other = Layout::new(24, 12).with_normal(0).read(&to).unwrap();
    twizzle::morph::mix_interleaved(
        layout.read(&from).unwrap(),
        other,
        0.5,
        layout.write(&mut out).unwrap(),
    )
    .unwrap();
    let half = 0.5_f32.sqrt();
    approx::assert_abs_diff_eq!(
        out.as_flattened(),
        [[2.0, 1.0, 0.0, half, half, 0.0, 5.0]; 300].as_flattened()
    );
}

#[test]
fn weighted_turns_have_close_bounds() {
    let up = Axis::Y.with_range(0.0..1.0).unwrap();
    let tuft = twizzle::Bounds { min: [-0.1, 0.0, -0.1].into(), max: [0.1, 1.0, 0.1].into() };
    let corners = Vec::from_iter(
        points(20_000, 3)
            .into_iter()
            .map(|[x, y, z]| [0.1 * x.signum(), 0.5 + 0.5 * y, 0.1 * z.signum()]),
    );
    let weights = Vec::from_iter(points(20_000, 4).into_iter().map(|point| point[0].abs()));
    for step in [
        Deformer::bend(1.5, up),
        Deformer::bend(-7.0, up),
        Deformer::twist(5.0, up),
        Deformer::wrap(0.6, Some(1.0), up),
    ] {
        let step = step.unwrap().with_weights(weights.clone()).unwrap();
        let mut moved = corners.clone();
        step.apply(&corners, &mut moved).unwrap();
        let exact = twizzle::Bounds::of(&moved).unwrap();
        let found = step.bounds(tuft);
        assert_eq!(found.union(exact), found);
        assert!(found.radius() < 1.15 * exact.radius(), "{found:?} for {exact:?}");
    }
}

#[test]
fn a_moved_path_stays_moved() {
    let up = Axis::Y.with_range(0.0..1.0).unwrap();
    let path = twizzle::deform::Path::new(&[[0.0; 3], [0.0, 0.5, 0.0], [0.5, 1.0, 0.0]]).unwrap();
    let mut step = Deformer::path(&path, up).unwrap();
    step.set_axis(up.with_origin([5.0, 0.0, 0.0]).unwrap()).unwrap();
    let loaded: Deformer = serde_json::from_str(&serde_json::to_string(&step).unwrap()).unwrap();
    step.set_path(&path).unwrap();
    assert!(step.set_parameter("length", 0.0).is_err());
    for step in [step, loaded] {
        let mut tip = [[0.0; 3]];
        step.apply(&[[5.0, 1.0, 0.0]], &mut tip).unwrap();
        approx::assert_abs_diff_eq!(tip[0][..], [5.5, 1.0, 0.0], epsilon = 1e-4);
    }
}

#[test]
fn a_moved_axis_acts_as_a_new_one_does() {
    let moved = Axis::new([0.1, 0.0, 0.2], [0.2, 1.0, 0.1]).unwrap().with_range(-0.3..0.9).unwrap();
    let cloud = points(100, 1);
    let region = Falloff::sphere([0.2; 3], 0.1, 1.0).unwrap();
    for kind in [0, 1, 2, 3, 4, 5, 12, 14] {
        let mut step = every_kind(0.4, 1.0, axis())
            .swap_remove(kind)
            .with_falloff(Falloff::sphere([0.0; 3], 0.5, 0.5).unwrap());
        step.set_axis(moved).unwrap();
        step.set_falloff(Some(region));
        assert_eq!(
            apply(&step, &cloud),
            apply(&every_kind(0.4, 1.0, moved).swap_remove(kind).with_falloff(region), &cloud)
        );
    }
    assert!(Deformer::twist(1.0, axis()).unwrap().set_axis(Axis::Y).is_err());
}

#[test]
fn the_jacobian_of_a_twist_is_a_turn_and_a_shear() {
    let twist = Deformer::twist_rate(std::f32::consts::FRAC_PI_2, Axis::Z).unwrap();
    let (moved, jacobian) = twist.jacobian([2.0, 0.0, 1.0]);
    approx::assert_abs_diff_eq!(&moved[..], &[0.0, 2.0, 1.0][..], epsilon = 1e-5);
    let columns = [0.0, 1.0, 0.0, -1.0, 0.0, 0.0, -std::f32::consts::PI, 0.0, 1.0];
    approx::assert_abs_diff_eq!(jacobian.as_slice(), &columns[..], epsilon = 1e-5);
}

#[test]
fn coils_are_undone_and_what_has_no_inverse_says_so() {
    let long = Axis::Y.with_range(0.0..40.0).unwrap();
    let helix = Path::helix(Axis::Z, 1.5, 1.0, 4.0).unwrap();
    for step in [
        Deformer::bend(6.0, long),
        Deformer::twist(200.0, long),
        Deformer::path(&helix, long),
        Deformer::wrap(14.0, None, long),
    ] {
        let step = step.unwrap();
        for [x, y, z] in points(60, 1) {
            let point = [0.3 * x, 20.0 + 20.0 * y, 0.3 * z];
            let back = step.invert(step.jacobian(point).0).unwrap();
            assert!((wide(back) - wide(point)).norm() < 2e-3, "{step:?} {point:?} {back:?}");
        }
    }
    let pyramid = Deformer::taper(-1.0, long).unwrap();
    assert_eq!(
        [pyramid.invert([1.0, 40.0, 0.0]), pyramid.invert([0.0, 41.0, 0.0])],
        [Err(Error::NoInverse), Err(Error::NoInverse)]
    );
}

#[test]
fn a_tufts_box_is_tight() {
    let tuft = Bounds::of(&[[-0.1, 0.0, -0.1], [0.1, 1.0, 0.1]]).unwrap();
    let axis = Axis::Y.with_range(0.0..1.0).unwrap().with_toward([1.0, 0.0, 1.0]).unwrap();
    let stack = [Deformer::wave(0.02, 0.5, 1.0, axis).unwrap(), Deformer::bend(0.9, axis).unwrap()];
    let inside = Vec::from_iter(
        points(5000, 1)
            .iter()
            .map(|&[x, y, z]| [0.1 * x.signum(), 0.5 + 0.5 * y, 0.1 * z.signum()]),
    );
    let actual =
        Bounds::of(&Vec::from_iter(apply(&stack, &inside).iter().map(|point| point.cast().into())))
            .unwrap();
    let found = stack.bounds(tuft);
    assert!(
        found.union(actual) == found && found.size().component_div(&actual.size()).max() < 1.12,
        "{found:?} {actual:?}"
    );
}

#[test]
fn members_say_where_the_block_has_each_value() {
    let region = Falloff::sphere([0.0; 3], 0.25, 1.0).unwrap();
    let stack = [
        Deformer::wave(0.1, 2.0, 0.7, axis()).unwrap().with_falloff(region),
        Deformer::bend(0.9, axis()).unwrap(),
    ];
    let shader = stack.shader(Language::Wgsl);
    let mut array = Vec::new();
    stack.push_shader_parameters(&mut array);
    stack.push_shader_parameters(&mut array);
    assert_eq!(size_of_val(&array[..]), 2 * shader.stride);
    for (member, value) in [
        ("step0_phase", 0.7),
        ("step0_falloff_radius", 0.25),
        ("step1_amount", 0.9),
        ("step1_high", 0.7),
    ] {
        assert_eq!(
            array.as_flattened()[(shader.stride + shader.offset(member).unwrap()) / 4],
            value
        );
    }
    for name in ["", "Sway", "a b", "a__b", "gl_a", "9a", "a;}"] {
        assert!(ShaderOptions::new(Language::Wgsl).with_name(name).is_err(), "{name}");
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn the_inverse_undoes_any_gentle_stack(kinds in prop::collection::vec(0..15_usize, 1..3), amount in -0.3..0.3_f32, scale in -2..3, seed: u64) {
        let size = 10_f32.powi(scale);
        let axis = Axis::new([0.1 * size; 3], [1.0, 2.0, -1.0]).unwrap().with_range(-size..size).unwrap();
        let stack = Vec::from_iter(kinds.iter().map(|&kind| every_kind(amount, size, axis).swap_remove(kind)));
        for point in points(10, seed).into_iter().map(|point| point.map(|at| at * size)) {
            let back = stack.invert(stack.jacobian(point).0);
            prop_assert!(back.as_ref().is_ok_and(|&back| (wide(back) - wide(point)).norm() < 2e-4 * f64::from(size)), "{point:?} {back:?}");
        }
    }
}
