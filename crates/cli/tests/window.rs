//! `surefoot play`, with real keys on a virtual display.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Only so that a failure ends. Nothing here depends on how fast the window runs.
const PATIENCE: Duration = Duration::from_secs(120);

/// A program whose output is read line by line. It is killed when dropped.
struct Program(Child, Receiver<String>);

impl Program {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().expect("install Xvfb");
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(child, receiver)
    }

    #[track_caller]
    fn wait_for(&self, fragment: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.1.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(fragment)).unwrap_or_else(|| panic!("no {fragment:?}"))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.0.kill().and(self.0.wait());
    }
}

fn surefoot(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

struct Game {
    play: Program,
    display: String,
    _screen: Program,
}

impl Game {
    fn open(folder: &Path, arguments: &str) -> Self {
        let screen = Program::start(Command::new("Xvfb").args([
            "-displayfd",
            "1",
            "-noreset",
            "-screen",
            "0",
            "1100x660x24",
        ]));
        let display = format!(":{}", screen.wait_for(""));
        let play = Program::start(surefoot(folder, arguments).env("DISPLAY", &display));
        let game = Self { play, display, _screen: screen };
        game.play.wait_for("playing");
        game.press("mousemove 500 300");
        game
    }

    fn press(&self, keys: &str) {
        let status =
            Command::new("xdotool").args(keys.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("install xdotool").success());
    }

    /// Saves and quits, checks that the file replays to where the game was, and returns its timeline.
    fn replay(mut self, folder: &Path) -> String {
        self.press("key F5");
        let saved = self.play.wait_for("saved played-1.toml");
        self.press("key Escape");
        assert!(self.play.0.wait().unwrap().success());

        // The file expects the position to the last bit.
        let output = surefoot(folder, "run played-1.toml --trace trace.jsonl").output().unwrap();
        let timeline = String::from_utf8(output.stdout).unwrap();
        assert!(
            output.status.success() && timeline.contains("1 of 1 expectations met"),
            "{timeline}"
        );
        let trace = std::fs::read_to_string(folder.join("trace.jsonl")).unwrap();
        let last: serde_json::Value = serde_json::from_str(trace.lines().last().unwrap()).unwrap();
        let position: [f64; 3] = serde_json::from_value(last["position"].clone()).unwrap();
        assert!(
            saved.ends_with(&format!("{} ticks, to {position:.3?}", last["tick"])),
            "{saved}, for {last}"
        );
        timeline
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn keys_duck_through_the_tunnel_and_the_saved_scenario_replays() {
    let folder = tempfile::tempdir().unwrap();
    let game = Game::open(folder.path(), "play");
    game.press("keydown w keydown c");
    game.play.wait_for("trigger_entered tunnel");
    game.press("keyup c");
    let played =
        ["stance_blocked stand", "stance_changed stand"].map(|event| game.play.wait_for(event));
    game.press("keyup w mousedown 1 mousemove 620 320 mouseup 1 keydown a keydown space");
    game.play.wait_for("landed");
    game.press("keyup a keyup space key f");
    game.play.wait_for("Punch");
    let timeline = game.replay(folder.path());
    assert!(played.iter().all(|line| timeline.contains(line)), "{timeline}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn changed_files_reload_and_a_mistake_leaves_the_game_running() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join("draft"), text).unwrap();
        std::fs::rename(folder.path().join("draft"), folder.path().join("maps").join(name))
            .unwrap();
    };
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    let room = "level.blocks = [{ min = [-9, -1, -9], max = [9, 0, 9] }]\ncharacter = [{ model = \".\\hero.toml\" }]";
    write("room.toml", room);
    write("hero.toml", "height = 2");
    let game = Game::open(folder.path(), "play maps/room.toml");

    write("hero.toml", "hieght = 2.5");
    game.play.wait_for("hero.toml:1: unknown key");
    write("hero.toml", "height = 2.25");
    game.play.wait_for("2.25 m tall");
    write("room.toml", &format!("level.trigger = [{{ name = 'here', radius = 1 }}]\n{room}"));
    game.play.wait_for("trigger_entered here");
    assert!(game.replay(folder.path()).contains("2.25 m tall"));
}

#[test]
fn with_no_display_it_points_to_the_gif() {
    let output = surefoot(Path::new("."), "play").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("run --gif"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn the_keys_of_moves_go_into_the_saved_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let game = Game::open(folder.path(), "play");
    for (keys, event) in [
        ("key z", "stance_changed prone"),
        ("key z", "stance_changed stand"),
        ("key q", "mode_left dash"),
        ("key x key g keydown space sleep 2 keyup space key g", "landed"),
    ] {
        game.press(keys);
        game.play.wait_for(event);
    }
    game.replay(folder.path());
    let saved = std::fs::read_to_string(folder.path().join("played-1.toml")).unwrap();
    for key in ["stance = \"prone\"", "dash = true", "drop = true", "fly = true", "vertical = "] {
        assert!(saved.contains(key), "{key} in: {saved}");
    }
}
