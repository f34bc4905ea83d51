use std::str::FromStr;

use super::step::{Kind, LIMITS, Length, Step, StepError};

impl FromStr for Step {
    type Err = StepError;

    fn from_str(text: &str) -> Result<Self, StepError> {
        let (name, rest) = text.split_at(
            text.find(|c: char| !c.is_alphabetic() && !c.is_whitespace()).unwrap_or(text.len()),
        );
        let Some(kind) =
            Kind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
        else {
            let kinds = Kind::ALL.map(Kind::name).join(", ");
            return Err(StepError::Syntax(format!(
                "{name:?} is not a deformer\nA step is KIND:AMOUNT[,KEY=VALUE...], as in twist:90\nThe kinds are {kinds}"
            )));
        };
        parse(kind, rest).map_err(|cause| {
            let (name, amount, example, keys) = kind.usage();
            StepError::Syntax(format!("{cause}\nThe form is {name}:{amount}[,KEY=VALUE...], as in {example}\nThe keys are {}", [keys, &LIMITS].concat().join(", ")))
        })
    }
}

fn parse(kind: Kind, text: &str) -> Result<Step, String> {
    let mut fields =
        text.strip_prefix(':').ok_or("expected a colon and an amount")?.split(',').map(str::trim);
    let amount = fields.next().unwrap_or_default();
    let is_angle = matches!(kind, Kind::Twist | Kind::Bend);
    let mut step =
        Step::new(kind, if is_angle { Length::Plain(degrees(amount)?) } else { length(amount)? });
    let mut seen = Vec::new();
    for field in fields.filter(|field| !field.is_empty()) {
        let (key, value) = field.split_once('=').ok_or(format!(
            "{field:?} is not KEY=VALUE; decimals take a point, and vectors are X/Y/Z"
        ))?;
        let (key, value) = (key.trim().to_lowercase(), value.trim());
        if !kind.takes(&key) {
            return Err(format!("{} has no key {key:?}", kind.name()));
        } else if seen.contains(&key) && key != "move" {
            return Err(format!("{key} is given twice"));
        }
        match key.as_str() {
            "axis" => step.axis = Some(direction(value)?),
            "toward" => step.toward = Some(direction(value)?),
            "origin" => step.origin = Some(numbers(value, "X/Y/Z")?),
            "range" => {
                let (low, high) = value
                    .split_once("..")
                    .filter(|(_, high)| !high.starts_with(".."))
                    .ok_or(format!("the range {value:?} is not LO..HI"))?;
                let end = |text: &str, open| {
                    if text.trim().is_empty() { Ok(Length::Percent(open)) } else { length(text) }
                };
                step.range = Some([end(low, 0.0)?, end(high, 100.0)?]);
            }
            "wavelength" => step.wavelength = Some(length(value)?),
            "phase" => step.phase = Some(degrees(value)?),
            "size" => step.size = Some(counts(numbers(value, "X/Y/Z")?)?),
            "move" => {
                let [i, j, k, offset @ ..] = numbers::<6>(value, "I/J/K/DX/DY/DZ")?;
                step.moves.push((counts([i, j, k])?, offset));
            }
            "sphere" => step.sphere = Some(numbers(value, "X/Y/Z/RADIUS")?),
            "box" => step.cuboid = Some(numbers(value, "X0/Y0/Z0/X1/Y1/Z1")?),
            "soft" => step.soft = Some(length(value)?),
            _ => step.weights = Some(value.to_owned()),
        }
        seen.push(key);
    }
    step.check_moves()?;
    match (step.sphere, step.cuboid, step.soft) {
        (Some(_), Some(_), _) => Err("a step takes a sphere or a box, not both".to_owned()),
        (None, None, Some(_)) => Err("soft needs a sphere or a box".to_owned()),
        _ => Ok(step),
    }
}

fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .replace('\u{2212}', "-")
        .parse()
        .ok()
        .filter(|&value: &f64| (value as f32).is_finite())
        .ok_or(format!("{text:?} is not a finite number"))
}

fn degrees(text: &str) -> Result<f64, String> {
    number(text.strip_suffix('°').or(text.strip_suffix("deg")).unwrap_or(text))
}

fn length(text: &str) -> Result<Length, String> {
    text.trim().strip_suffix('%').map_or_else(
        || number(text).map(Length::Plain),
        |percent| number(percent).map(Length::Percent),
    )
}

fn numbers<const N: usize>(text: &str, form: &str) -> Result<[f64; N], String> {
    let numbers = text.split('/').map(number).collect::<Result<Vec<_>, _>>().ok();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(format!("{text:?} is not {form}"))
}

fn counts(numbers: [f64; 3]) -> Result<[usize; 3], String> {
    match numbers.iter().find(|&&number| number < 0.0 || number.fract() != 0.0) {
        Some(number) => Err(format!("{number} is not a whole number, zero or more")),
        None => Ok(numbers.map(|number| number as usize)),
    }
}

fn direction(text: &str) -> Result<[f64; 3], String> {
    let (sign, name) =
        text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |name| (-1.0, name));
    match ["x", "y", "z"].iter().position(|axis| axis.eq_ignore_ascii_case(name)) {
        Some(axis) => Ok([0, 1, 2].map(|other| if other == axis { sign } else { 0.0 })),
        None => numbers(text, "x, y, z, -x, -y, -z or X/Y/Z"),
    }
}
