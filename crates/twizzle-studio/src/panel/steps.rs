//! The stack of deformers. Each step's controls follow from its kind's description.

use egui::{ComboBox, DragValue, Slider, SliderClamping, Ui};
use twizzle::deform::{Form, Key, Kind, Length, Step, Value};

use super::reorderable::reorderable;

/// The control points along each side of a lattice whose step does not say.
const USUAL_POINTS: usize = 3;

pub fn list(ui: &mut Ui, steps: &mut Vec<Step>, size: f64) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for kind in Kind::ALL {
            if ui.button(kind.name()).on_hover_text(kind.amount().help).clicked() {
                steps.push(new_step(kind, size));
            }
        }
    });
    reorderable(ui, steps, |step| step.kind.name().to_owned(), |ui, step| controls(ui, step, size));
}

/// A step that shows what its kind does, on a model of this size.
fn new_step(kind: Kind, size: f64) -> Step {
    let mut step =
        Step::new(kind, kind.amount().slider.map_or(Length::Plain(1.0), |slider| slider.start));
    for key in kind.keys().filter(|key| key.form == Form::Moves) {
        set(&mut step, key, Some(Value::Moves(vec![([2, 1, 1], [size, 0.0, 0.0])])));
    }
    if kind == Kind::Profile {
        step.set("scales", Some(Value::Numbers(vec![0.8, 1.3, 0.6, 0.9])))
            .expect("a profile has scales");
    }
    step
}

fn set(step: &mut Step, key: &Key, value: Option<Value>) {
    step.set(key.name, value).expect("a control gives its own key a value of the right form");
}

fn controls(ui: &mut Ui, step: &mut Step, size: f64) {
    ui.spacing_mut().slider_width = 170.0;
    slider(ui, step.kind.amount(), "amount", &mut step.amount);
    for key in step.kind.keys() {
        let mut value = step.get(key.name).cloned();
        match key.form {
            // A curve through points has none of a helix's numbers.
            Form::Length | Form::Number if step.get("point").is_some() && key.slider.is_some() => {}
            Form::Degrees | Form::Length | Form::Number | Form::Whole => {
                number(ui, key, &mut value)
            }
            Form::List => list_of_numbers(ui, key, &mut value),
            Form::Choice(words) => choice(ui, key, words, &mut value),
            Form::Points
                if ["radius", "pitch", "turns"].iter().any(|key| step.get(key).is_some()) => {}
            Form::Points => points(ui, &mut value, size),
            Form::Direction => direction(ui, key, &mut value),
            Form::Range => range(ui, &mut value),
            Form::Moves => moves(ui, &mut value, size),
            // These have no control, and are only set on the command line.
            Form::Numbers(_) | Form::Counts | Form::Name | Form::File => {}
        }
        set(step, key, value);
    }
}

fn magnitude(length: &mut Length) -> &mut f64 {
    let (Length::Plain(value) | Length::Percent(value)) = length;
    value
}

/// Returns whether it has been moved.
fn slider(ui: &mut Ui, key: &Key, label: &str, length: &mut Length) -> bool {
    let Some([low, high]) = key.slider.map(|slider| slider.range) else { return false };
    let unit = match (*length, key.form) {
        (Length::Percent(_), _) => "%",
        (_, Form::Degrees) => "°",
        _ => "",
    };
    let mut slider = Slider::new(magnitude(length), low..=high).clamping(SliderClamping::Never);
    if key.form == Form::Whole {
        slider = slider.integer().clamping(SliderClamping::Always);
    }
    ui.add(slider.suffix(unit).text(label)).on_hover_text(key.help).changed()
}

fn number(ui: &mut Ui, key: &Key, value: &mut Option<Value>) {
    let given = if let Some(Value::Length(length)) = value { Some(*length) } else { None };
    if let Some(mut length) = given.or(key.slider.map(|slider| slider.start))
        && slider(ui, key, key.name, &mut length)
    {
        *value = Some(Value::Length(length));
    }
}

