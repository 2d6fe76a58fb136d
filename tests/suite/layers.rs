//! Layers, two-bone IK, looking and sockets.

use approx::assert_abs_diff_eq;
use surefoot::animation::{
    AnimationController, AnimationEvent, Clip, Interpolation, Layer, LayerId, Limb, Play, Pose,
    Rig, Skeleton, Track, Transform, Transition,
};
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{CharacterDef, Event};

use crate::animation::update;
use crate::support::{Kind, Sim, Site, assert_error};

/// An arm and a leg, both at 20°, 80° or 30° for a second; with layers for the arm and for adding.
fn limbs() -> (AnimationController, [surefoot::animation::ClipId; 3], [LayerId; 2]) {
    let mut builder = Skeleton::builder();
    let joints = ["arm", "leg"].map(|name| builder.add(name, None, Transform::IDENTITY).unwrap());
    let skeleton = builder.build();
    let clips = [20.0f32, 80.0, 30.0].map(|degrees| {
        let keys = [Quat::from_rotation_x(degrees.to_radians()); 2];
        let tracks =
            joints.map(|joint| Track::rotation(joint, Interpolation::Linear, &[0.0, 1.0], &keys));
        Clip::new("clip", &skeleton, tracks).unwrap()
    });
    let mut rig = Rig::new(skeleton, clips.into()).unwrap();
    let layers = [Layer::new("arm").branch(joints[0], 1.0), Layer::new("add").additive(None)];
    let layers = layers.map(|layer| rig.add_layer(layer).unwrap());
    let clips: [_; 3] = rig.clip_ids().collect::<Vec<_>>().try_into().unwrap();
    let mut controller = AnimationController::new(rig);
    controller.play(Play::looped(clips[0]), Transition::CUT).unwrap();
    (controller, clips, layers)
}

/// Of the arm and the leg, to a hundredth.
fn degrees(controller: &AnimationController) -> [f32; 2] {
    let mut pose = Pose::default();
    controller.evaluate(&mut pose);
    [0, 1]
        .map(|joint| pose.matrices()[joint].y_axis)
        .map(|y| (y.z.atan2(y.y).to_degrees() * 100.0).round() / 100.0)
}

#[test]
fn masked_and_additive_layers() {
    let (start, [_, high, extra], [arm, add]) = limbs();
    for (clip, layer, weight, due) in [
        (high, arm, 0.0, [20.0, 20.0]),
        (high, arm, 0.5, [50.0, 20.0]),
        (high, arm, 1.0, [80.0, 20.0]),
        (extra, add, 0.5, [35.0, 35.0]),
    ] {
        let mut controller = start.clone();
        controller.play(Play::looped(clip).on(layer), Transition::CUT).unwrap();
        controller.set_layer_weight(layer, weight).unwrap();
        assert_eq!(degrees(&controller), due);
    }
    assert_error(start.clone().set_layer_weight(arm, 1.5), &["`weight` is 1.5"]);
}

#[test]
fn two_clips_that_fade_in_on_a_layer_share_what_it_covers() {
    let (mut controller, [_, high, extra], [arm, _]) = limbs();
    controller.play(Play::looped(high).on(arm), Transition::blend(0.4)).unwrap();
    update(&mut controller, 0.1);
    controller.play(Play::looped(extra).on(arm), Transition::blend(0.4)).unwrap();
    update(&mut controller, 0.1);
    // A quarter is the newest, and the rest is half of each of the others.
    let due = 0.25 * 30.0 + 0.75 * (80.0 + 20.0) / 2.0;
    assert!((degrees(&controller)[0] - due).abs() < 0.2, "{:?}", degrees(&controller));
}

#[test]
fn a_layers_one_shot_fades_in_calls_back_and_fades_out_unless_it_is_chained_or_held() {
    let (start, [_, high, _], [arm, _]) = limbs();
    let shot = Play::once(high).on(arm);
    for (play, chains, due) in
        [(shot, false, [50.0, 20.0]), (shot, true, [80.0; 2]), (shot.holding(), false, [80.0; 2])]
    {
        let mut controller = start.clone();
        controller.set_speed(0.0).unwrap();
        let id = controller.play(play, Transition::blend(0.2)).unwrap();
        update(&mut controller, 0.1);
        assert_eq!(degrees(&controller), [50.0, 20.0]);
        let mut heard = Vec::new();
        let mut on_end = |controller: &mut AnimationController, event| {
            heard.push(event);
            chains.then(|| controller.play(shot, Transition::blend(0.2)).unwrap());
        };
        controller.update(1.0, &mut on_end).unwrap();
        assert!(
            matches!(heard[..], [AnimationEvent::Finished { play, layer, .. }] if (play, layer) == (id, arm))
        );
        assert_eq!(
            [0.0, 0.1].map(|dt| (update(&mut controller, dt), degrees(&controller)[0]).1),
            due
        );
        controller.stop_layer(arm, Transition::inertial(0.1)).unwrap();
        assert_eq!(
            (update(&mut controller, 0.1).len(), degrees(&controller)),
            (chains.into(), [20.0; 2])
        );
    }
}

fn mannequin() -> Sim {
    Sim::with_def(&CharacterDef::mannequin(), &Site::floor(Kind::Blocks), 60.0, [0.0; 3])
}

