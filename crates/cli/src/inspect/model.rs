//! What a rig holds, and what is inferred from it.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};

use serde::Serialize;
use surefoot::animation::{ClipId, HumanBone};
use surefoot::body::Core;
use surefoot::character::Role;
use surefoot::{CharacterDef, Rig, World};
use surefoot_film::shared::text::printable;

use super::capture::CaptureFacts;
use super::moves::MoveFacts;
use crate::names::bone_keys;

/// Levels of the joint tree that are shown by indenting.
const MAX_INDENT: usize = 24;
/// Limbs that span this many widths of the core are worth a mention.
const LONG_LIMBS: f64 = 1.5;

#[derive(Serialize)]
pub struct ModelFacts {
    joints: Vec<JointFacts>,
    pub(super) clips: Vec<ClipFacts>,
    /// Those that it takes by a guess or for a move.
    built_in_clips: Vec<ClipFacts>,
    pub(super) roles: BTreeMap<Role, String>,
    /// In m/s.
    gait_speeds: BTreeMap<Role, f64>,
    strafes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    motion_matching: Option<CaptureFacts>,
    pub(super) humanoid: bool,
    pub(super) bones: BTreeMap<HumanBone, String>,
    /// As lines of a character file.
    guesses: Vec<String>,
    triangles: usize,
    /// `None` if it cannot be a character as it is.
    #[serde(flatten)]
    pub(super) sizes: Option<Sizes>,
    #[serde(flatten)]
    moves: MoveFacts,
    pub(super) warnings: Vec<String>,
}

#[derive(Serialize)]
struct JointFacts {
    name: String,
    parent: Option<usize>,
    node: Option<usize>,
    bone: bool,
    /// It counts toward the pose box and the feet.
    body: bool,
}

#[derive(Serialize)]
pub struct ClipFacts {
    pub(super) name: String,
    duration: f64,
    height: Option<f64>,
    speed: Option<f64>,
    root_motion: Option<f64>,
}

#[derive(Serialize)]
pub struct Sizes {
    pub(super) stand: Size,
    pub(super) crouch: Size,
    /// From side to side as it stands, in metres.
    limb_span: f64,
}

#[derive(Serialize)]
pub struct Size {
    pub(super) height: f64,
    pub(super) width: f64,
}

impl Sizes {
    pub fn of(def: &CharacterDef) -> Self {
        let body = def.body_settings();
        let mut world = <World>::default();
        let limb_span =
            world.spawn(def, [0.0; 3]).map_or(body.stand.width, |id| world[id].pose_box().size().x);
        Self { stand: body.stand.into(), crouch: body.crouch.into(), limb_span }
    }
}

impl From<Core> for Size {
    fn from(core: Core) -> Self {
        Self { height: core.height, width: core.width }
    }
}

/// Rounded up, so that an opening of the size that is printed does fit.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [height, width] =
            [self.height, self.width].map(|metres| (metres * 100.0 - 1e-6).ceil() / 100.0);
        write!(f, "{height} high and {width} wide")
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "needs a door {}; crouched, it needs a tunnel {}", self.stand, self.crouch)
    }
}

impl ModelFacts {
    /// As the library takes it.
    pub fn of_rig(rig: &Rig) -> Self {
        match CharacterDef::new(rig.clone()) {
            Ok(def) => Self::of_character(&def),
            Err(error) => {
                let mut facts = Self::new(rig, None);
                facts.warnings.push(format!("{}: {}", error.problem(), error.help()));
                facts
            }
        }
    }

    pub fn of_character(def: &CharacterDef) -> Self {
        Self::new(def.rig(), Some(def))
    }

