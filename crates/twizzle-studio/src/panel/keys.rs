//! A step's controls, which follow from its kind's description.

use eframe::egui::{DragValue, Slider, SliderClamping, Ui};
use twizzle::Axis;
use twizzle::deform::{Form, Key, Kind, Length, Step, Value};
use twizzle::show::Show;

use super::lattice::resampled;
use super::widgets::{capitalised, choices, row};
use crate::app::State;
use crate::scene::rounded;

const HELIX: [&str; 3] = ["radius", "pitch", "turns"];

/// What the controls need to know of the model.
pub struct Subject {
    /// Its longest side.
    pub size: f64,
    center: [f64; 3],
    /// The ends of its usual axis, and a way to the side.
    line: [[f64; 3]; 3],
    /// The vertex properties that a step can be weighted by.
    weights: Vec<String>,
}

impl Subject {
    pub fn of(state: &State) -> Self {
        let mut subject = Self {
            size: 1.0,
            center: [0.0; 3],
            line: [[0.0; 3], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]],
            weights: Vec::new(),
        };
        let Some(shown) = state.stage.shown.as_ref().map(|shown| shown.borrow()) else {
            return subject;
        };
        let proxy = &shown.prepared.proxy;
        if let (Some(bounds), Ok(axis)) = (proxy.bounds(), Axis::fit(proxy)) {
            subject.size = bounds.size().max().into();
            subject.center = proxy.file_coordinates(bounds.center().into());
            let [low, high] = axis
                .range()
                .map(|end| proxy.file_coordinates((axis.origin() + axis.direction() * end).into()));
            subject.line = [low, high, axis.toward().cast().into()];
        }
        if let Show::Model(act) = &shown.prepared.show {
            let attributes = act.model().parts.iter().flat_map(|part| part.mesh.attributes());
            subject.weights =
                attributes.filter(|it| it.width == 1).map(|it| it.name.clone()).collect();
            subject.weights.sort();
            subject.weights.dedup();
        }
        subject
    }

    /// A gentle curve along the model.
    pub fn arc(&self) -> Vec<[f64; 3]> {
        let [low, high, side] = self.line;
        let point = |(along, aside): (f64, f64)| {
            [0, 1, 2].map(|axis| {
                rounded(
                    low[axis] + (high[axis] - low[axis]) * along + side[axis] * aside * self.size,
                    self.size,
                )
            })
        };
        [(0.0, 0.0), (0.5, 0.15), (1.0, 0.0)].map(point).into()
    }
}

pub fn set(step: &mut Step, key: &str, value: Option<Value>) {
    // A value that the key refuses, such as one typed out of range, leaves the old one.
    _ = step.set(key, value);
}

/// Returns whether a curve's file is asked for.
pub fn main_controls(ui: &mut Ui, step: &mut Step, subject: &Subject) -> bool {
    let amount = step.kind.amount();
    slider(ui, amount, if step.kind == Kind::Wrap { "Bore" } else { "Amount" }, &mut step.amount);
    let wants_file = step.kind == Kind::Path && curve(ui, step, subject);
    controls(ui, step, subject, true);
    wants_file
}

pub fn further_controls(ui: &mut Ui, step: &mut Step, subject: &Subject) {
    controls(ui, step, subject, false);
    limits(ui, step, subject);
}