#[test]
fn it_punches_level_while_it_walks_or_crouches_and_its_legs_go_on() {
    for crouch in [false, true] {
        let mut plain = mannequin();
        plain.hero_mut().set_crouch(crouch);
        plain.wish([0.0, 1.2]).run(1.0);
        let (mut sim, rig) = (plain.clone(), plain.hero().def().rig().clone());
        let punch =
            Play::once(rig.find_clip("Punch").unwrap()).on(rig.find_layer("upper_body").unwrap());
        sim.hero_mut().play(punch).unwrap();
        let mut furthest = DVec3::ZERO;
        for _ in 0..90 {
            sim.tick();
            plain.tick();
            // Those of a clip that plays alone are looked up, to within a millimetre.
            assert!(sim.joint("LeftFoot").distance(plain.joint("LeftFoot")) < 1e-3);
            let arm = sim.joint("RightHand") - sim.joint("RightUpperArm");
            furthest = if arm.z > furthest.z { arm } else { furthest };
        }
        assert!(furthest.z > 0.45 && furthest.y.abs() < 0.1, "{furthest}");
        assert!(sim.joint("RightHand").distance(plain.joint("RightHand")) < 1e-3);
        assert!(matches!(
            sim.events.last(),
            Some(Event::Animation(AnimationEvent::Finished { .. }))
        ));
    }
}

#[test]
fn a_limb_reaches_any_point_within_its_length_and_keeps_its_bones() {
    let (sim, rng) = (mannequin(), &mut fastrand::Rng::with_seed(7));
    let (rig, mut start) = (sim.hero().def().rig(), Pose::default());
    sim.hero().pose(&mut start);
    let arm = ["LeftUpperArm", "LeftLowerArm", "LeftHand"]
        .map(|name| rig.skeleton().find_joint(name).unwrap());
    for limb in rig.legs().chain([Limb::new(rig.skeleton(), arm).unwrap()]) {
        let points = |pose: &Pose| limb.joints().map(|joint| pose.position(joint).unwrap());
        let [root, middle, end] = points(&start);
        let length = root.distance(middle) + middle.distance(end);
        for _ in 0..200 {
            let way = (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize();
            let (distance, mut pose) = (length * (0.3 + rng.f32()), start.clone());
            pose.reach(rig.skeleton(), limb, root + way * distance, Vec3::Z, 1.0).unwrap();
            let [_, bent, reached] = points(&pose);
            assert_abs_diff_eq!(reached, root + way * distance.min(length), epsilon = 2e-3);
            assert_abs_diff_eq!(bent.distance(root), middle.distance(root), epsilon = 1e-5);
            let axes = |pose: &Pose| pose.matrices()[limb.joints()[2].index()].x_axis;
            assert_abs_diff_eq!(axes(&pose), axes(&start), epsilon = 1e-4);
        }
    }
    let leg = rig.legs().next().unwrap();
    assert_error(Limb::new(rig.skeleton(), [arm[2], arm[1], arm[0]]), &["does not carry"]);
    assert_error(start.reach(rig.skeleton(), leg, Vec3::NAN, Vec3::Z, 1.0), &["`target`"]);
    assert_error(
        Pose::default().reach(rig.skeleton(), leg, Vec3::ZERO, Vec3::Z, 1.0),
        &["evaluate"],
    );
}

#[test]
fn a_head_turns_to_its_target_within_limits_and_a_socket_follows() {
    let mut sim = mannequin();
    let (rig, mut pose) = (sim.hero().def().rig().clone(), Pose::default());
    let head = rig.skeleton().find_joint("Head").unwrap();
    sim.hero().pose(&mut pose);
    for (limit, turned) in [(2.0, std::f32::consts::FRAC_PI_2), (0.5, 0.5)] {
        let (mut pose, target) = (pose.clone(), pose.position(head).unwrap() + Vec3::X);
        pose.look_at(rig.skeleton(), head, target, limit, 1.0).unwrap();
        assert_abs_diff_eq!(pose.matrices()[head.index()].z_axis.x, turned.sin(), epsilon = 0.05);
    }

    sim.hero_mut().set_facing(1.0).unwrap();
    let (ahead, aside) = (DVec3::new(1f64.sin(), 0.0, 1f64.cos()), DVec3::new(0.0, 0.6, 0.8));
    for (look, due) in
        [(Some(aside), aside), (Some(-ahead), ahead), (Some(aside), aside), (None, ahead)]
    {
        let target = look.map(|way| sim.joint("Head") + way * 9.0);
        sim.hero_mut().set_look_target(target).unwrap();
        let fronts = sim.record(1.0, |sim| {
            sim.hero().socket(head, &mut Pose::default()).unwrap().rotation * DVec3::Z
        });
        assert!(fronts.windows(2).all(|pair| pair[0].angle_between(pair[1]) < 0.25));
        assert!(fronts[59].angle_between(due) < 0.08, "{}", fronts[59]);
    }
}

#[test]
fn a_tick_with_a_layer_playing_allocates_nothing() {
    let def = CharacterDef::mannequin();
    let mut world = Site::floor(Kind::Blocks).build();
    let id = world.spawn(&def, [0.0; 3]).unwrap();
    let (punch, layer) = (def.rig().find_clip("Punch"), def.rig().find_layer("upper_body"));
    world[id].play(Play::looped(punch.unwrap()).on(layer.unwrap())).unwrap();
    let mut run = || (0..60).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}
