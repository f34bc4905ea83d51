//! Formulas of a user's own, against the same maths in `f64`.

use std::assert_matches;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use twizzle::deform::{Formula, Lattice, Site};
use twizzle::real::{Real, Vec3};
use twizzle::{Axis, Bounds, Deform, Deformer, Error, Language};

use crate::common::*;
use crate::deformers::apply;

/// Moves a point along z by one function of its x and y.
struct Function(usize);

const TABLE: [f32; 4] = [3.0, -1.0, 0.5, 2.0];

const TRUTHS: [fn(f64, f64) -> f64; 7] = [
    |x, _| (8.0 * x).exp(),
    |x, _| (1000.0 * x * x + 0.001).ln(),
    |x, y| (x + 1.5).powf(3.0 * y),
    |x, _| x.powi(3),
    |x, y| y.atan2(x),
    |x, y| (4.0 * x).floor() * y,
    |x, y| f64::from(TABLE[((4.0 * x + 2.0) as usize).min(3)]) * y,
];

impl Formula for Function {
    const NAME: &'static str = "Function";
    const PARAMETERS: &'static [&'static str] = &[];

    fn offset<T: Real>(&self, site: Site<T>, _: impl Fn(usize) -> T) -> Vec3<T> {
        let Vec3 { x, y, .. } = site.p;
        let values = [
            (x * 8.0).exp(),
            (x * x * 1000.0 + 0.001).ln(),
            (x + 1.5).pow(y * 3.0),
            x.pow(x.constant(3.0)),
            y.atan2(x),
            (x * 4.0).floor() * y,
            site.look_up(x * 4.0 + 2.0) * y,
        ];
        Vec3::new(x.constant(0.0), x.constant(0.0), values[self.0] * site.amount)
    }
}

#[test]
fn each_function_has_the_right_values_slopes_and_bounds() {
    let flat: Vec<_> = points(3001, 1).iter().map(|&[x, y, _]| [x, y, 0.0]).collect();
    let up = vec![[0.0, 0.0, 1.0]; flat.len()];
    for (number, truth) in TRUTHS.into_iter().enumerate() {
        let deformer =
            Deformer::new(Function(number), 1.0, Axis::Z, &[]).unwrap().with_table(&TABLE).unwrap();
        let [mut moved, mut normals] = [up.clone(), up.clone()];
        deformer.apply_with_normals(&flat, &up, &mut moved, &mut normals).unwrap();
        for (point, normal) in moved.iter().map(|&point| wide(point)).zip(normals) {
            let expected = truth(point.x, point.y);
            assert!(
                (point.z - expected).abs() <= 1e-6 * expected.abs().max(1.0),
                "{number}: {point}"
            );
            let slope =
                |dx: f64, dy: f64| (truth(point.x + dx, point.y + dy) - expected) / (dx + dy);
            let expected = V::new(-slope(1e-9, 0.0), -slope(0.0, 1e-9), 1.0).normalize();
            assert!((wide(normal) - expected).norm() < 1e-4, "{number}: {point}");
        }
        let Bounds { min, max } = deformer.bounds(Bounds::of(&flat).unwrap());
        assert!(moved.iter().all(|point| (min.z..=max.z).contains(&point[2])), "{number}");
    }
}

/// Operations on earlier values, picked at random, so that the compiler meets every kind of sharing.
struct Tangle {
    seed: u64,
    length: usize,
}

impl Tangle {
    fn of<T: Real>(&self, p: Vec3<T>, uniform: T) -> Vec3<T> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut values = vec![p.x, p.y, p.z, uniform, uniform.constant(0.0), uniform.constant(1.0)];
        let mut pick = |values: &[T]| {
            let reach = if random.random() { 2 } else { values.len() };
            (values[values.len() - 1 - random.random_range(..reach)], random.random_range(..11_u32))
        };
        for _ in 0..self.length {
            let [(a, operation), (b, _), (c, _)] = [(); 3].map(|()| pick(&values));
            values.push(match operation {
                0 => (a + b) * 0.5,
                1 => (a - b) * 0.5,
                2 => a * b,
                3 => a / (b.abs() + 1.0),
                4 => -a,
                5 => a.min(b).max(c),
                6 => a.mul_add(b, c) * 0.5,
                7 => a.sin_cos().0,
                8 => a.sin_cos().1,
                9 => (a.abs() + 1.0).sqrt() - 1.0,
                _ => a.if_below(b, c + a * 0.25, c + b * 0.25) * 0.8,
            });
        }
        Vec3::new(values[values.len() - 1], pick(&values).0, pick(&values).0)
    }
}

