use std::fmt::{self, Display};

use super::step::{Length, Step};

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(value) => write!(f, "{value}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// The text that reads back as this step.
impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = self.moves.iter().map(|(point, offset)| {
            ("move", Some(format!("{}/{}", slashed(point), slashed(offset))))
        });
        let fields = [
            ("axis", self.axis.map(direction)),
            ("toward", self.toward.map(direction)),
            ("origin", self.origin.map(|origin| slashed(&origin))),
            ("range", self.range.map(|[low, high]| format!("{low}..{high}"))),
            ("wavelength", self.wavelength.map(|length| length.to_string())),
            ("phase", self.phase.map(|phase| phase.to_string())),
            ("size", self.size.map(|size| slashed(&size))),
            ("sphere", self.sphere.map(|sphere| slashed(&sphere))),
            ("box", self.cuboid.map(|cuboid| slashed(&cuboid))),
            ("soft", self.soft.map(|soft| soft.to_string())),
            ("weights", self.weights.clone()),
        ];
        write!(f, "{}:{}", self.kind.name(), self.amount)?;
        let mut given = fields
            .into_iter()
            .chain(moves)
            .filter_map(|(key, value)| Some((key, value?)))
            .filter(|(key, _)| self.kind.takes(key));
        given.try_for_each(|(key, value)| write!(f, ",{key}={value}"))
    }
}

fn slashed(values: &[impl Display]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join("/")
}

fn direction(vector: [f64; 3]) -> String {
    match (0..3).filter(|&axis| vector[axis] != 0.0).collect::<Vec<_>>()[..] {
        [axis] => format!("{}{}", if vector[axis] < 0.0 { "-" } else { "" }, ["x", "y", "z"][axis]),
        _ => slashed(&vector),
    }
}
