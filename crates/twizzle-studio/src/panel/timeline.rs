//! Playing and scrubbing, and a model's morph targets and clips.

use egui::{Slider, SliderClamping, Ui};
use twizzle::show::Show;

use crate::session::Session;

pub fn transport(ui: &mut Ui, session: &mut Session) {
    let duration = session.duration();
    ui.add_enabled_ui(duration.is_some(), |ui| {
        ui.horizontal(|ui| {
            session.playing ^= ui
                .add_sized(
                    [48.0, 18.0],
                    egui::Button::new(if session.playing { "Pause" } else { "Play" }),
                )
                .clicked();
            ui.spacing_mut().slider_width = 215.0;
            session.playing &=
                !ui.add(Slider::new(&mut session.phase, 0.0..=1.0).show_value(false)).dragged();
            ui.label(format!(
                "{:.1} s",
                session.phase * duration.unwrap_or_default().as_secs_f64()
            ));
        });
    });
}

pub fn targets(ui: &mut Ui, session: &mut Session) {
    let Some(Show::Model(act)) = session.shown.as_ref().map(|shown| &shown.show) else { return };
    let blend = act.blend();
    let mut now = twizzle::show::Pose::default();
    if blend.names().is_empty() || act.pose_at(session.phase, &mut now).is_err() {
        return;
    }
    ui.separator();
    ui.strong("Morph targets");
    if !blend.clips().is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut session.clip, None, "no clip");
            for (index, clip) in blend.clips().iter().enumerate() {
                session.playing |=
                    ui.selectable_value(&mut session.clip, Some(index), clip.name()).clicked();
            }
        });
    }
    let expressions = blend.expressions();
    let targets = blend.names().iter().map(String::as_str).zip(blend.targets());
    for (name, target) in
        expressions.chain(targets).filter(|&(name, it)| blend.target(name) == Ok(it))
    {
        let mut weight = now.weights.get(target).unwrap_or_default();
        if ui
            .add(Slider::new(&mut weight, 0.0..=1.0).clamping(SliderClamping::Never).text(name))
            .changed()
            && weight.is_finite()
        {
            session.weights.insert(name.to_owned(), weight);
        }
    }
}
