//! Parsing and printing steps.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::error::StepError;
use super::key::{self, Form};
use super::step::{Step, check};
use super::value::{Length, Value};
use crate::deform::kinds::Kind;

const AXES: [&str; 3] = ["x", "y", "z"];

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
        parse_step(kind, rest).map_err(|cause| {
            let keys = Vec::from_iter(kind.keys().map(|key| key.name)).join(", ");
            let form = format!("{}:{}[,KEY=VALUE...]", kind.name(), kind.amount().name);
            let example = kind.description().example;
            StepError::Syntax(format!(
                "{cause}\nThe form is {form}, as in {example}\nThe keys are {keys}"
            ))
        })
    }
}

fn parse_step(kind: Kind, text: &str) -> Result<Step, String> {
    // Quotes keep the commas in a name.
    let mut is_quoted = false;
    let is_end = |c: char| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    };
    let text = text.strip_prefix(':').ok_or("expected a colon and an amount")?;
    let mut fields = text.split(is_end).map(str::trim);
    let amount = fields.next().unwrap_or_default();
    let mut step = Step::new(
        kind,
        if kind.amount().form == Form::Degrees { degrees(amount)? } else { length(amount)? },
    );
    for field in fields.filter(|field| !field.is_empty()) {
        let (name, text) = field.split_once('=').ok_or_else(|| {
            format!("{field:?} is not KEY=VALUE; decimals take a point, and vectors are X/Y/Z")
        })?;
        let key = step.key(&name.trim().to_ascii_lowercase())?;
        let value = match (step.get(key.name), parse_value(key.form, text.trim())?) {
            (None, value) => value,
            (Some(Value::Moves(earlier)), Value::Moves(more)) => {
                Value::Moves([&earlier[..], &more].concat())
            }
            (Some(Value::Points(earlier)), Value::Points(more)) => {
                Value::Points([&earlier[..], &more].concat())
            }
            (Some(_), _) => return Err(format!("{} is given twice", key.name)),
        };
        check(key, &value)?;
        step.values.set(key.name, Some(value));
    }
    if step.get(key::FILE.name).and(step.get(key::POINT.name)).is_some() {
        return Err("a path takes a file or points, not both".to_owned());
    }
    match [key::SPHERE, key::BOX, key::SOFT].map(|key| step.get(key.name).is_some()) {
        [true, true, _] => Err("a step takes a sphere or a box, not both".to_owned()),
        [false, false, true] => Err("soft needs a sphere or a box".to_owned()),
        _ => Ok(step),
    }
}

fn parse_value(form: Form, text: &str) -> Result<Value, String> {
    Ok(match form {
        Form::Degrees => Value::Length(degrees(text)?),
        Form::Length => Value::Length(length(text)?),
        Form::Direction => Value::Numbers(direction(text)?),
        Form::Numbers(pattern) => Value::Numbers(numbers(text, pattern)?),
        Form::Counts => {
            let counts = numbers(text, form.placeholder())?;
            indices(&counts)?;
            Value::Numbers(counts)
        }
        Form::Range => {
            let ends = text.split_once("..").filter(|(_, high)| !high.starts_with(".."));
            let (low, high) = ends.ok_or_else(|| format!("the range {text:?} is not LO..HI"))?;
            let end = |text: &str, open| {
                if text.trim().is_empty() { Ok(Length::Percent(open)) } else { length(text) }
            };
            Value::Range([end(low, 0.0)?, end(high, 100.0)?])
        }
        Form::Moves => {
            let all = numbers(text, form.placeholder())?;
            Value::Moves(vec![(indices(&all[..3])?, [all[3], all[4], all[5]])])
        }
        Form::Number | Form::Whole => Value::Length(Length::Plain(number(text)?)),
        Form::List => Value::Numbers(text.split('/').map(number).collect::<Result<_, _>>()?),
        Form::Points => {
            let point = numbers(text, form.placeholder())?;
            Value::Points(vec![[point[0], point[1], point[2]]])
        }
        Form::Choice(_) => Value::Name(text.to_ascii_lowercase()),
        Form::Name | Form::File => {
            Value::Name(match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
                Some(quoted) => quoted.replace("\"\"", "\""),
                None => text.to_owned(),
            })
        }
    })
}

