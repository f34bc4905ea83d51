use std::sync::Arc;

use super::drivers::Route;
use super::follower::Follower;
use super::options::Options;
use super::placement::Placement;
use super::surface::Surface;
use super::turning::Patch;
use super::{Vector, anchors};
use crate::blend::with_normal_deltas;
use crate::error::{Error, Result, require, require_all_finite, require_length, require_positive};
use crate::model::Target;
use crate::parallel::{map, tabulate};
use crate::{Bounds, Mesh, Model, Part};

/// The default reach, as a share of the diagonal of the parts that move.
const REACH: f32 = 0.25;

/// The share of the reach within which a vertex follows fully.
const FULLY: f32 = 0.4;

/// Offsets under this share of the diagonal are only rounding.
const NEGLIGIBLE: f32 = 1e-6;

/// Motions under this share of a target's longest are left out, to keep it sparse.
const DUST: f32 = 1e-4;

/// The most runs that the targets are shared out in. Each has buffers of its own.
const MOST_RUNS: usize = 8;

/// One model's vertices, tied to the surface of another that has morph targets.
///
/// ```
/// use twizzle::transfer::{Options, Transfer};
/// use twizzle::{Axis, Deformer, Model, shapes};
///
/// let mut head = Model::from(shapes::sphere(1.0, 32, 16)?);
/// head.bake_target("nod", &Deformer::bend_rate(0.5, Axis::Y)?)?;
/// let mut hood = Model::from(shapes::sphere(1.1, 45, 20)?);
/// Transfer::bind(&head, &hood, &Options::default())?.apply(&mut hood)?;
/// assert_eq!(hood.target_names(), ["nod"]);
/// # Ok::<(), twizzle::Error>(())
/// ```
pub struct Transfer<'a> {
    from: &'a Model,
    /// The parts that make the surface.
    leaders: Vec<&'a Part>,
    surface: Surface,
    /// Those of the surface's points that anything stands off.
    patches: Vec<(u32, Patch)>,
    ties: Vec<Tie>,
    /// For each part that follows, its number and the tie of each vertex.
    followers: Vec<(usize, Vec<u32>)>,
    placement: Placement,
    gap: f64,
    is_same_file: bool,
}

/// How one point follows the surface.
#[derive(Clone, Copy, Default)]
struct Tie {
    corners: [u32; 3],
    /// They sum to under 1 where the point is far off.
    weights: [f32; 3],
    offset: Vector,
}

