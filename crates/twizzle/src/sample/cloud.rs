//! A cloud thinned or filled out.

use nalgebra::{Matrix3, Vector3};

use super::job::{EMPTY, Job};
use super::rng::Rng;
use super::shares::Shares;
use super::surface::{Between, cloud_of, unit};
use super::thin::{candidates_for, central, choose};
use crate::error::Result;
use crate::parallel::{join, tabulate};
use crate::spatial::median::Tagged;
use crate::spatial::{NEIGHBORS, Tree};
use crate::{Bounds, Mesh};

/// Thins or fills out a cloud to the job's count, and estimates any normals that it lacks.
pub(super) fn sample(cloud: &Mesh, job: &mut Job<'_>) -> Result<Mesh> {
    let Job { count, seed, .. } = *job;
    let bounds = cloud.bounds().ok_or(EMPTY)?;
    let have = cloud.positions.len();
    let plain = |cloud: Mesh| Mesh {
        positions: cloud.positions,
        normals: cloud.normals,
        colors: cloud.colors,
        ..Mesh::default()
    };
    if count > have {
        return filled_out(with_normals(plain(cloud.clone())), job);
    }
    // Scans are dense near the scanner. Equal cells of space even that out, and equal counts then smooth it.
    let even =
        one_for_each_cell(&cloud.positions, bounds, (have / 4).clamp(count, 4 * count), seed);
    let chosen = choose(job, even.len(), count, |candidate| {
        cloud.positions[even[candidate as usize] as usize]
    })?;
    Ok(with_normals(plain(cloud.gather(&crate::model::gather(&even, &chosen)))))
}

/// Cuts space into `cells` boxes of about one size that all hold points, and picks each one's central point.
fn one_for_each_cell(points: &[[f32; 3]], bounds: Bounds, cells: usize, seed: u64) -> Vec<u32> {
    const BITS: u32 = 21;
    let scale = f64::from(1 << BITS) / (2.0 * f64::from(bounds.radius())).max(f64::MIN_POSITIVE);
    let mut along_curve = tabulate(points.len(), |index| {
        let steps = [0, 1, 2].map(|axis| {
            (((f64::from(points[index as usize][axis]) - f64::from(bounds.min[axis])) * scale)
                as u64)
                .min((1 << BITS) - 1)
        });
        (spread_bits(steps[0]) << 2 | spread_bits(steps[1]) << 1 | spread_bits(steps[2]), index)
    });
    sort(&mut along_curve);

    // Along a Z-order curve, the higher the bit in which neighbours differ, the larger the boxes that they part.
    let mut borders = tabulate(points.len() - 1, |before| {
        let level =
            (along_curve[before as usize].0 ^ along_curve[before as usize + 1].0).leading_zeros();
        // Chance decides between borders of one level.
        (
            u64::from(
                level << 24 | (Rng::new(seed, before).fraction() * super::rng::FRACTIONS) as u32,
            ),
            before + 1,
        )
    });
    if (1..points.len()).contains(&cells) {
        borders.select_nth_unstable(cells - 1);
    }
    let mut starts: Vec<u32> = borders
        .iter()
        .take(cells.saturating_sub(1))
        .map(|border| border.1)
        .chain([0, points.len() as u32])
        .collect();
    starts.sort_unstable();
    tabulate(cells, |cell| {
        let members =
            &along_curve[starts[cell as usize] as usize..starts[cell as usize + 1] as usize];
        central(
            &members
                .iter()
                .map(|&(_, tag)| Tagged { point: points[tag as usize], tag })
                .collect::<Vec<_>>(),
        )
    })
}

/// Sorts, with a thread for each half of a long list.
fn sort(items: &mut [(u64, u32)]) {
    /// Below this, cutting in half costs more than a thread saves.
    const WORTH_HALVING: usize = 1 << 17;
    if items.len() < WORTH_HALVING {
        return crate::sorting::sort_numbered(items);
    }
    let (low, _, high) = items.select_nth_unstable(items.len() / 2);
    join(true, || sort(low), || sort(high));
}

/// Puts two zeros after each of 21 bits.
fn spread_bits(value: u64) -> u64 {
    let steps = [
        (32, 0x1F_0000_0000_FFFF),
        (16, 0x1F_0000_FF00_00FF),
        (8, 0x100F_00F0_0F00_F00F),
        (4, 0x10C3_0C30_C30C_30C3),
        (2, 0x1249_2492_4924_9249),
    ];
    steps.into_iter().fold(value, |value, (shift, mask)| (value | value << shift) & mask)
}