fn number(text: &str) -> Result<f64, String> {
    let value = text.trim().replace('\u{2212}', "-").parse().ok();
    value
        .filter(|&value: &f64| (value as f32).is_finite())
        .ok_or_else(|| format!("{text:?} is not a finite number"))
}

fn degrees(text: &str) -> Result<Length, String> {
    number(text.strip_suffix('°').or(text.strip_suffix("deg")).unwrap_or(text)).map(Length::Plain)
}

fn length(text: &str) -> Result<Length, String> {
    match text.trim().strip_suffix('%') {
        Some(percent) => number(percent).map(Length::Percent),
        None => number(text).map(Length::Plain),
    }
}

/// As many numbers as `pattern` has names. That may start with other words, for the message.
fn numbers(text: &str, pattern: &str) -> Result<Vec<f64>, String> {
    let refusal = || format!("{text:?} is not {pattern}");
    let mut numbers = Vec::new();
    for part in text.split('/') {
        numbers.push(number(part).map_err(|_| refusal())?);
    }
    if numbers.len() == pattern.split('/').count() { Ok(numbers) } else { Err(refusal()) }
}

pub(super) fn whole(number: f64) -> Result<u64, String> {
    if number < 0.0 || number.fract() != 0.0 {
        return Err(format!("{number} is not a whole number, zero or more"));
    }
    Ok(number as u64)
}

fn indices(three: &[f64]) -> Result<[usize; 3], String> {
    let index =
        |place: usize| whole(three[place]).map(|index| index.try_into().unwrap_or(usize::MAX));
    Ok([index(0)?, index(1)?, index(2)?])
}

fn direction(text: &str) -> Result<Vec<f64>, String> {
    let (sign, name) =
        text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |name| (-1.0, name));
    let Some(axis) = AXES.iter().position(|axis| axis.eq_ignore_ascii_case(name)) else {
        return numbers(text, "x, y, z, -x, -y, -z or X/Y/Z");
    };
    let mut unit = vec![0.0; 3];
    unit[axis] = sign;
    Ok(unit)
}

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
        write!(f, "{}:{}", self.kind.name(), self.amount)?;
        for key in self.kind.keys() {
            let name = key.name;
            match self.get(name) {
                None => {}
                Some(Value::Length(length)) => write!(f, ",{name}={length}")?,
                Some(Value::Range([low, high])) => write!(f, ",{name}={low}..{high}")?,
                Some(Value::Points(_)) if self.get(key::FILE.name).is_some() => {}
                Some(Value::Points(points)) => {
                    for [x, y, z] in points {
                        write!(f, ",{name}={x}/{y}/{z}")?;
                    }
                }
                Some(Value::Name(text)) if text.contains([',', '"']) || text.trim() != text => {
                    write!(f, ",{name}=\"{}\"", text.replace('"', "\"\""))?
                }
                Some(Value::Name(text)) => write!(f, ",{name}={text}")?,
                Some(Value::Moves(moves)) => {
                    for ([i, j, k], [x, y, z]) in moves {
                        write!(f, ",{name}={i}/{j}/{k}/{x}/{y}/{z}")?;
                    }
                }
                Some(Value::Numbers(numbers)) => {
                    let mut used = numbers.iter().zip(AXES).filter(|(number, _)| **number != 0.0);
                    if let (Form::Direction, Some((number, axis)), None) =
                        (key.form, used.next(), used.next())
                    {
                        write!(f, ",{name}={}{axis}", if *number < 0.0 { "-" } else { "" })?;
                    } else {
                        write!(
                            f,
                            ",{name}={}",
                            Vec::from_iter(numbers.iter().map(f64::to_string)).join("/")
                        )?;
                    }
                }
            }
        }
        Ok(())
    }
}
