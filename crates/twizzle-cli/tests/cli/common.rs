use std::path::PathBuf;
use std::process::{Command, Output};

use twizzle::Model;

/// A temporary folder to run commands in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(models: impl IntoIterator<Item = (&'static str, Model)>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        models
            .into_iter()
            .for_each(|(name, model)| _ = twizzle_io::save(&model, folder.path(name)).unwrap());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn open(&self, name: &str) -> Model {
        twizzle_io::open(self.path(name)).unwrap().model
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_twizzle"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Runs the command after a shell's `limits`, and for 60 seconds of processor time at most.
    #[cfg(target_os = "linux")]
    pub fn limited(&self, limits: &str, line: &str) -> Command {
        let mut command = Command::new("bash");
        let script = format!("ulimit -t 60; {limits}; exec \"$0\" {line}");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_twizzle")]).current_dir(&self.0);
        // Each thread's stack and heap count toward a cap on memory.
        command
            .env("RAYON_NUM_THREADS", "2")
            .env("LP_NUM_THREADS", "2")
            .env("MALLOC_ARENA_MAX", "1");
        command
    }

    /// Expects this exit code, and returns standard output and then standard error.
    pub fn exits(&self, code: i32, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let text = String::from_utf8_lossy_owned([stdout, stderr].concat());
        assert_eq!(status.code(), Some(code), "{line}: {text}");
        text
    }

    pub fn run(&self, line: &str) -> String {
        self.exits(0, line)
    }
}
