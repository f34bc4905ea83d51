//! Takes the clips and expressions that drive targets along with them.

use crate::Model;
use crate::error::Result;
use crate::model::{Animation, Bind, Expression};

/// Where the targets came from and went.
pub(super) struct Route<'a> {
    pub from: &'a Model,
    /// The nodes that were followed, the most followed first. Where they differ, that one leads.
    pub leaders: &'a [Option<usize>],
    pub followers: &'a [Option<usize>],
    pub names: &'a [String],
    /// The names as they were given, which may be expressions'.
    pub asked: &'a [&'a str],
    /// Both are one file, so the clips and expressions are there already.
    pub is_same_file: bool,
}

impl Route<'_> {
    pub fn carry_clips(&self, onto: &mut Model) {
        for animation in &self.from.animations {
            let mut tracks = Vec::new();
            let mut left = self.names.to_vec();
            for &leader in self.leaders {
                for track in animation.tracks.iter().rev().filter(|track| track.node == leader) {
                    let columns = track.targets.iter().cloned().zip(0..);
                    let columns = Vec::from_iter(columns.filter(|(name, _)| left.contains(name)));
                    left.retain(|name| !track.targets.contains(name));
                    if !columns.is_empty() {
                        let track = track.with_columns(columns);
                        tracks.extend(
                            self.followers
                                .iter()
                                .map(|&node| crate::model::Track { node, ..track.clone() }),
                        );
                    }
                }
            }
            // Joined with a clip that has its own way to the same motion, it would double that.
            let moves_others = |track: &crate::model::Track| {
                self.followers.contains(&track.node)
                    && track.targets.iter().any(|it| !self.names.contains(it))
            };
            let clashes =
                |own: &Animation| own.name == animation.name && own.tracks.iter().any(moves_others);
            let is_apart = !self.is_same_file && onto.animations.iter().any(clashes);
            let name =
                format!("{}{}", animation.name, if is_apart { " (transferred)" } else { "" });
            let is_same = |own: &&mut Animation| {
                own.name == name && (!self.is_same_file || own.number == animation.number)
            };
            match onto.animations.iter_mut().find(is_same) {
                Some(own) => own.tracks.extend(tracks),
                None if tracks.is_empty() => {}
                None => onto.animations.push(Animation { name, number: None, tracks }),
            }
        }
    }

    /// A model that is no avatar has nowhere to keep expressions, so it gets a target for each.
    pub fn carry_expressions(&self, onto: &mut Model) -> Result<()> {
        for (number, expression) in self.from.expressions.iter().enumerate() {
            let mut shares: Vec<(&str, f32)> = Vec::new();
            for &leader in self.leaders {
                let earlier = shares.len();
                for Bind { target, weight, .. } in
                    expression.binds.iter().filter(|it| it.node == leader)
                {
                    if self.names.contains(target)
                        && shares[..earlier].iter().all(|share| share.0 != target)
                    {
                        shares.push((target, *weight));
                    }
                }
            }
            let is_whole = expression.binds.iter().all(|bind| {
                self.names.contains(&bind.target) || !self.leaders.contains(&bind.node)
            });
            if shares.is_empty() || !(is_whole || self.is_same_file) {
                continue;
            } else if !onto.is_avatar {
                if !onto.target_names().contains(&expression.name.as_str()) {
                    onto.mix_target(&expression.name, &shares)?;
                }
                continue;
            }
            let named = onto.expressions.iter().position(|own| own.name == expression.name);
            let same =
                Some(number).filter(|&number| self.is_same_file && number < onto.expressions.len());
            let place = same.or(named).unwrap_or_else(|| {
                onto.expressions.push(Expression { binds: Vec::new(), ..expression.clone() });
                onto.expressions.len() - 1
            });
            let own = &mut onto.expressions[place];
            let is_on_follower = |bind: &Bind| self.followers.contains(&bind.node);
            let is_asked = expression
                .aliases
                .iter()
                .chain([&expression.name])
                .any(|it| self.asked.contains(&it.as_str()));
            if !self.is_same_file && is_asked {
                own.binds.retain(|bind| !is_on_follower(bind));
            } else if !self.is_same_file
                && own
                    .binds
                    .iter()
                    .any(|bind| is_on_follower(bind) && !self.names.contains(&bind.target))
            {
                continue;
            }
            if own.binds.is_empty() {
                // Exporters write every preset, used or not, so its rules were never chosen.
                own.is_binary = expression.is_binary;
                own.overrides = expression.overrides;
            }
            own.is_edited = true;
            own.binds.retain(|bind| {
                !(self.followers.contains(&bind.node) && self.names.contains(&bind.target))
            });
            for &node in self.followers {
                own.binds.extend(shares.iter().map(|&(target, weight)| Bind {
                    node,
                    target: target.to_owned(),
                    weight,
                }));
            }
        }
        Ok(())
    }
}