impl Formula for Tangle {
    const NAME: &'static str = "Tangle";
    const PARAMETERS: &'static [&'static str] = &["uniform"];

    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T> {
        self.of(site.p, parameter(0)) * site.amount
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn any_tape_gives_what_its_formula_gives_on_floats(seed: u64, length in 0..60_usize, count in 0..300_usize) {
        let cloud = points(count, seed);
        let deformer = Deformer::new(Tangle { seed, length }, 1.0, Axis::Z, &[0.7]).unwrap();
        let [mut moved, mut normals] = [cloud.clone(), cloud.clone()];
        deformer.apply_with_normals(&cloud, &cloud, &mut moved, &mut normals).unwrap();
        for ((&point, alone), beside_normal) in cloud.iter().zip(apply(&deformer, &cloud)).zip(moved) {
            let offset = Tangle { seed, length }.of(point.into(), 0.7_f32);
            prop_assert!((alone - wide(point) - wide(offset)).norm() < 1e-4);
            prop_assert_eq!(alone, wide(beside_normal));
        }
    }
}

#[test]
fn a_huge_formula_runs_on_a_small_stack_and_an_endless_one_is_refused() {
    let run = || {
        let deformer =
            Deformer::new(Tangle { seed: 1, length: 20_000 }, 1.0, Axis::Z, &[0.7]).unwrap();
        let cloud = points(200, 1);
        let [mut moved, mut normals] = [cloud.clone(), cloud.clone()];
        deformer.apply_with_normals(&cloud, &cloud, &mut moved, &mut normals).unwrap();
        assert!(
            moved != cloud && deformer.shader(Language::Wgsl).function.contains("twizzle_deform")
        );
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();

    twizzle::formula! {
        struct Endless(site) {
            site.sum(u32::MAX, |index| site.p * index)
        }
    }
    assert_matches!(Deformer::new(Endless, 1.0, Axis::Z, &[]), Err(Error::Limit { .. }));
}

#[test]
fn a_built_in_loop_and_the_interpreter_give_the_same_bits() {
    let cloud = points(1000, 1);
    for axis in [Axis::X, Axis::new([0.1; 3], [1.0, 2.0, 3.0]).unwrap()] {
        for make in [Deformer::twist_rate, Deformer::bend_rate, Deformer::taper_rate] {
            let plain = make(0.9, axis).unwrap();
            assert_eq!(
                apply(&plain, &cloud),
                apply(&plain.with_weights(vec![1.0; 1000]).unwrap(), &cloud)
            );
        }
    }
}

#[test]
fn a_lattices_shader_loops_and_a_wrong_name_lists_the_right_ones() {
    let lattice = Lattice::new(Bounds::of(&[[0.0; 3], [1.0; 3]]).unwrap(), [8; 3]).unwrap();
    let code = Deformer::lattice(&lattice).unwrap().shader(Language::Glsl330).function;
    assert!(code.split("\n}\n").all(|function| function.lines().count() < 400));
    let error =
        Deformer::wave(1.0, 1.0, 0.0, Axis::Y).unwrap().set_parameter("speed", 1.0).unwrap_err();
    assert_eq!(
        error.to_string(),
        "there is no parameter called \"speed\"; the closest are \"frequency\", \"phase\""
    );
}

twizzle::formula! {
    /// Value noise along x, and powers and logarithms at the edges of their domains along y.
    struct Rough(site, power) {
        let share = site.p.x - site.p.x.floor();
        let [low, high] = [0.0, 1.0].map(|step| site.look_up(site.p.x.abs() + step));
        let noise = low + (high - low) * share * share * (share * -2.0 + 3.0);
        let edges = site.p.y.pow(power) + (site.p.y - 1.0).ln() * 0.01;
        Vec3::new(noise.constant(0.0), noise.constant(0.0), (noise + edges) * site.amount)
    }
}

#[test]
fn noise_has_bounds_of_its_own_size_in_any_box() {
    let rough = Deformer::new(Rough, 1.0, Axis::Z, &[1.0]).unwrap().with_table(&TABLE).unwrap();
    let bounds =
        rough.bounds(Bounds { min: [-500.0, 0.0, 0.0].into(), max: [500.0, 0.0, 0.0].into() });
    assert!(bounds.size().z < 40.0, "{bounds:?}");
}

#[test]
fn normals_are_right_where_a_power_is_of_zero_and_a_logarithm_is_held() {
    let rough = Deformer::new(Rough, 1.0, Axis::Z, &[1.0]).unwrap();
    let points = [[0.0, 0.0, 0.0], [0.0, -1e-3, 0.0], [0.0, 1e-3, 0.0]];
    let [mut moved, mut normals] = [points; 2];
    rough.apply_with_normals(&points, &[[0.0, 0.0, 1.0]; 3], &mut moved, &mut normals).unwrap();
    for normal in normals {
        assert!((wide(normal) - V::new(0.0, -1.0, 1.0).normalize()).norm() < 1e-4, "{normal:?}");
    }
}
