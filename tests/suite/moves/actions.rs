//! Actions that lower the core, rise, or are warped.

use surefoot::animation::{Clip, Interpolation, Track};
use surefoot::character::{Action, CharacterSettings, ClipSettings, Warp};
use surefoot::collision::{Blocks, Level};
use surefoot::glam::{DVec3, Vec3, Vec3Swizzles};
use surefoot::{CharacterDef, EventKind, Pose, Rig, World};

use super::{FLOOR, hero, scenario};
use crate::support::{QUATERNIUS, RATES, assert_error, character, within};

/// The mannequin, with a clip that lifts its root by a metre and then moves it a metre on.
fn climber() -> CharacterDef {
    let mut rig = Rig::clone(&surefoot::mannequin());
    let skeleton = rig.skeleton().clone();
    let (root, places) =
        (skeleton.find_joint("Root").unwrap(), [Vec3::ZERO, Vec3::Y * 1.02, Vec3::Y + Vec3::Z]);
    let track = Track::translation(root, Interpolation::Linear, &[0.0, 0.6, 1.0], &places);
    let clip = Clip::new("Climb", &skeleton, [track]).unwrap();
    let source = Rig::new(skeleton, vec![clip]).unwrap();
    rig.add_clips_from(&source, source.clip_ids().map(|id| (id, "Climb"))).unwrap();
    let (mut settings, mut clip) = (CharacterSettings::default(), ClipSettings::default());
    clip.root_motion = Some(surefoot::animation::RootMotion::Use3d);
    settings.clips.insert("Climb".into(), clip);
    CharacterDef::with_settings(rig, &settings).unwrap()
}

fn ledge(height: f64) -> World<Blocks> {
    let mut level = Blocks::new(0.25).unwrap();
    level.fill([-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]).unwrap();
    level.fill([-2.0, 0.0, 0.5], [2.0, height, 4.0]).unwrap();
    World::new(level)
}

#[test]
fn root_motion_climbs_a_ledge_and_a_warp_fits_it_to_another_but_not_through_a_wall() {
    let def = climber();
    let climb = Action::new(def.rig().find_clip("Climb").unwrap());
    let warped = climb.warp(Warp::to([0.5, 1.501, 1.4]).facing(0.0));
    let cases = [
        (1.0, climb, [0.0, 1.0, 1.0]),
        (1.5, warped, [0.5, 1.5, 1.4]),
        (3.0, warped, [0.5, 0.0, 0.0]),
    ];
    for ((height, action, end), hz) in cases.into_iter().flat_map(|case| RATES.map(|hz| (case, hz)))
    {
        let mut world = ledge(height);
        let id = world.spawn(&def, [0.0; 3]).unwrap();
        world[id].play(action).unwrap();
        (0..2 * hz as u32).for_each(|_| world.tick(1.0 / hz).unwrap());
        // At the foot of the wall, its limbs keep it off by more or less.
        let position = world[id].position();
        let position =
            if height > 2.0 && position.z < 0.25 { position.with_z(0.0) } else { position };
        assert!(position.abs_diff_eq(end.into(), 0.06), "{position} for {height} m at {hz} Hz");
        assert!(world[id].body().is_grounded());
    }
}

#[test]
fn a_warp_brings_a_fist_to_a_moving_target_at_its_marker() {
    let def = character("clips.Punch.markers.hit = 0.3").unwrap();
    let (rig, mut pose) = (def.rig(), Pose::default());
    let (punch, hit) = (rig.find_clip("Punch").unwrap(), rig.find_marker("hit").unwrap());
    let fist = rig.skeleton().find_joint("RightHand").unwrap();
    for hz in [30.0, 60.0, 360.0] {
        let mut world = ledge(0.0);
        let id = world.spawn(&def, [0.0; 3]).unwrap();
        world[id]
            .play(Action::new(punch).warp(Warp::to([2.0, 1.4, 1.0]).at_marker(hit).joint(fist)))
            .unwrap();
        let mut ticks = 0;
        within(hz as u32, || {
            ticks += 1;
            if f64::from(ticks) > 0.1 * hz {
                world[id].set_warp_target([2.0, 1.4, 0.5]).unwrap();
            }
            world.tick(1.0 / hz).unwrap();
            world[id].events().iter().any(|event| event.kind() == EventKind::Marker)
        });
        let miss =
            world[id].socket(fist, &mut pose).unwrap().translation - DVec3::new(2.0, 1.4, 0.5);
        assert!(miss.xz().length() < 0.02, "{miss} at {hz} Hz");
        assert!((1.0..1.7).contains(&world[id].facing()), "{}", world[id].facing());
    }
    let mut world = World::new(Level::default());
    let id = world.spawn(&def, [0.0; 3]).unwrap();
    let kick = Action::new(rig.find_clip("Kick").unwrap());
    assert_error(world[id].play(kick.warp(Warp::to([0.0; 3]).at_marker(hit))), &["no such marker"]);
}

