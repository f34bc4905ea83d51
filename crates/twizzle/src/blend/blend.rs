use std::collections::HashMap;
use std::ops::Range;

use nalgebra::Vector3;

use super::layer::{Direction, Layer, Position, Source, TILE};
use super::normals::{linear_change, tilts};
use super::paint::Paint;
use super::weights::Wiring;
use super::{Clip, Handle, Weights};
use crate::deform::VerticesMut;
use crate::error::{Result, require_length};
use crate::model::{Animation, Bind, Target};
use crate::names::find;
use crate::{Bounds, Mesh, Model};

/// A model's morph targets, ready to evaluate. It never changes, so threads can share it.
///
/// Its vertices are those of all the model's parts, end to end.
///
/// ```
/// use twizzle::{Blend, Mesh, Model, model::Target};
///
/// let lift = Target::new("lift", &[[0.0, 2.0, 0.0]], &[], &[])?;
/// let blend = Blend::new(&Model::from(Mesh::cloud(vec![[0.0; 3]])?.with_target(lift)?));
/// let mut weights = blend.weights();
/// let mut positions = [[0.0; 3]];
/// weights.set(blend.target("lift")?, 0.5)?;
/// blend.apply(&weights, &mut positions)?;
/// assert_eq!(positions, [[0.0, 1.0, 0.0]]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blend {
    names: Vec<String>,
    pub(super) defaults: Weights,
    clips: Vec<Clip>,
    /// Positions, normals and tangents. Where only some parts have one, the others get zeros.
    pub(super) base: Mesh,
    base_bounds: Option<Bounds>,
    layers: [Layer; 3],
    /// Changes of the tangent planes, from targets that have no normal deltas.
    tilts: [Layer; 2],
    /// The slot of each target of each part.
    pub(super) part_slots: Vec<Vec<usize>>,
    /// For each part whose targets change its colours or UVs.
    paints: HashMap<usize, Paint>,
    /// The box round each slot's position deltas, and zero.
    reaches: Vec<Bounds>,
    part_ends: Vec<usize>,
}

/// What one slot does to one vertex, at weight 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Delta {
    /// The vertex.
    pub vertex: u32,
    /// Its weight's place in [`Weights::slots`].
    pub slot: u32,
    /// The change of position.
    pub position: [f32; 3],
    /// The change of normal.
    pub normal: [f32; 3],
    /// Two changes of the tangent plane, if the target came without normal deltas. Sum each by
    /// weight as the others, and add the cross product of the two sums to the normal.
    pub tilt: [[f32; 3]; 2],
}

impl Blend {
    /// Prepares a model's targets and weight animations. Under targets that have no normal
    /// deltas, the normals follow the faces.
    pub fn new(model: &Model) -> Self {
        let names: Vec<String> = model.target_names().into_iter().map(str::to_owned).collect();
        let handles: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
        let mut slots = HashMap::new();
        let mut slots_of = vec![Vec::new(); names.len()];
        let mut defaults = Vec::new();
        let mut targets = Vec::new();
        let mut part_ends = Vec::new();
        let mut first = 0;
        let mut part_slots = Vec::new();
        for part in &model.parts {
            let mut own_slots = Vec::new();
            for (target, tilts) in
                part.mesh.targets.iter().zip(tilts(&part.mesh, &part.mesh.targets))
            {
                let slot =
                    *slots.entry((part.source.node(), target.name.as_str())).or_insert_with(|| {
                        slots_of[handles[target.name.as_str()]].push(defaults.len());
                        defaults.push(target.weight);
                        defaults.len() - 1
                    });
                own_slots.push(slot);
                targets.push((slot, first, target, tilts));
            }
            part_slots.push(own_slots);
            first += part.mesh.positions.len();
            part_ends.push(first);
        }

        type List = fn(&Target) -> &[[f32; 3]];
        let lists: [List; 3] =
            [|target| &target.positions, |target| &target.normals, |target| &target.tangents];
        let layers = lists.map(|list| {
            let sources = targets.iter().map(|(slot, first, target, _)| Source {
                slot: *slot,
                first: *first,
                vertices: &target.vertices,
                deltas: list(target),
            });
            Layer::new(first, defaults.len(), sources)
        });
        let tilts = [0, 1].map(|tangent| {
            let sources = targets.iter().map(|(slot, first, _, tilts)| Source {
                slot: *slot,
                first: *first,
                vertices: &tilts.vertices,
                deltas: &tilts.changes[tangent],
            });
            Layer::new(first, defaults.len(), sources)
        });
        let paints = model.meshes().zip(&part_slots).enumerate();
        let paints = paints
            .filter_map(|(part, (mesh, slots))| Some((part, Paint::of(mesh, slots)?)))
            .collect();
        let mut reaches =
            vec![Bounds { min: Default::default(), max: Default::default() }; defaults.len()];
        for (slot, _, target, _) in &targets {
            reaches[*slot] =
                Bounds::of(&target.positions).into_iter().fold(reaches[*slot], Bounds::union);
        }
        let clips = model.animations.iter().map(|Animation { name, tracks, .. }| {
            let bound = tracks.iter().map(|track| {
                (
                    track.clone(),
                    track
                        .targets
                        .iter()
                        .map(|name| slots.get(&(track.node, name.as_str())).copied())
                        .collect(),
                )
            });
            Clip { name: name.clone(), tracks: bound.collect(), slot_count: defaults.len() }
        });
        let clips = clips
            .filter(|clip| clip.tracks.iter().any(|(_, slots)| slots.iter().any(Option::is_some)))
            .collect();
        let mut wiring =
            Wiring { slots_of, expressions: model.expressions.clone(), binds: Vec::new() };
        for expression in &model.expressions {
            let slot =
                |bind: &Bind| Some((*slots.get(&(bind.node, bind.target.as_str()))?, bind.weight));
            wiring.binds.push(expression.binds.iter().filter_map(slot).collect());
        }
        let base = Mesh {
            positions: joined(model, |mesh| &mesh.positions),
            normals: joined(model, |mesh| &mesh.normals),
            tangents: joined(model, |mesh| &mesh.tangents),
            ..Mesh::default()
        };
        Self {
            names,
            defaults: Weights::new(defaults, wiring),
            clips,
            base_bounds: base.bounds(),
            base,
            layers,
            tilts,
            part_slots,
            paints,
            reaches,
            part_ends,
        }
    }

