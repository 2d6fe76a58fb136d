//! A save outlasts a patch that adds, reorders, removes or re-times what it names.

use approx::assert_abs_diff_eq;
use surefoot::animation::{
    AnimationEvent, Clip, Interpolation, Play, PlayId, Skeleton, Track, Transition,
};
use surefoot::character::{Action, CharacterSettings, Warp};
use surefoot::glam::{Quat, Vec3};
use surefoot::{Character, CharacterDef, Event, EventKind, Pose, Rig, Snapshot, World};

use crate::support::{Kind, Sim, Site, character};

const HZ: f64 = 60.0;

/// The mannequin's clips of these names, then a `Nod` of so many seconds.
fn with_clips(names: &[&str], nod: Option<f32>) -> CharacterDef {
    let mannequin = surefoot::mannequin();
    let (skeleton, clip) = (mannequin.skeleton(), |name: &&str| mannequin.find_clip(name).unwrap());
    let mut clips: Vec<Clip> = names.iter().map(|name| mannequin[clip(name)].clone()).collect();
    if let Some(seconds) = nod {
        let (head, keys) =
            (skeleton.find_joint("Head").unwrap(), [0.0, 0.5].map(Quat::from_rotation_x));
        let track = Track::rotation(head, Interpolation::Linear, &[0.0, seconds], &keys);
        clips.push(Clip::new("Nod", skeleton, [track]).unwrap());
    }
    let mut settings = CharacterSettings::default();
    settings.guess = Some(false);
    CharacterDef::with_settings(Rig::new(skeleton.clone(), clips).unwrap(), &settings).unwrap()
}

fn start(def: &CharacterDef) -> Sim {
    let mut sim = Sim::with_def(def, &Site::floor(Kind::Blocks), HZ, [0.0; 3]);
    sim.run(0.5);
    sim
}

/// Its world, loaded with another definition, and the notes of that as one text.
pub fn patched(sim: &Sim, def: &CharacterDef) -> (World, String) {
    let snapshot = Snapshot::from_bytes(&sim.world.snapshot().to_bytes().unwrap(), [def]).unwrap();
    let mut world = World::default();
    world.restore(&snapshot);
    // What has been refitted is a sound save in its turn.
    let mut again = <World>::default();
    again.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes().unwrap(), [def]).unwrap());
    assert_eq!(again.state_hash(), world.state_hash());
    (world, snapshot.notes().join("\n"))
}

pub fn hero(world: &World) -> &Character {
    world.characters().next().unwrap().1
}

/// Returns the events of so many seconds.
pub fn run(world: &mut World, seconds: f64) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..(seconds * HZ).round() as u32 {
        world.tick(1.0 / HZ).unwrap();
        events.extend(hero(world).events());
    }
    events
}

fn ends(events: &[Event], id: PlayId) -> Vec<EventKind> {
    let is_end = |event: &&Event| match **event {
        Event::Animation(
            AnimationEvent::Finished { play, .. } | AnimationEvent::Interrupted { play, .. },
        ) => play == id,
        _ => false,
    };
    events.iter().filter(is_end).map(Event::kind).collect()
}

fn playing(character: &Character) -> &str {
    character.def().rig()[character.controller().clip().unwrap()].name()
}

fn states(character: &Character) -> Vec<&str> {
    character.states().map(|state| character.def().state_name(state).unwrap()).collect()
}

