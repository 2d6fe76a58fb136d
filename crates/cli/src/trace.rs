//! A run as JSON Lines: one object for each character after each tick.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use serde::Serialize;
use surefoot::animation::JointId;
use surefoot::body::{BodyEvent, Name};
use surefoot::collision::Aabb;
use surefoot::glam::DVec3;
use surefoot::scenario::Run;
use surefoot::{Character, CharacterId, Event, EventKind, Pose, World};

use crate::error::CliError;
use crate::names::bone_keys;
use crate::output::OutputFile;

pub struct Trace {
    file: OutputFile,
    /// For each character so far, if joints are wanted.
    bones: Option<BTreeMap<CharacterId, Vec<(String, JointId)>>>,
    pose: Pose,
}

#[derive(Serialize)]
struct Record<'a> {
    tick: u64,
    time: f64,
    name: &'a str,
    position: DVec3,
    velocity: DVec3,
    facing: f64,
    grounded: bool,
    stance: &'a str,
    mode: Name,
    core: Aabb,
    #[serde(rename = "box")]
    pose_box: Aabb,
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<BTreeMap<&'a str, DVec3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    take: Option<TakeRecord<'a>>,
    events: Vec<EventRecord<'a>>,
}

#[derive(Serialize)]
struct TakeRecord<'a> {
    name: &'a str,
    time: f64,
    mirrored: bool,
}

#[derive(Serialize)]
struct EventRecord<'a> {
    kind: EventKind,
    #[serde(flatten)]
    names: BTreeMap<&'static str, &'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stance: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<f64>,
}

impl<'a> EventRecord<'a> {
    fn new(event: &Event, id: CharacterId, world: &'a World) -> Self {
        Self {
            kind: event.kind(),
            names: world.names_in(id, event).collect(),
            name: event.name().copied(),
            stance: event.stance().map(|stance| world[id].def().stance_name(stance)),
            speed: match event {
                Event::Body(BodyEvent::Landed { speed, .. }) => Some(*speed),
                _ => None,
            },
        }
    }
}

impl Trace {
    pub fn create(path: &Path, joints: bool) -> Result<Self, CliError> {
        let bones = joints.then(BTreeMap::new);
        Ok(Self { file: OutputFile::create(path)?, bones, pose: Pose::default() })
    }

    pub fn record(&mut self, run: &Run) -> Result<(), CliError> {
        for (name, id) in run.actors() {
            let character = &run.world()[id];
            let (body, skeleton) = (character.body(), character.def().rig().skeleton());
            let bones =
                self.bones.as_mut().map(|all| all.entry(id).or_insert_with(|| bone_keys(skeleton)));
            let record = Record {
                tick: run.tick(),
                time: run.time(),
                name,
                position: body.position(),
                velocity: body.velocity(),
                facing: character.facing().to_degrees(),
                grounded: body.is_grounded(),
                stance: character.def().stance_name(body.stance()),
                mode: character.mode(),
                core: body.core(),
                pose_box: character.pose_box(),
                joints: bones.map(|bones| drawn_joints(character, bones, &mut self.pose)),
                take: character.take().map(|it| TakeRecord {
                    name: it.name,
                    time: it.time,
                    mirrored: it.is_mirrored,
                }),
                events: character
                    .events()
                    .iter()
                    .map(|event| EventRecord::new(event, id, run.world()))
                    .collect(),
            };
            self.file.write_with(|writer| {
                crate::json::write(&mut *writer, &record)?;
                writeln!(writer)
            })?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), CliError> {
        self.file.commit()
    }
}

fn drawn_joints<'a>(
    character: &Character,
    bones: &'a [(String, JointId)],
    pose: &mut Pose,
) -> BTreeMap<&'a str, DVec3> {
    character.pose(pose);
    let transform = character.transform();
    let drawn = |(key, joint): &'a (String, JointId)| {
        Some((key.as_str(), transform.transform_point(pose.position(*joint)?)))
    };
    bones.iter().filter_map(drawn).collect()
}