impl<'a> Transfer<'a> {
    /// Ties each vertex of `onto` to the surface of `from`, both with all weights at zero. For parts
    /// of one model, pass a clone as `from` and name the parts that follow.
    ///
    /// # Errors
    /// [`Error::Apart`] if no vertex is within reach.
    pub fn bind(from: &'a Model, onto: &Model, options: &Options) -> Result<Self> {
        let onto_parts = Vec::from_iter(onto.all_parts());
        let follows = onto.parts_called(&options.onto_parts)?;
        let numbers = Vec::from_iter((0..follows.len()).filter(|&part| follows[part]));
        let meshes = Vec::from_iter(numbers.iter().map(|&part| &onto_parts[part].mesh));
        require(
            meshes.iter().any(|mesh| !mesh.positions.is_empty()),
            "the model that gets the targets",
            "one with vertices",
        )?;
        require(
            !meshes.iter().any(|mesh| mesh.has_splats()),
            "the model that gets the targets",
            "other than Gaussian splats, whose shapes no target can change",
        )?;

        let mut leaders = Vec::from_iter(&from.parts);
        let mut leads = from.parts_called(&options.from_parts)?.into_iter();
        let is_chosen = !options.from_parts.is_empty() || options.onto_parts.is_empty();
        leaders.retain(|part| {
            let is_follower = || {
                numbers
                    .iter()
                    .any(|&it| onto_parts[it].name == part.name && onto_parts[it].mesh == part.mesh)
            };
            leads.next() == Some(true) && (is_chosen || !is_follower())
        });
        require(
            leaders.iter().any(|part| !part.mesh.targets.is_empty()),
            "the model or parts to take targets from",
            "given morph targets",
        )?;
        let Some(surface) = Surface::new(&Vec::from_iter(leaders.iter().map(|part| &part.mesh)))
        else {
            return Err(Error::Parameter {
                name: "the model to take targets from",
                expected: "a surface, with triangles",
                found: None,
            });
        };
        let size = surface.moving.size().norm();
        let reach = options.reach.unwrap_or(REACH * size);
        require_positive("the reach", &[reach])?;

        let placement = if options.fit {
            Placement::fitted(from, onto, &surface, &meshes)
        } else {
            Placement::as_stored(from, onto)
        };
        let mut follower = Follower::new(&meshes, &placement);
        let anchors = anchors::choose(&surface, &mut follower, reach);
        let distance =
            anchors.iter().fold(f32::INFINITY, |least, anchor| least.min(anchor.distance));
        if distance >= reach {
            let own = meshes.iter().filter_map(|mesh| mesh.bounds()).reduce(Bounds::union);
            return Err(Error::Apart {
                distance,
                sizes: [size, own.map_or(0.0, |own| own.size().norm())],
            });
        }

        let mut radii = vec![0_f32; surface.points.len()];
        let mut ties = Vec::new();
        for (anchor, point) in anchors.iter().zip(&follower.points) {
            let near = ((1.0 - anchor.distance / reach) / (1.0 - FULLY)).clamp(0.0, 1.0);
            let near = if near > 0.0 { near * near * (3.0 - 2.0 * near) } else { 0.0 };
            let offset = point - surface.position(anchor);
            let stands_off = near > 0.0 && offset.norm() > NEGLIGIBLE * size;
            let corners = surface.corners(anchor);
            for &corner in if stands_off { &corners[..] } else { &[] } {
                radii[corner as usize] = radii[corner as usize].max(offset.norm());
            }
            let offset = if stands_off { offset } else { Vector::zeros() };
            ties.push(Tie { corners, weights: anchor.weights.map(|weight| weight * near), offset });
        }
        let patches = tabulate(radii.len(), |point| {
            let radius = Some(radii[point as usize]).filter(|&radius| radius > 0.0)?;
            Some((point, Patch::new(&surface, point, radius)?))
        });
        let mut rest = &follower.point_of[..];
        let followers = numbers.iter().zip(&meshes).map(|(&part, mesh)| {
            (part, rest.split_off(..mesh.positions.len()).unwrap_or_default().to_vec())
        });
        Ok(Self {
            followers: followers.collect(),
            patches: patches.into_iter().flatten().collect(),
            is_same_file: from
                .document
                .as_ref()
                .zip(onto.document.as_ref())
                .is_some_and(|(a, b)| Arc::ptr_eq(a, b)),
            from,
            leaders,
            surface,
            gap: anchors.iter().map(|it| f64::from(it.distance / size)).sum::<f64>()
                / anchors.len() as f64,
            ties,
            placement,
        })
    }

    /// How many vertices are out of reach and stay still, and how many there are.
    pub fn far_vertices(&self) -> [usize; 2] {
        let all = self.followers.iter().flat_map(|(_, ties)| ties);
        [
            all.clone().filter(|&&tie| self.ties[tie as usize].weights == [0.0; 3]).count(),
            all.count(),
        ]
    }

    /// The vertices' mean distance from the surface, as a share of the diagonal of the parts that move.
    pub fn gap(&self) -> f64 {
        self.gap
    }

    /// How many times larger the model that gets the targets was found to be. It is 1 without [`Options::fit`].
    pub fn scale(&self) -> f64 {
        self.placement.scale.recip()
    }

    /// Gives the model that was bound all the targets, in place of any with the same names. Their
    /// default weights, clips and expressions go with them. A part that none moves is left alone.
    ///
    /// Its own clips and expressions stay as they are where they move other targets of those parts.
    /// A model that is no VRM cannot hold expressions, so it gets one more target for each. Returns
    /// how many of the targets move anything.
    pub fn apply(&self, onto: &mut Model) -> Result<usize> {
        self.apply_named(&[], onto)
    }

