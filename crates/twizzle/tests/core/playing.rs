use std::time::Duration;

use proptest::prelude::*;
use twizzle::morph::{Choreography, Easing, Motion, Player, Sequence};
use twizzle::show::{Act, Pose};
use twizzle::{Mesh, Morph, shapes};

use crate::common::*;

const EASINGS: [Easing; 6] =
    [Easing::Linear, Easing::In, Easing::Out, Easing::Smooth, Easing::Smoother, Easing::Overshoot];

fn cloud(seed: u64) -> Mesh {
    Mesh::cloud(points(77, seed)).unwrap()
}

fn at((morph, t): (&Morph, f32)) -> Vec<V> {
    morph.cloud_at(t).unwrap().positions().iter().map(|&point| wide(point)).collect()
}

fn farthest(a: &[V], b: &[V]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).norm()).fold(0.0, f64::max)
}

fn sequence(plan: &Choreography) -> Sequence {
    let shapes = [
        shapes::sphere(0.01, 16, 8),
        shapes::torus(900.0, 200.0, 16, 8),
        shapes::plane([1.0; 2], [1; 2]),
    ];
    Sequence::new(&shapes.map(|shape| shape.unwrap().into()), &plan.clone().with_points(1500))
        .unwrap()
}

#[test]
fn each_point_keeps_its_own_delay_and_its_colour_and_normal_follow() {
    let end = |x: f32, color, normal| {
        Mesh::cloud(vec![[x, 0.0, 0.0]; 77])?
            .with_colors(vec![color; 77])?
            .with_normals(vec![normal; 77])
    };
    let from = end(0.0, [0.0; 4], [1.0, 0.0, 0.0]).unwrap();
    let to = end(1.0, [1.0; 4], [0.0, 1.0, 0.0]).unwrap();
    let delays: Vec<f32> = (0..77).map(|i| i as f32 / 76.0).collect();
    let motion = Motion { easing: Easing::Smooth, stagger: 0.6, swirl: 0.0 };
    let now = Morph::new(from, to)
        .unwrap()
        .with_delays(delays.clone())
        .unwrap()
        .with_motion(motion)
        .unwrap()
        .cloud_at(0.5)
        .unwrap();
    for (i, delay) in delays.into_iter().enumerate() {
        let s = ((0.5 - 0.6 * delay) / 0.4).clamp(0.0, 1.0);
        let expected = s * s * (3.0 - 2.0 * s);
        assert!(
            (now.positions()[i][0] - expected).abs() < 1e-6
                && (now.colors().unwrap()[i][2] - expected).abs() < 1e-6
        );
        assert!(
            (wide(now.normals().unwrap()[i]) - wide([1.0 - expected, expected, 0.0]).normalize())
                .norm()
                < 1e-5
        );
    }
}

#[test]
fn a_loop_has_no_jump_even_after_a_year() {
    let sequence = sequence(&Choreography::default());
    let frame = Duration::from_millis(20);
    let year = sequence.duration() * 3_504_000;
    for number in 0..460 {
        let time = year + frame * number;
        assert!(
            farthest(&at(sequence.at(time)), &at(sequence.at(time + frame))) < 0.06,
            "frame {number}"
        );
    }
    assert_eq!(
        at(sequence.at(year + Duration::from_millis(2200))),
        at(sequence.at(Duration::from_millis(2200)))
    );
}

#[test]
fn matching_shortens_every_leg_of_a_loop() {
    let mut unmatched = Choreography::default();
    unmatched.matching = None;
    let legs = |sequence: Sequence| {
        [0, 3, 6].map(|seconds| {
            let morph = sequence.at(Duration::from_secs(seconds)).0;
            at((morph, 0.0))
                .iter()
                .zip(at((morph, 1.0)))
                .map(|(a, b)| (a - b).norm_squared())
                .sum::<f64>()
        })
    };
    assert!(
        legs(sequence(&Choreography::default()))
            .into_iter()
            .zip(legs(sequence(&unmatched)))
            .all(|(short, long)| short < 0.3 * long)
    );
}

#[test]
fn a_sequence_that_does_not_loop_ends_on_its_last_shape() {
    let mut plan = Choreography::default();
    plan.looping = false;
    let sequence = sequence(&plan);
    let (morph, t) = sequence.at(Duration::MAX);
    assert_eq!(
        (sequence.duration(), t, Some(morph.end())),
        (Duration::from_secs(7), 1.0, sequence.shapes().nth(2))
    );
    assert!(Sequence::new(&[cloud(1).into()], &plan).is_err());
}