fn controls(ui: &mut Ui, step: &mut Step, subject: &Subject, is_main: bool) {
    let has_points = step.get("point").or(step.get("file")).is_some();
    for key in step.kind.keys() {
        let is_further = matches!(
            key.name,
            "origin" | "range" | "toward" | "phase" | "seed" | "roll" | "upright"
        ) || (step.kind == Kind::Path && matches!(key.name, "scales" | "axis"));
        if is_further == is_main || key.name == "soft" || (has_points && HELIX.contains(&key.name))
        {
            continue;
        }
        let old = step.get(key.name).cloned();
        let mut value = old.clone();
        match key.form {
            Form::Degrees | Form::Length | Form::Number | Form::Whole => {
                number(ui, key, &mut value, subject)
            }
            Form::List => list(ui, key, &mut value),
            Form::Choice(words) => {
                // The first is the default.
                let all = Vec::from_iter(words.iter().zip(0..).map(|(&word, number)| {
                    (word, (number > 0).then(|| Value::Name(word.to_owned())))
                }));
                choices(ui, &capitalised(key.name), key.help, &mut value, &all);
            }
            Form::Direction => {
                let unit = |axis: usize| {
                    Some(Value::Numbers((0..3).map(|other| f64::from(other == axis)).collect()))
                };
                choices(
                    ui,
                    &capitalised(key.name),
                    key.help,
                    &mut value,
                    &[("auto", None), ("x", unit(0)), ("y", unit(1)), ("z", unit(2))],
                );
            }
            Form::Range => range(ui, key, &mut value),
            Form::Counts => {
                let before = counts_of(value.as_ref());
                counts(ui, key, &mut value);
                if let Some(Value::Moves(moves)) = step.get("move").filter(|_| value != old) {
                    let moves = resampled(moves, before, counts_of(value.as_ref()));
                    set(step, "move", (!moves.is_empty()).then_some(Value::Moves(moves)));
                }
            }
            Form::Numbers(_) if key.name == "origin" => origin(ui, key, &mut value, subject),
            Form::Moves => {
                if value.is_some() && ui.button("Put the points back").clicked() {
                    value = None;
                }
            }
            // The curve and the limits have controls of their own.
            Form::Points | Form::File | Form::Numbers(_) | Form::Name => {}
        }
        if value != old {
            set(step, key.name, value);
        }
    }
}

/// Returns whether it has been moved.
fn slider(ui: &mut Ui, key: &Key, label: &str, length: &mut Length) -> bool {
    let is_percent = matches!(length, Length::Percent(_));
    let unit = if is_percent {
        "%"
    } else if key.form == Form::Degrees {
        "°"
    } else {
        ""
    };
    let range = key
        .slider
        .filter(|slider| matches!(slider.start, Length::Percent(_)) == is_percent)
        .map(|slider| slider.range);
    let (Length::Plain(number) | Length::Percent(number)) = length;
    let old = *number;
    let is_moved = row(ui, label, key.help, |ui| match range {
        Some([low, high]) if key.form == Form::Whole => {
            ui.add(Slider::new(number, low..=high).integer().clamping(SliderClamping::Edits))
        }
        Some([low, high]) => {
            ui.add(Slider::new(number, low..=high).clamping(SliderClamping::Never).suffix(unit))
        }
        None => ui.add(DragValue::new(number).speed(0.01 * old.abs().max(1e-3)).suffix(unit)),
    })
    .changed();
    *number = if number.is_finite() { *number } else { old };
    is_moved
}

fn number(ui: &mut Ui, key: &Key, value: &mut Option<Value>, subject: &Subject) {
    let given = if let Some(Value::Length(length)) = value { Some(*length) } else { None };
    let usual = Length::Plain(if key.form == Form::Length {
        rounded(subject.size / 2.0, subject.size)
    } else {
        0.0
    });
    let mut length = given.or(key.slider.map(|slider| slider.start)).unwrap_or(usual);
    // What is left out is measured, and need not be where the slider starts.
    let is_measured = given.is_none() && HELIX.contains(&key.name);
    if is_measured {
        *value = row(ui, &capitalised(key.name), key.help, |ui| {
            ui.weak("auto");
            ui.button("Set it").clicked()
        })
        .then_some(Value::Length(length));
    } else if slider(ui, key, &capitalised(key.name), &mut length) {
        *value = Some(Value::Length(length));
    } else if HELIX.contains(&key.name) && ui.button(format!("Work out the {}", key.name)).clicked()
    {
        *value = None;
    }
}

fn list(ui: &mut Ui, key: &Key, value: &mut Option<Value>) {
    let mut numbers =
        if let Some(Value::Numbers(numbers)) = value.take() { numbers } else { Vec::new() };
    let is_scale = key.name == "scales";
    row(ui, &capitalised(key.name), key.help, |ui| {
        for number in &mut numbers {
            let field = DragValue::new(number);
            ui.add(if is_scale {
                field.speed(0.01).range(0.0..=100.0)
            } else {
                field.suffix("°")
            });
        }
        if ui.button("+").clicked() {
            numbers.push(numbers.last().copied().unwrap_or(f64::from(is_scale)));
        }
        if !numbers.is_empty() && ui.button("−").clicked() {
            numbers.pop();
        }
    });
    *value = (!numbers.is_empty()).then_some(Value::Numbers(numbers));
}