fn joints(character: &Character, alpha: f64) -> Vec<Vec3> {
    let mut pose = Pose::default();
    character.interpolated_pose(alpha, &mut pose);
    pose.matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

#[test]
fn clips_that_are_added_and_reordered_change_nothing_that_is_seen() {
    let before = with_clips(&["Idle", "Walk", "Punch", "Kick"], None);
    let after = with_clips(&["Kick", "Hang", "Punch", "Walk", "Idle"], Some(1.0));
    let mut sim = start(&before);
    sim.wish([0.0, 1.4]).run(1.0);
    // Enough at once to be baked into a pose, and one that waits.
    let clip = |name| before.rig().find_clip(name).unwrap();
    for name in ["Punch", "Kick", "Punch", "Kick", "Punch"] {
        sim.hero_mut().play(Action::new(clip(name)).transition(Transition::blend(0.5))).unwrap();
        sim.run(0.05);
    }
    let waiting = Action::new(clip("Kick")).transition(Transition::inertial(0.2).after_end());
    sim.hero_mut().play(waiting).unwrap();

    let (mut world, notes) = patched(&sim, &after);
    assert_eq!(notes, "");
    let names = |world: &World| -> Vec<String> {
        let named = |(id, event)| format!("{:?}", world.names_in(id, &event).collect::<Vec<_>>());
        world
            .characters()
            .flat_map(|(id, it)| it.events().iter().map(move |&event| (id, event)))
            .map(named)
            .collect()
    };
    for _ in 0..150 {
        assert_eq!(joints(hero(&world), 0.5), joints(sim.hero(), 0.5));
        assert_eq!((hero(&world).position(), names(&world)), (sim.at(), names(&sim.world)));
        sim.tick();
        world.tick(1.0 / HZ).unwrap();
    }
}

#[test]
fn a_one_shot_whose_clip_is_gone_ends_once_and_locomotion_shows_at_once() {
    let (before, after) =
        (with_clips(&["Kick", "Idle", "Punch"], None), with_clips(&["Idle", "Punch"], None));
    let [kick, punch] = ["Kick", "Punch"].map(|name| before.rig().find_clip(name).unwrap());
    let upper = before.rig().find_layer("upper_body").unwrap();
    let after_end = Transition::blend(0.1).after_end();
    let cases: [(&[Action], &[EventKind]); 6] = [
        (&[Action::new(kick).locks_movement(true)], &[EventKind::ClipInterrupted]),
        (&[Action::new(kick).warp(Warp::to([0.0, 0.0, 1.0]))], &[EventKind::ClipInterrupted]),
        (&[Play::once(kick).on(upper).into()], &[EventKind::ClipInterrupted]),
        (&[kick.into(), punch.into()], &[EventKind::ClipInterrupted, EventKind::ClipFinished]),
        (
            &[kick.into(), Action::new(punch).transition(after_end)],
            &[EventKind::ClipInterrupted; 2],
        ),
        (
            &[punch.into(), Action::new(kick).transition(after_end)],
            &[EventKind::ClipInterrupted; 2],
        ),
    ];
    for (case, (actions, due)) in cases.into_iter().enumerate() {
        let (mut sim, mut plays) = (start(&before), Vec::new());
        for &action in actions {
            sim.run(0.1);
            plays.push(sim.hero_mut().play(action).unwrap());
        }
        let (mut world, notes) = patched(&sim, &after);
        assert!(notes.contains("the clip \"Kick\" is gone"), "case {case}: {notes}");
        assert!(!hero(&world).is_movement_locked());
        if due.len() == 1 {
            // Its hands hang by its sides, and are not out as at rest.
            let idle = joints(start(&after).hero(), 1.0);
            for (joint, idle) in joints(hero(&world), 0.0).into_iter().zip(idle) {
                assert!(joint.distance(idle) < 0.05, "case {case}");
            }
        }
        let events = run(&mut world, 2.0);
        let seen: Vec<_> = plays.iter().flat_map(|&play| ends(&events, play)).collect();
        assert_eq!((case, &seen[..], playing(hero(&world))), (case, due, "Idle"));
        assert!(events.iter().filter_map(Event::clip).all(|clip| after.rig().clip(clip).is_ok()));
        assert_abs_diff_eq!(hero(&world).position(), sim.at(), epsilon = 1e-9);
    }
}

#[test]
fn a_clip_of_another_length_goes_on_from_the_same_share() {
    let before = with_clips(&["Idle"], Some(2.0));
    let mut sim = start(&before);
    let nod = Action::new(before.rig().find_clip("Nod").unwrap()).warp(Warp::to([0.0, 0.0, 1.0]));
    let play = sim.hero_mut().play(nod).unwrap();
    sim.run(1.5);
    for seconds in [0.4, 4.0] {
        let (mut world, notes) = patched(&sim, &with_clips(&["Idle"], Some(seconds as f32)));
        assert_abs_diff_eq!(hero(&world).controller().time(), 0.75 * seconds, epsilon = 1e-6);
        assert_eq!(
            (ends(&run(&mut world, seconds / 4.0 + 0.05), play), notes),
            (vec![EventKind::ClipFinished], "".into())
        );
        assert_abs_diff_eq!(hero(&world).position().z, 1.0, epsilon = 0.01);
    }
}

#[test]
fn markers_and_layers_go_by_their_names() {
    let layer = |name: &str| format!("[[layers]]\nname = '{name}'\njoints = {{ Spine = 1 }}\n");
    let before =
        character(&(layer("a") + &layer("b") + "[clips.Kick.markers]\nhit = 0.2\nlate = 0.6"))
            .unwrap();
    let mut sim = start(&before);
    let (kick, b) =
        (before.rig().find_clip("Kick").unwrap(), before.rig().find_layer("b").unwrap());
    let play = sim.hero_mut().play(Play::once(kick).on(b)).unwrap();
    sim.until(1.0, |sim| sim.count(EventKind::Marker) == 1);

    let markers = "[clips.Kick.markers]\nfirst = 0.1\nhit = 0.2\nlate = 0.7";
    let after = character(&(layer("b") + &layer("new") + &layer("a") + markers)).unwrap();
    let (mut world, notes) = patched(&sim, &after);
    let markers_in = |events: &[Event]| -> Vec<_> {
        let named = |event: &Event| match *event {
            Event::Animation(AnimationEvent::Marker { marker, layer, .. }) => {
                assert_eq!(layer, after.rig().find_layer("b").unwrap());
                after.rig().marker_name(marker)
            }
            _ => None,
        };
        events.iter().filter_map(named).collect()
    };
    assert_eq!((markers_in(hero(&world).events()), notes), (vec!["hit"], "".into()));
    let events = run(&mut world, 1.0);
    assert_eq!(
        (markers_in(&events), ends(&events, play)),
        (vec!["late"], vec![EventKind::ClipFinished])
    );

    let (mut world, notes) = patched(&sim, &character(&layer("a")).unwrap());
    assert_eq!(notes, "kind \"hero\": the layer \"b\" is gone, so its play has stopped");
    assert!(hero(&world).events().iter().all(|event| event.kind() != EventKind::Marker));
    assert_eq!(ends(&run(&mut world, 1.0), play), [EventKind::ClipInterrupted]);
}

#[test]
fn a_blend_space_goes_by_its_name() {
    let space =
        |name: &str, clip: &str| format!("[blend_spaces.{name}]\nclips = {{ {clip} = 0 }}\n");
    let before = character(&space("go", "Run")).unwrap();
    let mut sim = start(&before);
    let go = before.rig().find_blend_space("go").unwrap();
    sim.hero_mut().play(Play::blend_space(go, [0.0; 2])).unwrap();
    sim.run(0.5);
    let added = space("amble", "Walk");
    for (text, clip, note) in
        [(added.clone() + &space("go", "Run"), "Run", ""), (added, "Idle", "\"go\" is gone")]
    {
        let (mut world, notes) = patched(&sim, &character(&text).unwrap());
        run(&mut world, 0.5);
        assert!(playing(hero(&world)) == clip && notes.contains(note), "{notes}");
    }
}

#[test]
fn states_and_parameters_go_by_their_names() {
    let machine = |parameters: &str, states: &[(&str, &str)]| {
        let mut text = format!("[parameters]\n{parameters}\n");
        for (name, clip) in states {
            text += &format!("[states.{name}]\nclip = '{clip}'\nloop = true\n");
            text +=
                &format!("[[transitions]]\nfrom = 'locomotion'\nto = '{name}'\nwhen = '{name}'\n");
            text += &format!(
                "[[transitions]]\nfrom = '{name}'\nto = 'locomotion'\nwhen = 'not {name}'\n"
            );
        }
        character(&text).unwrap()
    };
    let before = machine("spar = false", &[("spar", "Kick")]);
    let mut sim = start(&before);
    sim.hero_mut().set_parameter(before.find_parameter("spar").unwrap(), true).unwrap();
    sim.run(0.5);
    for (after, state, clip, note) in [
        (
            machine("box = false\nspar = false", &[("box", "Punch"), ("spar", "Kick")]),
            "spar",
            "Kick",
            "",
        ),
        (machine("spar = false", &[("spar", "Punch")]), "spar", "Punch", ""),
        (
            machine("box = false", &[("box", "Punch")]),
            "locomotion",
            "Idle",
            "state \"spar\" is gone",
        ),
        (machine("box = true", &[("box", "Punch")]), "box", "Punch", "parameter \"spar\" is gone"),
    ] {
        let (mut world, notes) = patched(&sim, &after);
        run(&mut world, 0.5);
        assert_eq!((states(hero(&world)), playing(hero(&world))), (vec![state], clip));
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
    }
    let (world, _) = patched(&sim, &character("").unwrap());
    assert_eq!((states(hero(&world)), playing(hero(&world))), (Vec::new(), "Idle"));
    let (mut world, _) =
        patched(&start(&character("").unwrap()), &machine("box = true", &[("box", "Punch")]));
    run(&mut world, 0.1);
    assert_eq!(states(hero(&world)), ["box"]);
}

#[test]
fn a_joint_that_is_added_moves_no_other_in_a_held_pose() {
    let mannequin = surefoot::mannequin();
    let (old, mut builder, mut ids) = (mannequin.skeleton(), Skeleton::builder(), Vec::new());
    for joint in old.joints() {
        let (parent, rest) =
            (joint.parent().map(|it| ids[it.index()]), old.rest_pose().get(joint.id()).unwrap());
        ids.push(builder.add(joint.name(), parent, rest).unwrap());
        if joint.name() == "Hips" {
            builder.add("Sheath", ids.last().copied(), rest).unwrap();
        }
    }
    let mut rig = Rig::new(builder.build(), Vec::new()).unwrap();
    rig.add_clips_from(&mannequin, mannequin.clip_ids().map(|clip| (clip, mannequin[clip].name())))
        .unwrap();
    let after = CharacterDef::new(rig).unwrap();

    for transition in [Transition::blend(2.0), Transition::inertial(2.0)] {
        let mut sim = start(&CharacterDef::mannequin());
        for name in ["Kick", "Punch"].repeat(3) {
            let clip = mannequin.find_clip(name).unwrap();
            sim.hero_mut().play(Action::new(clip).transition(transition)).unwrap();
            sim.run(0.1);
        }
        let today = joints(hero(&patched(&sim, &after).0), 1.0);
        for (id, then) in ids.iter().zip(joints(sim.hero(), 1.0)) {
            assert!(today[id.index()].distance(then) < 0.005, "{id:?}");
        }
    }
}
