//! From several steps to a stack, each measured on what the ones before it leave.

use nalgebra::Vector3;

use super::error::StepError;
use super::key::RANGE;
use super::probes::Probes;
use super::step::Step;
use super::value::{Length, Value};
use crate::deform::Kind;
use crate::{Deform, Deformer, Mesh, Model};

/// What counts as the model when a step is measured after others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Its true deformed surface, for a model that will be refined.
    Surface,
    /// Its deformed vertices, for a model that keeps its triangles.
    Vertices,
}

/// A deformer, and its step with everything that was measured filled in.
type Placed = (Deformer, Step);

impl Step {
    /// The stack for a model, and each step with everything that was measured filled in, both in
    /// the order that they apply.
    ///
    /// A step's defaults and percentages mean the model as the steps before it leave it. But steps
    /// in a row whose percentage ranges lie side by side on one axis each act on their own part,
    /// in whichever order they are given.
    ///
    /// ```
    /// use twizzle::deform::{Extent, Step};
    /// use twizzle::{Deform, Model, shapes::Bar};
    ///
    /// let rod = Model::from(Bar::new([0.1, 6.0, 0.1]).mesh()?);
    /// let steps = ["bend:90,range=0%..50%".parse()?, "bend:-90,range=50%..100%".parse()?];
    /// let (stack, _chosen) = Step::place_all(&steps, &rod, Extent::Surface)?;
    /// let mut tip = [[0.0; 3]];
    /// stack.apply(&[[0.0, 3.0, 0.0]], &mut tip)?;
    /// assert!((tip[0][0] - 12.0 / std::f32::consts::PI).abs() < 1e-4); // an S
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place_all(
        mut steps: &[Self],
        model: &Model,
        extent: Extent,
    ) -> Result<(Vec<Deformer>, Vec<Self>), StepError> {
        let mut placed = Vec::new();
        let mut stand_in: Option<StandIn> = None;
        while !steps.is_empty() {
            let group = next_group(steps, stand_in.as_ref().map_or(model, |it| &it.cloud))?;
            steps = &steps[group.len()..];
            let mut stack = Vec::new();
            for (deformer, step) in group {
                let deformer = step.weighted(deformer, model).map_err(|cause| step.blame(cause))?;
                stack.push(deformer.clone());
                placed.push((deformer, step));
            }
            if !steps.is_empty() {
                stand_in.get_or_insert_with(|| StandIn::new(model, extent)).deform(&stack)?;
            }
        }
        Ok(placed.into_iter().unzip())
    }

    fn blame(&self, cause: StepError) -> StepError {
        StepError::InStack { step: self.to_string(), cause: cause.into() }
    }

    fn percentages(&self) -> Option<[f64; 2]> {
        // A path takes its part away from where the others are.
        match *self.get(RANGE.name).filter(|_| self.kind != Kind::Path)? {
            Value::Range([Length::Percent(low), Length::Percent(high)]) => Some([low, high]),
            _ => None,
        }
    }
}

/// Points on the model, deformed as far as the steps have been placed.
struct StandIn {
    probes: Probes,
    cloud: Model,
}

impl StandIn {
    fn new(model: &Model, extent: Extent) -> Self {
        let probes = match extent {
            Extent::Surface => Probes::on(model),
            Extent::Vertices => Probes::default(),
        };
        let positions =
            probes.extend(model.meshes().flat_map(|mesh| &mesh.positions).copied().collect());
        Self { cloud: model.with_only(Mesh { positions, ..Mesh::default() }), probes }
    }

    fn deform(&mut self, stack: &[Deformer]) -> Result<(), crate::Error> {
        let at_probes = |weights: &[f32]| {
            let weights = self.probes.extend(weights.as_chunks::<1>().0.to_vec()).into_flattened();
            // A path may have repeated the cloud.
            weights.repeat(self.cloud.vertex_count() / weights.len().max(1))
        };
        let stack: Vec<_> = stack.iter().map(|step| step.reweighted(at_probes)).collect();
        stack.deform(&mut self.cloud)
    }
}

/// Steps whose percentage ranges overlap, in the order given.
struct Section {
    range: [f64; 2],
    steps: Vec<Placed>,
}

impl Section {
    fn overlaps(&self, [low, high]: [f64; 2]) -> bool {
        low < self.range[1] && self.range[0] < high
    }

    /// A step carries all that lies past its moving end, so that must be deformed first. Sections
    /// that hold their lower end go from the top down, those that hold their upper end from the
    /// bottom up, and one that holds its middle, and so carries both, goes last.
    fn turn(&self) -> (u8, f64) {
        let [low, high] = self.steps[0].0.axis().range();
        let slack = 1e-4 * (high - low);
        if low > -slack {
            (0, -self.range[0])
        } else if high < slack {
            (1, self.range[0])
        } else {
            (2, 0.0)
        }
    }
}

/// The first step, or all those from the first on that lie side by side, in the order to apply them.
fn next_group(steps: &[Step], model: &Model) -> Result<Vec<Placed>, StepError> {
    let first = steps[0].measure(model).map_err(|cause| steps[0].blame(cause))?;
    let sections = side_by_side(steps, model, first.0.axis().direction());
    if sections.len() < 2 {
        return Ok(vec![first]);
    }
    let mut group: Vec<Placed> = sections.into_iter().flat_map(|section| section.steps).collect();
    for (deformer, _) in &mut group[1..] {
        deformer.is_beside_previous = true;
    }
    Ok(group)
}

/// The leading steps that have percentage ranges along `direction`, in sections by their turns.
fn side_by_side(steps: &[Step], model: &Model, direction: Vector3<f32>) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for step in steps {
        let Some(range) = step.percentages() else { break };
        // A fault is reported when the step's own turn comes.
        let Ok((deformer, mut chosen)) = step.measure(model) else { break };
        let overlapped = sections.iter().filter(|section| section.overlaps(range));
        let is_on_shifted_part = overlapped
            .flat_map(|section| &section.steps)
            .any(|(_, step)| step.kind.description().shifts_along_axis);
        if is_on_shifted_part || (deformer.axis().direction() - direction).norm() > 1e-6 {
            break;
        }
        let mut merged = Section { range, steps: Vec::new() };
        for section in sections.extract_if(.., |section| section.overlaps(range)) {
            merged.range =
                [merged.range[0].min(section.range[0]), merged.range[1].max(section.range[1])];
            merged.steps.extend(section.steps);
        }
        // The percentages stay, so that the printed steps are side by side too.
        chosen.values.set(RANGE.name, step.get(RANGE.name).cloned());
        merged.steps.push((deformer, chosen));
        sections
            .insert(sections.partition_point(|section| section.turn() <= merged.turn()), merged);
    }
    sections
}
