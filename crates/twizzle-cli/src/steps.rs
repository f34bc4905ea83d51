//! Deformer steps, for every command that takes them.

use twizzle::deform::{Extent, Form, Key, Kind, Step};
use twizzle::{Deformer, Model};

use crate::Result;
use crate::terminal::say;

/// The kinds and their keys, as they describe themselves.
pub fn help() -> String {
    let mut kinds = String::new();
    let mut keys: Vec<&Key> = Vec::new();
    for kind in Kind::ALL {
        kinds += &format!(
            "  {:<18}{}\n",
            format!("{}:{}", kind.name(), kind.amount().name),
            kind.amount().help
        );
        for key in kind.keys() {
            if keys.iter().all(|known| known.name != key.name) {
                keys.push(key);
            }
        }
    }
    let takers = |key: &Key| {
        Vec::from_iter(Kind::ALL.into_iter().filter(|kind| kind.takes(key.name)).map(Kind::name))
    };
    keys.sort_by_key(|key| takers(key).len() == Kind::ALL.len());
    let describe = |key: &&Key| {
        let value = match key.form {
            Form::Choice(words) => words.join("|"),
            form => form.placeholder().to_owned(),
        };
        let only = match takers(key) {
            few if few.len() <= 3 => format!(" ({})", few.join(", ")),
            _ => String::new(),
        };
        format!("  {:<25}{}{only}\n", format!("{}={value}", key.name), key.help)
    };
    let keys: String = keys.iter().map(describe).collect();
    format!(
        "\
A step is KIND:AMOUNT[,KEY=VALUE...]. Steps apply first to last.
{kinds}
Keys. Their defaults and percentages mean the model as the steps before have left it, and what
was chosen is printed. Steps whose percentage ranges lie side by side each act on their own part.
{keys}
A HEIGHT or a DISTANCE may be a percentage of the model, as in wave:5%."
    )
}

/// Places each step on the model, and says what was chosen.
pub fn place(steps: &[Step], model: &Model, extent: Extent) -> Result<Vec<Deformer>> {
    let (stack, chosen) = Step::place_all(steps, model, extent)?;
    for step in chosen {
        say(step);
    }
    Ok(stack)
}