#[test]
fn a_player_turns_aside_without_a_jump_and_stays() {
    let mut player = Player::new(sequence(&Choreography::default()));
    player.advance(Duration::from_millis(1900));
    let before = at(player.now());
    player.set_cycling(false);
    player.go_to(2).unwrap();
    assert_eq!(at(player.now()), before);
    player.advance(Duration::from_secs(100));
    assert_eq!(
        player.now().0.cloud_at(player.now().1).unwrap().positions(),
        player.sequence().shapes().nth(2).unwrap().positions()
    );
    assert!(player.go_to(3).is_err());
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn any_motion_lands_exactly_and_redirects_smoothly(
        easing in prop::sample::select(&EASINGS[..]),
        stagger in prop_oneof![Just(0.0), 0.0..0.5_f32],
        (swirl, t, duration) in (0.0..0.2_f32, 0.05..0.95_f32, 0.5..2_f32),
    ) {
        let morph = Morph::new(cloud(1), cloud(2)).unwrap().with_motion(Motion { easing, stagger, swirl }).unwrap();
        let turned = morph.redirect(0.3, cloud(3), 1.0).unwrap();
        let again = turned.redirect(t, cloud(4), duration).unwrap();
        for (morph, t, seed) in [(&morph, 0.0, 1), (&morph, 1.0, 2), (&again, 1.0, 4)] {
            prop_assert_eq!(morph.cloud_at(t).unwrap(), cloud(seed));
        }
        // With equal velocities the two paths part only with the square of the time.
        const SOON: f32 = 1e-4;
        prop_assert_eq!(at((&again, 0.0)), at((&turned, t)));
        let (stayed, left) = (at((&turned, t + SOON * duration)), at((&again, SOON)));
        let close = stayed.iter().zip(left).filter(|(a, b)| (*a - b).norm() < 2e-5).count();
        prop_assert!(close >= 75, "{close}");
    }
}

#[test]
fn unmatched_points_are_paired_at_random_on_every_leg() {
    let balls = [(); 4].map(|()| shapes::sphere(1.0, 32, 16).unwrap().into());
    let plan = Choreography::default().with_points(1500).with_matching(None);
    let sequence = Sequence::new(&balls, &plan).unwrap();
    for leg in 0..4 {
        let morph = sequence.at_phase(f64::from(leg) / 4.0 + 0.1).0;
        let ways = at((morph, 0.0)).into_iter().zip(at((morph, 1.0)));
        // Two random points of a unit sphere are 4/3 apart on average.
        let mean = ways.map(|(from, to)| (to - from).norm()).sum::<f64>() / 1500.0;
        approx::assert_abs_diff_eq!(mean, 4.0 / 3.0, epsilon = 0.06);
    }
}

#[test]
fn an_hour_of_frames_ends_on_the_very_bits_of_the_first_loop() {
    let sequence = sequence(&Choreography::default());
    let mut player = Player::new(sequence.clone());
    let frame = Duration::from_millis(16);
    for _ in 0..225_100 {
        player.advance(frame);
    }
    // The hour holds 400 loops of 9 seconds.
    assert_eq!(at(player.now()), at(sequence.at(frame * 100)));
    assert!((0.1..0.9).contains(&player.now().1));

    let wave = twizzle::Deformer::wave(0.1, 1.0, 0.0, twizzle::Axis::X).unwrap();
    let act = Act::new(shapes::plane([1.0; 2], [1; 2]).unwrap().into(), vec![wave]).unwrap();
    let [first, late] = [0.375, 1200.375].map(|phase| {
        let mut pose = Pose::default();
        act.pose_at(phase, &mut pose).unwrap();
        pose.stack[0].parameter("phase").unwrap()
    });
    assert_eq!((first, late), (-std::f32::consts::FRAC_PI_4, first));
}

#[test]
fn a_picture_that_needs_too_many_triangles_says_so() {
    let is_coarse = |radians: f32| {
        let model = twizzle::Model::from(shapes::Bar::new([1.0; 3]).mesh().unwrap());
        let twist = twizzle::Deformer::twist(radians, twizzle::Axis::fit(&model).unwrap()).unwrap();
        Act::new(model, vec![twist]).unwrap().is_coarse()
    };
    assert!(!is_coarse(3.0) && is_coarse(6000.0));
}
