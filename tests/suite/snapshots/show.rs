//! Ten seconds in which every feature is used. Its input depends on nothing but the tick, so any
//! world can take it up at any point.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use surefoot::animation::{AnimationEvent, Clip, Interpolation, Play, Track, Transition};
use surefoot::character::{Action, CharacterSettings};
use surefoot::collision::{
    CollisionFilter, Layers, Level, Mesh, Mover, NodeId, Object, OnCrush, Path, Placement, Repeat,
    SurfaceId, Terrain, Trigger,
};
use surefoot::glam::{DVec3, Vec3};
use surefoot::{Character, CharacterDef, CharacterId, Pose, Rig, World};

pub const TICKS: u32 = 600;

/// The mannequin, a fighter with a state machine, and one with root motion and a wide crouch.
pub fn defs() -> &'static [CharacterDef; 3] {
    static DEFS: OnceLock<[CharacterDef; 3]> = OnceLock::new();
    DEFS.get_or_init(|| {
        let mut rig = Rig::clone(&surefoot::mannequin());
        let (skeleton, keys) = (rig.skeleton().clone(), [Vec3::ZERO, Vec3::Z * 2.0]);
        let root = skeleton.find_joint("Root").unwrap();
        let slide = Track::translation(root, Interpolation::Linear, &[0.0, 1.0], &keys);
        let clip = Clip::new("Dash", &skeleton, [slide]).unwrap();
        let lender = Rig::new(skeleton, vec![clip]).unwrap();
        rig.add_clips_from(&lender, lender.clip_ids().map(|clip| (clip, "Dash"))).unwrap();
        let mut settings = CharacterSettings::default();
        (settings.crouch_width, settings.acceleration) = (Some(0.9), Some(f64::INFINITY));
        [
            CharacterDef::mannequin(),
            CharacterDef::load("assets/characters/fighter.toml").unwrap(),
            CharacterDef::with_settings(rig, &settings).unwrap(),
        ]
    })
}

fn ramp() -> Mesh {
    let corners = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 1.0, 3.0], [1.0, 1.0, 3.0]];
    Mesh::new(&corners, &[[0, 2, 1], [1, 2, 3]]).unwrap()
}

/// A lane along Z for each character, 4 m apart.
pub fn start() -> surefoot::Result<World> {
    let rows: Vec<Vec<f64>> = (0..12).map(|z| vec![0.1 * f64::from(z % 5); 4]).collect();
    let mut level = Level::from(Terrain::from_heights([10.5, -0.02, 1.0], 1.0, &rows)?);
    let blocks = level.blocks_mut();
    blocks.fill([-2.0, -0.5, -4.0], [26.0, 0.0, 16.0])?;
    for step in (0..4).map(|step| f64::from(step) * 0.25) {
        blocks.fill([-1.0, 0.0, 1.0 + 2.0 * step], [1.0, 0.25 + step, 3.0])?;
    }
    blocks.fill_with([3.0, 0.0, 2.0], [5.0, 3.0, 5.0], SurfaceId(2))?;
    blocks.clear([3.5, 0.0, 2.0], [4.5, 1.25, 5.0])?;
    for x in [3.6, 4.3] {
        level.add_object(Object::cuboid([x, 0.0, 6.0], [x + 0.1, 2.0, 9.0])?);
    }
    level.add_object(Object::bar([8.0, 2.3, -1.0], [8.0, 2.3, 4.0], 0.05)?);
    level.add_object(Object::from(ramp()).placed([16.0, 0.0, 1.0])?);
    level.add_object(
        Object::from(ramp()).placed(Placement::turned([16.0, 0.0, 7.0], [0.0, 3.1, 0.0]))?,
    );

    let mut world = World::new(level);
    let deck = Object::cuboid([-1.0, -0.2, -1.0], [1.0, 0.0, 1.0])?;
    let shuttle = |from: [f64; 3], to: [f64; 3]| {
        Path::new(Repeat::PingPong).key(2.0, from, [0.0; 3]).key(5.0, to, [0.0, 0.5, 0.0]).smooth()
    };
    let lift = shuttle([0.0, 1.0, 4.0], [0.0, 3.0, 4.0]);
    world.add_mover(Mover::new(deck.clone()).named("lift").following(lift)?);
    let press = shuttle([20.0, 3.0, 0.0], [20.0, 0.3, 0.0]);
    world.add_mover(Mover::new(deck).named("press").on_crush(OnCrush::GoOn).following(press)?);
    let mut plough = Mover::new(Object::from(ramp()).placed([24.0, 0.0, -1.0])?).named("plough");
    plough.set_velocity([0.0; 3], [0.0, 0.4, 0.0])?;
    world.add_mover(plough);
    world.add_trigger(Trigger::sphere([4.0, 0.5, 3.0], 0.5)?.named("tunnel"));
    let gate = Trigger::cuboid([-1.0, 0.0, 0.0], [1.0, 3.0, 0.5])?;
    world.add_trigger(gate.placed(Placement::turned([12.0, 0.0, 2.0], [0.0, 0.3, 0.0]))?);

    for (lane, kind) in (0..).zip([0, 0, 0, 1, 2, 2, 1]) {
        world.spawn(&defs()[kind], [4.0 * f64::from(lane), 0.4, 0.0])?;
    }
    Ok(world)
}

