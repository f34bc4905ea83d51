use twizzle::deform::Step;
use twizzle::model::Attribute;
use twizzle::shapes::Bar;
use twizzle::{Model, Up};

use crate::common::*;
use crate::deformers::apply;

fn bar(size: [f32; 3], up: Up) -> Model {
    let mesh = Bar::new(size).mesh().unwrap();
    let mut model =
        Model::from(mesh.with_attribute(Attribute::scalar("mask", vec![0.5; 24])).unwrap());
    model.up = up;
    model
}

fn chosen(step: &str, model: &Model) -> String {
    step.parse::<Step>()
        .unwrap()
        .place(model)
        .map_or_else(|error| error.to_string(), |placed| placed.1.to_string())
}

#[test]
fn defaults_are_measured_on_the_model() {
    assert_eq!(
        chosen("bend:45", &bar([4.0, 2.0, 3.0], Up::Z)),
        "bend:45,axis=z,toward=y,origin=0/0/-1.5,range=-1.5..1.5"
    );
    assert_eq!(
        chosen(" Twist: 90° ", &bar([9.0, 4.0, 1.0], Up::Y)),
        "twist:90,axis=x,origin=-4.5/0/0,range=-4.5..4.5"
    );
    assert_eq!(
        chosen("taper:-50%,axis=-y,range=25%..", &bar([2.0; 3], Up::Y)),
        "taper:-0.5,axis=-y,origin=0/0.5/0,range=-0.5..1"
    );
    assert_eq!(
        chosen("ripple:2%", &bar([10.0, 10.0, 1.0], Up::Y)),
        "ripple:0.2,axis=z,origin=0/0/-0.5,wavelength=2.5"
    );
}

#[test]
fn what_is_printed_reads_back_as_the_same_deformer_even_far_from_zero() {
    let near = bar([2.0, 3.0, 1.0], Up::Y);
    let mut far = bar([2.0, 3.0, 1.0], Up::Y);
    far.origin = [640_000.0, 5_400_000.0, 0.0];
    let corners = near.parts[0].mesh.positions();
    for text in [
        "bend:40,axis=1/2/2,weights=mask",
        "wave:5%,phase=30,range=..60%",
        "stretch:0.3",
        "lattice:1,size=2/2/3,move=1/1/2/0.5/0/0",
    ] {
        let step: Step = text.parse().unwrap();
        let again: Step = step.place(&far).unwrap().1.to_string().parse().unwrap();
        let [expected, got] =
            [step.place(&near), again.place(&far)].map(|placed| apply(&placed.unwrap().0, corners));
        assert!(
            expected.iter().zip(got).all(|(expected, got)| (expected - got).norm() < 1e-5),
            "{text}"
        );
        assert_ne!(expected, apply(&[], corners));
    }
}

#[test]
fn a_mistyped_step_shows_the_right_form() {
    let faults = [
        ("twsit:90", "The kinds are twist, bend"),
        ("twist", "expected a colon and an amount\nThe form is twist:DEGREES"),
        ("twist=90", "expected a colon"),
        ("taper:0,5", "decimals take a point"),
        ("twist:nan", "\"nan\" is not a finite number"),
        ("twist:90,toward=x", "twist has no key \"toward\""),
        ("bend:90,axis=up", "\"up\" is not x, y, z"),
        ("bend:90,range=1-2", "is not LO..HI"),
        ("bend:90,axis=x,axis=y", "axis is given twice"),
    ];
    for (text, expected) in faults {
        let message = text.parse::<Step>().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let model = bar([1.0; 3], Up::Y);
    assert_eq!(chosen("twist:9,axis=0/0/0", &model), "the axis must be a direction, not zero");
    assert_eq!(
        chosen("twist:9,range=2..1", &model),
        "the range must be from a lower number to a higher one; it is 2.0..1.0"
    );
    assert_eq!(
        chosen("twist:9,weights=paint", &model),
        "the vertices have no values called \"paint\"; they have [\"mask\"]"
    );
    assert!(chosen("stretch:-1", &model).contains("at least -0.65"));
}

/// A line of points from 0 to 60 along Z, at x = 1 and at x = -1.
fn rod() -> Model {
    let points = (0..=60).flat_map(|z| [1.0, -1.0].map(|x| [x, 0.0, z as f32]));
    twizzle::Mesh::cloud(points.collect()).unwrap().into()
}

fn tip(steps: &str) -> [V; 2] {
    let model = deformed(rod(), steps);
    [120, 121].map(|vertex| wide(model.parts[0].mesh.positions()[vertex]))
}

#[test]
fn a_later_step_spans_what_earlier_ones_left() {
    let [corner, _] = tip("stretch:-0.35,axis=z twist:150,axis=z");
    assert!(
        (corner.y.atan2(corner.x).to_degrees() - 150.0).abs() < 1e-3
            && (corner.z - 39.0).abs() < 1e-4
    );
}

#[test]
fn steps_side_by_side_each_act_on_their_own_part_in_any_order() {
    let [lower, upper] = ["bend:180,toward=x,range=0%..50%", "bend:-180,toward=x,range=50%..100%"];
    for steps in [format!("{lower} {upper}"), format!("{upper} {lower}")] {
        let [a, b] = tip(&steps);
        assert!(((a + b) / 2.0 - V::x() * 120.0 / std::f64::consts::PI).norm() < 1e-3, "{steps}");
    }
}

#[test]
fn a_bends_side_turns_smoothly_as_its_axis_sways() {
    for upright in [V::x(), V::y(), V::z(), -V::y(), -V::z()] {
        let toward = |sway: V| {
            twizzle::Axis::new([0.0; 3], (upright + sway).cast::<f32>()).unwrap().toward()
        };
        for sway in directions(50, 1) {
            assert!((toward(wide(sway) * 0.002) - toward(V::zeros())).norm() < 0.02);
        }
    }
}
