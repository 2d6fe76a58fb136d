//! Characters: their coming and going, their state, and their input.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use surefoot::animation::{ClipId, LayerId, Play, Transition};
use surefoot::character::{Action, Command, TickInput};
use surefoot::collision::{CollisionFilter, Layers};
use surefoot::glam::DVec2;
use surefoot::{CharacterId, Rig};

use crate::boundary::error::{Error, Result, SfStatus, guarded, returning};
use crate::boundary::handles::{Handle, bits_of, id_of, stale};
use crate::boundary::pointers::{Loan, SfText, lending};
use crate::boundary::values::{SfBox, SfVec3, index_or_none};
use crate::def::SfDef;
use crate::world::SfWorld;

/// A character of one world. It stays the same in that world's snapshots.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SfCharacterId {
    /// 0 for none.
    pub bits: u64,
}

impl From<CharacterId> for SfCharacterId {
    fn from(id: CharacterId) -> Self {
        Self { bits: bits_of(id) }
    }
}

impl From<SfCharacterId> for CharacterId {
    fn from(id: SfCharacterId) -> Self {
        id_of(id.bits)
    }
}

/// A character, as the last tick left it.
#[repr(C)]
pub struct SfCharacterState {
    /// Under the middle of its core. To draw it, use that of its pose.
    pub position: SfVec3,
    /// In m/s.
    pub velocity: SfVec3,
    /// Its yaw.
    pub facing: f64,
    /// The box that overlaps nothing.
    pub core: SfBox,
    /// The box that follows its pose.
    pub pose_box: SfBox,
    /// Such as `stand` or `crouch`.
    pub stance: SfText,
    /// Such as `walk`, `ladder` or `swim`.
    pub mode: SfText,
    /// The index of the clip that plays in place of locomotion, or -1.
    pub action: i32,
    /// Whether it stands on something.
    pub is_grounded: bool,
    /// Whether it has been knocked down.
    pub is_down: bool,
}

/// How a clip is played. All zeros play it once, on the whole body.
#[repr(C)]
pub struct SfPlayOptions {
    /// The name of a layer, such as `upper_body`; or null.
    pub layer: SfText,
    /// Its pace; 0 stands for 1.
    pub speed: f64,
    /// Seconds in which it fades in; 0 stands for the character's own `blend_time`.
    pub fade: f64,
    /// It goes round until something else is played, or its layer is stopped.
    pub loops: bool,
    /// It is played even if it does not fit under the roof.
    pub is_forced: bool,
    /// The character takes no steps of its own meanwhile.
    pub locks_movement: bool,
}

/// Adds a character, with its feet at a `position`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_spawn(
    world: SfWorld,
    def: SfDef,
    position: SfVec3,
    character: Option<&mut MaybeUninit<SfCharacterId>>,
) -> SfStatus {
    returning(character, || world.change(|world| Ok(world.spawn(&*def.get()?, position)?.into())))
}

/// Removes it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_despawn(world: SfWorld, character: SfCharacterId) -> SfStatus {
    guarded(|| {
        world.change(|it| {
            it.despawn(character.into()).then_some(()).ok_or_else(|| stale("character"))
        })
    })
}

/// Lends the ids of all its characters.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_characters(
    world: SfWorld,
    characters: Option<&mut MaybeUninit<*const SfCharacterId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfCharacterId>> = const { Loan::cell() });
    lending(&LOAN, characters, count, |loan| {
        world.read(|world| {
            loan.items.extend(world.characters().map(|(id, _)| SfCharacterId::from(id)));
            Ok(())
        })
    })
}

/// A new handle of its definition, which you free.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_def(
    world: SfWorld,
    character: SfCharacterId,
    def: Option<&mut MaybeUninit<SfDef>>,
) -> SfStatus {
    returning(def, || world.read_character(character, |it| Ok(SfDef::new(it.def().clone()))))
}

/// The text in it is lent.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_state(
    world: SfWorld,
    character: SfCharacterId,
    state: Option<&mut MaybeUninit<SfCharacterState>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<()>> = const { Loan::cell() });
    returning(state, || {
        world.read_character(character, |it| {
            Ok(Loan::renew(&LOAN, |loan| SfCharacterState {
                position: it.position().into(),
                velocity: it.body().velocity().into(),
                facing: it.facing(),
                core: it.body().core().into(),
                pose_box: it.pose_box().into(),
                stance: loan.texts.add(it.def().stance_name(it.stance())),
                mode: loan.texts.add(it.mode().as_str()),
                action: index_or_none(it.action().map(|clip| clip.index())),
                is_grounded: it.body().is_grounded(),
                is_down: it.is_down(),
            }))
        })
    })
}

