//! Follows a surface from brick to brick, and stitches the patches into one mesh.

use nalgebra::Vector3;

use super::patch::{NODES, Patch, SIDE, Samples};
use crate::Mesh;
use crate::parallel::{Split, for_chunks, for_pieces};
use crate::solid::volume::{BRICK, Place, Volume, place_of};
use crate::spatial::Pieces;

/// Bricks from which threads pay for waking: to sample and mesh them, and to copy them out.
const WORTH_TRACING: usize = 32;
const WORTH_WRITING: usize = 512;

/// Likewise, the copied vertices to find the originals of.
const WORTH_LINKING: usize = 4096;

const UNVISITED: u32 = u32::MAX;

/// Sets a brick's samples, or returns `false` if the surface is surely not in it. A node on a face
/// must get the same value from both its bricks.
type Fill<'a> = &'a (dyn Fn(Place, &mut Samples) -> bool + Sync);

/// A traced surface. Its memory is kept for the next one.
#[derive(Debug, Default)]
pub(in crate::solid) struct Contour {
    /// Only the first `count` are in use.
    patches: Vec<Patch>,
    count: usize,
    patch_of: Volume<u32>,
    /// Where each patch's items start in the whole surface, and then their totals.
    starts: Vec<Starts>,
    /// One for each of the patches' copied vertices.
    links: Vec<Link>,
    pieces: Pieces,
    /// For each piece of a patch, the volume of the closed surface that it is a part of. A cavity's is negative.
    volumes: Vec<f64>,
    renumbering: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Starts {
    vertex: usize,
    link: usize,
    triangle: usize,
    piece: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    /// The surface's vertex that it is a copy of.
    vertex: u32,
    /// The pieces that the two are in.
    pieces: [u32; 2],
}

/// How a surface is written out.
pub(in crate::solid) struct Finish<'a> {
    /// Closed pieces that hold no more than this are left out, and so are all cavities.
    pub least_volume: f64,
    /// Positions are multiplied by this, and then moved by `offset`.
    pub scale: f32,
    pub offset: Vector3<f32>,
    pub has_colors: bool,
    pub paint: Option<Paint<'a>>,
}

/// Sets any colours at some points of the grid, and adjusts their normals.
type Paint<'a> = &'a (dyn Fn(&[[f32; 3]], &mut [[f32; 4]], &mut [[f32; 3]]) + Sync);

impl Contour {
    /// Finds every closed surface that passes through one of the `seeds`, in a grid of this many bricks.
    pub fn trace(&mut self, bricks: Place, seeds: &[Place], fill: Fill<'_>) {
        self.patch_of.reset(bricks, UNVISITED);
        self.count = 0;
        for &seed in seeds {
            self.visit(seed);
        }
        let mut done = 0;
        while done < self.count {
            let wave = done..self.count;
            done = self.count;
            for_chunks(&mut self.patches[wave.clone()], 1, WORTH_TRACING, |_, patches| {
                let mut samples = [1.0; _];
                for patch in patches {
                    patch.clear();
                    if fill(patch.brick, &mut samples) {
                        close_border(patch.brick, bricks, &mut samples);
                        patch.build(&samples);
                    }
                }
            });
            for number in wave {
                let Patch { brick, exits, .. } = self.patches[number];
                for face in 0..6 {
                    if exits[face / 2][face % 2] {
                        let mut neighbor = brick;
                        neighbor[face / 2] = brick[face / 2] + 2 * (face % 2) - 1;
                        self.visit(neighbor);
                    }
                }
            }
        }
        self.stitch();
    }

    fn visit(&mut self, brick: Place) {
        let index = self.patch_of.index(brick);
        if self.patch_of.items[index] == UNVISITED {
            self.patch_of.items[index] = self.count as u32;
            if self.count == self.patches.len() {
                self.patches.push(Patch::default());
            }
            self.patches[self.count].brick = brick;
            self.count += 1;
        }
    }

