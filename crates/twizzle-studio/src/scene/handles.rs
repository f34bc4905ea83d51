//! Where a step's handles and guide lines are.

use std::f32::consts::TAU;

use twizzle::deform::{Kind, Length, Step, Value};
use twizzle::{Deform, Deformer, Model};

use super::grips::{Grip, Placed, numbers, points_of};
use super::lens::{Lens, Point, Vector};

/// The amounts along a knob's track.
const STOPS: u8 = 144;

pub struct Handle {
    pub grip: Grip,
    pub at: Point,
    pub rail: Rail,
}

/// What a handle can move along.
pub enum Rail {
    /// Across the view.
    Free,
    Line(Vector),
    /// Places, each with the amount that it stands for.
    Track(Vec<(f64, Point)>),
}

#[derive(Default)]
pub struct Gadget {
    pub handles: Vec<Handle>,
    /// Lines, each in the colour of a grip.
    pub lines: Vec<(Grip, Vec<Point>)>,
}

impl Gadget {
    /// `unit` is the same step with an amount of 1.
    pub fn of(
        step: &Step,
        placed: &Placed,
        unit: Option<&Deformer>,
        proxy: &Model,
        lens: &Lens,
    ) -> Self {
        let mut gadget = Self::default();
        match step.kind {
            Kind::Lattice => gadget.add_lattice(placed),
            Kind::Path => gadget.add_path(placed),
            _ => gadget.add_axis(step, placed, unit, proxy, lens),
        }
        gadget.add_falloff(placed, lens);
        gadget
    }

    fn add(&mut self, grip: Grip, at: Point, rail: Rail) {
        self.handles.push(Handle { grip, at, rail });
    }

    fn add_ring(&mut self, grip: Grip, center: Point, [u, v]: [Vector; 2]) {
        let turns = (0..=48_u8).map(|step| (f32::from(step) / 48.0 * TAU).sin_cos());
        self.lines.push((grip, turns.map(|(sin, cos)| center + u * cos + v * sin).collect()));
    }

    fn add_axis(
        &mut self,
        step: &Step,
        placed: &Placed,
        unit: Option<&Deformer>,
        proxy: &Model,
        lens: &Lens,
    ) {
        let axis = placed.deformer.axis();
        let direction = axis.direction();
        let sides = proxy.bounds().map_or(Vector::repeat(1.0), |bounds| bounds.size());
        let across =
            sides.zip_map(&direction, |side, along| side * (1.0 - along * along).max(0.0).sqrt());
        let radius = (0.52 * across.norm()).max(0.16 * placed.size);
        let side = lens.beside(direction);
        let along = |distance: f32| axis.origin() + direction * distance;
        let [low, high] = axis
            .range()
            .map(|end| if end.is_finite() { end } else { end.signum() * 0.5 * placed.size });

        if step.kind.takes("origin") {
            self.add(Grip::Origin, axis.origin(), Rail::Free);
        }
        if step.kind.takes("axis") {
            let tip = along(high + 0.12 * placed.size);
            self.lines.push((Grip::Origin, vec![along(low), tip]));
            self.add(Grip::Direction, tip, Rail::Free);
        }
        for (end, distance) in [low, high].into_iter().enumerate() {
            if step.kind.takes("range") && axis.range()[end].is_finite() {
                self.add_ring(
                    Grip::RangeEnd(end),
                    along(distance),
                    [side * radius, direction.cross(&side) * radius],
                );
                let places = [1.0, 0.7, 0.4].map(|share| along(distance) - side * (share * radius));
                let at = places.into_iter().find(|&at| lens.shows(at)).unwrap_or(places[0]);
                self.add(Grip::RangeEnd(end), at, Rail::Line(direction));
            }
        }
        if let (Kind::Profile, Some(Value::Numbers(scales))) =
            (step.kind, placed.chosen.get("scales"))
        {
            let place = |(number, &scale): (usize, &f64)| {
                let share = number as f32 / (scales.len() - 1).max(1) as f32;
                along(low + (high - low) * share) + side * (0.5 * across.max() * scale as f32)
            };
            let places = Vec::from_iter(scales.iter().enumerate().map(place));
            for (number, &at) in places.iter().enumerate() {
                self.add(Grip::Scale(number), at, Rail::Line(side / (0.5 * across.max())));
            }
            return self.lines.push((Grip::Scale(0), places));
        }

        let Some(slider) = step.kind.amount().slider else { return };
        let (Length::Plain(amount) | Length::Percent(amount)) = step.amount;
        let is_in_sliders_unit =
            std::mem::discriminant(&step.amount) == std::mem::discriminant(&slider.start);
        let [least, most] =
            if is_in_sliders_unit { slider.range } else { [0.0, 3.0 * amount.abs().max(1e-6)] };
        let [least, most] = [least.min(amount), most.max(amount)];
        // Where it can, the knob rides on the model, so that the model follows the pointer.
        let rider = match step.kind {
            // Past the end, so that it never hides the range's handle.
            Kind::Twist => Some(along(high + 0.07 * placed.size) + side * (0.6 * radius)),
            Kind::Taper | Kind::Stretch => Some(along(high) + side * radius),
            Kind::Bend | Kind::Shear => Some(along(high)),
            _ => None,
        };
        let mut unit = unit.cloned().zip(rider);
        let whole = unit.as_mut().map_or(0.0, |(unit, _)| {
            unit.set_falloff(None);
            unit.amount()
        });
        let mut place = |amount: f64| match &mut unit {
            Some((unit, rider)) => {
                let mut moved = [[0.0; 3]];
                unit.set_amount(whole * amount as f32)
                    .and_then(|()| unit.apply(&[(*rider).into()], &mut moved))
                    .ok()?;
                Some(Point::from(moved[0]))
            }
            None => {
                let share = ((amount - least) / (most - least)) as f32;
                Some(along(low.midpoint(high)) + side * (0.6 * radius + 0.5 * placed.size * share))
            }
        };
        let amounts =
            (0..=STOPS).map(|stop| least + (most - least) * f64::from(stop) / f64::from(STOPS));
        let track = Vec::from_iter(amounts.filter_map(|amount| Some((amount, place(amount)?))));
        let is_near = |&&(other, _): &&(f64, Point)| {
            rider.is_none() || (other - amount).abs() <= (most - least) / 12.0
        };
        self.lines.push((Grip::Amount, track.iter().filter(is_near).map(|stop| stop.1).collect()));
        if let Some(at) = place(amount) {
            self.add(Grip::Amount, at, Rail::Track(track));
        }
    }

