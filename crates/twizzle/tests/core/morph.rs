use std::time::Duration;

use proptest::prelude::*;
use twizzle::{Error, Mesh, Morph, Stepper};

use crate::common::*;

fn morph(count: usize) -> Morph {
    let far: Vec<_> = points(count, 2).iter().map(|point| point.map(|value| value * 1e4)).collect();
    Morph::new(Mesh::cloud(far).unwrap(), Mesh::cloud(points(count, 1)).unwrap()).unwrap()
}

fn at(morph: &Morph, t: f32) -> Vec<[f32; 3]> {
    morph.cloud_at(t).unwrap().positions().to_vec()
}

#[test]
fn unequal_counts_and_wrong_buffers_are_refused() {
    let error = Morph::new(Mesh::cloud(points(3, 1)).unwrap(), Mesh::cloud(points(4, 1)).unwrap())
        .unwrap_err();
    assert_eq!(error, Error::UnequalCounts { from: 3, to: 4 });
    assert!(morph(3).positions_at(0.5, &mut [[0.0; 3]; 2]).is_err());
    assert!(morph(3).cloud_at(f32::NAN).is_err());
    assert!(Stepper::new(morph(3), 0).is_err());
}

#[test]
fn two_hundred_steps_land_exactly_and_stay() {
    let mut stepper = Stepper::new(morph(486), 200).unwrap();
    let mut out = vec![[0.0; 3]; 486];
    for step in 1..=202 {
        stepper.step();
        assert_eq!(stepper.is_done(), step >= 200);
    }
    stepper.positions(&mut out).unwrap();
    assert_eq!(out, stepper.morph().end().positions());
}

#[test]
fn time_and_steps_agree_and_the_trail_runs_ahead() {
    let mut stepper =
        Stepper::new(morph(9), 200).unwrap().with_duration(Duration::from_secs(2)).unwrap();
    for _ in 0..1000 {
        stepper.advance(Duration::from_micros(500));
    }
    for _ in 0..50 {
        stepper.step();
    }
    assert_eq!([0, 4, -2, 500].map(|ahead| stepper.t_ahead(ahead)), [0.5, 0.52, 0.49, 1.0]);
    let mut trail = vec![[0.0; 3]; 9];
    stepper.trail_positions(2, &mut trail).unwrap();
    assert_eq!(trail, at(stepper.morph(), 0.51));
}

#[test]
fn the_thread_count_changes_no_bit() {
    let morph = morph(300_007);
    assert_eq!(with_threads(1, || at(&morph, 0.3)), with_threads(3, || at(&morph, 0.3)));
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn points_travel_straight_and_land_exactly(count in 0..200_usize, t in 0.0..1_f32) {
        let morph = morph(count);
        let (from, to) = (morph.start().positions(), morph.end().positions());
        for (t, end) in [(-1.0, from), (0.0, from), (1.0, to), (f32::INFINITY, to)] {
            prop_assert_eq!(at(&morph, t), end);
        }
        for (i, point) in at(&morph, t).into_iter().enumerate() {
            prop_assert!((wide(point) - wide(from[i]).lerp(&wide(to[i]), t.into())).amax() < 2e-3);
        }
    }
}

#[test]
fn a_cloud_too_large_for_the_cache_gets_the_same_bits_as_its_pieces() {
    let [from, to] = [1, 2].map(|seed| points(700_003, seed));
    let at = |from: &[[f32; 3]], to: &[[f32; 3]], out: &mut [[f32; 3]]| {
        let [from, to] = [from, to].map(|points| Mesh::cloud(points.to_vec()).unwrap());
        Morph::new(from, to).unwrap().positions_at(0.3, out).unwrap()
    };
    let mut whole = vec![[0.0; 3]; from.len() + 1];
    let mut pieces = from.clone();
    at(&from, &to, &mut whole[1..]);
    for ((from, to), out) in from.chunks(9999).zip(to.chunks(9999)).zip(pieces.chunks_mut(9999)) {
        at(from, to, out);
    }
    assert!(whole[1..] == pieces && whole[0] == [0.0; 3]);
}
