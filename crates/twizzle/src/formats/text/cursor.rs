//! Reading text by lines and words. Any of the three line ends ends a line.

use super::numbers::{is_missing_value, parse_decimal};
use super::quoted;
use crate::formats::error::{Place, ReadError, Result};

/// Bytes that one thread parses at a time.
const CHUNK: usize = 1 << 18;

pub(in crate::formats) type Word<'a> = &'a [u8];

/// A place in a text. It sees everything before it, so it can tell its line when it has to.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The next byte. The text's end reads as a line end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    /// Steps over `byte` if it is next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.text.get(self.at) == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// Steps over `text` if it is next.
    #[inline(always)]
    pub fn eat_text(&mut self, text: &[u8]) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Steps over the bytes that `wanted` accepts, within the line.
    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Word<'a> {
        let rest = self.rest();
        let length = rest
            .iter()
            .position(|&byte| !wanted(byte) || matches!(byte, b'\n' | b'\r'))
            .unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    #[inline]
    pub fn at_line_end(&self) -> bool {
        matches!(self.peek(), b'\n' | b'\r')
    }

    /// Control characters count as blanks, which covers the end-of-file mark of old editors.
    #[inline]
    pub fn skip_blanks(&mut self) {
        self.take_while(|byte| byte <= b' ');
    }

    #[inline]
    pub fn skip_blank_lines(&mut self) {
        while !self.is_done() && self.peek() <= b' ' {
            self.at += 1;
        }
    }

    /// The next word on this line, or nothing at its end.
    #[inline]
    pub fn word(&mut self) -> Word<'a> {
        self.skip_blanks();
        self.take_while(|byte| byte > b' ')
    }

    /// The rest of this line, trimmed. The cursor goes to the next.
    #[inline]
    pub fn line(&mut self) -> Word<'a> {
        let rest = self.rest();
        let length = if self.at_line_end() {
            0
        } else {
            memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
        };
        self.at += length;
        self.eat(b'\r');
        self.eat(b'\n');
        rest[..length].trim_ascii()
    }

    /// A number, if the text goes on with one. What follows it is the caller's to check.
    #[inline]
    pub fn leading_number(&mut self) -> Option<f64> {
        let (value, length) = fast_float2::parse_partial(self.rest()).ok()?;
        self.at += length;
        Some(value)
    }

    /// The next word as a number, which is known to fit an `f32`.
    #[inline(always)]
    pub fn number(&mut self) -> Result<f64> {
        self.read_number(|_| None)
    }

    /// Like [`number`](Self::number), but NaN and infinity pass: scanners write them for a value
    /// that they lack.
    #[inline(always)]
    pub fn measurement(&mut self) -> Result<f64> {
        self.read_number(|word| is_missing_value(word).then_some(f64::NAN))
    }

    /// The next word as a number that fits an `f32`, with either decimal mark, or else whatever
    /// `otherwise` makes of it.
    #[inline(always)]
    fn read_number(&mut self, otherwise: fn(Word<'_>) -> Option<f64>) -> Result<f64> {
        self.skip_blanks();
        let start = *self;
        match self.leading_number() {
            Some(value)
                if (self.peek() <= b' ' || self.peek() == b'\\') && (value as f32).is_finite() =>
            {
                Ok(value)
            }
            _ => {
                *self = start;
                self.read_unusual_number(otherwise)
            }
        }
    }

    #[cold]
    fn read_unusual_number(&mut self, otherwise: fn(Word<'_>) -> Option<f64>) -> Result<f64> {
        let word = self.word();
        otherwise(word).map_or_else(|| self.finite(parse_decimal(word), || word), Ok)
    }

    /// A whole number with an optional sign. What follows it is the caller's to check.
    #[inline]
    pub fn leading_integer(&mut self) -> Option<i64> {
        let negative = self.eat(b'-');
        let mut digits = 0;
        let mut value = 0_i64;
        for digit in
            self.rest().iter().map(|byte| byte.wrapping_sub(b'0')).take_while(|&digit| digit < 10)
        {
            (digits, value) = (digits + 1, value.wrapping_mul(10).wrapping_add(digit.into()));
        }
        self.at += digits;
        (1..=18).contains(&digits).then_some(if negative { value.wrapping_neg() } else { value })
    }

    /// The lines from here to `end`.
    pub fn up_to(self, end: &Self) -> Self {
        Self { text: &self.text[..end.at], at: self.at }
    }

    /// Cuts the rest into runs of whole lines, each of which ends on a line that `may_end` accepts.
    pub fn chunks(mut self, may_end: impl Fn(Word<'a>) -> bool) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let start = self.at;
            self.at = (start + CHUNK).min(self.text.len());
            self.line();
            while !self.is_done() && !may_end(self.line()) {}
            (start < self.at).then(|| Self { text: &self.text[..self.at], at: start })
        })
    }

    /// Counted from 1. This reads all the text so far, so it is for errors only.
    pub fn line_number(&self) -> usize {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &self.text[..self.at]);
        1 + ends.filter(|&end| !self.text[end..].starts_with(b"\r\n")).count()
    }

    /// The last line of the whole text that has anything on it.
    pub fn last_line(&self) -> Self {
        Self { text: self.text, at: self.text.trim_ascii_end().len() }
    }

    #[cold]
    pub fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        Place::Line(self.line_number()).error(cause)
    }

    /// `value` if it fits an `f32`, or else an error that quotes the `word` that it came from.
    #[inline(always)]
    pub fn finite(&self, value: Option<f64>, word: impl FnOnce() -> Word<'a>) -> Result<f64> {
        value
            .filter(|&value| (value as f32).is_finite())
            .ok_or_else(|| self.bad_number(value, word()))
    }

    #[cold]
    fn bad_number(self, value: Option<f64>, word: Word<'a>) -> ReadError {
        self.error(match value {
            Some(value) if value.is_finite() => {
                format!("{} is too large: the limit is 3.4e38", quoted(word))
            }
            Some(_) => format!("{} is not a finite number", quoted(word)),
            None if word.is_empty() => "a number is missing".to_owned(),
            None => format!("{} is not a number", quoted(word)),
        })
    }
}