    fn add_lattice(&mut self, placed: &Placed) {
        let parameters = |names: [&str; 3]| {
            Vector::from(names.map(|name| placed.deformer.parameter(name).unwrap_or(0.0)))
        };
        let corner = Point::from(parameters(["min_x", "min_y", "min_z"]));
        let sides = parameters(["scale_x", "scale_y", "scale_z"])
            .map(|scale| if scale == 0.0 { 0.0 } else { scale.recip() });
        let counts = parameters(["columns", "rows", "layers"]);
        let moves = if let Some(Value::Moves(moves)) = placed.chosen.get("move") {
            &moves[..]
        } else {
            &[]
        };
        let place = |point: [usize; 3]| {
            let offset =
                moves.iter().rfind(|moved| moved.0 == point).map_or([0.0; 3], |moved| moved.1);
            corner
                + Vector::from_fn(|axis, _| {
                    sides[axis] * point[axis] as f32 / (counts[axis] - 1.0) + offset[axis] as f32
                })
        };
        let [columns, rows, layers] = [0, 1, 2].map(|axis| counts[axis] as usize);
        for number in 0..columns * rows * layers {
            let point = [number % columns, number / columns % rows, number / columns / rows];
            self.add(Grip::LatticePoint(point), place(point), Rail::Free);
            for axis in (0..3).filter(|&axis| point[axis] > 0) {
                let mut before = point;
                before[axis] -= 1;
                self.lines.push((Grip::LatticePoint(point), vec![place(before), place(point)]));
            }
        }
    }

    fn add_path(&mut self, placed: &Placed) {
        /// Past this many points, as a scanned line has, handles would hide the curve.
        const MOST_POINTS: usize = 200;
        let points =
            Vec::from_iter(points_of(&placed.chosen).iter().map(|&point| placed.local(point)));
        let ([first, second, ..], [.., before, last]) = (&points[..], &points[..]) else { return };
        if points.len() <= MOST_POINTS {
            let is_closed = first == last;
            for (number, [from, to]) in points.array_windows().enumerate() {
                self.add(Grip::PathGap(number + 1), from.lerp(to, 0.5), Rail::Free);
            }
            for (number, end, inner) in [(0, first, second), (points.len(), last, before)]
                .into_iter()
                .filter(|_| !is_closed)
            {
                self.add(
                    Grip::PathGap(number),
                    end + (end - inner).cap_magnitude(0.12 * placed.size),
                    Rail::Free,
                );
            }
            for (number, &at) in points.iter().enumerate().skip(usize::from(is_closed)) {
                self.add(Grip::PathPoint(number), at, Rail::Free);
            }
        }
        self.lines.push((Grip::PathPoint(0), points));
    }

    fn add_falloff(&mut self, placed: &Placed, lens: &Lens) {
        let right = lens.unproject(placed.deformer.axis().origin(), [1.0, 0.0].into()).normalize();
        let up = lens.beside(right);
        let soft = if let Some(&Value::Length(Length::Plain(soft))) = placed.chosen.get("soft") {
            soft as f32
        } else {
            0.0
        };
        if let Some([x, y, z, radius]) = numbers(&placed.chosen, "sphere") {
            let center = placed.local([x, y, z]);
            self.add(Grip::Region, center, Rail::Free);
            for (grip, radius, side) in [
                (Grip::Radius, radius as f32, right),
                (Grip::Softness, radius as f32 + soft, -right),
            ] {
                self.add_ring(grip, center, [right * radius, up * radius]);
                self.add(grip, center + side * radius, Rail::Line(side));
            }
        } else if let Some([a, b, c, x, y, z]) = numbers(&placed.chosen, "box") {
            let ends = [[a, b, c], [x, y, z]].map(|corner| placed.local(corner));
            let center = ends[0].lerp(&ends[1], 0.5);
            self.add(Grip::Region, center, Rail::Free);
            for side in 0..6 {
                let mut at = center;
                at[side % 3] = ends[side / 3][side % 3];
                self.add(Grip::BoxSide(side), at, Rail::Line(Vector::ith(side % 3, 1.0)));
            }
            let corner =
                |bits: usize| Point::from([0, 1, 2].map(|axis| ends[bits >> axis & 1][axis]));
            for (bits, axis) in (0..8).flat_map(|bits| [0, 1, 2].map(|axis| (bits, axis))) {
                self.lines.extend(
                    (bits >> axis & 1 == 0)
                        .then(|| (Grip::Radius, vec![corner(bits), corner(bits | 1 << axis)])),
                );
            }
            let reach = 0.5 * (ends[1] - ends[0]).abs().dot(&right.abs()) + soft;
            self.add(Grip::Softness, center - right * reach, Rail::Line(-right));
        }
    }
}
