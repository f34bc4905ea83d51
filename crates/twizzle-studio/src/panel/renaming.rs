//! Keeps later edits and the pose true when an edit's targets get other names.

use std::collections::BTreeMap;

use twizzle::blend::Split;
use twizzle_io::project::{Edit, Project};

/// For when the edit with this number has been changed from `old`.
pub fn follow_names(project: &mut Project, number: usize, old: &Edit) {
    if matches!(old, Edit::Transfer { .. }) {
        // Only the work itself shows which targets it now gives.
        return project.weights.clear();
    }
    let names = names_made(old).into_iter().zip(names_made(&project.edits[number]));
    for (from, to) in names.filter(|(from, to)| from != to) {
        for later in number + 1..project.edits.len() {
            let old = project.edits[later].clone();
            match &mut project.edits[later] {
                Edit::Split { target, .. }
                | Edit::Drop { target }
                | Edit::Rename { target, .. }
                    if *target == from =>
                {
                    target.clone_from(&to)
                }
                Edit::Mix { weights, .. } => rename(weights, &from, &to),
                _ => continue,
            }
            follow_names(project, later, &old);
        }
        rename(&mut project.weights, &from, &to);
    }
}

fn rename(weights: &mut BTreeMap<String, f32>, from: &str, to: &str) {
    if let Some(weight) = weights.remove(from) {
        weights.insert(to.to_owned(), weight);
    }
}

fn names_made(edit: &Edit) -> Vec<String> {
    match edit.clone() {
        Edit::Add { name, .. }
        | Edit::Bake { name, .. }
        | Edit::Mix { name, .. }
        | Edit::Rename { name, .. } => vec![name],
        Edit::Split { target, left, right, .. } => {
            let usual = Split::of(&target);
            vec![left.unwrap_or(usual.left), right.unwrap_or(usual.right)]
        }
        Edit::Drop { .. } | Edit::Transfer { .. } => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use twizzle_io::project::Project;

    #[test]
    fn a_new_name_reaches_a_split_and_its_halves() {
        let project = |first: &str, rest: &str| -> Project {
            let edits = format!(
                "{{ kind = 'mix', name = '{first}', weights = {{}} }}, {{ kind = 'split', target = '{rest}' }}"
            );
            let text = format!(
                "version = 1\ninput = [{{ shape = 'face' }}]\nedit = [{edits}]\nweights.{rest}Left = 1"
            );
            text.parse().unwrap()
        };
        let mut renamed = project("grin", "beam");
        super::follow_names(&mut renamed, 0, &project("beam", "beam").edits[0]);
        assert_eq!(renamed, project("grin", "grin"));
    }
}
