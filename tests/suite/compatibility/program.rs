//! A program written against the first release's API, module by module.

use std::sync::Arc;

use surefoot::animation::{
    AnimationController, AnimationControllerCallback, AnimationEvent, BlendSpace, BoneHeight, Clip,
    ClipId, Easing, Flesh, Forward, Interpolation, Layer, LayerId, Limb, LocalPose, Play, PlayId,
    RootMotion, Skeleton, Track, Transform, Transition,
};
use surefoot::body::{Body, BodyEvent, BodyInput, BodySettings, Contact, Core, Outline};
use surefoot::character::{Action, CharacterSettings, ClipSettings, FeetPolicy, Role};
use surefoot::collision::{
    Aabb, AsciiMap, Blocks, CollisionFilter, Frustum, Geometry, Hit, Layers, Level, Mesh, Mover,
    NodeId, Object, OnCrush, Owner, Path, Placement, Repeat, SKIN, Solid, SurfaceId, Terrain,
    Trigger,
};
use surefoot::glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use surefoot::scenario::{
    Actor, CROUCH_TUNNEL, Expect, Input, Loader, PLAYGROUND, Probe, Scenario,
};
use surefoot::world::{BoneHit, Impact, Targets, WorldCallback};
use surefoot::{
    Character, CharacterDef, CharacterId, Error, ErrorKind, Event, EventKind, FixedStep,
    LoadOptions, MANNEQUIN_GLB, Pose, Result, Rig, Snapshot, Stance, World, mannequin,
};

/// A game's own implementations of the traits, with only the methods that they needed then.
#[derive(Default)]
struct Game {
    finished: Vec<(ClipId, PlayId)>,
}

impl AnimationControllerCallback for Game {
    fn on_event(&mut self, _: &mut AnimationController, event: AnimationEvent) {
        if let AnimationEvent::Finished { clip, play, layer: _, .. } = event {
            self.finished.push((clip, play));
        }
    }
}

impl WorldCallback for Game {
    fn on_animation(&mut self, _: CharacterId, character: &mut Character, event: AnimationEvent) {
        self.on_event(&mut character.controller().clone(), event);
    }
}

impl Geometry for Game {
    fn solids(&self, _: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let floor = Aabb { min: DVec3::new(-9.0, -1.0, -9.0), max: DVec3::new(9.0, 0.0, 9.0) };
        visit(&Solid::cuboid(floor).with_surface(SurfaceId(4)));
    }
}

#[test]
fn types_can_be_cloned_printed_and_shared_between_threads() {
    fn plain<T: Clone + std::fmt::Debug + Send + Sync + 'static>() -> usize {
        size_of::<T>()
    }
    plain::<(World, Snapshot, Character, CharacterDef, Rig, AnimationController, Pose, Body)>();
    plain::<(Level, Mover, Trigger, Scenario, surefoot::scenario::Run, LoadOptions, FixedStep)>();
    let error: Error = Blocks::new(-1.0).unwrap_err();
    assert_eq!((error.kind(), error.file(), error.line()), (ErrorKind::InvalidValue, None, None));
    assert!(!error.problem().is_empty() && !error.help().is_empty());
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
}

#[test]
fn rigs_in_code_and_the_pose_pipeline() -> Result<()> {
    let mut builder = Skeleton::builder();
    let root = builder.add("root", None, Transform::IDENTITY)?;
    let rest = Transform { translation: Vec3::Y, rotation: Quat::IDENTITY, scale: Vec3::ONE };
    let tip = builder.add("tip", Some(root), rest)?;
    let (skeleton, times) = (builder.build(), [0.0, 1.0]);
    let tracks = [
        Track::translation(tip, Interpolation::Linear, &times, &[Vec3::Y, Vec3::Y * 3.0]),
        Track::rotation(tip, Interpolation::Step, &times, &[Quat::IDENTITY; 2]),
        Track::scale(tip, Interpolation::Cubic, &times[..1], &[Vec3::ZERO, Vec3::ONE, Vec3::ZERO]),
    ];
    let clip = Clip::new("grow", &skeleton, tracks)?;
    let rig = Rig::new(skeleton, vec![clip])?.oriented(2.0, Forward::PlusZ)?;
    let clip: &Clip = rig.clip(rig.find_clip("grow")?)?;
    assert_eq!((clip.name(), clip.duration(), clip.first_key_time()), ("grow", 1.0, 0.0));

    let (mut pose, mut matrices): (LocalPose, Vec<Mat4>) = Default::default();
    clip.sample(1.0, &mut pose);
    pose.blend(rig.skeleton().rest_pose(), 0.5);
    rig.skeleton().local_to_model(&pose, &mut matrices);
    assert_eq!(matrices[tip.index()].w_axis.y, 4.0);
    let Some(BoneHeight { bone, height, .. }) = Flesh::new(&rig).highest_bone(&matrices) else {
        panic!()
    };
    assert!(height > 4.0 && rig.skeleton().joint(bone)?.parent() == Some(root));
    Ok(())
}