fn list_of_numbers(ui: &mut Ui, key: &Key, value: &mut Option<Value>) {
    let mut numbers =
        if let Some(Value::Numbers(numbers)) = value.take() { numbers } else { Vec::new() };
    let is_scale = key.name == "scales";
    ui.horizontal_wrapped(|ui| {
        ui.label(key.name).on_hover_text(key.help);
        for number in &mut numbers {
            let field = DragValue::new(number);
            ui.add(if is_scale {
                field.speed(0.01).range(0.0..=100.0)
            } else {
                field.suffix("°")
            });
        }
        if ui.small_button("+").clicked() {
            numbers.push(numbers.last().copied().unwrap_or(f64::from(u8::from(is_scale))));
        }
        if !numbers.is_empty() && ui.small_button("−").clicked() {
            numbers.pop();
        }
    });
    *value = (!numbers.is_empty()).then_some(Value::Numbers(numbers));
}

fn choice(ui: &mut Ui, key: &Key, words: &[&str], value: &mut Option<Value>) {
    ui.horizontal(|ui| {
        ui.label(key.name).on_hover_text(key.help);
        for (number, &word) in words.iter().enumerate() {
            // The first is the default.
            ui.selectable_value(value, (number > 0).then(|| Value::Name(word.to_owned())), word);
        }
    });
}

fn points(ui: &mut Ui, value: &mut Option<Value>, size: f64) {
    let Some(Value::Points(points)) = value else {
        if ui.button("Follow points instead").clicked() {
            let arc = [[0.0, -0.5, 0.0], [0.0, 0.0, 0.0], [0.4, 0.3, 0.0]];
            *value = Some(Value::Points(arc.map(|point| point.map(|at| at * size)).into()));
        }
        return;
    };
    let mut removed = None;
    let can_remove = points.len() > 2;
    for (row, point) in points.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            for value in point {
                ui.add(DragValue::new(value).speed(size / 100.0).max_decimals(3));
            }
            if can_remove && ui.small_button("−").clicked() {
                removed = Some(row);
            }
        });
    }
    if let Some(row) = removed {
        points.remove(row);
    }
    if let [.., before, last] = points[..]
        && ui.button("Add a point").clicked()
    {
        points.push([0, 1, 2].map(|axis| 2.0 * last[axis] - before[axis]));
    }
}

fn direction(ui: &mut Ui, key: &Key, value: &mut Option<Value>) {
    ui.horizontal(|ui| {
        ui.label(key.name);
        ui.selectable_value(value, None, "auto");
        for (name, unit) in [("x", [1.0, 0.0, 0.0]), ("y", [0.0, 1.0, 0.0]), ("z", [0.0, 0.0, 1.0])]
        {
            ui.selectable_value(value, Some(Value::Numbers(unit.into())), name);
        }
    });
}

fn range(ui: &mut Ui, value: &mut Option<Value>) {
    let mut range = if let Some(Value::Range(range)) = value {
        *range
    } else {
        [Length::Percent(0.0), Length::Percent(100.0)]
    };
    let [from, to] = range.each_mut().map(magnitude);
    if ui.add(Slider::new(from, 0.0..=99.0).suffix("%").text("from")).changed()
        | ui.add(Slider::new(to, 1.0..=100.0).suffix("%").text("to")).changed()
    {
        *to = to.max(*from + 1.0);
        *value = Some(Value::Range(range));
    }
}

/// Only points that no other row has are offered, so none can be moved twice.
fn moves(ui: &mut Ui, value: &mut Option<Value>, size: f64) {
    let Some(Value::Moves(moves)) = value else { return };
    let side = || 0..USUAL_POINTS;
    let all = side().flat_map(|i| side().flat_map(move |j| side().map(move |k| [i, j, k])));
    let free: Vec<[usize; 3]> =
        all.filter(|point| moves.iter().all(|moved| moved.0 != *point)).collect();
    let label = |[i, j, k]: [usize; 3]| format!("point {i}/{j}/{k}");
    for (row, (point, offset)) in moves.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            ComboBox::from_id_salt(row).selected_text(label(*point)).show_ui(ui, |ui| {
                for &other in &free {
                    ui.selectable_value(point, other, label(other));
                }
            });
            for value in offset {
                ui.add(DragValue::new(value).speed(size / 100.0));
            }
        });
    }
    if let Some(&next) = free.last()
        && ui.button("Move another point").clicked()
    {
        moves.push((next, [0.0; 3]));
    }
}
