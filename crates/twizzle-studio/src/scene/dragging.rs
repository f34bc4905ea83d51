//! Draws the selected step's handles, and follows the pointer with them.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Pos2, Rect, Response, Stroke, Ui,
    Vec2,
};
use twizzle::deform::{Kind, Length, Step};

use super::grips::{Grip, Placed, remove_point, rounded};
use super::handles::{Gadget, Handle, Rail};
use super::lens::{Lens, Point, Vector};
use crate::app::State;
use crate::stage::Shown;

/// How near a handle a mouse, and a finger, must come down.
const REACH: [f32; 2] = [14.0, 26.0];

#[derive(Default)]
pub struct Dragging {
    drag: Option<Drag>,
    /// The corner that a box of lattice points is being drawn from.
    marquee: Option<Pos2>,
    picked: Vec<[usize; 3]>,
    /// How many handles there were when those were picked.
    handle_count: usize,
    /// A point that a click has just added is not removed by the second click of a pair.
    has_just_added: bool,
}

/// Everything as it was when the handle was taken.
struct Drag {
    handle: Handle,
    step: Step,
    placed: Placed,
    pointer: Pos2,
}

impl Dragging {
    pub fn is_active(&self) -> bool {
        self.drag.is_some() || self.marquee.is_some()
    }

    /// Returns whether the pointer's drag is for a handle.
    pub fn show(&mut self, ui: &Ui, response: &Response, lens: &Lens, state: &mut State) -> bool {
        let project = &mut state.document.project;
        let shown = state.stage.shown.as_ref().map(|shown| shown.borrow());
        let shown = shown.filter(|shown| shown.is_of(project) && !project.is_morph());
        if !response.dragged() && !response.drag_stopped() {
            self.drag = None;
            self.marquee = None;
        }
        let (Some(shown), Some(steps)) = (shown, project.steps.get_mut(..=state.selected)) else {
            return false;
        };
        let (pointer, origin, is_touch, is_shifted) = ui.input(|it| {
            (
                it.pointer.interact_pos(),
                it.pointer.press_origin(),
                it.has_touch_screen(),
                it.modifiers.shift,
            )
        });
        if let (Some(drag), Some(pointer)) = (&self.drag, pointer) {
            drag.follow(&mut steps[state.selected], lens, pointer, &self.picked);
        }
        let Some(placed) = place_last(&shown, steps) else { return self.is_active() };
        let mut unit = steps.to_vec();
        let (Length::Plain(amount) | Length::Percent(amount)) = &mut unit[state.selected].amount;
        *amount = 1.0;
        let unit = place_last(&shown, &unit).map(|unit| unit.deformer);
        let step = &mut steps[state.selected];
        let mut gadget = Gadget::of(step, &placed, unit.as_ref(), &shown.prepared.proxy, lens);
        let is_same =
            std::mem::replace(&mut self.handle_count, gadget.handles.len()) == self.handle_count;
        self.picked.retain(|&point| {
            is_same && gadget.handles.iter().any(|it| it.grip == Grip::LatticePoint(point))
        });

        let under =
            |place: Option<Pos2>| nearest(&gadget, lens, place?, REACH[usize::from(is_touch)]);
        let hovered = under(pointer.filter(|_| response.hovered() || response.clicked()));
        let lit = self
            .drag
            .as_ref()
            .map(|drag| drag.handle.grip)
            .or(hovered.map(|it| gadget.handles[it].grip));
        self.draw(&ui.painter_at(lens.area), &gadget, lens, lit, pointer);
        if lit.is_some() {
            ui.ctx().set_cursor_icon(if self.drag.is_some() {
                CursorIcon::Grabbing
            } else {
                CursorIcon::Grab
            });
        }

        // A finger has no Shift key, so its taps add up.
        let adds = is_shifted || is_touch;
        if response.drag_started_by(PointerButton::Primary) {
            match (under(origin), origin) {
                (Some(number), Some(pointer)) => {
                    let handle = gadget.handles.swap_remove(number);
                    if let Grip::LatticePoint(point) = handle.grip
                        && !self.picked.contains(&point)
                    {
                        self.picked.retain(|_| is_shifted);
                        self.picked.push(point);
                    }
                    self.drag = Some(Drag { handle, step: step.clone(), placed, pointer });
                }
                _ => self.marquee = origin.filter(|_| is_shifted && step.kind == Kind::Lattice),
            }
        } else if let (Some(corner), Some(pointer)) = (self.marquee, pointer) {
            let within = |handle: &&Handle| {
                lens.project(handle.at)
                    .is_some_and(|at| Rect::from_two_pos(corner, pointer).contains(at))
            };
            let point = |handle: &Handle| {
                if let Grip::LatticePoint(point) = handle.grip { Some(point) } else { None }
            };
            self.picked = gadget.handles.iter().filter(within).filter_map(point).collect();
        } else if response.clicked() || response.secondary_clicked() {
            let removes =
                response.secondary_clicked() || (response.double_clicked() && !self.has_just_added);
            self.has_just_added = false;
            // A value that a step refuses leaves it as it was.
            match hovered.map(|number| &gadget.handles[number]) {
                Some(&Handle { grip: Grip::PathPoint(number), .. }) if removes => {
                    _ = remove_point(step, &placed, number)
                }
                Some(&Handle { grip: grip @ Grip::PathGap(_), at, .. }) if response.clicked() => {
                    self.has_just_added =
                        grip.apply(step, &placed, at, (Vector::zeros(), 0.0), &[]).is_ok();
                }
                Some(&Handle { grip: Grip::LatticePoint(point), .. }) => {
                    let was_picked = self.picked.contains(&point);
                    self.picked.retain(|&other| adds && other != point);
                    self.picked.extend((!(adds && was_picked)).then_some(point));
                }
                _ => self.picked.clear(),
            }
        }
        self.is_active()
    }

