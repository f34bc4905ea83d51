//! Smooth curves through points and through lists of numbers.

use nalgebra::Vector3;

pub(super) type Point = Vector3<f64>;

/// Each segment's length is summed in this many pieces.
const PIECES: usize = 16;

/// A centripetal Catmull-Rom spline, which has no loops or cusps between its points (Yuksel et al. 2011).
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Curve {
    /// At least two, and no two in a row alike. A closed curve does not repeat its first.
    pub points: Vec<Point>,
    pub is_closed: bool,
}

/// A cubic's coefficients, from the constant up.
struct Segment([Point; 4]);

impl Segment {
    fn at(&self, t: f64) -> Point {
        let [a, b, c, d] = &self.0;
        ((d * t + c) * t + b) * t + a
    }

    fn velocity(&self, t: f64) -> Point {
        let [_, b, c, d] = &self.0;
        (d * (3.0 * t) + c * 2.0) * t + b
    }

    /// By Gauss's two-point rule.
    fn length(&self, from: f64, to: f64) -> f64 {
        let half = (to - from) / 2.0;
        let aside = half / 3_f64.sqrt();
        (self.velocity(from + half - aside).norm() + self.velocity(from + half + aside).norm())
            * half
    }
}

impl Curve {
    pub fn segments(&self) -> usize {
        self.points.len() - usize::from(!self.is_closed)
    }

    /// The time that a segment takes, and its mean velocity.
    fn chord(&self, segment: usize) -> (f64, Point) {
        let count = self.points.len();
        let chord = self.points[(segment + 1) % count] - self.points[segment % count];
        let time = chord.norm().sqrt();
        (time, chord / time)
    }

    /// That of the parabola through a point and its neighbours or, at an end, the next two.
    fn velocity(&self, point: usize) -> Point {
        let last = self.segments();
        if last == 1 {
            return self.chord(0).1;
        } else if !self.is_closed && point == 0 {
            return self.chord(0).1 * 2.0 - self.velocity(1);
        } else if !self.is_closed && point == last {
            return self.chord(last - 1).1 * 2.0 - self.velocity(last - 1);
        }
        let (before, arriving) = self.chord(point + self.points.len() - 1);
        let (after, leaving) = self.chord(point);
        (arriving * after + leaving * before) / (before + after)
    }

    fn segment(&self, number: usize) -> Segment {
        let (time, mean) = self.chord(number);
        let start = self.velocity(number) * time;
        let end = self.velocity(number + 1) * time;
        let chord = mean * time;
        Segment([
            self.points[number],
            start,
            chord * 3.0 - start * 2.0 - end,
            start + end - chord * 2.0,
        ])
    }

    pub fn length(&self) -> f64 {
        let mut length = 0.0;
        for number in 0..self.segments() {
            let segment = self.segment(number);
            for piece in 0..PIECES {
                length += segment
                    .length(piece as f64 / PIECES as f64, (piece + 1) as f64 / PIECES as f64);
            }
        }
        length
    }

    /// Calls `visit` with the number, the place and the velocity at both ends, and at each of the
    /// points that cut the curve into `spans` equal lengths.
    pub fn walk(&self, spans: usize, visit: &mut dyn FnMut(usize, Point, Point)) {
        let spacing = self.length() / spans as f64;
        let mut next = 0;
        let mut passed = 0.0;
        for number in 0..self.segments() {
            let segment = self.segment(number);
            for piece in 0..PIECES {
                let [from, to] = [piece, piece + 1].map(|piece| piece as f64 / PIECES as f64);
                let length = segment.length(from, to);
                while next < spans && next as f64 * spacing < passed + length {
                    let wanted = next as f64 * spacing - passed;
                    let guess = from + (to - from) * wanted / length;
                    // One step of Newton's method.
                    let speed = segment.velocity(guess).norm().max(length);
                    let t =
                        (guess - (segment.length(from, guess) - wanted) / speed).clamp(from, to);
                    visit(next, segment.at(t), segment.velocity(t));
                    next += 1;
                }
                passed += length;
            }
        }
        let last = self.segment(self.segments() - 1);
        visit(spans, last.at(1.0), last.velocity(1.0));
    }
}

/// The coefficients, from the constant up, of the cubic from one of two or more evenly spaced values
/// to the next. The cubics join smoothly and never overshoot (Fritsch and Butland 1984).
pub(super) fn monotone_cubic(values: &[f32], span: usize) -> [f32; 4] {
    let last = values.len() - 1;
    let rise = |span: usize| values[span + 1] - values[span];
    let inner = |knot: usize| {
        let [before, after] = [rise(knot - 1), rise(knot)];
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let slope = |knot: usize| match knot {
        _ if last == 1 => rise(0),
        0 => 2.0 * rise(0) - inner(1),
        _ if knot == last => 2.0 * rise(last - 1) - inner(last - 1),
        _ => inner(knot),
    };
    let [start, end] = [slope(span), slope(span + 1)];
    [values[span], start, 3.0 * rise(span) - 2.0 * start - end, start + end - 2.0 * rise(span)]
}

/// Those cubics at a share of the whole list. One value is constant, and none gives `None`.
pub(super) fn smoothly(values: &[f32], share: f32) -> Option<f32> {
    if values.len() < 2 {
        return values.first().copied();
    }
    let place = share * (values.len() - 1) as f32;
    let span = (place as usize).min(values.len() - 2);
    let t = place - span as f32;
    let [a, b, c, d] = monotone_cubic(values, span);
    Some(((d * t + c) * t + b) * t + a)
}
