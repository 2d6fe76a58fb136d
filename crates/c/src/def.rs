//! Kinds of character.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use surefoot::CharacterDef;

use crate::error::{SfStatus, returning};
use crate::files::{self, SfFile};
use crate::handles::{Handle, handle};
use crate::pointers::{Loan, SfText, lending, lending_lines};
use crate::values::index_or_none;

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
