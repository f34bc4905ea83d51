//! The look, and the small controls that every tab uses.

use std::ops::RangeInclusive;

use eframe::egui::emath::Numeric;
use eframe::egui::{
    self, Button, Color32, DragValue, Event, Key, Label, Modifiers, RichText, Slider,
    SliderClamping, TextEdit, TextStyle, Ui,
};

const ACCENT: Color32 = Color32::from_rgb(200, 50, 90);

pub fn set_style(egui: &egui::Context) {
    egui.set_theme(egui::Theme::Dark);
    egui.all_styles_mut(|style| {
        // A blinking cursor would keep an idle window drawing.
        style.visuals.text_cursor.blink = false;
        style.visuals.selection.bg_fill = Color32::from_rgb(50, 80, 130);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = [6.0, 7.0].into();
        style.spacing.button_padding = [8.0, 4.0].into();
        style.spacing.interact_size.y = 26.0;
        style.spacing.slider_width = 130.0;
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.entry(text).and_modify(|font| font.size = 15.0);
        }
    });
}

/// The button for the next thing to do.
pub fn primary(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT)
}

/// Whether Enter has been pressed for a dialog's usual answer, and not on a control that has the
/// focus. It is used up, and a held key does not count, so that one press never answers two questions.
pub fn is_entered(ui: &Ui) -> bool {
    if ui.memory(|memory| memory.focused().is_some()) {
        return false;
    }
    let is_fresh = |event: &_| {
        matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
    };
    ui.input_mut(|it| it.events.iter().any(is_fresh) && it.consume_key(Modifiers::NONE, Key::Enter))
}

/// A label, and controls beside it.
pub fn row<R>(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let inner = ui.horizontal_wrapped(|ui| {
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout([84.0, 26.0].into(), layout, |ui| {
            ui.set_min_width(84.0);
            ui.add(Label::new(label).truncate().show_tooltip_when_elided(help.is_empty()))
        })
        .inner
        .on_hover_text(if help.is_empty() { label } else { help });
        controls(ui)
    });
    inner.inner
}

/// A slider for a value that is `usual` until it is set.
pub fn optional<T: Numeric>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    value: &mut Option<T>,
    usual: T,
    range: RangeInclusive<T>,
) {
    row(ui, label, help, |ui| {
        let mut number = value.unwrap_or(usual);
        let is_wide =
            range.start().to_f64() > 0.0 && range.end().to_f64() >= 30.0 * range.start().to_f64();
        let slider =
            Slider::new(&mut number, range).logarithmic(is_wide).clamping(SliderClamping::Edits);
        if ui.add(slider).changed() {
            *value = Some(number);
        }
        if value.is_some() && ui.small_button("×").on_hover_text("Back to the default").clicked() {
            *value = None;
        }
    });
}

/// A number that can be switched on.
pub fn switched<T: Numeric>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    value: &mut Option<T>,
    first: T,
    least: T,
) {
    ui.horizontal(|ui| {
        let mut is_on = value.is_some();
        if ui.checkbox(&mut is_on, label).on_hover_text(help).changed() {
            *value = is_on.then_some(first);
        }
        if let Some(number) = value {
            let speed = 0.01 * number.to_f64().abs().max(least.to_f64());
            ui.add(DragValue::new(number).speed(speed).range(least..=T::MAX));
        }
    });
}

pub fn choices<T: PartialEq + Clone>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    value: &mut T,
    all: &[(&str, T)],
) -> bool {
    row(ui, label, help, |ui| {
        let changes = all
            .iter()
            .map(|(name, choice)| ui.selectable_value(value, choice.clone(), *name).changed());
        changes.filter(|&is_changed| is_changed).count() > 0
    })
}

/// A text field that gives its text only when the typing is done.
pub fn text(ui: &mut Ui, salt: &str, hint: &str, value: &str) -> Option<String> {
    let id = ui.scope_id().with(salt);
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.to_owned());
    let field = ui.add(
        TextEdit::singleline(&mut typed)
            .id(id)
            .hint_text(hint)
            .desired_width(ui.available_size_before_wrap().x - 12.0),
    );
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    (field.lost_focus() && typed != value).then_some(typed)
}

/// What the buttons of a list's item ask for.
#[derive(Clone, Copy)]
pub enum Change {
    Swap(usize, usize),
    Remove(usize),
}

impl Change {
    pub fn apply<T>(self, items: &mut Vec<T>) {
        match self {
            Self::Swap(a, b) => items.swap(a, b),
            Self::Remove(item) => _ = items.remove(item),
        }
    }
}

/// A heading with buttons that move and remove its item. Returns whether it was clicked.
pub fn item(
    ui: &mut Ui,
    name: &str,
    is_open: bool,
    [number, count]: [usize; 2],
    change: &mut Option<Change>,
) -> bool {
    let heading = ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.button("×").on_hover_text("Remove").clicked() {
                *change = Some(Change::Remove(number));
            }
            for (down, help, other) in
                [(1.0, "Later", number + 1), (-1.0, "Earlier", number.wrapping_sub(1))]
            {
                if count > 1
                    && ui
                        .add_enabled_ui(other < count, |ui| {
                            arrow(ui, down).on_hover_text(help).clicked()
                        })
                        .inner
                {
                    *change = Some(Change::Swap(number, other));
                }
            }
            let name =
                Button::selectable(is_open, RichText::new(name).strong()).right_text("").truncate();
            ui.add(name.min_size([ui.available_width(), 0.0].into())).clicked()
        })
    });
    heading.inner.inner
}

/// The fonts that have arrows would add half a megabyte to the page.
fn arrow(ui: &mut Ui, down: f32) -> egui::Response {
    let button = ui.add(Button::new("").min_size([24.0, 0.0].into()));
    let corners = [[-5.0, -3.0], [5.0, -3.0], [0.0, 4.0]]
        .map(|corner| button.rect.center() + egui::Vec2::from(corner) * down);
    ui.painter().add(egui::Shape::convex_polygon(
        corners.into(),
        ui.visuals().text_color(),
        egui::Stroke::NONE,
    ));
    button
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
