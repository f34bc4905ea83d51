//! A private X display with one program on it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const SIZE: [usize; 2] = [1100, 720];

/// Kills its process, also when a test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Screen {
    program: Running,
    _server: Running,
    display: String,
    window: String,
    pub folder: TempDir,
}

/// The deadline is only there to end a test that has failed.
#[track_caller]
pub fn wait_for(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(90), "never saw {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Screen {
    /// For an example, which lists its keys once it is ready.
    pub fn open(program: &Path, arguments: &[&str]) -> Self {
        let screen = Self::start(program, arguments);
        wait_for("the list of keys", || screen.printed().contains("F1"));
        screen
    }

    pub fn start(program: &Path, arguments: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0"]);
        server.arg(format!("{}x{}x24", SIZE[0], SIZE[1])).arg("-fbdir").arg(folder.path());
        let mut server = Running(
            server.stdout(Stdio::piped()).spawn().expect("Xvfb, which scripts/test installs"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());

        let mut program = Command::new(program);
        program.args(arguments).current_dir(&folder).env("DISPLAY", &display);
        program.env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
        program.stdout(std::fs::File::create(folder.path().join("printed")).unwrap());
        let program = Running(program.spawn().unwrap());

        let mut screen = Self { program, _server: server, display, window: String::new(), folder };
        let process = screen.program.0.id().to_string();
        wait_for("a window", || {
            screen.window = screen.xdotool(&["search", "--onlyvisible", "--pid", &process]);
            !screen.window.is_empty()
        });
        screen.xdotool(&["windowmove", &screen.window, "0", "0", "windowfocus", &screen.window]);
        screen
    }

    pub fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool, which scripts/test installs");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn click(&self, [x, y]: [u32; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string(), "click", "1"]);
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        self.xdotool(&["windowsize", &self.window, &width.to_string(), &height.to_string()]);
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) {
        wait_for(part, || self.title().contains(part));
    }

    pub fn title(&self) -> String {
        self.xdotool(&["getwindowname", &self.window])
    }

    pub fn printed(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("printed")).unwrap()
    }

    pub fn has_quit_cleanly(&mut self) -> bool {
        self.program.0.try_wait().unwrap().is_some_and(|status| status.success())
    }

    /// The RGB pixels of the `width` by `height` box at the top left.
    pub fn pixels(&self, [width, height]: [usize; 2]) -> Vec<[u8; 3]> {
        // An XWD file ends in its rows, of four bytes a pixel with blue first.
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let rows = dump[dump.len() - 4 * SIZE[0] * SIZE[1]..].chunks(4 * SIZE[0]).take(height);
        rows.flat_map(|row| row.chunks(4).take(width)).map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect()
    }

    pub fn count(&self, size: [usize; 2], test: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels(size).into_iter().filter(|&pixel| test(pixel)).count()
    }
}

pub fn is_sweet_red([red, green, blue]: [u8; 3]) -> bool {
    red > 130 && green < 50 && blue < 80
}
