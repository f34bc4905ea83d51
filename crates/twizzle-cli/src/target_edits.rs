//! The options of `bake` that work on the targets a model has.

use twizzle_io::project::Edit;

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
    pub fn list(self) -> impl Iterator<Item = Edit> {
        let mixes = self
            .mix
            .into_iter()
            .map(|(name, terms)| Edit::Mix { name, weights: terms.into_iter().collect() });
        let splits = self.split.into_iter().map(move |(target, halves)| {
            let [left, right] = halves.map_or([None, None], |halves| halves.map(Some));
            Edit::Split { target, left, right, softness: self.softness }
        });
        let drops = self.drop.into_iter().map(|target| Edit::Drop { target });
        let renames = self.rename.into_iter().map(|(target, name)| Edit::Rename { target, name });
        mixes.chain(splits).chain(drops).chain(renames)
    }
}
