//! The text over the picture: clip weights, recent events, notices and the keys.

use macroquad::prelude::{self as mq, Color, WHITE};
use surefoot_film::shared::text::printable;

use super::controls::{Controls, Switches};
use super::session::Session;

/// Pixels. The font is a bitmap, and sharp only at this size.
const FONT: f32 = 16.0;
const LETTER: f32 = 7.0;
const LINE: f32 = 17.0;
const MARGIN: f32 = 8.0;
const SHADE: Color = Color::new(0.05, 0.06, 0.09, 0.65);
const BAR: Color = Color::new(0.25, 0.6, 1.0, 0.7);

pub fn draw(session: &Session, controls: &Controls, switches: &Switches, reach: Vec<String>) {
    let notice: Vec<String> = session.notice.lines().map(printable).collect();
    let mut keys = Vec::new();
    if !switches.hides_panel {
        state(session, switches);
        keys = self::keys(session, controls, switches);
    }
    let lines = [reach, notice, keys].concat();
    let top = mq::screen_height() - LINE * lines.len() as f32 - 2.0 * MARGIN;
    block(&lines, top, &[]);
}

fn state(session: &Session, switches: &Switches) {
    let (hero, time) = (session.hero(), session.run().time());
    let pace = match (switches.paused, switches.slow) {
        (true, _) => " paused",
        (_, true) => " slow",
        _ => "",
    };
    let doing = printable(&format!("{}  {}", hero.mode(), hero.def().stance_name(hero.stance())));
    let velocity = hero.body().velocity();
    let mut lines = vec![
        format!("{time:.2} s{pace}  {doing}  {:.2} m/s", velocity.with_y(0.0).length()),
        format!("at {:.2}  {} fps", hero.position(), mq::get_fps()),
    ];
    let (rig, mut bars) = (hero.def().rig(), vec![0.0; lines.len()]);
    for clip in rig.clip_ids() {
        let weight = hero.controller().weight(clip);
        if weight > 0.0 {
            lines.push(format!("{weight:.2} {}", printable(&rig.clip_key(clip))));
            bars.push(weight as f32);
        }
    }
    // Room for a blend, so that the events below hold still.
    lines.resize(lines.len().max(6), String::new());
    lines.extend(session.events.iter().map(|(time, event)| format!("{time:6.2} {event}")));
    block(&lines, MARGIN, &bars);
}

fn keys(session: &Session, controls: &Controls, switches: &Switches) -> Vec<String> {
    let def = session.hero().def();
    let action = controls
        .action(def)
        .map(|clip| format!("  F {}  Tab next clip", printable(&def.rig().clip_key(clip))));
    let shown = [
        ("1 core", switches.core),
        ("2 pose box", switches.pose_box),
        ("3 bones", switches.bones),
        ("4 contacts", switches.contacts),
        ("5 reach", switches.reach),
    ];
    let shown =
        shown.map(|(name, is_on)| if is_on { format!("[{name}]") } else { name.to_owned() });
    vec![
        format!(
            "WASD move  Shift run  Space jump  C crouch  E hang{}  Drag or arrows look  Wheel zoom",
            action.unwrap_or_default()
        ),
        "Shift+C slide  Z prone  Q dash  X drop  G fly, with Space up and C down".into(),
        format!(
            "{}  P pause  N step  T slow  R restart  F5 save  H hide  Esc quit",
            shown.join("  ")
        ),
    ]
}

/// Lines on a dark ground. `bars` are shares of its width to fill behind the first lines.
fn block(lines: &[String], top: f32, bars: &[f32]) {
    let Some(longest) = lines.iter().map(|line| line.chars().count()).max() else { return };
    let width = longest.max(38) as f32 * LETTER + 2.0 * MARGIN;
    mq::draw_rectangle(MARGIN, top, width, lines.len() as f32 * LINE + MARGIN, SHADE);
    for (index, line) in lines.iter().enumerate() {
        let y = top + MARGIN / 2.0 + index as f32 * LINE;
        mq::draw_rectangle(MARGIN, y, width * bars.get(index).unwrap_or(&0.0), LINE - 1.0, BAR);
        mq::draw_text(line, 2.0 * MARGIN, y + LINE - 5.0, FONT, WHITE);
    }
}