    /// The targets' names, each once.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Every target's handle, in the order of [`names`](Self::names).
    pub fn targets(&self) -> impl ExactSizeIterator<Item = Handle> + use<> {
        (0..self.names.len()).map(Handle)
    }

    /// A VRM's expressions that move any target, by name. Presets have VRM 1.0's names.
    pub fn expressions(&self) -> impl Iterator<Item = (&str, Handle)> {
        let all = self.defaults.wiring().expressions.iter().zip(self.names.len()..);
        all.filter(|(expression, _)| !expression.binds.is_empty())
            .map(|(expression, number)| (expression.name.as_str(), Handle(number)))
    }

    /// The target or expression with this name or, failing that, the target with this number. The
    /// error suggests close names.
    ///
    /// Where a target and an expression share a name, it means the expression if that moves this
    /// very target, so that the file's rules apply.
    pub fn target(&self, name: &str) -> Result<Handle> {
        let is_target = self.names.iter().any(|known| known == name);
        let expression = self.defaults.wiring().expressions.iter().position(|expression| {
            (expression.name == name || expression.aliases.iter().any(|alias| alias == name))
                && (!is_target || expression.binds.iter().any(|bind| bind.target == name))
        });
        if let Some(number) = expression {
            return Ok(Handle(self.names.len() + number));
        }
        let mut names = Vec::from_iter(self.names.iter().map(String::as_str));
        let targets = names.len();
        names.extend(self.expressions().map(|(name, _)| name));
        find("morph target", name, &names, targets).map(Handle)
    }

    /// The model's animations of weights.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The clip with this name or, failing that, this number.
    pub fn clip(&self, name: &str) -> Result<&Clip> {
        self.clip_index(name).map(|index| &self.clips[index])
    }

    /// That clip's place among the [`clips`](Self::clips).
    pub fn clip_index(&self, name: &str) -> Result<usize> {
        find(
            "weight clip",
            name,
            &Vec::from_iter(self.clips.iter().map(Clip::name)),
            self.clips.len(),
        )
    }

    /// The weights that the model has when nothing animates it.
    pub fn weights(&self) -> Weights {
        self.defaults.clone()
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.base.positions.len()
    }

