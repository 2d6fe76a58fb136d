//! All that a game can see of a world, through the first release's API. The first release wrote the
//! `.json` files of `tests/files/v1` with these functions.

use serde_json::{Value, json};
use surefoot::animation::LayerId;
use surefoot::body::Body;
use surefoot::collision::{Aabb, Geometry, Level, Mover, Object, Trigger};
use surefoot::glam::DVec3;
use surefoot::{Character, Pose, World};

pub fn world(world: &World) -> Value {
    let mover = |(id, mover): (_, &Mover)| {
        let (then, velocity) = (mover.interpolated_placement(0.0), mover.velocity_at(DVec3::ZERO));
        json!([id, mover.name(), object(mover.object()), then, velocity])
    };
    let trigger = |(id, trigger): (_, &Trigger)| json!([id, trigger.name(), trigger.bounds()]);
    let characters = world.characters().map(|(id, own)| json!([id, character(own)]));
    json!({
        "characters": characters.collect::<Value>(),
        "movers": world.movers().map(mover).collect::<Value>(),
        "triggers": world.triggers().map(trigger).collect::<Value>(),
        "level": level(world.level()),
        "next ids": next_ids(world.clone()),
    })
}

fn next_ids(mut world: World) -> Value {
    let block = Object::cuboid([0.0; 3], [1.0; 3]).unwrap();
    let someone = world.characters().next().map(|entry| entry.1.clone());
    json!([
        someone.map(|someone| world.spawn_from(&someone)),
        world.add_mover(Mover::new(block.clone())),
        world.level_mut().add_object(block),
        world.add_trigger(Trigger::sphere([0.0; 3], 1.0).unwrap()),
    ])
}

pub fn character(character: &Character) -> Value {
    let (controller, rig) = (character.controller(), character.def().rig());
    let weights = rig.clip_ids().map(|clip| (rig[clip].name(), controller.weight(clip)));
    let layers = [Some(LayerId::BASE), rig.find_layer("upper_body").ok()].into_iter().flatten();
    let layers = layers.map(|layer| (controller.clip_on(layer), controller.is_running_on(layer)));
    json!({
        "body": body(character.body()),
        "facing": character.facing(),
        "pose box": character.pose_box(),
        "filter": character.collision_filter(),
        "triggers": character.triggers(),
        "events": character.events(),
        "action": [json!(character.action()), json!(character.is_movement_locked())],
        "states": character.states().collect::<Vec<_>>(),
        "layers": layers.collect::<Vec<_>>(),
        "time": controller.time(),
        "in transition": controller.is_in_transition(),
        "root motion": controller.travel(),
        "weights": weights.filter(|entry| entry.1 > 0.0).collect::<Vec<_>>(),
        "drawn": ([0.0, 1.0].map(|alpha| drawn(character, alpha))),
    })
}

/// The ends of the skeleton, which any joint above them moves, in whole micrometres.
fn drawn(character: &Character, alpha: f64) -> Value {
    let (joints, mut pose) = (character.def().rig().skeleton().joints(), Pose::default());
    character.interpolated_pose(alpha, &mut pose);
    let ends =
        joints.iter().filter(|end| joints.iter().all(|other| other.parent() != Some(end.id())));
    let points = ends.map(|end| (pose.position(end.id()).unwrap().as_dvec3() * 1e6).round() / 1e6);
    json!([character.interpolated_transform(alpha), points.collect::<Vec<_>>()])
}

pub fn body(body: &Body) -> Value {
    json!({
        "position": body.position(),
        "velocity": body.velocity(),
        "stance": body.stance(),
        "core": body.core(),
        "contacts": [body.ground(), body.grip(), body.wall(), body.ceiling()],
        "squeezed": body.is_squeezed(),
        "stuck": body.is_stuck(),
        "settings": body.settings(),
    })
}

pub fn level(level: &Level) -> Value {
    let objects = level.objects().map(|(id, own)| json!([id, object(own)]));
    json!({
        "blocks": solids(level.blocks(), level.blocks().bounds()),
        "terrain": solids(level.terrain(), level.terrain().bounds()),
        "objects": objects.collect::<Value>(),
    })
}

fn object(object: &Object) -> Value {
    json!([object.placement(), solids(object, Some(object.bounds()))])
}

/// The bounds, the number of solids, and the sums of their corners and their surfaces.
fn solids(geometry: &dyn Geometry, bounds: Option<Aabb>) -> Value {
    let (mut count, mut corners, mut surfaces) = (0, DVec3::ZERO, 0);
    geometry.solids(&bounds.unwrap_or_default().grown(1.0), &mut |solid| {
        count += 1;
        solid.faces(|face| corners += face.iter().sum::<DVec3>());
        surfaces += u64::from(solid.surface().0);
    });
    json!([bounds, count, corners, surfaces])
}