/// Whether it has the room to stand up.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_can_stand(
    world: SfWorld,
    character: SfCharacterId,
    can_stand: Option<&mut MaybeUninit<bool>>,
) -> SfStatus {
    returning(can_stand, || {
        world.read(|world| {
            world.character(character.into()).ok_or_else(|| stale("character"))?;
            Ok(world.can_stand(character.into()))
        })
    })
}

fn apply(world: SfWorld, character: SfCharacterId, input: &TickInput) -> Result<()> {
    world.change_character(character, |it| Ok(it.apply(input).map(drop)?))
}

fn order(world: SfWorld, character: SfCharacterId, command: Command) -> SfStatus {
    guarded(|| apply(world, character, &command.into()))
}

/// Sets its wished velocity along X and Z, in m/s. That holds until it is changed.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_move(
    world: SfWorld,
    character: SfCharacterId,
    x: f64,
    z: f64,
) -> SfStatus {
    order(world, character, Command::WishedVelocity(DVec2::new(x, z)))
}

/// Holds or releases crouch. It stands up only where it has the room.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_crouch(
    world: SfWorld,
    character: SfCharacterId,
    is_held: bool,
) -> SfStatus {
    order(world, character, Command::Crouch(is_held))
}

/// Presses jump, or releases it to cut the jump short.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_jump(
    world: SfWorld,
    character: SfCharacterId,
    is_pressed: bool,
) -> SfStatus {
    order(world, character, Command::Jump(is_pressed))
}

/// Gives it any input, as a JSON list of commands: `[{"face": 1.57}, {"stance": "prone"}, "dash"]`. If one is
/// wrong, none is taken.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_input(
    world: SfWorld,
    character: SfCharacterId,
    json: SfText,
) -> SfStatus {
    guarded(|| {
        let input = serde_json::from_str(json.read()?).map_err(|error| {
            let cure = r#"give a list of commands, such as [{"move": [0, 1.5]}, "dash"]"#;
            Error::new(SfStatus::Malformed, format!("input: {error}; {cure}"))
        })?;
        apply(world, character, &input)
    })
}

/// Plays the clip of that name. It ends with one event that says so. `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_play(
    world: SfWorld,
    character: SfCharacterId,
    clip: SfText,
    options: Option<&SfPlayOptions>,
) -> SfStatus {
    guarded(|| {
        world.change_character(character, |it| {
            let rig = it.def().rig();
            let clip = rig.find_clip(clip.read()?)?;
            let action = match options {
                Some(options) => options.action(rig, clip)?,
                None => clip.into(),
            };
            Ok(it.play(action).map(drop)?)
        })
    })
}

impl SfPlayOptions {
    fn action(&self, rig: &Rig, clip: ClipId) -> Result<Action> {
        let mut play = if self.loops { Play::looped(clip) } else { Play::once(clip) };
        if let Some(layer) = self.layer.optional()? {
            play = play.on(rig.find_layer(layer)?);
        }
        if self.speed != 0.0 {
            play = play.speed(self.speed);
        }
        let mut action = Action::new(play);
        if self.fade != 0.0 {
            action = action.transition(Transition::blend(self.fade));
        }
        if self.is_forced {
            action = action.forced();
        }
        if self.locks_movement {
            action = action.locks_movement(true);
        }
        Ok(action)
    }
}

/// Fades out what plays on a `layer` in so many `seconds`. With a null layer, locomotion resumes.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_stop(
    world: SfWorld,
    character: SfCharacterId,
    layer: SfText,
    seconds: f64,
) -> SfStatus {
    guarded(|| {
        world.change_character(character, |it| {
            let layer = match layer.optional()? {
                Some(name) => it.def().rig().find_layer(name)?,
                None => LayerId::BASE,
            };
            Ok(it.stop_layer(layer, Transition::blend(seconds))?)
        })
    })
}

/// Sets the collision `layers` that it is on, and the `mask` of those that it meets: a bit for each.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_layers(
    world: SfWorld,
    character: SfCharacterId,
    layers: u32,
    mask: u32,
) -> SfStatus {
    guarded(|| {
        world.change_character(character, |it| {
            it.set_collision_filter(CollisionFilter::new(
                Layers::from_bits(layers),
                Layers::from_bits(mask),
            ));
            Ok(())
        })
    })
}
