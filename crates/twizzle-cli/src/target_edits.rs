//! The options of `bake` that work on the targets a model has.

use twizzle::Model;
use twizzle::blend::Split;

use crate::Result;
use crate::terminal::say;

#[derive(clap::Args)]
#[command(next_help_heading = "Editing targets, in this order")]
#[group(id = "edits")]
pub struct TargetEdits {
    /// Add a mix of targets or expressions, as in beam=smile,blink:0.4
    #[arg(long, value_name = "NAME=TARGET:WEIGHT,...", value_parser = mix)]
    mix: Vec<(String, Vec<(String, f32)>)>,
    /// Add a target's halves, for the character's own left and right [default names: TARGETLeft,TARGETRight]
    #[arg(long, value_name = "TARGET[=LEFT,RIGHT]", value_parser = split)]
    split: Vec<(String, Option<[String; 2]>)>,
    /// The width of a split's soft middle, as a share of the width that moves [default: 0.2]
    #[arg(long, value_name = "SHARE", requires = "split")]
    softness: Option<f32>,
    /// Remove a target; if it was split, its clips and expressions pass to the halves
    #[arg(long, value_name = "TARGET")]
    drop: Vec<String>,
    /// Give a target another name
    #[arg(long, value_name = "OLD=NEW", value_parser = pair)]
    rename: Vec<(String, String)>,
}

fn pair(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected two names with = between them")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn mix(text: &str) -> Result<(String, Vec<(String, f32)>), String> {
    let (name, terms) = text
        .split_once('=')
        .ok_or("expected NAME=TARGET:WEIGHT,..., as in beam=smile,blink:0.4")?;
    let term = |term: &str| {
        let weighted = term
            .rsplit_once([':', '='])
            .and_then(|(name, weight)| Some((name, weight.trim().parse().ok()?)));
        let (name, weight) = weighted.unwrap_or((term, 1.0));
        (name.trim().to_owned(), weight)
    };
    Ok((name.to_owned(), terms.split(',').map(term).collect()))
}

fn split(text: &str) -> Result<(String, Option<[String; 2]>), String> {
    let Some((name, halves)) = text.split_once('=') else { return Ok((text.to_owned(), None)) };
    let (left, right) =
        halves.split_once(',').ok_or("expected TARGET=LEFT,RIGHT, as in blink=winkL,winkR")?;
    Ok((name.to_owned(), Some([left, right].map(|half| half.trim().to_owned()))))
}

impl TargetEdits {
    pub fn apply(&self, model: &mut Model) -> Result {
        for (name, terms) in &self.mix {
            if model.target_names().contains(&name.as_str()) {
                say(format_args!("note: replacing the target {name:?}"));
            }
            model.mix_target(
                name,
                &Vec::from_iter(terms.iter().map(|(name, weight)| (name.as_str(), *weight))),
            )?;
        }
        let mut splits = Vec::new();
        for (name, halves) in &self.split {
            let name = model.target_called(name)?;
            let mut split = Split::of(&name);
            if let Some(halves) = halves {
                [split.left, split.right] = halves.clone();
            }
            split.softness = self.softness.unwrap_or(split.softness);
            model.split_target(&name, &split)?;
            splits.push((name, split));
        }
        // Numbers mean the targets as they are before any goes.
        let drops = self
            .drop
            .iter()
            .map(|name| model.target_called(name))
            .collect::<Result<Vec<_>, _>>()?;
        let renames = self
            .rename
            .iter()
            .map(|(old, _)| model.target_called(old))
            .collect::<Result<Vec<_>, _>>()?;
        for name in drops {
            let halves = splits.iter().find(|(whole, _)| *whole == name);
            let heirs =
                halves.map_or(Vec::new(), |(_, split)| vec![split.left.as_str(), &split.right]);
            let users = model.remove_target(&name, &heirs)?;
            if heirs.is_empty() && !users.is_empty() {
                say(format_args!("note: these no longer move {name:?}: {}", users.join(", ")));
            }
        }
        for (old, (_, new)) in renames.iter().zip(&self.rename) {
            model.rename_target(old, new)?;
        }
        Ok(())
    }
}
