use super::real::{Real, operators};

/// Every value that a number can take. A formula run on these bounds its own results.
#[derive(Clone, Copy)]
pub(crate) struct Interval {
    pub low: f32,
    pub high: f32,
}

impl Interval {
    #[inline(always)]
    pub fn exactly(value: f32) -> Self {
        Self { low: value, high: value }
    }

    /// The lowest and highest of the entries that these indices reach.
    pub fn look_up(self, table: &[f32], column: Option<u8>) -> Self {
        let (table, stride) = super::tape::entries(table, column);
        let Some(last) = table.len().div_ceil(stride).checked_sub(1) else {
            return Self::exactly(0.0);
        };
        let [first, last] = if self.low <= self.high {
            [self.low, self.high].map(|end| (end as usize).min(last))
        } else {
            [0, last]
        };
        table[first * stride..=last * stride]
            .iter()
            .step_by(stride)
            .fold(Self::exactly(table[first * stride]), |all, &entry| {
                all.hull(Self::exactly(entry))
            })
    }

    /// The image under a function that never falls.
    fn map(self, rising: fn(f32) -> f32) -> Self {
        Self { low: rising(self.low), high: rising(self.high) }
    }

    #[inline(always)]
    fn hull(self, other: Self) -> Self {
        Self { low: Real::min(self.low, other.low), high: Real::max(self.high, other.high) }
    }

    #[inline(always)]
    fn scaled(self, factor: f32) -> Self {
        Self::exactly(self.low * factor).hull(Self::exactly(self.high * factor))
    }

    /// Whether this many turns, plus any whole number, is in the interval.
    #[inline(always)]
    fn passes(self, turns: f32) -> bool {
        (self.low - turns).ceil() <= self.high - turns
    }
}

operators!(impl[] Interval; |a, b| {
    neg: Self { low: -a.high, high: -a.low },
    add: Self { low: a.low + b.low, high: a.high + b.high },
    sub: a + -b,
    mul: a.scaled(b.low).hull(a.scaled(b.high)),
    div: if b.low <= 0.0 && b.high >= 0.0 { Self { low: f32::MIN, high: f32::MAX } } else { a * Self { low: b.high.recip(), high: b.low.recip() } },
});

impl Real for Interval {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::exactly(value)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self { low: self.low.max(0.0).sqrt(), high: self.high.max(0.0).sqrt() }
    }

    #[inline(always)]
    fn round_even(self) -> Self {
        self.map(Real::round_even)
    }

    fn floor(self) -> Self {
        self.map(Real::floor)
    }

    fn exp(self) -> Self {
        self.map(Real::exp)
    }

    fn ln(self) -> Self {
        self.map(Real::ln)
    }

    fn atan2(self, x: Self) -> Self {
        // The angle jumps across the negative x axis. Elsewhere a box has its extremes at corners.
        if x.low <= 0.0 && self.low <= 0.0 && self.high >= 0.0 {
            return Self { low: -std::f32::consts::PI, high: std::f32::consts::PI };
        }
        let at = |y: f32| Self::exactly(y.atan2(x.low)).hull(Self::exactly(y.atan2(x.high)));
        at(self.low).hull(at(self.high))
    }

    #[inline(always)]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        match (self.high < limit.low, self.low >= limit.high) {
            (true, _) => then,
            (_, true) => otherwise,
            _ => then.hull(otherwise),
        }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self { low: Real::min(self.low, other.low), high: Real::min(self.high, other.high) }
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        -(-self).min(-other)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.max(-self).max(Self::exactly(0.0))
    }

    fn sin_versine_turns(self) -> (Self, Self) {
        let low = self.low.sin_versine_turns();
        let high = self.high.sin_versine_turns();
        let widened = |ends: [f32; 2], trough: (f32, f32), peak: (f32, f32)| {
            let Self { low, high } = Self::exactly(ends[0]).hull(Self::exactly(ends[1]));
            Self {
                low: if self.passes(trough.0) { trough.1 } else { low },
                high: if self.passes(peak.0) { peak.1 } else { high },
            }
        };
        (
            widened([low.0, high.0], (0.75, -1.0), (0.25, 1.0)),
            widened([low.1, high.1], (0.0, 0.0), (0.5, 2.0)),
        )
    }
}
