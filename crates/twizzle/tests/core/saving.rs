//! Stacks, steps and motions through serde.

use twizzle::deform::{Extent, Step};
use twizzle::morph::{Easing, Motion};
use twizzle::shapes::Bar;
use twizzle::{Axis, Deform, Deformer, Model};

use crate::common::*;
use crate::deformers::{apply, every_kind};

fn assert_round_trips(stack: &[Deformer]) {
    let cloud = points(50, 1);
    let from_text: Vec<Deformer> =
        serde_json::from_str(&serde_json::to_string(stack).unwrap()).unwrap();
    let from_bytes: Vec<Deformer> =
        postcard::from_bytes(&postcard::to_vec(stack).unwrap()).unwrap();
    for mut again in [from_text, from_bytes] {
        let mut stack = stack.to_vec();
        assert!(again.shader_key() == stack.shader_key() && again[0].copies() == stack[0].copies());
        for amount in [stack[0].amount(), 0.1] {
            stack[0].set_amount(amount).and(again[0].set_amount(amount)).unwrap();
            assert!(
                apply(&stack, &cloud)
                    .iter()
                    .zip(apply(&again, &cloud))
                    .all(|(a, b)| (a - b).norm() < 2e-6),
                "{stack:?}"
            );
        }
    }
}

#[test]
fn every_kind_round_trips_as_text_and_as_bytes() {
    let axis = Axis::new([0.1; 3], [1.0, 2.0, -2.0]).unwrap().with_range(-0.8..0.7).unwrap();
    for step in every_kind(0.4, 1.0, axis) {
        assert_round_trips(&[step]);
    }
    assert_round_trips(&[Deformer::bend_rate(0.3, Axis::Y)
        .unwrap()
        .with_weights(vec![0.5; 50])
        .unwrap()]);
    let bar = Model::from(Bar::new([0.2, 2.0, 0.2]).mesh().unwrap());
    for text in
        ["bend:90,range=0%..50% bend:-90,range=50%..100%", "path:1,radius=1,turns=1,fit=repeat"]
    {
        let steps: Vec<Step> =
            serde_json::from_value(Vec::from_iter(text.split(' ')).into()).unwrap();
        assert_eq!(
            serde_json::from_str::<Vec<Step>>(&serde_json::to_string(&steps).unwrap()).unwrap(),
            steps
        );
        assert_round_trips(&Step::place_all(&steps, &bar, Extent::Surface).unwrap().0);
    }
}

/// People keep these, so they must always load.
#[test]
fn what_was_saved_or_typed_loads() {
    let stack: Vec<Deformer> = serde_json::from_str(
        r#"[{"kind": "taper", "amount": 1, "axis": {"origin": [0, 0, 0], "direction": [0, 2, 0], "range": [0, 2]}},
            {"kind": "wave", "amount": 0.5, "axis": {"origin": [0, 0, 0], "direction": [0, 1, 0], "toward": [0, 0, 1], "range": [null, null]},
             "parameters": {"frequency": 0.25, "phase": 0}, "falloff": {"center": [0, 0, 0], "radius": 9, "softness": 1}, "weights": null, "is_beside_previous": false},
            {"kind": {"profile": {"scales": [2, 2]}}, "amount": 1, "axis": {"origin": [0, 0, 0], "direction": [0, 1, 0], "range": [0, 2]}}]"#,
    )
    .unwrap();
    assert!((apply(&stack, &[[1.0, 1.0, 0.0]])[0] - V::new(3.0, 1.0, 1.0)).norm() < 1e-5);
    let motion: Motion = serde_json::from_str(r#"{"easing": "smooth", "stagger": 0.3}"#).unwrap();
    assert_eq!(motion, Motion { easing: Easing::Smooth, stagger: 0.3, swirl: 0.0 });
}

#[test]
fn what_cannot_be_saved_or_loaded_says_why() {
    twizzle::formula! {
        struct Twist(site) { site.p * site.amount }
    }
    let own = Deformer::new(Twist, 1.0, Axis::Y, &[]).unwrap();
    assert!(serde_json::to_string(&own).unwrap_err().to_string().contains("of your own"));
    for (fields, cause) in [
        (r#""kind": "twist", "amount": 1"#, "closed at both ends"),
        (r#""kind": "wave", "amount": 1, "parameters": {"speed": 1}"#, "no parameter called"),
        (r#""kind": "twist_rate", "amuont": 1"#, "unknown field"),
        (r#""kind": {"noise": {"octaves": 99, "seed": 0}}, "amount": 1"#, "from 1 to 8"),
    ] {
        let text =
            format!(r#"{{{fields}, "axis": {{"origin": [0, 0, 0], "direction": [0, 1, 0]}}}}"#);
        let message = serde_json::from_str::<Deformer>(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