#[test]
fn the_animation_controller() -> Result<()> {
    let (mut rig, mut game) = (Rig::from_gltf(MANNEQUIN_GLB)?, Game::default());
    let (walk, run, punch) =
        (rig.find_clip("Walk")?, rig.find_clip("Run")?, rig.find_clip("Punch")?);
    let (spine, head) = (rig.skeleton().find_joint("Spine")?, rig.skeleton().find_joint("Head")?);
    let top = rig.add_layer(Layer::new("top").branch(spine, 1.0).in_model_space())?;
    let gaits =
        rig.add_blend_space("gaits", BlendSpace::line([(walk, 1.0), (run, 4.0)]).smoothing(0.1))?;
    let hit = rig.add_marker(punch, "hit", 0.3)?;
    rig.set_root_motion(walk, RootMotion::Strip)?;
    assert_eq!((rig.find_layer("top")?, rig.marker_name(hit)), (top, Some("hit")));
    assert!(rig.is_humanoid() && rig.gait(run).is_some_and(|gait| gait.plants()[0].length > 0.0));

    let (rig, mut pose, mut skinning) = (Arc::new(rig), Pose::default(), Vec::new());
    let mut controller = AnimationController::new(rig.clone());
    controller.play(Play::looped(walk).speed(2.0).starting_at(0.1), Transition::CUT)?;
    controller
        .play(Play::blend_space(gaits, [1.0, 0.0]), Transition::inertial(0.1).eased(Easing::Out))?;
    controller.set_blend_position(LayerId::BASE, [4.0, 0.0])?;
    let play = controller
        .play(Play::once(punch).on(top).holding(), Transition::freeze_and_blend(0.1).after_end())?;
    controller.set_layer_weight(top, 0.5).and(controller.set_speed(1.0))?;
    controller.update(2.0, &mut game)?;
    assert_eq!((game.finished, controller.clip_on(top)), (vec![(punch, play)], Some(punch)));
    assert!(
        controller.clip() == Some(run) && controller.weight(run) > 0.99 && controller.is_running()
    );
    controller.stop_layer(top, Transition::blend(0.2))?;

    controller.evaluate(&mut pose);
    let leg: Limb = rig.legs().next().unwrap();
    pose.reach(rig.skeleton(), leg, Vec3::new(0.1, 0.4, 0.2), Vec3::Z, 1.0)?;
    pose.look_at(rig.skeleton(), head, Vec3::ONE, 0.5, 1.0)?;
    rig.mesh().skinning_matrices(pose.matrices(), &mut skinning);
    assert!(rig.mesh().parts()[0].vertices[0].skinned(&skinning).is_finite());
    assert!(pose.position(head).is_some() && pose.local().get(head).is_some());
    Ok(())
}

#[test]
fn a_bare_body() -> Result<()> {
    let mut settings = BodySettings::for_height(1.8);
    (settings.crouch, settings.jump_speed) = (Core::new(0.5, 1.0), 3.0);
    let (mut body, mut input) =
        (Body::new(settings, [0.0, 0.5, 0.0])?, BodyInput::moving([1.0, 0.0]));
    (input.stance, input.limbs) = (Stance::Crouch, Some(Outline::of_box([-0.3; 2], [0.3; 2])?));
    let events = body.step(&Game::default(), &input, 1.0)?;
    assert!(
        matches!(events[..], [BodyEvent::StanceChanged(Stance::Crouch), BodyEvent::Landed { speed, .. }] if speed > 3.0)
    );
    let Some(Contact { normal, surface, owner, .. }) = body.ground() else { panic!() };
    assert_eq!((normal, surface.0, owner, body.velocity()), (DVec3::Y, 4, Owner::Level, DVec3::X));
    assert!(body.fits(&Game::default(), Stance::Stand) && body.position().y < 2.0 * SKIN);
    body.teleport([0.0; 3]).and(body.launch([0.0, 1.0, 0.0]))
}

