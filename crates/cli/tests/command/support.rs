//! Runs the command in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// Runs the command here, checks its exit status, and returns what it printed on each stream.
    #[track_caller]
    pub fn run(&self, arguments: &[&str], status: i32) -> (String, String) {
        let Output { status: actual, stdout, stderr } =
            Command::new(env!("CARGO_BIN_EXE_surefoot"))
                .current_dir(self.0.path())
                .args(arguments)
                .output()
                .unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(actual.code(), Some(status), "{stdout}{stderr}");
        (stdout, stderr)
    }

    pub fn trace(&self, name: &str) -> Vec<Value> {
        serde_json::Deserializer::from_slice(&self.read(name))
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }
}

pub fn assets() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets")
}

pub const FLOOR: &str = "level.blocks = [{ min = [-9, -1, -9], max = [9, 0, 9] }]";
pub const AGILE: &str = "moves = ['dash', 'prone']\nstances.kneel = { height = 1.3 }";
