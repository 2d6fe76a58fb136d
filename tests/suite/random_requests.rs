//! Random requests of a controller, from inside its callback too.

use std::collections::BTreeSet;

use fastrand::Rng;
use surefoot::animation::{
    AnimationController, AnimationEvent, BlendSpace, BlendSpaceId, ClipId, Easing, Layer, LayerId,
    Play, PlayId, Pose, Rig, Transition,
};
use surefoot::glam::Vec3;

use crate::random_rooms::between;
use crate::support::rounds;

struct Owner {
    rng: Rng,
    clips: Vec<ClipId>,
    /// Those that end as they start.
    cycles: [ClipId; 6],
    layers: [LayerId; 3],
    spaces: [BlendSpaceId; 2],
    /// One-shots that have had no end notice.
    owed: BTreeSet<PlayId>,
    pose: Pose,
}

impl Owner {
    fn new(seed: u64) -> (Self, AnimationController) {
        let (mut rig, mut rng) = (Rig::clone(&surefoot::mannequin()), Rng::with_seed(seed));
        let clips: Vec<_> = rig.clip_ids().collect();
        for &clip in &clips {
            rig.add_marker(
                clip,
                "mark",
                rng.choice([0.0, 0.5, 1.0]).unwrap() * rig[clip].duration(),
            )
            .unwrap();
        }
        let spine = rig.skeleton().find_joint("Spine").unwrap();
        let layers =
            [Layer::new("top").branch(spine, 1.0), Layer::new("add").additive(Some(clips[0]))];
        let [top, add] = layers.map(|layer| rig.add_layer(layer).unwrap());
        let cycles = ["Idle", "Walk", "Run", "Crouch_Idle", "Crouch_Walk", "Fall"]
            .map(|name| rig.find_clip(name).unwrap());
        let line = BlendSpace::line([(clips[0], 0.0), (clips[1], 0.5), (clips[2], 1.0)]);
        let plane = BlendSpace::plane(cycles.iter().map(|&clip| (clip, [rng.f32(), rng.f32()])));
        let spaces = [("line", line), ("plane", plane)]
            .map(|(name, space)| rig.add_blend_space(name, space).unwrap());
        let owner = Self {
            rng,
            clips,
            cycles,
            layers: [LayerId::BASE, top, add],
            spaces,
            owed: BTreeSet::new(),
            pose: Pose::default(),
        };
        (owner, AnimationController::new(rig))
    }

    fn joints(&mut self, controller: &AnimationController) -> [Vec3; 22] {
        controller.evaluate(&mut self.pose);
        assert!(self.pose.matrices().iter().all(|matrix| matrix.is_finite()));
        std::array::from_fn(|joint| self.pose.matrices()[joint].w_axis.truncate())
    }

    /// No request moves the pose by itself.
    fn request(&mut self, controller: &mut AnimationController) {
        let (before, rng) = (self.joints(controller), &mut self.rng);
        let (clip, layer) = (*rng.choice(&self.clips).unwrap(), rng.choice(self.layers).unwrap());
        let style = rng
            .choice([Transition::blend, Transition::freeze_and_blend, Transition::inertial])
            .unwrap();
        let transition = style(between(rng, 0.05, 1.0))
            .eased(rng.choice([Easing::Linear, Easing::In, Easing::InOut]).unwrap());
        let transition = if rng.u8(..6) == 0 { transition.after_end() } else { transition };
        let (speed, position) =
            (rng.choice([1.0, 1.0, 3.0, -1.0, 0.0]).unwrap(), [rng.f32(), rng.f32()]);
        let mut play =
            |play: Play| controller.play(play.on(layer).speed(speed), transition).unwrap();
        match rng.u8(..9) {
            0..4 => assert!(self.owed.insert(play(Play::once(clip)))),
            4 => _ = play(Play::looped(rng.choice(self.cycles).unwrap())),
            5 => _ = play(Play::blend_space(rng.choice(self.spaces).unwrap(), position)),
            6 => controller.stop_layer(layer, transition).unwrap(),
            7 => controller.set_layer_speed(layer, speed).unwrap(),
            _ => controller.set_blend_position(layer, position).unwrap(),
        }
        let after = self.joints(controller);
        assert!(before.iter().zip(after).all(|(a, b)| a.distance(b) < 2e-3));
    }

    fn update(&mut self, controller: &mut AnimationController, dt: f64, chains: bool) {
        let mut on_event = |controller: &mut AnimationController, event| {
            if let AnimationEvent::Finished { play, .. }
            | AnimationEvent::Interrupted { play, .. } = event
            {
                assert!(self.owed.remove(&play), "a second notice");
            }
            if chains && self.rng.u8(..3) == 0 {
                self.request(controller);
            }
        };
        controller.update(dt, &mut on_event).unwrap();
    }

    fn play(&mut self, controller: &mut AnimationController, ticks: u32) {
        for _ in 0..ticks {
            if self.rng.u8(..10) == 0 {
                self.request(controller);
            }
            let (before, dt) = (
                self.joints(controller),
                self.rng.choice([0.0, 1e-5, 1e-5, 0.016, 0.016, 0.016, 0.7]).unwrap(),
            );
            self.update(controller, dt, true);
            let after = self.joints(controller);
            assert!(dt > 1e-5 || before.iter().zip(after).all(|(a, b)| a.distance(b) < 0.01));
        }
    }
}

#[test]
fn the_pose_is_continuous_memory_is_bounded_and_each_one_shot_gets_one_end_event() {
    for seed in 0..rounds(10, 40) {
        println!("seed {seed}");
        let (mut owner, mut controller) = Owner::new(seed);
        assert!(
            allocation_counter::measure(|| owner.play(&mut controller, 3000)).bytes_max < 40_000
        );
        for layer in owner.layers {
            controller.stop_layer(layer, Transition::CUT).unwrap();
        }
        owner.update(&mut controller, 0.0, false);
        assert_eq!(owner.owed, BTreeSet::new());
    }
}