fn level() -> Result<Level> {
    let mut blocks = Blocks::with_cell_size([0.5, 0.25, 0.5])?;
    blocks.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0])?;
    blocks.fill_with([3.0, 0.0, 3.0], [4.0, 1.0, 4.0], SurfaceId(1))?;
    blocks.clear([-4.0, -1.0, -4.0], [-3.0, 0.0, -3.0])?;
    blocks.set(blocks.cell_at([3.0, 2.0, 3.0]), Some(SurfaceId(2)))?;
    blocks.draw(&AsciiMap::side("@#", 1.0).at([0.0, 9.0, 9.0]))?;
    let mut level = Level::from(blocks);
    *level.terrain_mut() = Terrain::from_heights([10.0, 0.0, 0.0], 1.0, &[[1.0; 9]; 9])?;
    level.terrain_mut().set_node(NodeId { x: 1, z: 0 }, &[[1.0; 9]; 9])?;
    let ramp =
        Mesh::new(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]], &[[0, 2, 1]])?.scaled(2.0)?;
    level.add_object(Object::from(ramp).placed(Placement::new([11.0, 1.0, 1.0], DQuat::IDENTITY))?);
    Ok(level)
}

#[test]
fn levels() -> Result<()> {
    let mut level = level()?;
    let bar = level
        .add_object(Object::bar([0.0, 3.0, 0.0], [0.0, 3.0, 2.0], 0.1)?.with_surface(SurfaceId(3)));
    let Some(Hit { fraction, owner, .. }) =
        level.cast_ray(DVec3::new(0.0, 1.0, 1.0), DVec3::Y * 4.0)
    else {
        panic!()
    };
    assert!(fraction < 0.5 && owner == Owner::Object(bar));
    assert_eq!(level.objects_in_sphere([0.0, 3.0, 0.0], 1.0), [bar]);
    assert!(
        level.remove_object(bar).is_some()
            && level.objects_in_node(NodeId { x: 0, z: 0 }).len() == 1
    );
    let shape = Aabb::around(DVec3::Y, DVec3::splat(0.5));
    assert!(level.sweep(&shape, DVec3::NEG_Y).is_some() && !level.overlaps(&shape));

    let terrain = level.terrain();
    assert_eq!(
        (terrain.height_at([12.0, 2.0]), terrain.normal_at([12.0, 2.0])),
        (Some(1.0), Some(DVec3::Y))
    );
    assert_eq!(terrain.nodes_in_sphere([11.0, 1.0, 1.0], 1.0)[0].triangles().count(), 128);
    assert!(terrain.nodes_in_frustum(&Frustum::new(DMat4::IDENTITY)).is_empty());
    Ok(())
}

