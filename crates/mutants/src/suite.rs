//! Runs the library's tests, each in a process of its own, with one mutant switched on.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

/// They pin hashes, which would catch anything.
const SKIPPED: [&str; 2] = ["determinism::", "its_bits_are_pinned"];
/// A mutant that hangs or takes all memory has been noticed. This is on top of three times the test's time.
const GRACE: Duration = Duration::from_secs(20);
const MAX_BYTES: u64 = 8 << 30;

pub struct Suite {
    program: String,
    /// Quick ones that reach few mutants come first, as those are likely to be about them.
    tests: Vec<Test>,
}

struct Test {
    name: String,
    time: Duration,
    reached: Vec<usize>,
}

impl Suite {
    /// Each test must pass with no mutant switched on.
    pub fn build_and_probe() -> Result<Self> {
        let program = build()?;
        let ignored = list(&program, &["--ignored"])?;
        let mut names = list(&program, &[])?;
        names.retain(|name| !ignored.contains(name) && !SKIPPED.iter().any(|it| name.contains(it)));
        let probes = names.into_iter().par_bridge().map(|name| probe(&program, name));
        let mut tests: Vec<Test> = probes.collect::<Result<_>>()?;
        tests.sort_by_key(|test| test.time * test.reached.len() as u32);
        Ok(Self { program, tests })
    }

    pub fn test_that_catches(&self, mutant: usize) -> Result<Option<&str>> {
        for test in self.tests.iter().filter(|test| test.reached.contains(&mutant)) {
            let output = Command::new("timeout")
                .arg((3 * test.time + GRACE).as_secs().to_string())
                .args(["prlimit", &format!("--as={MAX_BYTES}")])
                .args([&self.program, "--exact", &test.name])
                .env("SUREFOOT_MUTANT", mutant.to_string())
                .output()?;
            let has_started = String::from_utf8_lossy(&output.stdout).contains("running 1 test");
            ensure!(has_started, "{}", String::from_utf8_lossy(&output.stderr));
            if !output.status.success() {
                return Ok(Some(&test.name));
            }
        }
        Ok(None)
    }
}

/// Returns the path of the tests' program.
fn build() -> Result<String> {
    let build = "test --locked --package surefoot --test suite --no-run \
        --message-format json-render-diagnostics";
    let text = stdout_of(Command::new("cargo").args(build.split(' ')))?;
    let mut messages = serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Value>();
    let program = messages.find_map(|it| Some(it.ok()?["executable"].as_str()?.to_owned()));
    program.context("cargo built no tests")
}

fn list(program: &str, flags: &[&str]) -> Result<Vec<String>> {
    let text = stdout_of(Command::new(program).arg("--list").args(flags))?;
    Ok(text.lines().filter_map(|line| line.strip_suffix(": test")).map(String::from).collect())
}

fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

fn probe(program: &str, name: String) -> Result<Test> {
    let start = Instant::now();
    let output = Command::new("prlimit")
        .args([&format!("--as={MAX_BYTES}"), program, "--nocapture", "--exact", &name])
        .output()?;
    let (time, errors) = (start.elapsed(), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{name} fails with no mutant:\n{errors}");
    let reached =
        errors.lines().filter_map(|line| line.strip_prefix("reached mutant ")?.parse().ok());
    Ok(Test { name, time, reached: reached.collect() })
}
