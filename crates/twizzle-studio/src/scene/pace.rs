//! Where a dense model is slow to draw, its draft stands in until everything has come to rest.

use std::time::Duration;

use eframe::egui::{self, InputState};

/// A frame that takes more seconds than this makes a drag stutter.
const SLOW: f32 = 0.05;

/// So many slow frames in a row are no accident, such as a shader being compiled.
const PROOF: u8 = 2;

/// How long all must have been still before the whole model is drawn.
const REST: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Pace {
    slow_frames: u8,
    /// When the next frame may be a whole one, by egui's clock.
    rested_at: f64,
    was_dense: bool,
}

impl Pace {
    /// Whether this frame is to be a draft. `is_busy` is for playing, and for work in the background.
    pub fn is_draft(&mut self, egui: &egui::Context, is_dense: bool, is_busy: bool) -> bool {
        let (now, took, is_touched) = egui.input(|it| (it.time, it.unstable_dt, is_touched(it)));
        // Only a frame that was wanted at once tells how long the last one took.
        let is_next = egui.requested_repaint_last_pass();
        let was_dense = std::mem::replace(&mut self.was_dense, is_dense);
        if !is_dense {
            self.slow_frames = 0;
        } else if was_dense && is_next && self.slow_frames < PROOF {
            self.slow_frames = if took > SLOW { self.slow_frames + 1 } else { 0 };
        }
        if is_next || is_touched || is_busy {
            // A little sooner, since egui wakes a frame early.
            self.rested_at = now + 0.9 * REST.as_secs_f64();
        }
        let is_draft = self.slow_frames == PROOF && now < self.rested_at;
        if is_draft && !is_busy {
            egui.request_repaint_after(REST);
        }
        is_draft
    }
}

fn is_touched(input: &InputState) -> bool {
    !input.events.is_empty() || input.pointer.any_down()
}

#[cfg(test)]
mod tests {
    use eframe::egui::{Event, Pos2, RawInput};

    use super::*;

    /// Which frames are drafts, when the pointer moves for six of them and then rests for a second.
    fn drafts(seconds_a_frame: f64, is_dense: bool) -> Vec<bool> {
        let egui = egui::Context::default();
        let mut pace = Pace::default();
        let mut drafts = Vec::new();
        for frame in 0..10_u8 {
            let moved = Event::PointerMoved(Pos2::new(frame.into(), 0.0));
            let input = RawInput {
                time: Some(seconds_a_frame * f64::from(frame) + f64::from(frame == 9)),
                events: Vec::from_iter((frame < 6).then_some(moved)),
                ..RawInput::default()
            };
            let draw = |ui: &mut egui::Ui| drafts.push(pace.is_draft(ui.ctx(), is_dense, false));
            egui.run_ui(input, draw).textures_delta.clear();
        }
        drafts
    }

    #[test]
    fn only_a_slow_dense_model_is_drafted_and_only_until_it_rests() {
        let slow = drafts(0.2, true);
        assert_eq!([slow[0], slow[3], slow[5], slow[9]], [false, true, true, false]);
        assert!(!drafts(0.016, true).contains(&true));
        assert!(!drafts(0.2, false).contains(&true));
    }
}
