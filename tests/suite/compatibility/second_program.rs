//! A program written against what the second release added to the API.

use surefoot::animation::HumanBone;
use surefoot::body::{Ability, Effector, Memory, Mode, ModePose, Moves, Step, Touch};
use surefoot::character::{CharacterSettings, Guess, Move, Proxy, Role, TickInput};
use surefoot::collision::{
    Aabb, Convex, ExternalId, Geometry, Level, Mesh, Motion, Object, Owner, Solid, SurfaceId, Zone,
    ZoneKind,
};
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, EventKind, Result, Rig, Stance, World, mannequin};

/// A game's own implementations of the traits, with only the methods that they needed then.
struct Hover;

impl Mode for Hover {
    fn name(&self) -> &str {
        "hover"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.button().is_new
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        step.drift([0.0, 1.0, 0.0], 100.0);
        step.set_pose(ModePose::clip("fall").hold(Effector::LeftHand, step.core().max, 1.0));
        if !step.button().is_held {
            step.end_mode();
        }
    }
}

struct Odometer;

impl Ability for Odometer {
    fn name(&self) -> &str {
        "odometer"
    }

    fn act(&self, memory: &mut Memory, _: &mut Step) {
        memory[0] += 1.0;
    }
}

struct Barge(Convex, Motion);

impl Geometry for Barge {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.0.solids(region, &mut |it| visit(&it.with_owner(ExternalId::from_bits(7)).pushable()));
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    fn motion(&self, _: Owner) -> Option<Motion> {
        Some(self.1)
    }
}

#[test]
fn bones_and_guesses() -> Result<()> {
    let head = mannequin().skeleton().find_joint("Neck")?;
    let rig = Rig::new(mannequin().skeleton().clone(), Vec::new())?
        .with_bones([(HumanBone::Head, head)])?;
    assert_eq!((rig.bone(HumanBone::Head), HumanBone::Head.name()), (Some(head), "head"));

    let mut settings = CharacterSettings::default();
    (settings.guess, settings.floor) = (Some(true), Some(0.0));
    let def = CharacterDef::with_settings(rig, &settings)?;
    let guesses: Vec<_> = def.guesses().iter().map(|it: &Guess| (it.key(), it.value())).collect();
    assert_eq!((guesses, def.strafes()), (vec![("borrow", "true")], &[][..]));
    assert_eq!(def.clip_for(Role::Walk).map(|clip| def.rig().clip_key(clip)), Some("Walk".into()));
    Ok(())
}

#[test]
fn moves_zones_and_every_event() -> Result<()> {
    let mut level = Level::default();
    level.add_object(
        Object::cuboid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])?.one_way().with_conveyor([0.0; 3])?,
    );
    level.set_grip(SurfaceId(0), 1.0)?;
    let pool = level.add_zone(Zone::water([5.0, 0.0, 5.0], [9.0, 2.0, 9.0])?);
    assert_eq!(level.remove_zone(pool).map(|zone| zone.kind()), Some(ZoneKind::Water));

    let mut settings = CharacterSettings::default();
    settings.moves = Some(vec![Move::Prone, Move::Dash]);
    let moves = Moves::default().with_mode(Hover)?.with_ability(Odometer)?;
    let def = CharacterDef::with_settings(mannequin(), &settings)?.with_moves(moves)?;
    assert_eq!(def.find_stance("prone")?, Stance::Prone);
    let mut world = World::new(level);
    let hero = world.spawn(&def, [0.0, 0.0, 0.0])?;
    world[hero].apply(&TickInput::default().press("hover", [0.0; 3]))?;
    let spawned = world.tick_with_events(0.1, |context, event| {
        if event.kind() == EventKind::ModeEntered {
            context.spawn(&def, [3.0, 0.0, 0.0]).unwrap().dash();
        }
    })?;
    assert!(spawned.len() == 1 && world[hero].mode() == "hover");
    assert_eq!(world[hero].body().memory("odometer").map(|memory| memory[0]), Some(1.0));
    Ok(())
}

#[test]
fn a_physics_engines_solids() -> Result<()> {
    let corners = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [0.0, -3.0, 0.0]];
    let hull = Convex::new(Mesh::new(&corners, &[[0, 1, 2], [0, 1, 3], [1, 2, 3], [2, 0, 3]])?)?;
    let barge = Barge(
        hull,
        Motion::new([-0.1, 0.0, 0.0], [0.0; 3], 0.1)?.ending_at(DVec3::X, DVec3::ZERO)?,
    );
    let (def, mut world) = (CharacterDef::mannequin(), <World>::default());
    let hero = world.spawn(&def, [0.0, 0.001, 0.0])?;
    world.tick_in(&barge, 0.1)?;
    world.tick_in_with_events(&barge, 0.1, |_, _| {})?;
    let touches: Vec<Touch> = world.touches_in(&barge, hero).collect();
    assert!(matches!(touches[0].contact.owner, Owner::External(id) if id.bits() == 7));

    let proxy = Proxy::for_def(&def);
    assert_eq!(proxy, Proxy::new(proxy.mass(), proxy.push_force())?);
    assert!(Proxy::bounds(&world[hero]).overlaps(&world[hero].body().core()));
    assert!(proxy.force(&world[hero], 0.1).y < -700.0);
    let due = Proxy::velocity(&world[hero], DVec3::ZERO);
    Proxy::knock(&mut world[hero], due, due + DVec3::Z)?;
    assert!(world[hero].body().velocity().z > 0.9);
    Ok(())
}
