//! Keeps a lattice's shape when its number of points changes.

use std::collections::BTreeMap;

/// A control point, and how far it is shifted.
type Move = ([usize; 3], [f64; 3]);

/// Interpolates the moves, one point more or fewer at a time. Adding a point in this way is a Bézier
/// curve's degree elevation, which leaves the shape exactly as it was.
pub fn resampled(moves: &[Move], from: [usize; 3], to: [usize; 3]) -> Vec<Move> {
    let mut moves = BTreeMap::from_iter(moves.iter().copied());
    for axis in 0..3 {
        let mut count = from[axis];
        while count != to[axis] {
            let next = if count < to[axis] { count + 1 } else { count - 1 };
            for (old, offset) in std::mem::take(&mut moves) {
                for index in 0..next {
                    let place = (index * (count - 1)) as f64 / (next - 1) as f64;
                    let share = 1.0 - (place - old[axis] as f64).abs();
                    if share > 0.0 {
                        let mut point = old;
                        point[axis] = index;
                        let sum = moves.entry(point).or_default();
                        *sum = [0, 1, 2].map(|side| sum[side] + share * offset[side]);
                    }
                }
            }
            count = next;
        }
    }
    moves.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use twizzle::deform::{Extent, Step, Value};
    use twizzle::{Deform, Model};

    #[test]
    fn more_points_give_the_same_shape() {
        let coarse: Step = "lattice:1,move=0/2/1/0.5/0/0,move=1/1/2/0/-0.3/0.8".parse().unwrap();
        let Some(Value::Moves(moves)) = coarse.get("move") else { panic!("it has moves") };
        let mut fine: Step = "lattice:1,size=5/3/4".parse().unwrap();
        fine.set("move", Some(Value::Moves(super::resampled(moves, [3; 3], [5, 3, 4])))).unwrap();
        let [coarse, fine] = [coarse, fine].map(|step| {
            let mut ball = Model::from(twizzle::shapes::sphere(1.0, 12, 6).unwrap());
            Step::place_all(&[step], &ball, Extent::Surface).unwrap().0.deform(&mut ball).unwrap();
            ball.parts[0].mesh.positions().as_flattened().to_vec()
        });
        assert!(coarse.iter().zip(fine).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}
