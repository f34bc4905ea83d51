//! The examples in real windows, under Xvfb, driven by xdotool.

mod demos;
#[expect(dead_code, reason = "the studio's tests use the rest")]
mod screen;
