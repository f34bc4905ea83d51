//! Making targets from those that a model has, and renaming and removing them.

use super::{Blend, with_normal_deltas};
use crate::error::{Result, require, require_fractions, require_of};
use crate::model::{Bind, Target};
use crate::names::find;
use crate::{Bounds, Mesh, Model, Part};

/// A model counts as centred on zero if its middle is within this share of its width from there.
const CENTRED: f32 = 0.15;

/// How [`Model::split_target`] divides a target.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// The name of the half on the character's own left.
    pub left: String,
    /// The name of the other half.
    pub right: String,
    /// The width over which one fades into the other, as a share of the width that moves. Default: 0.2.
    pub softness: f32,
}

impl Split {
    /// Into `smileLeft` and `smileRight`, for `smile`.
    pub fn of(name: &str) -> Self {
        Self { left: format!("{name}Left"), right: format!("{name}Right"), softness: 0.2 }
    }
}

impl Model {
    /// Adds a morph target that does what these targets and expressions do together, replacing any
    /// of the same name.
    ///
    /// ```
    /// # use twizzle::{Axis, Deformer, Model, blend::Split, shapes};
    /// # let mut face = Model::from(shapes::sphere(1.0, 16, 8)?);
    /// # face.bake_target("smile", &Deformer::bend_rate(0.5, Axis::X)?)?;
    /// # face.bake_target("blink", &Deformer::taper_rate(0.1, Axis::Y)?)?;
    /// face.mix_target("beam", &[("smile", 1.0), ("blink", 0.4)])?;
    /// face.split_target("blink", &Split::of("blink"))?;
    /// face.remove_target("blink", &["blinkLeft", "blinkRight"])?;
    /// face.rename_target("smile", "grin")?;
    /// assert_eq!(face.target_names(), ["grin", "beam", "blinkLeft", "blinkRight"]);
    /// # Ok::<(), twizzle::Error>(())
    /// ```
    pub fn mix_target(&mut self, name: &str, mix: &[(&str, f32)]) -> Result<()> {
        require(!name.is_empty(), "a target's name", "more than nothing")?;
        let blend = self.blend_of_names();
        let mut weights = blend.weights();
        for &(name, weight) in mix {
            weights.set(blend.target(name)?, weight)?;
        }
        let mut targets = Vec::new();
        for (part, slots) in self.all_parts().zip(&blend.part_slots) {
            let weights = Vec::from_iter(slots.iter().map(|&slot| weights.slots()[slot]));
            targets.push(mixed(name, &part.mesh, &weights)?);
        }
        self.attach(targets)
    }

    /// Adds a target's left and right halves, which sum to it. The middle is at zero on X, unless the
    /// parts that move lie well off that.
    pub fn split_target(&mut self, name: &str, split: &Split) -> Result<()> {
        let name = self.target_called(name)?;
        require_fractions("the softness", &[split.softness])?;
        require(split.left != split.right, "the halves' names", "different")?;
        self.require_free(&split.left)?;
        self.require_free(&split.right)?;
        let (middle, half_width) = self.middle_of(&name);
        let leftward = if self.faces_backward { -1.0 } else { 1.0 };
        let band = (2.0 * half_width * split.softness).max(f32::MIN_POSITIVE);
        for mesh in self.all_parts_mut().map(|part| &mut part.mesh) {
            let Some(whole) = target_in(mesh, &name) else { continue };
            let lefts = Vec::from_iter(mesh.positions.iter().map(|position| {
                let across = (0.5 + leftward * (position[0] - middle) / band).clamp(0.0, 1.0);
                across * across * (3.0 - 2.0 * across)
            }));
            let rights = Vec::from_iter(lefts.iter().map(|left| 1.0 - left));
            let halves = [masked(&split.left, whole, &lefts), masked(&split.right, whole, &rights)];
            mesh.targets.extend(halves);
        }
        Ok(())
    }

    /// Gives a target a name that none has. Clips and expressions still drive it.
    pub fn rename_target(&mut self, name: &str, new_name: &str) -> Result<()> {
        let name = self.target_called(name)?;
        if name != new_name {
            self.require_free(new_name)?;
            for target in self.all_parts_mut().flat_map(|part| &mut part.mesh.targets) {
                if target.name == name {
                    target.name = new_name.to_owned();
                }
            }
            self.hand_over(&name, &[new_name.to_owned()]);
        }
        Ok(())
    }

