//! Characters with random settings and input.

use std::ops::Range;
use std::path::Path;

use surefoot::glam::DVec3;
use surefoot::{CharacterDef, LoadOptions};

use super::dice::{Dice, list};
use super::episode::Style;
use crate::error::CliError;
use crate::names::quoted;

const MOVES: [&str; 10] = [
    "ladder",
    "mantle",
    "swim",
    "slide",
    "dash",
    "wall_slide",
    "wall_jump",
    "crouch_jump",
    "prone",
    "ledge_hang",
];

/// What the scenarios need to know of the character. Its names are quoted.
pub struct Model {
    path: Option<String>,
    /// Its size, where a 1.8 m person's is 1.
    pub scale: f64,
    clips: Vec<String>,
    layers: Vec<&'static str>,
    /// A character file's own machine is left in place.
    takes_states: bool,
}

impl Model {
    pub fn load(path: Option<&Path>, options: &LoadOptions) -> Result<Self, CliError> {
        let load = |path| CharacterDef::load_with(path, options);
        let def = path.map_or_else(|| Ok(CharacterDef::mannequin()), load)?;
        let whole = |path| std::path::absolute(path).map(|path| quoted(&path.to_string_lossy()));
        let (rig, scale) = (def.rig(), def.body_settings().stand.height / 1.8);
        let layers = ["base", "upper_body"].into_iter().filter(|name| rig.find_layer(name).is_ok());
        Ok(Self {
            path: path.map(whole).transpose()?,
            scale: if (scale - 1.0).abs() < 0.1 { 1.0 } else { scale },
            clips: rig
                .clip_ids()
                .filter(|&clip| !def.is_take(clip))
                .map(|clip| quoted(&rig.clip_key(clip)))
                .collect(),
            layers: layers.collect(),
            takes_states: !rig.clips().is_empty() && def.find_state("locomotion").is_err(),
        })
    }

    /// The line of a `[[character]]` that names it, which is empty for the mannequin.
    pub fn key(&self) -> String {
        self.path.as_ref().map_or(String::new(), |path| format!("model = {path}"))
    }
}

/// Gives a random place in the level, before the dice scale it.
pub type Places<'a> = &'a dyn Fn(&mut Dice) -> DVec3;

/// One `[[character]]`.
#[derive(Clone)]
pub struct Player {
    /// Its keys, one to a line.
    pub settings: String,
    /// Seconds that it is there.
    pub stay: Range<f64>,
    /// Each with its time.
    pub inputs: Vec<(f64, String)>,
}

/// The keys that make one kind of character.
pub fn kind(dice: &mut Dice, model: &Model) -> String {
    let mut keys = vec![
        format!("width = {}", dice.length(0.3..0.7)),
        format!("crouch_width = {}", dice.length(0.3..0.9)),
        format!("step_height = {}", dice.length(0.1..0.5)),
        format!("max_slope = {}", dice.pick(&[30, 45, 45, 60])),
    ];
    let rare = [
        (3, "acceleration = inf"),
        (4, "limb_push = false"),
        (5, "limb_push_in_air = false"),
        (8, "slopes_slide = true"),
        (8, "slopes_slow = true"),
        (8, "foot_ik = false"),
        (8, "collision_mask = []"),
    ];
    keys.extend(rare.into_iter().filter(|key| dice.one_in(key.0)).map(|key| key.1.to_owned()));
    if !dice.one_in(3) {
        let moves = MOVES.into_iter().filter(|_| !dice.one_in(3)).map(quoted);
        keys.push(format!("moves = {}", list(moves)));
        keys.push(format!("air_jumps = {}", dice.pick(&[0, 0, 1, 2])));
    }
    keys.push(model.key());
    if model.takes_states && dice.one_in(3) {
        let (clip, layer) = (dice.pick(&model.clips), dice.pick(&model.layers));
        let when = dice.pick(&["landed", "squeezed", "jumped and speed > 1"]);
        keys.push(format!("states.react = {{ clip = {clip}, layer = \"{layer}\" }}"));
        keys.push(format!(
            "transitions = [{{ from = \"any\", to = \"react\", when = \"{when}\" }}]"
        ));
    }
    keys.join("\n")
}

/// Those of one that has every move, and is otherwise as a game would leave it.
pub fn athlete(model: &Model) -> String {
    format!("moves = {}\nair_jumps = 1\n{}", list(MOVES.map(quoted)), model.key())
}