    fn stitch(&mut self) {
        let mut total = Starts::default();
        self.starts.clear();
        self.volumes.clear();
        for patch in &self.patches[..self.count] {
            self.starts.push(total);
            total.vertex += patch.own_count;
            total.link += patch.edges.len() - patch.own_count;
            total.triangle += patch.triangles.len();
            total.piece += patch.volumes.len();
            self.volumes.extend(patch.volumes.iter().map(|&volume| f64::from(volume)));
        }
        self.starts.push(total);
        let mut links = std::mem::take(&mut self.links);
        links.resize(total.link, Link::default());
        for_pieces(&mut links[..], WORTH_LINKING, |first, links| self.find_links(first, links));
        self.pieces.reset(total.piece);
        for alike in links.chunk_by(|a, b| a.pieces == b.pieces) {
            self.pieces.join(alike[0].pieces[0] as usize, alike[0].pieces[1] as usize);
        }
        self.links = links;
        for piece in 0..total.piece {
            let root = self.pieces.root(piece);
            if root != piece {
                self.volumes[root] += std::mem::take(&mut self.volumes[piece]);
            }
        }
    }

    /// Sets the links from the one with the number `first` on.
    fn find_links(&self, first: usize, links: &mut [Link]) {
        let mut number = self.starts.partition_point(|starts| starts.link <= first) - 1;
        for (link, index) in links.iter_mut().zip(first..) {
            while self.starts[number + 1].link <= index {
                number += 1;
            }
            let patch = &self.patches[number];
            let copy = patch.own_count + index - self.starts[number].link;
            let (brick, edge) = patch.owner(copy);
            let other = self.patch_of.items[self.patch_of.index(brick)] as usize;
            let owner = &self.patches[other];
            let vertex = owner.edges[..owner.own_count].partition_point(|&own| own < edge);
            *link = Link {
                vertex: (self.starts[other].vertex + vertex) as u32,
                pieces: [
                    self.starts[number].piece as u32 + u32::from(patch.piece_of[copy]),
                    self.starts[other].piece as u32 + u32::from(owner.piece_of[vertex]),
                ],
            };
        }
    }

    /// The volume of the largest closed piece.
    pub fn largest_volume(&self) -> f64 {
        self.volumes.iter().fold(0.0, |most, &volume| most.max(volume))
    }

    /// The summed volume of the closed pieces that hold more than `least`.
    pub fn volume_over(&self, least: f64) -> f64 {
        self.volumes.iter().filter(|&&volume| volume > least).sum()
    }

    /// Replaces a mesh's positions, normals, colours and triangles.
    pub fn write(&mut self, finish: &Finish<'_>, mesh: &mut Mesh) {
        let total = self.starts[self.count];
        mesh.positions.resize(total.vertex, [0.0; 3]);
        mesh.normals.resize(total.vertex, [0.0; 3]);
        mesh.colors.resize(if finish.has_colors { total.vertex } else { 0 }, [0.0; 4]);
        mesh.triangles.resize(total.triangle, [0; 3]);
        let output = Output {
            starts: &self.starts,
            vertices: ((&mut mesh.positions[..], &mut mesh.normals[..]), &mut mesh.colors[..]),
            triangles: &mut mesh.triangles,
        };
        for_chunks(output, 1, WORTH_WRITING, |first, mut rest| {
            let mut numbers = [0; 3 * NODES];
            for patch in &self.patches[first..][..rest.len()] {
                let own;
                (own, rest) = rest.split_at(1);
                if !patch.edges.is_empty() {
                    own.write(patch, self, finish, &mut numbers);
                }
            }
        });
        self.drop_crumbs(finish.least_volume, mesh);
    }

    fn drop_crumbs(&mut self, least_volume: f64, mesh: &mut Mesh) {
        let is_kept =
            |piece: usize, pieces: &mut Pieces| self.volumes[pieces.root(piece)] > least_volume;
        if (0..self.volumes.len()).all(|piece| is_kept(piece, &mut self.pieces)) {
            return;
        }
        self.renumbering.clear();
        let mut kept = 0;
        for (patch, starts) in self.patches[..self.count].iter().zip(&self.starts) {
            for (vertex, &piece) in (starts.vertex..).zip(&patch.piece_of[..patch.own_count]) {
                if is_kept(starts.piece + piece as usize, &mut self.pieces) {
                    mesh.positions[kept] = mesh.positions[vertex];
                    mesh.normals[kept] = mesh.normals[vertex];
                    if !mesh.colors.is_empty() {
                        mesh.colors[kept] = mesh.colors[vertex];
                    }
                    self.renumbering.push(kept as u32);
                    kept += 1;
                } else {
                    self.renumbering.push(u32::MAX);
                }
            }
        }
        mesh.positions.truncate(kept);
        mesh.normals.truncate(kept);
        mesh.colors.truncate(kept);
        mesh.triangles.retain_mut(|triangle| {
            *triangle = triangle.map(|vertex| self.renumbering[vertex as usize]);
            triangle[0] != u32::MAX
        });
    }
}