    /// Removes a target. Its default weight, clips and expressions pass to each of `heirs`, such as
    /// its halves. Returns the names of the clips and expressions that moved it.
    pub fn remove_target(&mut self, name: &str, heirs: &[&str]) -> Result<Vec<String>> {
        let name = self.target_called(name)?;
        let heirs =
            heirs.iter().map(|heir| self.target_called(heir)).collect::<Result<Vec<_>>>()?;
        require(!heirs.contains(&name), "a target's heirs", "other targets")?;
        for mesh in self.all_parts_mut().map(|part| &mut part.mesh) {
            let weight = target_in(mesh, &name).map_or(0.0, Target::weight);
            mesh.targets.retain(|target| target.name != name);
            for heir in mesh.targets.iter_mut().filter(|target| heirs.contains(&target.name)) {
                heir.weight += weight;
            }
        }
        Ok(self.hand_over(&name, &heirs))
    }

    /// Makes what drives one target drive others instead, and returns its names.
    fn hand_over(&mut self, name: &str, heirs: &[String]) -> Vec<String> {
        let mut users = Vec::new();
        for animation in &mut self.animations {
            let mut is_user = false;
            for track in &mut animation.tracks {
                let Some(own) = track.targets.iter().position(|known| known == name) else {
                    continue;
                };
                let width = track.targets.len();
                is_user |= track.values[own..].iter().step_by(width).any(|&value| value != 0.0);
                let mut columns = Vec::from_iter(track.targets.iter().cloned().zip(0..));
                for heir in heirs {
                    match track.targets.iter().position(|known| known == heir) {
                        Some(column) => {
                            for row in track.values.chunks_mut(width) {
                                row[column] += row[own];
                            }
                        }
                        None => columns.push((heir.clone(), own)),
                    }
                }
                columns.remove(own);
                *track = track.with_columns(columns);
            }
            users.extend(is_user.then(|| animation.name.clone()));
        }
        for expression in &mut self.expressions {
            let old = Vec::from_iter(expression.binds.extract_if(.., |bind| bind.target == name));
            for bind in &old {
                let inherit = |heir: &String| Bind { target: heir.clone(), ..*bind };
                expression.binds.extend(heirs.iter().map(inherit));
            }
            expression.is_edited |= !old.is_empty();
            users.extend((!old.is_empty()).then(|| expression.name.clone()));
        }
        users
    }

    /// The name of the target with this name or number.
    pub fn target_called(&self, name: &str) -> Result<String> {
        let names = self.target_names();
        let is_expression = !names.contains(&name) && self.expression_names().contains(&name);
        require_of(
            &name,
            !is_expression,
            "the name",
            "a target's, and not an expression's; mix that into a target first",
        )?;
        find("morph target", name, &names, names.len()).map(|place| names[place].to_owned())
    }

    fn require_free(&self, name: &str) -> Result<()> {
        let is_free =
            !name.is_empty() && self.all_parts().all(|part| target_in(&part.mesh, name).is_none());
        require_of(&name, is_free, "a target's new name", "one that no other has")
    }

    /// A blend with no vertices, which only resolves names and rules. It has the hidden parts too.
    pub(crate) fn blend_of_names(&self) -> Blend {
        let bare = |part: &Part| {
            let names = part.mesh.targets.iter().map(|target| target.name.clone());
            let targets = names.map(|name| Target { name, ..Target::default() }).collect();
            Part { source: part.source.clone(), ..Mesh { targets, ..Mesh::default() }.into() }
        };
        let parts = self.all_parts().map(bare).collect();
        Blend::new(&Self { expressions: self.expressions.clone(), ..Self::new(parts) })
    }

