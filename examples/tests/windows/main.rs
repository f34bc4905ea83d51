//! The examples and the studio in real windows, under Xvfb, driven by xdotool.

mod demos;
mod screen;
mod studio;