/// Keeps every point, and adds others between neighbours, most where the gaps are widest.
fn filled_out(cloud: Mesh, job: &mut Job<'_>) -> Result<Mesh> {
    let Job { count, seed, .. } = *job;
    let have = cloud.positions.len();
    let tree = Tree::new(&cloud.positions);
    let nearest = tabulate(have, |index| tree.nearest(cloud.positions[index as usize], index));
    let areas = nearest.iter().map(|found| {
        found.iter().rev().map(|other| other.0).find(|square| square.is_finite()).unwrap_or(0.0)
    });
    // A stray point's neighbours are far away, and must not draw a streak toward it.
    // Areas are never negative, so their bits are in their order.
    let mut bits: Vec<i32> = areas.clone().map(|area| area.to_bits() as i32).collect();
    let widest = 4.0 * f64::from(f32::from_bits(*bits.select_nth_unstable(have * 9 / 10).1 as u32));
    let shares =
        Shares::new(areas.map(f64::from).map(|area| if area > widest { 0.0 } else { area }));

    let candidates = candidates_for(count - have);
    let place = |candidate: u32| {
        let mut rng = Rng::new(seed, candidate);
        let Some(shares) = &shares else {
            return Between { corners: [candidate % have as u32; 3], weights: [1.0, 0.0, 0.0] };
        };
        let own = shares.item(candidate, candidates, &mut rng);
        let [a, b] = [(); 2]
            .map(|()| nearest[own][(rng.fraction() * NEIGHBORS.min(have - 1) as f32) as usize].1);
        Between { corners: [own as u32, a, b], weights: rng.corner_weights() }
    };
    let chosen = choose(job, candidates, count - have, |candidate| {
        place(candidate).mix(&cloud.positions).unwrap_or_default()
    })?;
    Ok(cloud_of(&tabulate(count, |index| {
        let between = (index as usize)
            .checked_sub(have)
            .map_or(Between { corners: [index; 3], weights: [1.0, 0.0, 0.0] }, |added| {
                place(chosen[added])
            });
        (
            between.mix(&cloud.positions).unwrap_or_default(),
            mixed_normal(&cloud, between),
            between.mix(&cloud.colors).unwrap_or([1.0; 4]),
        )
    })))
}

/// Neighbours' normals may face either way.
fn mixed_normal(cloud: &Mesh, between: Between) -> [f32; 3] {
    let normals =
        between.corners.map(|corner| Vector3::from(cloud.normals[corner as usize]).cast::<f64>());
    unit(
        normals
            .iter()
            .zip(between.weights)
            .map(|(normal, weight)| normal * f64::from(weight).copysign(normal.dot(&normals[0])))
            .sum(),
    )
    .unwrap_or_default()
}

/// Each missing normal is the direction in which the point's neighbours spread least, turned away
/// from the cloud's middle.
pub(crate) fn with_normals(mut cloud: Mesh) -> Mesh {
    let Some(bounds) = cloud.bounds().filter(|_| cloud.normals.is_empty()) else { return cloud };
    let tree = Tree::new(&cloud.positions);
    let wide = |index: u32| Vector3::from(cloud.positions[index as usize]).cast::<f64>();
    cloud.normals = tabulate(cloud.positions.len(), |index| {
        let offsets = tree
            .nearest(cloud.positions[index as usize], index)
            .map(|(_, other)| wide(other) - wide(index));
        let sum: Vector3<f64> = offsets.iter().sum();
        let spread = offsets.iter().map(|offset| offset * offset.transpose()).sum::<Matrix3<f64>>()
            - sum * sum.transpose() / (NEIGHBORS + 1) as f64;
        // Inverse iteration, with the adjugate, which needs no inverse to exist.
        let [x, y, z] =
            [0, 1, 2].map(|column| spread.column(column) / spread.trace().max(f64::MIN_POSITIVE));
        let adjugate = Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
        let least = adjugate * (adjugate * adjugate.column(adjugate.diagonal().imax()));
        let outward = wide(index) - bounds.center().coords.cast();
        unit(least * 1_f64.copysign(least.dot(&outward)))
            .or(unit(outward))
            .unwrap_or([0.0, 1.0, 0.0])
    });
    cloud
}
