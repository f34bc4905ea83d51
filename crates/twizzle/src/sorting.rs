//! One sort for all the short lists, since each type that is sorted costs build time.

/// The places of `keys` from the lowest to the highest. Equal ones keep their order.
pub(crate) fn ascending(keys: &mut dyn Iterator<Item = f64>) -> Vec<usize> {
    let mut numbered: Vec<(u64, u32)> = Vec::new();
    for key in keys {
        // A negative float's bits run backwards.
        let bits = key.to_bits();
        numbered.push((
            if key.is_sign_negative() { !bits } else { bits | 1 << 63 },
            numbered.len() as u32,
        ));
    }
    sort_numbered(&mut numbered);
    numbered.iter().map(|&(_, place)| place as usize).collect()
}

#[inline(never)]
pub(crate) fn sort_numbered(items: &mut [(u64, u32)]) {
    items.sort_unstable();
}

#[cfg(test)]
mod tests {
    #[test]
    fn negative_keys_come_first_and_ties_keep_their_order() {
        assert_eq!(
            super::ascending(&mut [2.0, -1.0, 2.0, f64::NEG_INFINITY, 0.0].into_iter()),
            [3, 1, 4, 0, 2]
        );
    }
}