    /// Which of the vertices belong to each of the model's parts.
    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        self.part_ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }

    /// Writes every vertex's position. This costs a copy, and what the non-zero weights touch.
    pub fn apply(&self, weights: &Weights, out: &mut [[f32; 3]]) -> Result<()> {
        self.apply_to_vertices(weights, VerticesMut { positions: out, ..Default::default() })
    }

    /// Like [`apply`](Self::apply), and writes unit normals and tangents into the buffers for them
    /// that are not empty. The model must have those.
    pub fn apply_to_vertices(&self, weights: &Weights, out: VerticesMut<'_>) -> Result<()> {
        let base = &self.base;
        let weights = self.slots(weights)?;
        require_length("output positions", base.positions.len(), out.positions.len())?;
        require_length(
            "output normals",
            if out.normals.is_empty() { 0 } else { base.normals.len() },
            out.normals.len(),
        )?;
        require_length(
            "output tangents",
            if out.tangents.is_empty() { 0 } else { base.tangents.len() },
            out.tangents.len(),
        )?;
        self.write(weights, 0, out);
        Ok(())
    }

    /// Fills the lists with the vertices from a tile's first on.
    pub(super) fn write(&self, weights: &[f32], tile: usize, out: VerticesMut<'_>) {
        let base = &self.base;
        self.layers[0].apply(weights, tile, &base.positions, out.positions, Position);
        if !out.normals.is_empty() && self.has_tilts() {
            self.layers[1].apply_with_tilts(&self.tilts, weights, tile, &base.normals, out.normals);
        } else if !out.normals.is_empty() {
            self.layers[1].apply(weights, tile, &base.normals, out.normals, Direction);
        }
        if !out.tangents.is_empty() {
            self.layers[2].apply(weights, tile, &base.tangents, out.tangents, Direction);
        }
    }

    /// The parts whose targets change their colours or UVs, in no order.
    pub fn painted_parts(&self) -> impl Iterator<Item = usize> {
        self.paints.keys().copied()
    }

    /// Replaces `colors` and `uvs` with those of one of the [`painted_parts`](Self::painted_parts),
    /// or with nothing where it has none.
    pub fn paint(
        &self,
        weights: &Weights,
        part: usize,
        colors: &mut Vec<[f32; 4]>,
        uvs: &mut Vec<[f32; 2]>,
    ) -> Result<()> {
        let weights = self.slots(weights)?;
        colors.clear();
        uvs.clear();
        if let Some(paint) = self.paints.get(&part) {
            paint.apply(weights, colors, uvs);
        }
        Ok(())
    }

    /// Whether any [`Delta`] has a tilt.
    pub fn has_tilts(&self) -> bool {
        self.tilts.iter().any(|layer| !layer.is_empty())
    }

    /// A box that holds every vertex under these weights, found without visiting any.
    pub fn bounds(&self, weights: &Weights) -> Result<Option<Bounds>> {
        let reaches = self
            .reaches
            .iter()
            .zip(self.slots(weights)?)
            .map(|(reach, &weight)| [reach.min.coords * weight, reach.max.coords * weight]);
        let (low, high) = reaches
            .fold((Vector3::zeros(), Vector3::zeros()), |(low, high), [a, b]| {
                (low + a.inf(&b), high + a.sup(&b))
            });
        Ok(self.base_bounds.map(|Bounds { min, max }| {
            let rounding = Vector3::repeat(
                1e-5 * (high - low).amax() + 1e-6 * min.coords.amax().max(max.coords.amax()),
            );
            Bounds { min: min + low - rounding, max: max + high + rounding }
        }))
    }

    /// Everything that the targets do, by vertex and then by slot. [`shader`](Self::shader) packs it for a GPU.
    pub fn deltas(&self) -> impl Iterator<Item = Delta> {
        (0..self.vertex_count().div_ceil(TILE)).flat_map(|tile| {
            let mut deltas = std::collections::BTreeMap::new();
            type Field = fn(&mut Delta) -> &mut [f32; 3];
            let fields: [(&Layer, Field); 4] = [
                (&self.layers[0], |delta| &mut delta.position),
                (&self.layers[1], |delta| &mut delta.normal),
                (&self.tilts[0], |delta| &mut delta.tilt[0]),
                (&self.tilts[1], |delta| &mut delta.tilt[1]),
            ];
            for (layer, field) in fields {
                layer.for_each_in(tile, |vertex, slot, axis, value| {
                    let empty = Delta { vertex: vertex as u32, slot, ..Delta::default() };
                    field(deltas.entry((vertex, slot)).or_insert(empty))[axis] = value;
                });
            }
            deltas.into_values().map(|mut delta| {
                if delta.tilt != [[0.0; 3]; 2] {
                    delta.normal =
                        linear_change(self.base.normals[delta.vertex as usize], delta.tilt).into();
                }
                delta
            })
        })
    }

    /// The memory that the deltas take, in bytes.
    #[doc(hidden)] // for tests and benchmarks
    pub fn delta_bytes(&self) -> usize {
        self.layers.iter().chain(&self.tilts).map(Layer::bytes).sum()
    }

    pub(super) fn slots<'a>(&self, weights: &'a Weights) -> Result<&'a [f32]> {
        require_length("weights", self.reaches.len(), weights.slots.len()).map(|()| weights.slots())
    }
}

fn joined<const N: usize>(model: &Model, list: fn(&Mesh) -> &Vec<[f32; N]>) -> Vec<[f32; N]> {
    let padded = |mesh| {
        list(mesh).iter().copied().chain(std::iter::repeat([0.0; N])).take(mesh.positions.len())
    };
    if model.meshes().all(|mesh| list(mesh).is_empty()) {
        Vec::new()
    } else {
        model.meshes().flat_map(padded).collect()
    }
}