fn range(ui: &mut Ui, key: &Key, value: &mut Option<Value>) {
    let mut ends = if let Some(Value::Range(ends)) = value {
        *ends
    } else {
        [Length::Percent(0.0), Length::Percent(100.0)]
    };
    row(ui, "Range", key.help, |ui| {
        let mut is_changed = false;
        for end in &mut ends {
            is_changed |= match end {
                Length::Percent(share) => {
                    ui.add(DragValue::new(share).speed(0.5).suffix("%")).changed()
                }
                Length::Plain(place) => ui.add(DragValue::new(place).speed(0.01)).changed(),
            };
        }
        if is_changed {
            *value = Some(Value::Range(ends));
        } else if value.is_some() && ui.button("all").clicked() {
            *value = None;
        }
    });
}

fn counts_of(value: Option<&Value>) -> [usize; 3] {
    [0, 1, 2].map(
        |axis| if let Some(Value::Numbers(counts)) = value { counts[axis] as usize } else { 3 },
    )
}

fn counts(ui: &mut Ui, key: &Key, value: &mut Option<Value>) {
    let mut counts = counts_of(value.as_ref());
    row(ui, "Points", key.help, |ui| {
        for count in &mut counts {
            // A number that is half typed must not coarsen the lattice.
            ui.add(DragValue::new(count).range(2..=8).speed(0.05).update_while_editing(false));
        }
    });
    if counts != counts_of(value.as_ref()) {
        *value = Some(Value::Numbers(counts.map(|count| count as f64).into()));
    }
}

fn origin(ui: &mut Ui, key: &Key, value: &mut Option<Value>, subject: &Subject) {
    row(ui, "Origin", key.help, |ui| {
        let Some(Value::Numbers(numbers)) = value else {
            ui.weak("auto; drag the white dot");
            return;
        };
        for number in numbers {
            ui.add(DragValue::new(number).speed(subject.size / 200.0).max_decimals(3));
        }
        if ui.button("auto").clicked() {
            *value = None;
        }
    });
}

/// Returns whether a file is asked for.
fn curve(ui: &mut Ui, step: &mut Step, subject: &Subject) -> bool {
    let old = ["point", "file"].into_iter().find(|key| step.get(key).is_some());
    let mut source = old;
    let is_changed = choices(
        ui,
        "Curve",
        "",
        &mut source,
        &[("points", Some("point")), ("helix", None), ("file…", Some("file"))],
    );
    if is_changed && source != Some("file") {
        for key in HELIX.into_iter().chain(["file"]) {
            set(step, key, None);
        }
        set(step, "point", source.map(|_| Value::Points(subject.arc())));
    }
    if let Some(Value::Points(mut points)) = step.get("point").cloned() {
        let mut is_closed = points.first() == points.last();
        if ui
            .add_enabled(
                points.len() > 2,
                eframe::egui::Checkbox::new(&mut is_closed, "Closed loop"),
            )
            .changed()
        {
            if is_closed {
                points.push(points[0])
            } else {
                _ = points.pop()
            }
            set(step, "point", Some(Value::Points(points)));
        }
    }
    is_changed && source == Some("file")
}

fn limits(ui: &mut Ui, step: &mut Step, subject: &Subject) {
    let mut region = ["sphere", "box"].into_iter().find(|key| step.get(key).is_some());
    if choices(
        ui,
        "Acts on",
        "limits it to a soft region",
        &mut region,
        &[("all", None), ("a sphere", Some("sphere")), ("a box", Some("box"))],
    ) {
        let shifted = |by: f64| {
            subject.center.map(|at| rounded(at + by * subject.size, subject.size)).to_vec()
        };
        let sphere = [shifted(0.0), vec![rounded(0.2 * subject.size, subject.size)]].concat();
        for (key, numbers) in [("sphere", sphere), ("box", [shifted(-0.2), shifted(0.2)].concat())]
        {
            set(step, key, (region == Some(key)).then_some(Value::Numbers(numbers)));
        }
        set(step, "soft", None);
    }
    if !subject.weights.is_empty() {
        let mut value = step.get("weights").cloned();
        let names =
            subject.weights.iter().map(|name| (name.as_str(), Some(Value::Name(name.clone()))));
        if choices(
            ui,
            "Weights",
            "limits it by a vertex property",
            &mut value,
            &Vec::from_iter([("none", None)].into_iter().chain(names)),
        ) {
            set(step, "weights", value);
        }
    }
}