/// `pause` is the mean of the seconds between two inputs.
pub fn player(
    dice: &mut Dice,
    model: &Model,
    (kind, style): (&str, Style),
    stay: Range<f64>,
    pause: f64,
    places: Places,
) -> Player {
    let (at, mut time, mut inputs) = (places(dice), stay.start, Vec::new());
    while time < stay.end {
        if style == Style::Course && dice.one_in(30) {
            // Taps, which must not add up.
            for tap in 0..20 {
                inputs.push((time, format!("crouch = {}", tap % 2 == 0)));
                time = dice.number(time + 0.08..time + 0.12);
            }
        }
        let input = match style {
            Style::Course => player_input(dice, places),
            _ => any_input(dice, model, style, places),
        };
        inputs.push((time, input));
        time = dice.number(time..time + 2.0 * pause);
    }
    Player { settings: format!("at = {}\n{kind}", dice.point(at)), stay, inputs }
}

/// What a player's buttons and a game's rules would give.
fn player_input(dice: &mut Dice, places: Places) -> String {
    let speed = dice.pick(&[0.0, 1.0, 2.0, 2.0, 5.0]);
    let way = dice.around(speed);
    match dice.count(0..40) {
        0..3 => format!("crouch = {}", dice.one_in(2)),
        3..10 => "jump = true".into(),
        10..14 => format!("stance = \"{}\"", dice.pick(&["stand", "stand", "prone"])),
        14 => "dash = true".into(),
        15 => "drop = true".into(),
        16 => format!("vertical = {}", dice.scaled(way.y.min(2.0) * f64::from(way.x > 0.0))),
        17..20 => control(dice, places),
        20..24 => format!("move = [{}, 0]", dice.scaled(way.x)),
        24..28 => format!("move = [0, {}]", dice.scaled(way.z)),
        _ => format!("move = [{}, {}]", dice.scaled(way.x), dice.scaled(way.z)),
    }
}

/// What a game does to a character's moves and hands.
fn control(dice: &mut Dice, places: Places) -> String {
    let (place, name) = (places(dice), dice.pick(&["ladder", "swim", "mantle"]));
    match dice.count(0..12) {
        0 | 1 => "knock_down = true".into(),
        2 => "end_mode = true".into(),
        3 => format!("disable = \"{name}\""),
        4 => format!("left_hand = {{ world = {} }}", dice.point(place)),
        5 => {
            let reach = dice.between([0.1, 1.2, 0.3], [0.4, 1.3, 1.5]);
            format!("carry = {{ {} }}", dice.corners([-0.1, 1.0, 0.0], reach))
        }
        _ => "get_up = true, enable = [\"ladder\", \"swim\", \"mantle\"], carry = false, \
            left_hand = false"
            .into(),
    }
}

fn any_input(dice: &mut Dice, model: &Model, style: Style, places: Places) -> String {
    let may_be_sudden = style == Style::Wild;
    let (place, speed) = (places(dice), dice.pick(&[0.0, 1.0, 1.0, 2.0, 5.0, 5.0, 30.0]));
    let way = dice.around(speed);
    match dice.count(0..53) {
        0..4 => format!("crouch = {}", dice.one_in(2)),
        4..9 => format!("jump = {}", !dice.one_in(4)),
        9..11 => format!("hang = {}", dice.one_in(2)),
        11 => format!("launch = {}", dice.point(way * 2.0)),
        12 if dice.one_in(3) => format!("teleport = {}", dice.point(place)),
        13 => format!("face = {}", dice.number(-180.0..180.0)),
        14 => format!("look = {}", dice.point(place)),
        15 => "face = false, look = false".into(),
        16..18 => format!("stop = \"{}\"", dice.pick(&model.layers)),
        18..24 if may_be_sudden && !model.clips.is_empty() => play(dice, model),
        40..42 => format!("stance = \"{}\"", dice.pick(&["stand", "stand", "crouch", "prone"])),
        42..44 => "dash = true".into(),
        44 => "drop = true".into(),
        45 => format!("impulse = {}", dice.point(way * 2.0)),
        46 if may_be_sudden => format!("move_by = {}", dice.point(way / 2.0)),
        47 => format!("fly = {}, vertical = {}", dice.one_in(4), dice.scaled(way.y)),
        48 => format!("hit_stop = {}", dice.number(0.0..0.3)),
        49 if may_be_sudden => {
            format!("time_scale = {}", dice.pick(&[0.0, 0.3, 1.0, 1.0, 1.0, 1.0, 2.5]))
        }
        50.. if may_be_sudden => control(dice, places),
        // Along an axis, where blocks' faces are met exactly.
        24..28 => format!("move = [{}, 0]", dice.scaled(way.x)),
        _ => format!("move = [{}, {}]", dice.scaled(way.x), dice.scaled(way.z)),
    }
}

fn play(dice: &mut Dice, model: &Model) -> String {
    format!(
        "play = {}, layer = \"{}\", style = \"{}\", seconds = {}, loop = {}, force = {}",
        dice.pick(&model.clips),
        dice.pick(&model.layers),
        dice.pick(&["blend", "freeze_and_blend", "inertial"]),
        dice.pick(&[0.0, 0.1, 0.3, 2.0]),
        dice.one_in(8),
        dice.one_in(4),
    )
}
