use std::ops::ControlFlow;

use proptest::prelude::*;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use twizzle::Error;
use twizzle::matching::{Matcher, Quality};

use crate::common::*;

type Cloud = Vec<[f32; 3]>;

fn cost_in_order(a: &[[f32; 3]], b: &[[f32; 3]]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| (wide(a) - wide(b)).norm_squared()).sum()
}

fn cost(matcher: Matcher, a: &[[f32; 3]], b: &[[f32; 3]]) -> f64 {
    let order = matcher.pair(a, b).unwrap();
    let mut sorted = order.indices().to_vec();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(0..a.len() as u32));
    cost_in_order(a, &order.apply(b).unwrap())
}

fn shuffled(mut cloud: Cloud) -> Cloud {
    cloud.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
    cloud
}

fn cheapest_of_all(a: &[[f32; 3]], b: &mut [[f32; 3]]) -> f64 {
    let first_goes_to = |choice| {
        b.swap(0, choice);
        let cost = cost_in_order(&a[..1], b) + cheapest_of_all(&a[1..], &mut b[1..]);
        b.swap(0, choice);
        cost
    };
    (0..a.len()).map(first_goes_to).reduce(f64::min).unwrap_or(0.0)
}

/// The gradient of a convex function is its own optimal transport (Brenier's theorem).
fn along_a_convex_gradient(cloud: &Cloud) -> Cloud {
    cloud
        .iter()
        .map(|&[x, y, z]| [0.3 * x + x.powi(3) + 0.1 * y, 0.4 * y + 0.1 * x, (2.0 * z).exp() / 3.0])
        .collect()
}

#[test]
fn large_clouds_come_within_a_percent_of_a_known_optimum() {
    for (count, allowed) in [(997, 1e-9), (3001, 0.01), (16_385, 0.01), (40_009, 0.01)] {
        let a = points(count, 1);
        let b = along_a_convex_gradient(&a);
        let excess = cost(Matcher::new(), &a, &shuffled(b.clone())) / cost_in_order(&a, &b) - 1.0;
        assert!(excess <= allowed, "{count} points: {excess}");
    }
}

#[test]
fn a_few_thousand_alike_points_come_near_the_exact_pairing() {
    let far_apart = |seed| {
        let moved = |([x, y, z], i): ([f32; 3], u16)| [x + 1000.0 * f32::from(i % 2), y, z];
        points(1301, seed).into_iter().zip(0..).map(moved).collect::<Cloud>()
    };
    let pairs = [
        (points(1301, 1), points(1301, 2)),
        (points(1301, 3), directions(1301, 4)),
        (far_apart(5), far_apart(6)),
    ];
    for (a, b) in pairs {
        let exact = cost(Matcher::new().with_quality(Quality::Best), &a, &b);
        let excess = cost(Matcher::new(), &a, &b) / exact - 1.0;
        assert!((-1e-9..0.002).contains(&excess), "{excess}");
    }
}

#[test]
fn more_effort_gives_a_shorter_pairing() {
    let a = directions(9001, 1);
    let b = directions(9001, 2);
    let [fast, balanced, best] = [Quality::Fast, Quality::Balanced, Quality::Best]
        .map(|quality| cost(Matcher::new().with_quality(quality), &a, &b));
    assert!(best < balanced && balanced < fast, "{best} {balanced} {fast}");
}

#[test]
fn awkward_clouds_work_and_a_shuffled_copy_costs_nothing() {
    let kinds: [fn([f32; 3]) -> [f32; 3]; 7] = [
        |_| [2.0; 3],
        |p| p.map(|value| (2.0 * value).round()),
        |[x, _, _]| [x, 2.0 * x, -x],
        |[x, y, _]| [x, y, 0.0],
        |p| p.map(|value| value + 3e6),
        |p| p.map(|value| value * 3e38),
        |p| p.map(|value| value * 1e-38),
    ];
    for (kind, count) in
        kinds.into_iter().flat_map(|kind| [0, 1, 2, 97, 1201, 5003].map(|count| (kind, count)))
    {
        let [a, b] =
            [1, 2].map(|seed| points(count, seed).into_iter().map(kind).collect::<Cloud>());
        assert_eq!(cost(Matcher::new(), &a, &shuffled(a.clone())), 0.0);
        // A copy at half the size is no shuffle, so only the solver can see that it pairs alike.
        let half: Cloud = a.iter().map(|point| point.map(|value| value / 2.0)).collect();
        let excess = cost(Matcher::new(), &a, &shuffled(half.clone())) - cost_in_order(&a, &half);
        assert!(
            excess <= 1e-3 * cost_in_order(&a, &b),
            "{count} points like {:?}: {excess}",
            a.first()
        );
        assert!(
            cost(Matcher::new(), &a, &b)
                <= cost_in_order(&a, &b) * if count > 2 { 0.2 } else { 1.0 }
        );
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let pair = || Matcher::new().pair(&points(20_011, 1), &directions(20_011, 2)).unwrap();
    assert_eq!(with_threads(1, pair), with_threads(4, pair));
}

#[test]
fn progress_rises_to_one_and_can_cancel() {
    let a = points(9000, 1);
    let b = directions(9000, 2);
    let mut shares = Vec::new();
    let record = |share| {
        shares.push(share);
        ControlFlow::Continue(())
    };
    Matcher::new().pair_with_progress(&a, &b, record).unwrap();
    assert!(shares.len() > 20 && shares.is_sorted() && shares.last() == Some(&1.0));
    let halfway =
        |share| if share < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    assert_eq!(Matcher::new().pair_with_progress(&a, &b, halfway), Err(Error::Cancelled));
}

#[test]
fn faulty_clouds_are_refused() {
    let error = Matcher::new().pair(&points(2, 1), &[[0.0; 3], [f32::NAN; 3]]).unwrap_err();
    assert_eq!(error.to_string(), "the second cloud's point 1 is not finite");
    assert_eq!(
        Matcher::new().pair(&points(2, 1), &points(3, 1)),
        Err(Error::UnequalCounts { from: 2, to: 3 })
    );
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn tiny_clouds_match_a_search_of_every_pairing(count in 0..8_usize, seed: u64) {
        let (a, mut b) = (points(count, seed), directions(count, !seed));
        prop_assert!((cost(Matcher::new(), &a, &b) - cheapest_of_all(&a, &mut b)).abs() < 1e-9);
    }
}
