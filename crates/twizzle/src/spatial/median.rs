//! Cutting a set of points in two across a direction, which matching and sampling both rest on.

/// Points from which a cut's two halves are worth a thread each.
pub(crate) const WORTH_THREADS: usize = 8192;

/// A point that remembers which one it was.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tagged {
    pub point: [f32; 3],
    pub tag: u32,
}

#[inline(always)]
pub(crate) fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// An integer that sorts as the float does.
#[inline(always)]
fn sortable(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) as u32 >> 1) as i32
}

/// Copies `items` to `out` with the `count` that have the lowest `key` first.
#[inline]
pub(crate) fn cut<T: Copy>(
    items: &[T],
    count: usize,
    key: impl Fn(&T) -> f32,
    out: &mut [T],
    scratch: &mut Vec<i32>,
) {
    if count == 0 || count >= items.len() {
        return out.copy_from_slice(items);
    }
    // Finding the threshold among bare keys moves far less memory than sorting the items would.
    scratch.clear();
    scratch.extend(items.iter().map(|item| sortable(key(item))));
    scratch.extend_from_within(..);
    let (keys, copy) = scratch.split_at_mut(items.len());
    let (lower, &mut threshold, _) = copy.select_nth_unstable(count);
    let mut ties = lower.iter().filter(|&&key| key == threshold).count();
    let mut low = 0;
    let mut high = count;
    for (item, &key) in items.iter().zip(&*keys) {
        let tie = (key == threshold) & (ties > 0);
        let is_low = (key < threshold) | tie;
        out[std::hint::select_unpredictable(is_low, low, high)] = *item;
        ties -= usize::from(tie);
        low += usize::from(is_low);
        high += usize::from(!is_low);
    }
}

/// The axis along which the points spread most, going by a sample of them.
#[inline]
pub(crate) fn widest_axis(items: &[Tagged]) -> usize {
    let mut low = [f32::MAX; 3];
    let mut high = [f32::MIN; 3];
    for item in items.iter().step_by(items.len() / 64 + 1) {
        for axis in 0..3 {
            (low[axis], high[axis]) =
                (low[axis].min(item.point[axis]), high[axis].max(item.point[axis]));
        }
    }
    let [x, y, z] = [0, 1, 2].map(|axis| high[axis] - low[axis]);
    if x >= y && x >= z { 0 } else { 2 - usize::from(y >= z) }
}

/// Puts the item of this rank along an axis in its place, with the lower ones before it.
pub(crate) fn select(items: &mut [Tagged], rank: usize, axis: usize) {
    items.select_nth_unstable_by(rank, |a, b| a.point[axis].total_cmp(&b.point[axis]));
}
