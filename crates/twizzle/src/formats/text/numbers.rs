//! Numbers as other programs and locales spell them.

/// A number with a decimal point or a decimal comma.
pub(in crate::formats) fn parse_decimal(word: &[u8]) -> Option<f64> {
    let text = str::from_utf8(word).ok()?;
    fast_float2::parse(text.replacen(',', ".", 1).replace('\u{2212}', "-")).ok()
}

/// Whether this is NaN or infinity, as C libraries, R, pandas or a database print them.
pub(in crate::formats) fn is_missing_value(word: &[u8]) -> bool {
    let word = word.to_ascii_lowercase();
    let word = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(&word);
    let starts: [&[u8]; 5] = [b"nan(", b"1.#inf", b"1.#ind", b"1.#qnan", b"1.#snan"];
    matches!(word, b"nan" | b"inf" | b"infinity" | b"na" | b"n/a" | b"<na>" | b"null" | b"none")
        || starts.iter().any(|start| word.starts_with(start))
}