#[test]
fn the_core_follows_a_pose_down_and_the_action_is_stopped_where_it_cannot_rise() {
    // `Duck` and then `Stand_Up` are a roll of a kind.
    let text = format!(
        "seconds = 3\nrollback = 5\nlevel.blocks = [{FLOOR}, {{ min = [-2, 1.5, 1], max = [2, 3, 9] }}]\n\
        expect = [{{ z = {{ min = 4 }}, stance = 'crouch' }}, {{ invariants = true }},\
        {{ event = 'clip_blocked', clip = 'Stand_Up', count = 1 }}, {{ event = 'clip_interrupted', clip = 'Stand_Up' }}]\n\
        [[character]]\nclips.Duck.lowers_core = true\nclips.Stand_Up.lowers_core = true\n\
        input = [{{ move = [0, 2] }}, {{ time = 0.1, play = 'Duck' }}, {{ time = 0.45, play = 'Stand_Up', seconds = 0 }}]"
    );
    scenario(&text).assert_passes();
    let mut run = scenario(&text).start().unwrap();
    let mut heights = Vec::new();
    while run.step().unwrap() && run.time() < 0.45 {
        heights.push(hero(&run).body().core().size().y);
    }
    heights.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
    assert!(heights.len() > 4 && heights.is_sorted_by(|a, b| a > b), "{heights:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn a_roll_goes_under_a_lintel_that_its_tucked_pose_fits() {
    for hz in RATES {
        scenario(&format!(
            "hz = {hz}\nseconds = 2\nlevel.blocks = [{FLOOR}, {{ min = [-3, 1.25, 1.5], max = [3, 3, 2.5] }}]\n\
            expect = [{{ z = {{ min = 2.75 }} }}, {{ invariants = true }}]\n\
            [[character]]\nmodel = 'corpus/{QUATERNIUS}'\nclips.Roll_RM.lowers_core = true\n\
            input = [{{ crouch = true, play = 'Roll_RM' }}]"
        ))
        .assert_passes();
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_crawl_that_a_roof_stops_says_so_and_gives_way_to_nothing_taller() {
    scenario(&format!(
        "seconds = 4\nlevel.blocks = [{FLOOR}, {{ min = [-3, 0.75, 2], max = [3, 3, 6] }}]\n\
        expect = [{{ during = [0.6, 4], clip = 'Swim_Fwd_Loop' }}, {{ event = 'clip_blocked', count = 1 }}]\n\
        [[character]]\nmodel = 'corpus/{QUATERNIUS}'\ncrouch_height = 0.55\n\
        input = [{{ crouch = true }}, {{ time = 0.5, play = 'Swim_Fwd_Loop', loop = true, move = [0, 1] }}]"
    ))
    .assert_passes();
}

#[test]
fn a_warp_keeps_to_its_limits_and_says_when_it_falls_short() {
    // The target's Z, other keys, where the character ends, its greatest speed, and the events.
    let cases = [
        (2.0, "", 1.2..1.6, 10.0, 0),
        (13.0, "", 2.9..3.1, 10.0, 1),
        (13.0, ", max_speed = 100", 4.9..5.1, 20.0, 1),
        (13.0, ", max_speed = inf, max_distance = 20", 12.2..12.6, 50.0, 0),
        (2.0, ", max_distance = 0.5", 0.4..0.6, 2.0, 1),
        // The wall is in the way.
        (-4.0, ", max_speed = 20", -3.0..-2.0, 20.0, 1),
    ];
    for (target, keys, end, speed, count) in cases {
        let text = format!(
            "seconds = 1\nrollback = 7\n\
            level.blocks = [{FLOOR}, {{ min = [-8, 0, -3.25], max = [8, 3, -3] }}]\n\
            expect = [{{ always = true, speed = {{ max = {speed}.001 }} }}, \
            {{ z = {{ min = {}, max = {} }} }}, {{ event = 'warp_fell_short', count = {count} }}]\n\
            [[character]]\nclips.Punch.markers = {{ hit = 0.3 }}\n\
            input = [{{ play = 'Punch', warp = {{ to = [0, 1.4, {target}], marker = 'hit', joint = 'RightHand'{keys} }} }}]",
            end.start, end.end
        );
        RATES.into_iter().for_each(|hz| scenario(&text).hz(hz).assert_passes());
    }
}