    /// Likewise for some targets, by name or number, and for those of any expressions named. Those
    /// expressions replace the model's own.
    pub fn apply_named(&self, names: &[&str], onto: &mut Model) -> Result<usize> {
        let parts = Vec::from_iter(onto.all_parts());
        for (part, ties) in &self.followers {
            let count = parts.get(*part).map_or(0, |part| part.mesh.positions.len());
            require_length("vertices", ties.len(), count)?;
        }
        let asked = names;
        let names = self.targets_among(asked)?;
        let mut by_part = vec![Vec::new(); self.followers.len()];
        let runs = map(names.chunks(names.len().div_ceil(MOST_RUNS).max(1)).collect(), |run| {
            self.carry(run)
        });
        let mut moving = 0;
        for targets in runs.into_iter().flatten() {
            moving += usize::from(targets.iter().any(|target| !target.vertices.is_empty()));
            for (list, target) in by_part.iter_mut().zip(targets) {
                require_all_finite("transferred delta", &target.positions)?;
                list.push(target);
            }
        }
        // Toon faces leave their normals still on purpose.
        let has_normals = self
            .leaders
            .iter()
            .flat_map(|part| &part.mesh.targets)
            .any(|it| !it.normals.is_empty());
        let mut given = vec![None; parts.len()];
        for (&(part, _), targets) in self.followers.iter().zip(by_part) {
            let mesh = &parts[part].mesh;
            let is_needed = moving == 0
                || targets.iter().any(|target| !target.vertices.is_empty())
                || mesh.targets.iter().any(|own| names.contains(&own.name));
            if is_needed {
                given[part] =
                    Some(if has_normals { with_normal_deltas(mesh, targets) } else { targets });
            }
        }
        let followers = attach(onto, given)?;
        let route = Route {
            from: self.from,
            leaders: &self.leading_nodes(),
            followers: &followers,
            names: &names,
            asked,
            is_same_file: self.is_same_file,
        };
        route.carry_clips(onto);
        route.carry_expressions(onto).map(|()| moving)
    }

    /// The leaders' targets that these names mean, or all of them for no names.
    fn targets_among(&self, names: &[&str]) -> Result<Vec<String>> {
        let blend = self.from.blend_of_names();
        let mut wanted = Vec::new();
        for name in names {
            wanted.extend(blend.targets_behind(blend.target(name)?));
        }
        let is_led = |name: &&str| {
            self.leaders.iter().flat_map(|part| &part.mesh.targets).any(|it| it.name == *name)
        };
        let all = self.from.target_names().into_iter().filter(is_led);
        let chosen = Vec::from_iter(
            all.filter(|name| names.is_empty() || wanted.contains(name)).map(str::to_owned),
        );
        require(!chosen.is_empty(), "the targets", "among those of the parts that are followed")?;
        Ok(chosen)
    }

    /// The nodes that have targets, by how much of the follower hangs on them.
    fn leading_nodes(&self) -> Vec<Option<usize>> {
        let mut loads = vec![0.0; self.surface.points.len()];
        for tie in &self.ties {
            loads[tie.corners[0] as usize] += f64::from(tie.weights.iter().sum::<f32>());
        }
        let mut points = self.surface.point_of.iter();
        let mut load = |part: &&Part| {
            -points
                .by_ref()
                .take(part.mesh.positions.len())
                .map(|&it| loads[it as usize])
                .sum::<f64>()
        };
        let mut nodes = Vec::new();
        for part in crate::sorting::ascending(&mut self.leaders.iter().map(&mut load)) {
            let Part { mesh, source, .. } = self.leaders[part];
            if !mesh.targets.is_empty() && !nodes.contains(&source.node()) {
                nodes.push(source.node());
            }
        }
        nodes
    }

