//! The pictures of `--gif` and of `Film`.

use surefoot::collision::Level;
use surefoot::{CharacterDef, World};
use surefoot_film::{Film, View};

use crate::support::{FLOOR, Folder};

#[test]
fn a_gif_lasts_as_long_as_the_run_and_moves() {
    let folder = Folder::new();
    let level = "level.blocks = [{ min = [-2, -1, -2], max = [2, 0, 2] }]";
    folder.write(
        "walk.toml",
        format!("seconds = 0.5\n{level}\n[[character]]\ninput = [{{ move = [0, 1] }}]"),
    );
    folder.run(&["run", "walk.toml", "--gif", "walk.gif"], 0);
    let bytes = folder.read("walk.gif");
    let frames: Vec<_> =
        gif::Decoder::new(bytes.as_slice()).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 55);
    for frame in frames {
        let drawn =
            frame.buffer.iter().filter(|&&index| index != 0 && Some(index) != frame.transparent);
        assert!(drawn.count() > 500);
    }
}

#[test]
fn a_character_that_comes_late_is_traced_and_drawn() {
    let folder = Folder::new();
    folder.write("late.toml", "hz = 10\nseconds = 1\n[[character]]\nspawn = 0.3\ndespawn = 0.5");
    folder.run(&["run", "late.toml", "--trace", "t.jsonl", "--joints", "--gif", "late.gif"], 0);
    let trace = folder.trace("t.jsonl");
    assert!(
        trace.iter().map(|record| &record["tick"]).eq(&[4, 5])
            && trace[0]["joints"]["Head"].is_array()
    );
    let bytes = folder.read("late.gif");
    let frames: Vec<_> =
        gif::Decoder::new(bytes.as_slice()).unwrap().into_iter().map(Result::unwrap).collect();
    let drawn = |frame: &gif::Frame| {
        frame.buffer.iter().filter(|&&index| index != 0 && Some(index) != frame.transparent).count()
    };
    assert!(drawn(&frames[4]) > drawn(&frames[2]) + 1000);
}

/// How many pixels of a GIF's first frame have a colour that passes a test.
fn count_pixels(gif: &[u8], test: impl Fn([i32; 3]) -> bool) -> usize {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frame = options.read_info(gif).unwrap().into_iter().next().unwrap().unwrap();
    frame.buffer.chunks(4).filter(|rgba| test([0, 1, 2].map(|part| rgba[part].into()))).count()
}

#[test]
fn a_gif_shows_ladders_water_and_one_way_floors() {
    let folder = Folder::new();
    let draw = |piece: &str| {
        folder.write("s.toml", format!("seconds = 0.02\n{FLOOR}\n{piece}"));
        folder.run(&["run", "s.toml", "--gif", "s.gif"], 0);
        folder.read("s.gif")
    };
    let corners = "min = [0, 0, 1.5], max = [1, 2, 2.5]";
    let ladder = format!("ladder = [{{ {corners}, facing = 90 }}]");
    let orange: fn([i32; 3]) -> bool = |[r, g, b]| r > g + 60 && g > b + 60;
    let bare = draw("");
    for (piece, color) in [
        (format!("level.mover = [{{ min = [0, 0, 3], max = [1, 1, 4], {ladder} }}]"), orange),
        (format!("level.water = [{{ {corners} }}]"), |[r, g, b]| b > 3 * r && b > g + 25),
        (format!("level.mesh = [{{ {corners}, one_way = true }}]"), |[r, g, b]| g > r.max(b) + 25),
    ] {
        assert!(count_pixels(&draw(&piece), color) > count_pixels(&bare, color) + 200, "{piece}");
    }
}

#[test]
fn each_view_is_its_own_and_the_side_is_the_default() {
    let folder = Folder::new();
    folder.write("s.toml", "seconds = 0.02");
    let draw = |view: &[&str]| {
        folder.run(&[&["run", "s.toml", "--gif", "s.gif"], view].concat(), 0);
        folder.read("s.gif")
    };
    let [side, front, back] = ["side", "front", "back"].map(|view| draw(&["--view", view]));
    assert!(side == draw(&[]) && side != front && front != back && back != side);
    folder.run(&["run", "--gif", "s.gif", "--view", "top"], 2);
}

#[test]
fn a_world_is_filmed_tick_by_tick() {
    let (folder, mut world) = (Folder::new(), World::new(Level::default()));
    let path = folder.0.path().join("run.gif");
    let [_, second] = [0.0, 0.9].map(|z| world.spawn(&CharacterDef::mannequin(), [0.0, 0.0, z]));
    let mut films = [Film::new(), Film::new().view(View::Side).following(second.unwrap())];
    folder.write("run.gif", "old");
    assert!(films[0].save(&path).unwrap_err().to_string().contains("run.gif"));
    assert!(folder.read("run.gif") == b"old" && folder.0.path().read_dir().unwrap().count() == 1);

    for dt in [0.01, 0.02, 0.02, 0.1] {
        world.tick(dt).unwrap();
        films.iter_mut().for_each(|film| film.record(&world, dt));
    }
    let [first, second] = films.map(|film| {
        film.save(&path).unwrap();
        folder.read("run.gif")
    });
    let frames = gif::Decoder::new(first.as_slice()).unwrap().into_iter();
    assert!(frames.map(|frame| frame.unwrap().delay).eq([5, 5, 10]));
    assert!(first != second && count_pixels(&first, |[r, ..]| r > 100) > 500);
}