    /// The plane of symmetry on X, and how far from it the target reaches.
    fn middle_of(&self, name: &str) -> (f32, f32) {
        let moving = Vec::from_iter(self.meshes().filter_map(|mesh| {
            Some((mesh, target_in(mesh, name).filter(|target| !target.vertices.is_empty())?))
        }));
        let bounds = moving.iter().filter_map(|(mesh, _)| mesh.bounds()).reduce(Bounds::union);
        let Some(bounds) = bounds else { return (0.0, 0.0) };
        let zero = -self.origin[0] as f32;
        let is_centred = (bounds.center().x - zero).abs() <= CENTRED * bounds.size().x;
        let middle = if is_centred { zero } else { bounds.center().x };
        let length = |delta: [f32; 3]| nalgebra::Vector3::from(delta).norm();
        let longest = moving
            .iter()
            .flat_map(|(_, target)| target.deltas())
            .fold(0.0, |most, (_, delta)| length(delta).max(most));
        let mut reach = 0_f32;
        for (mesh, target) in moving {
            // Exporters leave dust all over the body.
            for (vertex, _) in target.deltas().filter(|&(_, delta)| length(delta) > 0.01 * longest)
            {
                reach = reach.max((mesh.positions[vertex as usize][0] - middle).abs());
            }
        }
        (middle, reach)
    }
}

impl Blend {
    /// The names of the targets that a handle moves.
    pub(crate) fn targets_behind(&self, handle: super::Handle) -> Vec<&str> {
        let wiring = self.defaults.wiring();
        match handle.0.checked_sub(self.names().len()) {
            Some(number) => {
                wiring.expressions[number].binds.iter().map(|bind| bind.target.as_str()).collect()
            }
            None => vec![&self.names()[handle.0]],
        }
    }
}

fn target_in<'a>(mesh: &'a Mesh, name: &str) -> Option<&'a Target> {
    mesh.targets.iter().find(|target| target.name == name)
}

/// The sum of a mesh's targets, each by its weight.
fn mixed(name: &str, mesh: &Mesh, weights: &[f32]) -> Result<Target> {
    let mut lists = [(); 3].map(|()| Vec::<[f32; 3]>::new());
    lists[0].resize(mesh.positions.len(), [0.0; 3]);
    let mut attributes: Vec<crate::model::Attribute> = Vec::new();
    let mut lacks_normals = false;
    for (target, &weight) in mesh.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0)
    {
        lacks_normals |= target.normals.is_empty() && !target.vertices.is_empty();
        for (sums, deltas) in
            lists.iter_mut().zip([&target.positions, &target.normals, &target.tangents])
        {
            for (&vertex, delta) in target.vertices.iter().zip(deltas) {
                sums.resize(mesh.positions.len(), [0.0; 3]);
                let sum = &mut sums[vertex as usize];
                *sum = [0, 1, 2].map(|axis| sum[axis] + weight * delta[axis]);
            }
        }
        for change in &target.attributes {
            let place = attributes
                .iter()
                .position(|known| known.name == change.name)
                .unwrap_or_else(|| {
                    attributes.push(change.clone());
                    attributes.last_mut().into_iter().for_each(|new| new.values.fill(0.0));
                    attributes.len() - 1
                });
            for (sum, value) in attributes[place].values.iter_mut().zip(&change.values) {
                *sum += f64::from(weight) * value;
            }
        }
    }
    let [positions, normals, tangents] = &lists;
    let needs_normals = lacks_normals && !normals.is_empty();
    let normals = if lacks_normals { &[][..] } else { normals };
    let target = Target { attributes, ..Target::new(name, positions, normals, tangents)? };
    Ok(if needs_normals { with_normal_deltas(mesh, vec![target]).remove(0) } else { target })
}

/// A target that moves each vertex by its share of the way.
fn masked(name: &str, whole: &Target, shares: &[f32]) -> Target {
    let mut lists = whole.dense(shares.len());
    for list in &mut lists {
        for (delta, share) in list.iter_mut().zip(shares) {
            *delta = delta.map(|value| value * share);
        }
    }
    let mut attributes = whole.attributes.clone();
    for change in &mut attributes {
        for (values, &share) in change.values.chunks_mut(change.width).zip(shares) {
            for value in values {
                *value *= f64::from(share);
            }
        }
    }
    let [positions, normals, tangents] = &lists;
    Target { attributes, ..Target::sparse(name.to_owned(), [positions, normals, tangents]) }
}
