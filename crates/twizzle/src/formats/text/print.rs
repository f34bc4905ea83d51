//! Writing numbers as text.

use std::io::{self, Write};
use std::ops::Range;

use crate::Model;
use crate::model::shortest_sum;
use crate::parallel::pipeline;

/// Rows that one thread prints at a time.
const CHUNK: usize = 1 << 13;

/// Bytes that are enough for most lines of three numbers.
const TYPICAL_ROW: usize = 48;

/// Writes what `print(row, buffer)` makes for each row, in order.
pub(in crate::formats) fn write_rows(
    out: &mut dyn Write,
    rows: usize,
    print: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    write_runs(out, rows, |rows| {
        let mut buffer = Vec::with_capacity(TYPICAL_ROW * rows.len());
        for row in rows {
            print(row, &mut buffer);
        }
        buffer
    })
}

/// Writes what `print` makes for each run of rows, in order.
pub(in crate::formats) fn write_runs(
    out: &mut dyn Write,
    rows: usize,
    print: impl Fn(Range<usize>) -> Vec<u8> + Sync,
) -> io::Result<()> {
    let runs = (0..rows).step_by(CHUNK).map(|start| start..rows.min(start + CHUNK));
    pipeline(runs, print, |buffer| out.write_all(&buffer))
}

/// Appends numbers, each as the shortest text that reads back the same and then a separator.
pub(in crate::formats) trait Print {
    fn float(&mut self, value: impl zmij::Float, separator: u8);
    fn integer(&mut self, value: usize, separator: u8);
    /// Turns the last separator into a line end.
    fn end_line(&mut self);
}

impl Print for Vec<u8> {
    #[inline]
    fn float(&mut self, value: impl zmij::Float, separator: u8) {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(value).as_bytes();
        self.extend_from_slice(text.trim_suffix(b".0"));
        self.push(separator);
    }

    #[inline]
    fn integer(&mut self, value: usize, separator: u8) {
        self.extend_from_slice(value.format_into(&mut std::fmt::NumBuffer::new()).as_bytes());
        self.push(separator);
    }

    #[inline]
    fn end_line(&mut self) {
        self.pop();
        self.push(b'\n');
    }
}

/// Prints a model's positions in the file's own coordinates.
#[derive(Clone, Copy)]
pub(in crate::formats) struct PositionPrinter {
    origin: [f64; 3],
}

impl PositionPrinter {
    pub fn new(model: &Model) -> Self {
        Self { origin: model.origin }
    }

    #[inline]
    pub fn print(&self, position: [f32; 3], separator: u8, buffer: &mut Vec<u8>) {
        for (value, origin) in position.into_iter().zip(self.origin) {
            if origin == 0.0 {
                buffer.float(value, separator);
            } else {
                buffer.float(shortest_sum(origin, value), separator);
            }
        }
    }
}
