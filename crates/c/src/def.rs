//! Kinds of character.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use surefoot::CharacterDef;
use surefoot::character::Role;

use crate::boundary::error::{SfStatus, returning};
use crate::boundary::files::{self, SfFile};
use crate::boundary::handles::{Handle, handle};
use crate::boundary::pointers::{Loan, SfText, lending, lending_lines};
use crate::boundary::values::index_or_none;

/// A kind of character: a rig, its clips and its settings. Any number of characters and threads share one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfDef {
    /// 0 for none.
    pub bits: u64,
}

handle!(SfDef, CharacterDef, "definition");

/// A joint of a rig.
#[repr(C)]
pub struct SfJoint {
    /// As in its file.
    pub name: SfText,
    /// The index of its parent, which comes before it; or -1.
    pub parent: i32,
    /// The index of its glTF node, or -1.
    pub node: i32,
}

/// A clip of a rig.
#[repr(C)]
pub struct SfClip {
    /// What it is played by.
    pub name: SfText,
    /// Its length.
    pub seconds: f64,
}

/// The clip that plays a part of locomotion or of a move.
#[repr(C)]
pub struct SfRole {
    /// Such as `walk`.
    pub name: SfText,
    /// The index of its clip.
    pub clip: i32,
    /// The m/s of a gait at its own pace, or 0.
    pub speed: f64,
}

/// A setting that was guessed.
#[repr(C)]
pub struct SfGuess {
    /// Its key in a character file, such as `scale` or `roles.walk`.
    pub key: SfText,
    /// As TOML.
    pub value: SfText,
    /// Why, for a person.
    pub reason: SfText,
}

/// The main settings that are in force, whether set or measured. Each is as in a character file.
#[repr(C)]
pub struct SfBodySettings {
    /// Of its core, in metres.
    pub width: f64,
    /// Of that as it stands.
    pub height: f64,
    /// And as it crouches.
    pub crouch_height: f64,
    /// The tallest step up.
    pub step_height: f64,
    /// In radians here.
    pub max_slope: f64,
    /// In m/s per second.
    pub gravity: f64,
    /// In m/s.
    pub jump_speed: f64,
    /// In m/s per second, on the ground.
    pub acceleration: f64,
}

/// The built-in character.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_mannequin(def: Option<&mut MaybeUninit<SfDef>>) -> SfStatus {
    returning(def, || Ok(SfDef::new(CharacterDef::mannequin())))
}

/// Reads a model, or a character file with its settings: from the `files`, or from the disk if there are none.
///
/// # Safety
/// `files` points to `file_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_def_load(
    path: SfText,
    files: *const SfFile,
    file_count: usize,
    def: Option<&mut MaybeUninit<SfDef>>,
) -> SfStatus {
    returning(def, || {
        // SAFETY: by this function's contract.
        let options = unsafe { files::options(files, file_count) }?;
        Ok(SfDef::new(CharacterDef::load_with(path.read()?, &options)?))
    })
}

/// Its characters live on.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_free(def: SfDef) -> SfStatus {
    def.free()
}

/// Lends its joints, in the order of a pose's.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_joints(
    def: SfDef,
    joints: Option<&mut MaybeUninit<*const SfJoint>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfJoint>> = const { Loan::cell() });
    lending(&LOAN, joints, count, |loan| {
        for joint in def.get()?.rig().skeleton().joints() {
            loan.items.push(SfJoint {
                name: loan.texts.add(joint.name()),
                parent: index_or_none(joint.parent().map(|parent| parent.index())),
                node: index_or_none(joint.node()),
            });
        }
        Ok(())
    })
}

/// Lends its clips. Events and states tell a clip by its index among them.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_clips(
    def: SfDef,
    clips: Option<&mut MaybeUninit<*const SfClip>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfClip>> = const { Loan::cell() });
    lending(&LOAN, clips, count, |loan| {
        let def = def.get()?;
        for clip in def.rig().clip_ids() {
            let name = loan.texts.add(&def.rig().clip_key(clip));
            loan.items.push(SfClip { name, seconds: def.rig()[clip].duration() });
        }
        Ok(())
    })
}

/// Lends those of its roles that have a clip.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_roles(
    def: SfDef,
    roles: Option<&mut MaybeUninit<*const SfRole>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfRole>> = const { Loan::cell() });
    lending(&LOAN, roles, count, |loan| {
        let def = def.get()?;
        for role in Role::all().chain(Role::of_moves()) {
            let Some(clip) = def.clip_for(role) else { continue };
            loan.items.push(SfRole {
                name: loan.texts.add(&role.to_string()),
                clip: clip.index() as i32,
                speed: def.travel_speed(role).unwrap_or(0.0),
            });
        }
        Ok(())
    })
}

/// Lends what was guessed about its model.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_guesses(
    def: SfDef,
    guesses: Option<&mut MaybeUninit<*const SfGuess>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfGuess>> = const { Loan::cell() });
    lending(&LOAN, guesses, count, |loan| {
        for guess in def.get()?.guesses() {
            let [key, value, reason] =
                [guess.key(), guess.value(), guess.reason()].map(|text| loan.texts.add(text));
            loan.items.push(SfGuess { key, value, reason });
        }
        Ok(())
    })
}

/// Those that its characters start with.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_body_settings(
    def: SfDef,
    settings: Option<&mut MaybeUninit<SfBodySettings>>,
) -> SfStatus {
    returning(settings, || {
        let body = *def.get()?.body_settings();
        Ok(SfBodySettings {
            width: body.stand.width,
            height: body.stand.height,
            crouch_height: body.crouch.height,
            step_height: body.step_height,
            max_slope: body.max_slope,
            gravity: body.gravity,
            jump_speed: body.jump_speed,
            acceleration: body.acceleration,
        })
    })
}

/// Lends what its maker should know: what was left out of its files, or is off for want of a bone or a clip.
#[unsafe(no_mangle)]
pub extern "C" fn sf_def_notes(
    def: SfDef,
    notes: Option<&mut MaybeUninit<*const SfText>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfText>> = const { Loan::cell() });
    lending_lines(&LOAN, notes, count, || {
        let def = def.get()?;
        Ok([def.rig().warnings(), def.notes()].concat())
    })
}
