//! Which vertex of a target's shape each of a model's vertices goes to.
//!
//! The files' own numbering should say, but exporters renumber vertices. The faces show when.

use nalgebra::Vector3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Model;
use crate::error::{Error, Result, require_length};
use crate::model::position_key;

const RENUMBERED: Error = Error::Parameter {
    name: "a target's vertices",
    expected: "numbered as the model's are, or its faces listed in the same order; its faces show \
               neither, so export both with the vertex order kept",
    found: None,
};

/// A model in terms of its file's own vertices, whatever seams and parts it has been split into.
struct Numbered {
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    /// The file's vertex for each of the model's.
    numbers: Vec<u32>,
}

/// Where each of the model's vertices, counted through all its parts, is in `shape`.
pub(super) fn goals(model: &Model, shape: &Model) -> Result<Vec<[f32; 3]>> {
    let base = Numbered::of(model);
    let shape = Numbered::of(shape);
    let by_number = || {
        require_length(
            "vertices in the target's shape",
            base.positions.len(),
            shape.positions.len(),
        )
        .map(|()| shape.positions.clone())
    };
    let goals = if base.triangles.is_empty()
        || shape.triangles.is_empty()
        || base.triangles == shape.triangles
    {
        by_number()?
    } else {
        match (by_number(), base.by_corners(&shape)) {
            (Ok(numbered), cornered) if base.has_neighbors_of(&shape) => match cornered {
                // A small or regular mesh can fit both ways.
                Some(cornered) if base.strain(&cornered) < base.strain(&numbered) => cornered,
                _ => numbered,
            },
            (_, Some(cornered)) => cornered,
            (numbered, None) => return numbered.and(Err(RENUMBERED)),
        }
    };
    if base.is_torn_by(&goals) {
        return Err(RENUMBERED);
    }
    Ok(base.numbers.iter().map(|&number| goals[number as usize]).collect())
}

impl Numbered {
    fn of(model: &Model) -> Self {
        let all: Vec<[f32; 3]> = model.meshes().flat_map(|mesh| &mesh.positions).copied().collect();
        let (positions, numbers) = match model.file_order() {
            Some(order) => (crate::model::gather(&all, &order.firsts), order.indices),
            None => (all, (0..model.vertex_count() as u32).collect()),
        };
        let mut triangles = Vec::new();
        let mut first = 0;
        for mesh in model.meshes() {
            let numbers = &numbers[first..];
            triangles
                .extend(mesh.triangles.iter().map(|it| it.map(|corner| numbers[corner as usize])));
            first += mesh.positions.len();
        }
        Self { positions, triangles, numbers }
    }

    fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
    }

    /// Pairs the faces' corners in order, if that sends each vertex to one place.
    fn by_corners(&self, shape: &Self) -> Option<Vec<[f32; 3]>> {
        if self.triangles.len() != shape.triangles.len() {
            return None;
        }
        let mut goals = vec![None; self.positions.len()];
        for (&own, &other) in
            self.triangles.as_flattened().iter().zip(shape.triangles.as_flattened())
        {
            let goal = shape.positions[other as usize];
            if *goals[own as usize].get_or_insert(goal) != goal {
                return None;
            }
        }
        // A vertex that no face uses has nothing to follow.
        Some(goals.iter().zip(&self.positions).map(|(goal, own)| goal.unwrap_or(*own)).collect())
    }

    /// Whether the faces join the same vertices. Polygons may be cut along other diagonals, but
    /// that leaves each corner the two sides that meet there.
    fn has_neighbors_of(&self, shape: &Self) -> bool {
        let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        let [own, other] = [self, shape].map(|it| it.edges().map(sorted).collect::<FxHashSet<_>>());
        let mut kept = vec![0; self.positions.len()];
        for end in own.intersection(&other).flatten() {
            kept[*end as usize] += 1;
        }
        let is_face = |&&[a, b, c]: &&[u32; 3]| a != b && b != c && c != a;
        shape.triangles.iter().filter(is_face).flatten().all(|&corner| kept[corner as usize] >= 2)
    }

    /// How much the edges change.
    fn strain(&self, goals: &[[f32; 3]]) -> f64 {
        let shift = |end: u32| {
            (Vector3::from(goals[end as usize]) - Vector3::from(self.positions[end as usize]))
                .cast::<f64>()
        };
        self.edges().map(|[a, b]| (shift(a) - shift(b)).norm_squared()).sum()
    }

    /// An STL's triangles share no vertices, so shuffling them shows only in that corners which
    /// met no longer do. A few may part, as lips do.
    fn is_torn_by(&self, goals: &[[f32; 3]]) -> bool {
        if self.positions.len() != 3 * self.triangles.len() {
            return false;
        }
        let mut goal_of_place = FxHashMap::default();
        let mut parted = 0;
        for (position, goal) in self.positions.iter().zip(goals) {
            parted +=
                usize::from(*goal_of_place.entry(position_key(position)).or_insert(goal) != goal);
        }
        4 * parted > self.positions.len() - goal_of_place.len()
    }
}