    fn draw(
        &self,
        painter: &Painter,
        gadget: &Gadget,
        lens: &Lens,
        lit: Option<Grip>,
        pointer: Option<Pos2>,
    ) {
        for (grip, line) in &gadget.lines {
            let line = line.iter().filter_map(|&point| lens.project(point)).collect();
            painter.line(line, Stroke::new(1.5, color(*grip).gamma_multiply(0.55)));
        }
        for Handle { grip, at, .. } in &gadget.handles {
            let Some(center) = lens.project(*at) else { continue };
            let is_picked =
                matches!(grip, Grip::LatticePoint(point) if self.picked.contains(point));
            let radius = match grip {
                Grip::Amount => 10.0,
                Grip::LatticePoint(_) if !is_picked => 5.0,
                _ => 7.0,
            } + if lit == Some(*grip) { 2.0 } else { 0.0 };
            let dark = Color32::from_black_alpha(200);
            if let Grip::PathGap(_) = grip {
                painter.circle_filled(center, radius, dark);
                for arm in [Vec2::X, Vec2::Y].map(|arm| arm * (radius - 2.5)) {
                    painter
                        .line_segment([center - arm, center + arm], Stroke::new(1.5, color(*grip)));
                }
            } else {
                painter.circle(
                    center,
                    radius,
                    color(if is_picked { Grip::Amount } else { *grip }),
                    Stroke::new(1.5, dark),
                );
            }
        }
        if let Some(grip) = lit.filter(|_| self.drag.is_none()) {
            let place = lens.area.center_bottom() - Vec2::new(0.0, 10.0);
            painter.text(
                place,
                Align2::CENTER_BOTTOM,
                grip.hint(),
                FontId::proportional(16.0),
                Color32::WHITE,
            );
        }
        if let (Some(corner), Some(pointer)) = (self.marquee, pointer) {
            painter.rect_filled(
                Rect::from_two_pos(corner, pointer),
                0.0,
                Color32::from_white_alpha(24),
            );
        }
    }
}

