//! What moving each kind of handle does to its step.

use twizzle::Deformer;
use twizzle::deform::{Length, Step, StepError, Value};

use super::lens::{Point, Vector};

/// An axis within about 7° of a coordinate axis snaps to it.
const SNAP: f32 = 0.992;

/// The shortest range, as a share of what it was.
const SHORTEST: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Amount,
    Origin,
    Direction,
    RangeEnd(usize),
    Scale(usize),
    LatticePoint([usize; 3]),
    PathPoint(usize),
    /// Where a new point would go, with the number that it would get.
    PathGap(usize),
    /// The middle of a falloff.
    Region,
    Radius,
    BoxSide(usize),
    Softness,
}

/// A step on a model.
pub struct Placed {
    pub deformer: Deformer,
    /// With all that was measured filled in.
    pub chosen: Step,
    /// The model's.
    pub origin: [f64; 3],
    /// Its longest side.
    pub size: f32,
}

impl Placed {
    pub fn local(&self, point: [f64; 3]) -> Point {
        [0, 1, 2].map(|axis| (point[axis] - self.origin[axis]) as f32).into()
    }

    /// Without digits that are finer than a pointer can be.
    fn tidy(&self, value: f64) -> f64 {
        rounded(value, f64::from(self.size))
    }

    fn shifted(&self, point: [f64; 3], shift: Vector) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.tidy(point[axis] + f64::from(shift[axis])))
    }
}

/// To about a thousandth of `size`.
pub fn rounded(value: f64, size: f64) -> f64 {
    let scale = 10_f64.powf(3.0 - size.max(1e-30).log10().floor());
    (value * scale).round() / scale + 0.0
}

pub fn numbers<const N: usize>(step: &Step, key: &str) -> Option<[f64; N]> {
    if let Some(Value::Numbers(numbers)) = step.get(key) {
        numbers[..].try_into().ok()
    } else {
        None
    }
}

pub fn points_of(step: &Step) -> &[[f64; 3]] {
    if let Some(Value::Points(points)) = step.get("point") { points } else { &[] }
}

/// Points that have been moved are no longer their file's.
fn set_points(step: &mut Step, points: Vec<[f64; 3]>) -> Result<(), StepError> {
    step.set("file", None)?;
    step.set("point", Some(Value::Points(points)))
}

