//! Keeps a step pointing the way that it was seen to, while the steps before it are adjusted.

use twizzle::deform::{Kind, Step};

use super::dragging::place_last;
use crate::app::State;

/// For when the steps have just been changed from `before`. An automatic direction is measured on
/// what the earlier steps leave, so a small change to those could turn it by a right angle.
pub fn keep_directions(state: &mut State, before: &[Step]) {
    let project = &mut state.document.project;
    let shown = state.stage.shown.as_ref().map(|shown| shown.borrow());
    let Some(shown) = shown.filter(|shown| shown.is_of(project)) else { return };
    let steps = &mut project.steps;
    if steps.len() != before.len() {
        return;
    }
    // More than one change is a reordering.
    let changed = Vec::from_iter((0..steps.len()).filter(|&it| steps[it] != before[it]));
    let [changed] = changed[..] else { return };
    if steps[changed].get("axis") != before[changed].get("axis")
        && place_last(&shown, &steps[..=changed]).is_none()
    {
        // It may lie along the new axis. Not every kind takes it.
        _ = steps[changed].set("toward", None);
    }
    for (number, step) in steps.iter_mut().enumerate().skip(changed + 1) {
        let Some(placed) = place_last(&shown, &before[..=number]) else { continue };
        for key in ["axis", "toward"] {
            // A wrap is placed as another kind.
            if step.get(key).is_none() && step.kind != Kind::Wrap {
                _ = step.set(key, placed.chosen.get(key).cloned());
            }
        }
    }
}