#[test]
fn a_world() -> Result<()> {
    let (mut settings, mut own) = (CharacterSettings::default(), ClipSettings::default());
    (own.feet, own.locks_movement, settings.width) =
        (Some(FeetPolicy::Lift), Some(true), Some(0.4));
    settings.clips.insert("Kick".into(), own);
    settings.roles.insert(Role::Land, String::new());
    let def = CharacterDef::with_settings(mannequin(), &settings)?;
    assert!(def.clip_for(Role::Land).is_none() && def.travel_speed(Role::Walk) > Some(1.0));

    let (mut world, mut game, mut pose) = (World::new(level()?), Game::default(), Pose::default());
    let path = Path::new(Repeat::PingPong).key(0.0, [0.0, 8.0, 0.0], [0.0; 3]).key(
        2.0,
        [0.0, 9.0, 0.0],
        [0.0; 3],
    );
    let lift =
        Mover::new(Object::cuboid([0.0; 3], [1.0; 3])?).named("lift").on_crush(OnCrush::Stop);
    let lift = world.add_mover(lift.following(path.smooth())?);
    let zone =
        world.add_trigger(Trigger::sphere([0.0; 3], 2.0)?.named("zone").with_mask(Layers::ALL));
    let hero = world.spawn(&def, [0.0; 3])?;
    world[hero].set_collision_filter(CollisionFilter::new(Layers::of([2])?, Layers::from_bits(1)));
    world[hero].set_wished_velocity([0.0, 0.0]).and(world[hero].set_wished_facing(Some(0.0)))?;
    world[hero].set_look_target(None).and(world[hero].set_facing(0.0))?;
    let kick = def.rig().find_clip("Kick")?;
    let play = world[hero].play(Action::new(kick).transition(Transition::CUT).forced())?;
    assert!(world[hero].is_movement_locked() && world[hero].action() == Some(kick));

    let (saved, mut clock) = (world.snapshot(), FixedStep::new(4.0)?);
    (0..clock.advance(0.25)?).try_for_each(|_| world.tick(clock.dt()))?;
    assert!(world.events().eq([(hero, Event::TriggerEntered(zone))]) && world.can_stand(hero));
    world.restore(&Snapshot::from_bytes(&saved.to_bytes()?, [&def])?);
    world.tick_with(2.0, &mut game)?;
    assert_eq!(
        (game.finished, world.mover(lift).unwrap().placement().translation.y),
        (vec![(kick, play)], 9.0)
    );

    world[hero].interpolated_pose(clock.alpha(), &mut pose);
    let (head, drawn) = (def.rig().skeleton().find_joint("Head")?, world[hero].transform());
    let at = world[hero].socket(head, &mut pose).unwrap().translation + DVec3::Y * 0.1;
    assert!(
        drawn.matrix().is_finite() && world[hero].pose_box().overlaps(&world[hero].body().core())
    );
    let Some(Impact { bone, .. }) = world.cast_ray(at - DVec3::Z, DVec3::Z * 2.0, Targets::ALL)?
    else {
        panic!()
    };
    let BoneHit { character, .. } = world.bones_in_sphere(at, 0.1, Targets::CHARACTERS)?[0];
    assert_eq!((bone, character), (Some(head), hero));

    let copy = Character::from_bytes(&world[hero].to_bytes(), [&def])?;
    let (hash, twin) = (world.state_hash(), world.spawn_from(&copy));
    world.restore_character(hero, &copy)?;
    assert!(world.despawn(twin) && world.character(twin).is_none() && world.state_hash() != hash);
    Ok(())
}

#[test]
fn scenarios() -> Result<()> {
    let actor = Actor::new("ada", &CharacterDef::mannequin()).at([1.0, 0.0, 0.0]).facing(0.0);
    let scenario = Scenario::new(level()?).hz(30.0).seconds(2.0).rollback(4).actor(actor);
    let report = (scenario
        .input(Input::at(0.0).moving([0.0, 1.0]).play("Punch").layer("upper_body")))
    .input(Input::at(1.0).crouch(true).jump(true))
    .expect(Expect::invariants())
    .expect(Expect::event(EventKind::Jumped).during(0.9, 1.1).count(1).character("ada"))
    .expect(Expect::always().x(0.9..1.1).misses(Probe::Sphere(DVec3::Y * 9.0, 1.0)))
    .expect(Expect::at(0.5).grounded(false))
    .run()?;
    let [failure] = report.failures() else { panic!("{report}") };
    assert_eq!((report.passed(), failure.tick(), failure.character()), (false, 15, "ada"));

    let loader = Loader::default().options(LoadOptions::default().allow_outside());
    loader.parse(CROUCH_TUNNEL)?.assert_passes();
    let mut run = loader.parse(PLAYGROUND)?.start_live()?;
    run.input(Input::at(0.0).teleport([0.0, 5.0, 0.0]))?;
    assert!(run.step()? && run.tick() == 1 && run.time() == 1.0 / run.hz());
    assert!(run.actors().all(|(name, id)| name == "hero" && run.world()[id].position().y > 4.0));
    Ok(())
}
