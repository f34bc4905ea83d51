//! Items under headings that move and remove them.

use egui::{Button, Label, RichText, Ui};

pub fn reorderable<T>(
    ui: &mut Ui,
    items: &mut Vec<T>,
    name: impl Fn(&T) -> String,
    mut body: impl FnMut(&mut Ui, &mut T),
) {
    let count = items.len();
    let mut swap = None;
    let mut remove = None;
    for (index, item) in items.iter_mut().enumerate() {
        ui.separator();
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                for (label, other) in [("⏶", index.wrapping_sub(1)), ("⏷", index + 1)] {
                    if ui.add_enabled(other < count, Button::new(label)).clicked() {
                        swap = Some((index, other));
                    }
                }
                if ui.button("🗙").on_hover_text("Remove").clicked() {
                    remove = Some(index);
                }
                ui.add(Label::new(RichText::new(name(item)).strong()).truncate());
            });
            body(ui, item);
        });
    }
    if let Some((a, b)) = swap {
        items.swap(a, b);
    }
    if let Some(index) = remove {
        items.remove(index);
    }
}
