//! Which definition a snapshot's characters are given.

use std::sync::Arc;

use surefoot::animation::{BlendSpace, Clip, Forward, Interpolation, Layer, RootMotion, Track};
use surefoot::collision::Level;
use surefoot::glam::Vec3;
use surefoot::{Character, CharacterDef, ErrorKind, Pose, Rig, Snapshot, World};

use super::damage::alone;
use super::show::defs;
use crate::support::{Kind, Site, assert_error, character};

#[test]
fn another_rig_is_refused_with_what_differs() {
    let (bytes, mannequin) = (alone(&defs()[0]), surefoot::mannequin());
    let (skeleton, def) = (mannequin.skeleton(), |rig: Rig| CharacterDef::new(rig).unwrap());
    for (other, reason) in [
        (def(Rig::clone(&mannequin).oriented(2.0, Forward::PlusZ).unwrap()), "skeleton or scale"),
        (def(Rig::new(skeleton.clone(), mannequin.clips().to_vec()).unwrap()), "another skin"),
        (defs()[2].clone(), "other clips"),
        (defs()[1].clone(), "markers"),
    ] {
        let refusal = Snapshot::<Level>::from_bytes(&bytes, [&other]);
        assert_eq!(refusal.as_ref().unwrap_err().kind(), ErrorKind::OtherRig);
        assert_error(refusal, &["character 1", reason]);
    }
    assert_error(Snapshot::<Level>::from_bytes(&bytes, []), &["no definition"]);

    let [low, high] = [0.1, 0.2].map(|height| {
        let (hips, keys) =
            (skeleton.find_joint("Hips").unwrap(), [Vec3::Y, Vec3::Y * (1.0 + height)]);
        let bob = Track::translation(hips, Interpolation::Linear, &[0.0, 1.0], &keys);
        def(Rig::new(skeleton.clone(), vec![Clip::new("Idle", skeleton, [bob]).unwrap()]).unwrap())
    });
    assert_error(Snapshot::<Level>::from_bytes(&alone(&low), [&high]), &["other clips"]);
}

#[test]
fn settings_choose_between_kinds_and_may_be_tuned_where_there_is_no_doubt() {
    let [slow, quick, tuned] =
        [90, 900, 100].map(|speed| character(&format!("turn_speed = {speed}")).unwrap());
    let mut world = World::new(Level::default());
    for (def, x) in [(&slow, 0.0), (&quick, 2.0)] {
        world.spawn(def, [x, 0.0, 0.0]).unwrap();
    }
    let (both, mut other) = (world.snapshot().to_bytes().unwrap(), World::<Level>::default());
    other.restore(&Snapshot::from_bytes(&both, [&tuned, &quick, &slow, &quick]).unwrap());
    assert_eq!(other.state_hash(), world.state_hash());

    assert!(Snapshot::<Level>::from_bytes(&alone(&slow), [&tuned]).is_ok());
    assert_error(
        Snapshot::<Level>::from_bytes(&alone(&slow), [&tuned, &quick]),
        &["other settings"],
    );
    assert_error(Snapshot::<Level>::from_bytes(&both, [&slow]), &["character 2", "other settings"]);
}

#[test]
fn what_is_added_to_a_rig_in_code_tells_kinds_apart() {
    let additions: [fn(&mut Rig, usize); 4] = [
        |rig, variant| {
            let arm = rig.skeleton().find_joint(["LeftUpperArm", "RightUpperArm"][variant]);
            rig.add_layer(Layer::new("arm").branch(arm.unwrap(), 1.0)).unwrap();
        },
        |rig, variant| {
            rig.add_marker(rig.find_clip("Punch").unwrap(), "hit", [0.1, 0.2][variant]).unwrap();
        },
        |rig, variant| {
            let clip = rig.find_clip(["Walk", "Run"][variant]).unwrap();
            rig.add_blend_space("go", BlendSpace::line([(clip, 0.0)])).unwrap();
        },
        |rig, variant| {
            let how = [RootMotion::Strip, RootMotion::Use][variant];
            rig.set_root_motion(rig.find_clip("Punch").unwrap(), how).unwrap();
        },
    ];
    for add in additions {
        let kinds = [0, 1].map(|variant| {
            let mut rig = Rig::clone(&surefoot::mannequin());
            add(&mut rig, variant);
            CharacterDef::new(rig).unwrap()
        });
        for kind in &kinds {
            let mut world = World::<Level>::default();
            world.restore(&Snapshot::from_bytes(&alone(kind), &kinds).unwrap());
            assert!(Arc::ptr_eq(world.characters().next().unwrap().1.def().rig(), kind.rig()));
        }
    }
}

#[test]
fn a_runner_goes_on_with_blend_spaces_that_were_tuned_since() {
    let state = |clips: &str| {
        let states = "[states]\ngo = { blend_space = 'go', x = 'speed' }";
        format!("start = 'go'\n[blend_spaces.go]\nclips = {{ {clips} }}\n{states}")
    };
    for (before, after, clip) in [
        (String::new(), "[roles]\nrun = ''".to_owned(), "Walk"),
        (state("Idle = 0, Walk = 1, Run = 4"), state("Idle = 0, Run = 4"), "Run"),
        (state("Idle = 0, Run = 4"), state("Idle = 0, Walk = 1, Run = 4"), "Run"),
    ] {
        let [before, after] = [before, after].map(|text| character(&text).unwrap());
        let mut world: World = Site::floor(Kind::Blocks).build();
        let hero = world.spawn(&before, [0.0; 3]).unwrap();
        world[hero].set_wished_velocity([0.0, 4.0]).unwrap();
        (0..120).for_each(|_| world.tick(1.0 / 60.0).unwrap());
        let loaded = Character::from_bytes(&world[hero].to_bytes(), [&after]).unwrap();
        loaded.interpolated_pose(0.5, &mut Pose::default());
        assert_eq!(loaded.controller().clip(), after.rig().find_clip(clip).ok());
    }
}