/// Puts the grid's outermost nodes outside, so that no surface runs off it and stays open.
fn close_border(brick: Place, bricks: Place, samples: &mut Samples) {
    for axis in 0..3 {
        for (is_border, face) in [(brick[axis] == 0, 0), (brick[axis] + 1 == bricks[axis], BRICK)] {
            if is_border {
                for (node, sample) in samples[..NODES].iter_mut().enumerate() {
                    if *sample < 0.0 && place_of(node, [SIDE; 3])[axis] == face {
                        *sample = 0.0;
                    }
                }
            }
        }
    }
}

/// Positions, normals and colours.
type Vertices<'a> = ((&'a mut [[f32; 3]], &'a mut [[f32; 3]]), &'a mut [[f32; 4]]);

/// The part of a mesh that a run of patches fills.
struct Output<'a> {
    /// One more than there are patches.
    starts: &'a [Starts],
    vertices: Vertices<'a>,
    triangles: &'a mut [[u32; 3]],
}

impl Split for Output<'_> {
    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn split_at(self, index: usize) -> (Self, Self) {
        let index = index.min(self.len());
        let [first, middle] = [self.starts[0], self.starts[index]];
        let vertices = self.vertices.split_at(middle.vertex - first.vertex);
        let triangles = self.triangles.split_at_mut(middle.triangle - first.triangle);
        (
            Self { starts: &self.starts[..=index], vertices: vertices.0, triangles: triangles.0 },
            Self { starts: &self.starts[index..], vertices: vertices.1, triangles: triangles.1 },
        )
    }
}

impl Output<'_> {
    /// Fills the output of one patch. `numbers` is room for its vertices' numbers in the surface.
    fn write(self, patch: &Patch, contour: &Contour, finish: &Finish<'_>, numbers: &mut [u32]) {
        let starts = self.starts[0];
        let ((positions, normals), colors) = self.vertices;
        for (out, &position) in positions.iter_mut().zip(&patch.positions) {
            *out = (Vector3::from(position) * finish.scale + finish.offset).into();
        }
        for (out, &[x, y, z, _]) in normals.iter_mut().zip(&patch.normals) {
            *out = [x, y, z];
        }
        // The bricks before this one have triangles at the vertices on its lower faces.
        for before in 1..7 {
            let [x, y, z] = patch.brick;
            let brick = [
                x.wrapping_sub(before & 1),
                y.wrapping_sub(before >> 1 & 1),
                z.wrapping_sub(before >> 2),
            ];
            let Some(number) = contour.patch_of.get(brick).filter(|&number| number != UNVISITED)
            else {
                continue;
            };
            let other = &contour.patches[number as usize];
            let links = &contour.links[contour.starts[number as usize].link..];
            for (link, added) in links.iter().zip(&other.normals[other.own_count..]) {
                if let Some(sum) =
                    normals.get_mut((link.vertex as usize).wrapping_sub(starts.vertex))
                {
                    *sum = [sum[0] + added[0], sum[1] + added[1], sum[2] + added[2]];
                }
            }
        }
        for out in &mut *normals {
            let normal = Vector3::from(*out);
            *out = (normal * normal.norm_squared().max(f32::MIN_POSITIVE).sqrt().recip()).into();
        }
        if let Some(paint) = finish.paint {
            paint(&patch.positions[..patch.own_count], colors, normals);
        }
        let (own, copies) = numbers[..patch.edges.len()].split_at_mut(patch.own_count);
        for (number, vertex) in own.iter_mut().zip(starts.vertex as u32..) {
            *number = vertex;
        }
        for (number, link) in copies.iter_mut().zip(&contour.links[starts.link..]) {
            *number = link.vertex;
        }
        for (out, &[a, b, c]) in self.triangles.iter_mut().zip(&patch.triangles) {
            *out = [numbers[a as usize], numbers[b as usize], numbers[c as usize]];
        }
    }
}
