//! The stack of deformers.

use egui::{DragValue, Slider, SliderClamping, Ui};
use twizzle::deform::{Kind, Length, Step};

pub fn list(ui: &mut Ui, steps: &mut Vec<Step>, size: f64) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        steps.extend(
            Kind::ALL
                .into_iter()
                .filter(|kind| ui.button(kind.name()).on_hover_text("Add this step").clicked())
                .map(|kind| new_step(kind, size)),
        );
    });
    reorderable(ui, steps, |step| step.kind.name().to_owned(), |ui, step| controls(ui, step, size));
}

/// Items under headings that move and remove them.
pub fn reorderable<T>(
    ui: &mut Ui,
    items: &mut Vec<T>,
    name: impl Fn(&T) -> String,
    mut body: impl FnMut(&mut Ui, &mut T),
) {
    let (count, mut swap, mut remove) = (items.len(), None, None);
    for (index, item) in items.iter_mut().enumerate() {
        ui.separator();
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                for (label, other) in [("⏶", index.wrapping_sub(1)), ("⏷", index + 1)] {
                    swap = swap.or(ui
                        .add_enabled(other < count, egui::Button::new(label))
                        .clicked()
                        .then_some((index, other)));
                }
                remove =
                    remove.or(ui.button("🗙").on_hover_text("Remove").clicked().then_some(index));
                ui.add(egui::Label::new(egui::RichText::new(name(item)).strong()).truncate());
            });
            body(ui, item);
        });
    }
    swap.into_iter().for_each(|(a, b)| items.swap(a, b));
    remove.into_iter().for_each(|index| _ = items.remove(index));
}

fn new_step(kind: Kind, size: f64) -> Step {
    let amount = match kind {
        Kind::Twist => Length::Plain(180.0),
        Kind::Bend => Length::Plain(60.0),
        Kind::Taper => Length::Plain(-0.5),
        Kind::Stretch => Length::Plain(0.3),
        Kind::Lattice => Length::Plain(1.0),
        _ => Length::Percent(3.0),
    };
    let mut step = Step::new(kind, amount);
    step.moves.extend((kind == Kind::Lattice).then_some(([2, 1, 1], [size, 0.0, 0.0])));
    step
}

fn number(length: &mut Length) -> &mut f64 {
    let (Length::Plain(value) | Length::Percent(value)) = length;
    value
}

fn controls(ui: &mut Ui, step: &mut Step, size: f64) {
    ui.spacing_mut().slider_width = 170.0;
    let (range, unit) = match step.kind {
        Kind::Twist => (-720.0..=720.0, "°"),
        Kind::Bend => (-360.0..=360.0, "°"),
        Kind::Stretch => (-0.6..=2.0, ""),
        Kind::Taper | Kind::Lattice => (-1.0..=2.0, ""),
        _ => (0.0..=20.0, "%"),
    };
    ui.add(
        Slider::new(number(&mut step.amount), range)
            .clamping(SliderClamping::Never)
            .suffix(unit)
            .text("amount"),
    );
    if step.kind.takes("wavelength") {
        ui.add(
            Slider::new(number(step.wavelength.get_or_insert(Length::Percent(35.0))), 5.0..=200.0)
                .suffix("%")
                .text("wavelength"),
        );
    }
    if step.kind.takes("range") {
        let mut range = step.range.unwrap_or([Length::Percent(0.0), Length::Percent(100.0)]);
        let [from, to] = range.each_mut().map(number);
        if ui.add(Slider::new(from, 0.0..=99.0).suffix("%").text("from")).changed()
            | ui.add(Slider::new(to, 1.0..=100.0).suffix("%").text("to")).changed()
        {
            *to = to.max(*from + 1.0);
            step.range = Some(range);
        }
    }
    let kind = step.kind;
    for (key, direction) in [("axis", &mut step.axis), ("toward", &mut step.toward)]
        .into_iter()
        .filter(|(key, _)| kind.takes(key))
    {
        ui.horizontal(|ui| {
            ui.label(key);
            for (name, value) in [
                ("auto", None),
                ("x", Some([1.0, 0.0, 0.0])),
                ("y", Some([0.0, 1.0, 0.0])),
                ("z", Some([0.0, 0.0, 1.0])),
            ] {
                ui.selectable_value(direction, value, name);
            }
        });
    }
    let moved: Vec<[usize; 3]> = step.moves.iter().map(|(point, _)| *point).collect();
    let is_free = |point: &[usize; 3]| !moved.contains(point);
    let all = || (0..27).map(|number| [number / 9, number / 3 % 3, number % 3]);
    for (row, (point, offset)) in step.moves.iter_mut().enumerate() {
        let label = |[i, j, k]: [usize; 3]| format!("point {i}/{j}/{k}");
        egui::ComboBox::from_id_salt(row).selected_text(label(*point)).show_ui(ui, |ui| {
            for other in all().filter(|other| *other == moved[row] || is_free(other)) {
                ui.selectable_value(point, other, label(other));
            }
        });
        ui.horizontal(|ui| {
            ui.label("moves");
            offset
                .iter_mut()
                .for_each(|value| _ = ui.add(DragValue::new(value).speed(size / 100.0)));
        });
    }
    if kind == Kind::Lattice
        && let Some(next) = [[1, 2, 1]].into_iter().chain(all()).find(is_free)
        && ui.button("Move another point").clicked()
    {
        step.moves.push((next, [0.0; 3]));
    }
}
