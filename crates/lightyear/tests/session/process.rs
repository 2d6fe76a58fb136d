//! A run of the example, which is killed if the test ends first.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// A session takes about 10 seconds. The rest is for a busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Process {
    name: String,
    child: Child,
    deadline: Instant,
    /// Both of its streams.
    output: Receiver<String>,
    lines: Vec<String>,
}

impl Process {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_surefoot-lightyear"))
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, output) = mpsc::channel();
        forward(child.stdout.take().unwrap(), sender.clone());
        forward(child.stderr.take().unwrap(), sender);
        let deadline = Instant::now() + TIME_LIMIT;
        Self { name: arguments.join(" "), child, deadline, output, lines: Vec::new() }
    }

    /// Waits for a line that starts so, and returns the rest of it.
    pub fn line_after(&mut self, start: &str) -> String {
        loop {
            if let Some(rest) = self.lines.iter().find_map(|line| line.strip_prefix(start)) {
                return rest.trim().to_owned();
            }
            assert!(self.read_line(), "`{}` ended without saying `{start}`", self.name);
        }
    }

    pub fn number_after(&mut self, start: &str) -> f64 {
        self.line_after(start).trim_end_matches(" m").parse().unwrap()
    }

    /// Stops it for a while, as a busy machine might.
    #[cfg(unix)]
    pub fn freeze(&self, duration: Duration) {
        let signal = |name: &str| {
            let command = format!("kill -{name} {}", self.child.id());
            assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
        };
        signal("STOP");
        thread::sleep(duration);
        signal("CONT");
    }

    /// Waits for it to end.
    pub fn exit_code(&mut self) -> Option<i32> {
        while self.read_line() {}
        self.child.wait().unwrap().code()
    }

    /// Returns false once it has ended.
    fn read_line(&mut self) -> bool {
        match self.output.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
            Ok(line) => self.lines.push(line),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("`{}` ran out of time", self.name),
        }
        true
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.lines.extend(self.output.iter());
        println!("--- {}\n{}", self.name, self.lines.join("\n"));
    }
}

fn forward(stream: impl Read + Send + 'static, to: Sender<String>) {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    thread::spawn(move || lines.try_for_each(|line| to.send(line)));
}