    /// For each name, a target for each follower.
    fn carry(&self, names: &[String]) -> Vec<Vec<Target>> {
        let surface = &self.surface;
        let back = self.placement.back();
        let mut deltas = vec![Vector::zeros(); surface.points.len()];
        // Zero for a point that is still, and otherwise the place of its turn.
        let mut turn_of = vec![0; surface.points.len()];
        let mut turns = vec![[Vector::zeros(); 3]; 2];
        let carry_one = |name: &String| {
            deltas.fill(Vector::zeros());
            turn_of.fill(0);
            turns.truncate(2);
            let mut weight = None;
            let mut point_of = &surface.point_of[..];
            for Part { mesh, .. } in &self.leaders {
                let point_of = point_of.split_off(..mesh.positions.len()).unwrap_or_default();
                for target in mesh.targets.iter().filter(|target| target.name == *name) {
                    weight.get_or_insert(target.weight);
                    for (vertex, delta) in target.deltas() {
                        deltas[point_of[vertex as usize] as usize] = delta.into();
                        turn_of[point_of[vertex as usize] as usize] = 1;
                    }
                }
            }
            let longest = deltas.iter().fold(0.0, |most, delta| delta.norm_squared().max(most));
            for (point, patch) in &self.patches {
                let point = *point as usize;
                if patch.rim.iter().fold(turn_of[point], |any, &it| any | turn_of[it as usize]) != 0
                    && let Some(turn) = patch.turn(surface, point, &deltas)
                {
                    turn_of[point] = turns.len() as u32;
                    turns.push(turn);
                }
            }
            let of_follower = |(_, ties): &(usize, Vec<u32>)| {
                let mut target = Target {
                    name: name.clone(),
                    weight: weight.unwrap_or(0.0),
                    ..Target::default()
                };
                for (&tie, vertex) in ties.iter().zip(0..) {
                    let Tie { corners, weights, offset } = &self.ties[tie as usize];
                    if corners.iter().fold(0, |any, &it| any | turn_of[it as usize]) == 0 {
                        continue;
                    }
                    let mut delta = Vector::zeros();
                    for (&corner, &weight) in corners.iter().zip(weights) {
                        let [x, y, z] = &turns[turn_of[corner as usize] as usize];
                        delta +=
                            (deltas[corner as usize] + x * offset.x + y * offset.y + z * offset.z)
                                * weight;
                    }
                    if delta.norm_squared() > DUST * DUST * longest {
                        target.vertices.push(vertex);
                        target.positions.push((back * delta).into());
                    }
                }
                target
            };
            self.followers.iter().map(of_follower).collect()
        };
        names.iter().map(carry_one).collect()
    }
}

/// Adds the targets, and empty ones to the other parts of the same glTF nodes, which must all have
/// the same. Returns the nodes.
fn attach(onto: &mut Model, given: Vec<Option<Vec<Target>>>) -> Result<Vec<Option<usize>>> {
    let mut nodes = Vec::from_iter(
        onto.all_parts()
            .zip(&given)
            .filter(|(_, it)| it.is_some())
            .map(|(part, _)| part.source.node()),
    );
    nodes.sort_unstable();
    nodes.dedup();
    let empty =
        |it: &Target| Target { name: it.name.clone(), weight: it.weight, ..Target::default() };
    let blanks = Vec::from_iter(given.iter().flatten().take(1).flatten().map(empty));
    for (Part { mesh, source, .. }, given) in onto.all_parts_mut().zip(given) {
        let is_sibling = source.node().is_some() && nodes.binary_search(&source.node()).is_ok();
        let targets = given.unwrap_or_else(|| {
            let own = |blank: &Target| {
                let own = mesh.targets.iter().find(|own| own.name == blank.name).unwrap_or(blank);
                Target { weight: blank.weight, ..own.clone() }
            };
            blanks.iter().filter(|_| is_sibling).map(own).collect()
        });
        *mesh = targets.into_iter().try_fold(std::mem::take(mesh), Mesh::with_target)?;
    }
    Ok(nodes)
}