/// What the game does before a tick.
pub fn direct(world: &mut World, tick: u32) -> surefoot::Result<()> {
    let ids: Vec<CharacterId> = world.characters().map(|entry| entry.0).collect();
    let [climber, crawler, hanger, fighter, dasher, victim, dancer, ref extras @ ..] = ids[..]
    else {
        panic!("the cast is not all there");
    };
    let rig = defs()[2].rig();
    let (punch, kick, dash) =
        (rig.find_clip("Punch")?, rig.find_clip("Kick")?, rig.find_clip("Dash")?);
    match tick {
        0 => {
            for id in [climber, crawler, fighter, dasher] {
                world[id].set_wished_velocity([0.0, 1.4])?;
            }
            world[crawler].set_crouch(true);
            world[hanger].set_wished_velocity([0.0, 0.5])?;
        }
        40 | 330 => world[hanger].set_hang(tick == 40),
        60 | 300 => world[fighter].set_parameter(defs()[1].find_parameter("attack")?, true)?,
        70 => _ = world[dasher].play(dash)?,
        100..106 => _ = world[dancer].play(Action::new(kick).transition(Transition::blend(1.0)))?,
        120 => {
            _ = world[dancer]
                .play(Action::new(punch).transition(Transition::freeze_and_blend(0.4)))?
        }
        130 => {
            _ = world[dancer]
                .play(Action::new(kick).transition(Transition::inertial(0.3).after_end()))?
        }
        150 => {
            world[crawler].set_crouch(false);
            world[crawler].play(kick).unwrap_err();
        }
        160 => world[crawler].jump(),
        175 => world[climber].set_wished_velocity([0.0, 0.0])?,
        190 => _ = world[climber].play(Action::new(kick).transition(Transition::blend(0.5)))?,
        210 => {
            world[fighter].set_wished_facing(Some(1.0))?;
            world[fighter].set_look_target(Some(DVec3::new(0.0, 3.0, 0.0)))?;
            let lean = defs()[1].rig().find_layer("lean")?;
            world[fighter].play(Play::looped(punch).on(lean))?;
            world[fighter].set_layer_weight(lean, 0.5)?;
        }
        220 | 225 | 230 | 270 | 275 | 280 => {
            _ = world.spawn(&defs()[tick as usize % 3], [12.0, 0.0, -2.0])?
        }
        // Not in order, so that which ids come next is part of the state.
        250 => [2, 0, 1].into_iter().for_each(|index| _ = world.despawn(extras[index])),
        290 => {
            world[extras[0]].set_collision_filter(CollisionFilter::new(Layers::ALL, Layers::NONE))
        }
        310 => world.level_mut().blocks_mut().fill([13.0, 0.0, -4.0], [14.0, 0.25, -1.0])?,
        320 => world.level_mut().terrain_mut().set_node(NodeId { x: 0, z: 1 }, &[[0.2; 4]; 4])?,
        340 | 400 => {
            let place = world[victim].position() + DVec3::Y * 2.0;
            let (min, max, blocks) = (place - 4.0, place + 4.0, world.level_mut().blocks_mut());
            if tick == 340 {
                blocks.fill_rounded(min, max, SurfaceId(0))?
            } else {
                blocks.clear_rounded(min.with_y(0.0), max)?
            }
        }
        // One is put beside another, who then has no room to duck.
        420 => {
            let beside = world[victim].position() + DVec3::X * 0.52;
            world[extras[1]].teleport(beside)?;
            let beside = world[victim].position() - DVec3::X * 0.52;
            world[extras[2]].teleport(beside)?;
            world[victim].set_crouch(true);
        }
        440 => world[dasher].launch([1.0, 5.0, 0.0])?,
        460..470 => {
            let (lift, _) = world.movers().next().unwrap();
            let to = world.mover(lift).unwrap().placement().translation + DVec3::X * 0.05;
            world.mover_mut(lift).unwrap().move_to(to)?;
        }
        480 => {
            let (trigger, mover) =
                (world.triggers().next().unwrap().0, world.movers().last().unwrap().0);
            let object = world.level().objects().next().unwrap().0;
            world.remove_trigger(trigger);
            world.remove_mover(mover);
            world.level_mut().remove_object(object);
        }
        500 => {
            world.add_trigger(Trigger::sphere([24.0, 0.0, 0.0], 5.0)?);
            world.add_mover(Mover::new(Object::cuboid([7.0, 0.0, 0.0], [9.0, 0.2, 9.0])?));
        }
        _ => {}
    }
    Ok(())
}

/// Ticks, with a callback that chains clips. Returns a hash of all that can be seen afterward.
pub fn tick(world: &mut World) -> u64 {
    let (mut seen, mut pose) = (DefaultHasher::new(), Pose::default());
    let [punch, kick] = ["Punch", "Kick"].map(|name| defs()[0].rig().find_clip(name).unwrap());
    let mut callback = |id: CharacterId, character: &mut Character, event: AnimationEvent| {
        format!("{id:?} {event:?}").hash(&mut seen);
        if matches!(event, AnimationEvent::Finished { clip, .. } if clip == kick) {
            let _ = character.play(punch);
        }
    };
    world.tick_with(1.0 / 60.0, &mut callback).unwrap();
    for (id, character) in world.characters() {
        let (drawn, shape) = (character.interpolated_transform(0.5), character.pose_box());
        format!("{id:?} {:?}", character.events()).hash(&mut seen);
        let vectors = [drawn.translation, shape.min, shape.max, character.body().velocity()];
        vectors.map(|vector| vector.to_array().map(f64::to_bits)).hash(&mut seen);
        character.interpolated_pose(0.5, &mut pose);
        pose.matrices()
            .iter()
            .for_each(|joint| joint.to_cols_array().map(f32::to_bits).hash(&mut seen));
    }
    world.state_hash().hash(&mut seen);
    seen.finish()
}

/// The world with the input for that tick given, and the tick still to come.
pub fn before_tick(number: u32) -> World {
    let mut world = start().unwrap();
    for earlier in 0..number {
        direct(&mut world, earlier).unwrap();
        tick(&mut world);
    }
    direct(&mut world, number).unwrap();
    world
}