impl Grip {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Amount => "Drag to set the amount",
            Self::Origin => "Drag to move the origin",
            Self::Direction => "Drag to tilt the axis",
            Self::RangeEnd(0) => "Drag to set where it starts",
            Self::RangeEnd(_) => "Drag to set where it ends",
            Self::Scale(_) => "Drag to widen or narrow",
            Self::LatticePoint(_) => "Drag to pull. Shift picks several",
            Self::PathPoint(_) => "Drag to move. Double-click to remove",
            Self::PathGap(_) => "Click or drag to add a point",
            Self::Region => "Drag to move the region",
            Self::Radius | Self::BoxSide(_) => "Drag to size the region",
            Self::Softness => "Drag to set how far it fades",
        }
    }

    /// Changes a step for a handle that was `at` a place, and has since gone by `shift`, or by
    /// `slide` along its rail. A lattice point takes the others that are `picked` along.
    pub fn apply(
        self,
        step: &mut Step,
        placed: &Placed,
        at: Point,
        (shift, slide): (Vector, f32),
        picked: &[[usize; 3]],
    ) -> Result<(), StepError> {
        let chosen = &placed.chosen;
        let slide = f64::from(slide);
        let mut set = |key, numbers: &[f64]| step.set(key, Some(Value::Numbers(numbers.into())));
        let axis = placed.deformer.axis();
        match self {
            // Its track gives the amount.
            Self::Amount => Ok(()),
            Self::Origin => {
                set("origin", &placed.shifted(numbers(chosen, "origin").unwrap_or_default(), shift))
            }
            Self::Direction => {
                let direction =
                    (at + shift - axis.origin()).try_normalize(0.0).unwrap_or(axis.direction());
                let is_snapped = direction.amax() > SNAP;
                let direction = direction.map(|part| {
                    rounded(f64::from(if is_snapped { part.round() } else { part }), 1.0)
                });
                set("axis", direction.as_slice())?;
                // A range in the model's coordinates, and a side, were those of the old axis.
                let is_share = matches!(
                    step.get("range"),
                    Some(Value::Range([Length::Percent(_), Length::Percent(_)]))
                );
                for key in ["range", "toward"]
                    .into_iter()
                    .filter(|&key| step.kind.takes(key) && !(key == "range" && is_share))
                    .collect::<Vec<_>>()
                {
                    step.set(key, None)?;
                }
                Ok(())
            }
            Self::RangeEnd(end) => {
                let (mut ends, is_share) = match (step.get("range"), chosen.get("range")) {
                    (None, _) => ([0.0, 100.0], true),
                    (Some(&Value::Range([Length::Percent(low), Length::Percent(high)])), _) => {
                        ([low, high], true)
                    }
                    (_, Some(&Value::Range([Length::Plain(low), Length::Plain(high)]))) => {
                        ([low, high], false)
                    }
                    _ => return Ok(()),
                };
                let span = ends[1] - ends[0];
                let moved = ends[end] + slide * span / f64::from(axis.range()[1] - axis.range()[0]);
                let moved = if is_share {
                    (2.0 * moved.clamp(0.0, 100.0)).round() / 2.0
                } else {
                    placed.tidy(moved)
                };
                ends[end] = if end == 0 {
                    moved.min(ends[1] - SHORTEST * span)
                } else {
                    moved.max(ends[0] + SHORTEST * span)
                };
                step.set(
                    "range",
                    Some(Value::Range(ends.map(if is_share {
                        Length::Percent
                    } else {
                        Length::Plain
                    }))),
                )
            }
            Self::Scale(number) => {
                let Some(Value::Numbers(mut scales)) = chosen.get("scales").cloned() else {
                    return Ok(());
                };
                scales[number] = rounded((scales[number] + slide).max(0.0), 10.0);
                set("scales", &scales)
            }
            Self::LatticePoint(_) => {
                let mut moves = if let Some(Value::Moves(moves)) = chosen.get("move") {
                    moves.clone()
                } else {
                    Vec::new()
                };
                for &point in picked {
                    let old = moves
                        .extract_if(.., |moved| moved.0 == point)
                        .last()
                        .map_or([0.0; 3], |moved| moved.1);
                    moves.push((point, placed.shifted(old, shift)));
                }
                step.set("move", Some(Value::Moves(moves)))
            }
            Self::PathPoint(number) => {
                let mut points = points_of(chosen).to_vec();
                let moved = placed.shifted(points[number], shift);
                if number + 1 == points.len() && points[0] == points[number] {
                    points[0] = moved;
                }
                points[number] = moved;
                set_points(step, points)
            }
            Self::PathGap(number) => {
                let mut points = points_of(chosen).to_vec();
                points.insert(number, placed.shifted(placed.origin, at.coords + shift));
                set_points(step, points)
            }
            Self::Region => match (numbers(chosen, "sphere"), numbers(chosen, "box")) {
                (Some([x, y, z, radius]), _) => {
                    set("sphere", &[&placed.shifted([x, y, z], shift)[..], &[radius]].concat())
                }
                (_, Some([a, b, c, x, y, z])) => {
                    set("box", &[[a, b, c], [x, y, z]].map(|it| placed.shifted(it, shift)).concat())
                }
                _ => Ok(()),
            },
            Self::Radius => {
                let [x, y, z, radius] = numbers(chosen, "sphere").unwrap_or_default();
                set("sphere", &[x, y, z, placed.tidy(radius + slide).max(0.0)])
            }
            Self::BoxSide(side) => {
                let mut sides: [f64; 6] = numbers(chosen, "box").unwrap_or_default();
                sides[side] = placed.tidy(sides[side] + slide);
                set("box", &sides)
            }
            Self::Softness => {
                let Some(&Value::Length(Length::Plain(soft))) = chosen.get("soft") else {
                    return Ok(());
                };
                let soft = placed.tidy((soft + slide).max(0.01 * f64::from(placed.size)));
                step.set("soft", Some(Value::Length(Length::Plain(soft))))
            }
        }
    }
}

/// An open path keeps two points, and a closed one three.
pub fn remove_point(step: &mut Step, placed: &Placed, number: usize) -> Result<(), StepError> {
    let mut points = points_of(&placed.chosen).to_vec();
    let is_closed = points.first() == points.last();
    if points.len() <= if is_closed { 4 } else { 2 } {
        return Ok(());
    }
    points.remove(number);
    if is_closed {
        points[0] = points[points.len() - 1];
    }
    set_points(step, points)
}