    fn new(rig: &Rig, def: Option<&CharacterDef>) -> Self {
        let body_joints: Vec<_> = def.iter().flat_map(|def| def.flesh().joints()).collect();
        let joints = rig.skeleton().joints().iter().map(|joint| JointFacts {
            name: joint.name().to_owned(),
            parent: joint.parent().map(|parent| parent.index()),
            node: joint.node(),
            bone: joint.is_bone(),
            body: body_joints.binary_search(&joint.id()).is_ok(),
        });
        let clip = |clip: ClipId| ClipFacts {
            name: rig.clip_key(clip),
            duration: rig[clip].duration(),
            height: def.and_then(|def| def.clip_height(clip)),
            speed: rig.gait(clip).map(|gait| gait.velocity().length()).filter(|&speed| speed > 0.0),
            root_motion: rig.travel(clip).map(|travel| travel.translation.length()),
        };
        let keys = bone_keys(rig.skeleton());
        let key_of = |joint| match keys.iter().find(|key| key.1 == joint) {
            Some(key) => key.0.clone(),
            None => rig.skeleton().joints()[joint.index()].name().to_owned(),
        };
        let clips = rig.clip_ids().filter(|&clip| !def.is_some_and(|def| def.is_take(clip)));
        let (built_in, own): (Vec<_>, Vec<_>) =
            clips.partition(|&clip| def.is_some_and(|def| def.is_built_in(clip)));
        Self {
            joints: joints.collect(),
            clips: own.into_iter().map(clip).collect(),
            built_in_clips: built_in.into_iter().map(clip).collect(),
            roles: Role::all()
                .chain(Role::of_moves())
                .filter_map(|role| Some((role, rig.clip_key(def?.clip_for(role)?))))
                .collect(),
            gait_speeds: Role::all()
                .chain(Role::of_moves())
                .filter_map(|role| Some((role, def?.travel_speed(role)?)))
                .collect(),
            strafes: def.iter().flat_map(|def| def.strafes()).map(|&it| rig.clip_key(it)).collect(),
            motion_matching: def.and_then(CaptureFacts::of),
            humanoid: rig.is_humanoid(),
            bones: HumanBone::all()
                .filter_map(|bone| Some((bone, key_of(rig.bone(bone)?))))
                .collect(),
            guesses: def.iter().flat_map(|def| def.guesses()).map(ToString::to_string).collect(),
            triangles: rig.mesh().parts().iter().map(|part| part.triangles.len()).sum(),
            sizes: def.map(Sizes::of),
            moves: def.map(MoveFacts::of).unwrap_or_default(),
            warnings: def.map_or(rig.warnings(), CharacterDef::notes).to_vec(),
        }
    }

    /// The long lists come first, so that what matters most stays on the screen.
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        self.print_joints(out)?;
        self.print_clips(out)?;
        if !self.bones.is_empty() {
            writeln!(out, "\nBones")?;
        }
        for (bone, joint) in &self.bones {
            writeln!(out, "  {bone:<16} {}", printable(joint))?;
        }
        writeln!(out, "\nRoles")?;
        for (role, clip) in &self.roles {
            let speed = self.gait_speeds.get(role).map(|speed| format!(", at {speed:.2} m/s"));
            let is_built_in = self.built_in_clips.iter().any(|other| other.name == *clip);
            writeln!(
                out,
                "  {:<12} {}{}{}",
                role.to_string(),
                printable(clip),
                if is_built_in { " (built in)" } else { "" },
                speed.unwrap_or_default()
            )?;
        }
        if !self.strafes.is_empty() {
            writeln!(out, "  {:<12} {}", "strafes", printable(&self.strafes.join(", ")))?;
        }
        self.motion_matching.iter().try_for_each(|capture| capture.print(out))?;
        let kind = if self.humanoid { "A humanoid" } else { "A rig" };
        writeln!(out, "\n{kind} of {} triangles.", self.triangles)?;
        if let Some(sizes) = &self.sizes {
            writeln!(out, "In metres, it {sizes}.")?;
            if sizes.limb_span > LONG_LIMBS * sizes.stand.width {
                let span = sizes.limb_span;
                writeln!(
                    out,
                    "Its limbs span {span:.2}, and go into the sides of a narrower opening."
                )?;
            }
        }
        self.moves.print("", out)?;
        for (title, lines) in [("Warnings", &self.warnings), ("Guesses", &self.guesses)] {
            if !lines.is_empty() {
                writeln!(out, "\n{title}")?;
            }
            lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
        Ok(())
    }

    fn print_joints(&self, out: &mut impl Write) -> io::Result<()> {
        let bones = self.joints.iter().filter(|joint| joint.bone).count();
        writeln!(out, "Joints: {bones}. Those marked - are no part of the body.")?;
        let mut children = vec![Vec::new(); self.joints.len()];
        let mut pending = Vec::new();
        for (index, joint) in self.joints.iter().enumerate().rev() {
            match joint.parent {
                Some(parent) => children[parent].push(index),
                None => pending.push((index, 1)),
            }
        }
        while let Some((index, depth)) = pending.pop() {
            let JointFacts { name, node, body, .. } = &self.joints[index];
            let name = if name.is_empty() {
                format!("#{}", node.unwrap_or(index))
            } else {
                printable(name)
            };
            writeln!(
                out,
                "{}{name}{}",
                "  ".repeat(MAX_INDENT.min(depth)),
                if *body { "" } else { " -" }
            )?;
            pending.extend(children[index].iter().map(|&child| (child, depth + 1)));
        }
        Ok(())
    }

    fn print_clips(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\nClips: {}", self.clips.len())?;
        let width =
            self.clips.iter().map(|clip| clip.name.chars().count()).max().unwrap_or(0).min(48);
        for clip in &self.clips {
            let facts = [
                clip.height.map(|height| format!(", {height:.2} m tall")),
                clip.speed.map(|speed| format!(", steps at {speed:.2} m/s")),
                clip.root_motion.map(|metres| format!(", root motion of {metres:.2} m")),
            ];
            let facts: String = facts.into_iter().flatten().collect();
            writeln!(out, "  {:<width$} {:5.2} s{facts}", printable(&clip.name), clip.duration)?;
        }
        Ok(())
    }
}
