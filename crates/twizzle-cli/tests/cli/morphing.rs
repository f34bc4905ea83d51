//! `twizzle morph`.