impl Drag {
    fn follow(&self, step: &mut Step, lens: &Lens, pointer: Pos2, picked: &[[usize; 3]]) {
        let Handle { grip, at, rail } = &self.handle;
        let shift = pointer - self.pointer;
        let motion = match rail {
            Rail::Free => (lens.unproject(*at, shift), 0.0),
            // A rail's length is what one unit of its own is worth.
            Rail::Line(rail) => {
                (Vector::zeros(), lens.slide(*at, rail.normalize(), shift) * rail.norm())
            }
            Rail::Track(track) => {
                let (Length::Plain(amount) | Length::Percent(amount)) = &mut step.amount;
                *amount = lens
                    .project(*at)
                    .and_then(|from| along_track(track, *amount, from + shift, lens))
                    .unwrap_or(*amount);
                return;
            }
        };
        let mut moved = self.step.clone();
        if grip.apply(&mut moved, &self.placed, *at, motion, picked).is_ok() {
            *step = moved;
        }
    }
}

/// The amount whose place is nearest to a goal, without a jump to another turn of the track.
fn along_track(track: &[(f64, Point)], amount: f64, goal: Pos2, lens: &Lens) -> Option<f64> {
    let on_span = |span: usize| {
        let [(low, from), (high, to)] = *track.get(span..)?.first_chunk()?;
        let [from, to] = [lens.project(from)?, lens.project(to)?];
        let share =
            ((goal - from).dot(to - from) / (to - from).length_sq().max(1e-9)).clamp(0.0, 1.0);
        Some((from.lerp(to, share).distance(goal), low + (high - low) * f64::from(share)))
    };
    let mut span =
        track.partition_point(|stop| stop.0 <= amount).clamp(1, track.len().max(2) - 1) - 1;
    let mut best = on_span(span)?;
    while let Some((next, nearer)) = [span.wrapping_sub(1), span + 1]
        .into_iter()
        .filter_map(|next| Some((next, on_span(next)?)))
        .find(|(_, it)| it.0 < best.0)
    {
        span = next;
        best = nearer;
    }
    Some(rounded(best.1, track[track.len() - 1].0 - track[0].0))
}

pub(super) fn place_last(shown: &Shown, steps: &[Step]) -> Option<Placed> {
    let (mut stack, mut chosen) = shown.place(steps)?;
    let last = steps.last()?;
    // Steps that lie side by side come back in another order, and keep their percentages.
    let is_same = |step: &Step| {
        step.kind == last.kind
            && last.get("range").is_some()
            && step.get("range") == last.get("range")
    };
    let number = chosen.iter().rposition(is_same).unwrap_or(chosen.len() - 1);
    let proxy = &shown.prepared.proxy;
    Some(Placed {
        deformer: stack.swap_remove(number),
        chosen: chosen.swap_remove(number),
        origin: proxy.origin,
        size: proxy.bounds()?.size().max(),
    })
}

/// Of handles that lie over each other, the amount wins, and then the one in front.
fn nearest(gadget: &Gadget, lens: &Lens, pointer: Pos2, reach: f32) -> Option<usize> {
    let cost = |handle: &Handle| {
        let distance = lens
            .project(handle.at)
            .map(|at| at.distance(pointer))
            .filter(|&distance| distance <= reach)?;
        Some(
            distance + lens.depth(handle.at).ln()
                - if handle.grip == Grip::Amount { 6.0 } else { 0.0 },
        )
    };
    let costs = gadget
        .handles
        .iter()
        .enumerate()
        .filter_map(|(number, handle)| Some((number, cost(handle)?)));
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
}

fn color(grip: Grip) -> Color32 {
    match grip {
        Grip::Amount => Color32::from_rgb(255, 130, 0),
        Grip::Origin | Grip::Direction => Color32::from_rgb(235, 235, 255),
        Grip::RangeEnd(_) => Color32::from_rgb(255, 235, 0),
        Grip::Scale(_) | Grip::LatticePoint(_) | Grip::PathPoint(_) | Grip::PathGap(_) => {
            Color32::from_rgb(0, 235, 120)
        }
        Grip::Region | Grip::Radius | Grip::BoxSide(_) => Color32::from_rgb(0, 220, 255),
        Grip::Softness => Color32::from_rgb(130, 150, 255),
    }
}
