//! An avatar's expressions: named mixes of morph targets, with VRM 1.0's rules between them.

/// What one expression does to the procedural ones of a [`Group`] while it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Override {
    #[default]
    None,
    /// Stops them.
    Block,
    /// Weakens them by its own weight.
    Blend,
}

/// Expressions that a runtime drives by itself, and that others can therefore override.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Group {
    Mouth,
    Blink,
    Look,
}

/// One target's share in an expression.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bind {
    pub node: Option<usize>,
    pub target: String,
    pub weight: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Expression {
    /// A preset has its VRM 1.0 name, whatever the file's version.
    pub name: String,
    /// What else a VRM 0.x calls it.
    pub aliases: Vec<String>,
    pub is_preset: bool,
    pub group: Option<Group>,
    /// It is either off or, above one half, fully on.
    pub is_binary: bool,
    /// One for each [`Group`].
    pub overrides: [Override; 3],
    pub binds: Vec<Bind>,
    /// Its binds are no longer those of the file.
    pub is_edited: bool,
}

impl Expression {
    /// Its weight before any override.
    pub fn output(&self, weight: f32) -> f32 {
        if self.is_binary { f32::from(weight > 0.5) } else { weight.clamp(0.0, 1.0) }
    }

    /// Each expression's weight, once they have all had their say.
    pub fn outputs<'a>(all: &'a [Self], weights: &'a [f32]) -> impl Iterator<Item = f32> + 'a {
        let mut left = [1.0_f32; 3];
        for (expression, &weight) in all.iter().zip(weights) {
            let output = expression.output(weight);
            for group in [Group::Mouth, Group::Blink, Group::Look] {
                left[group as usize] -= match expression.overrides[group as usize] {
                    _ if expression.group == Some(group) => 0.0,
                    Override::None => 0.0,
                    Override::Block => f32::from(output > 0.0),
                    Override::Blend => output,
                };
            }
        }
        all.iter().zip(weights).map(move |(expression, &weight)| {
            let left = expression.group.map_or(1.0, |group| left[group as usize].max(0.0));
            // A binary expression has no in-betweens, so any override stops it.
            let left = if expression.is_binary { left.floor() } else { left };
            expression.output(weight) * left
        })
    }
}
