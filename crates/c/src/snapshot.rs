//! Rollback and saved games.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use surefoot::Snapshot;

use crate::boundary::error::{Result, SfStatus, guarded, returning};
use crate::boundary::handles::{self, Handle, handle};
use crate::boundary::pointers::{Loan, SfText, array, lending, lending_lines};
use crate::def::SfDef;
use crate::world::SfWorld;

/// A whole world, as it was. It shares the level, so it is quick to take.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfSnapshot {
    /// 0 for none.
    pub bits: u64,
}

handle!(SfSnapshot, Mutex<Snapshot>, "snapshot");

/// That of an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_new(snapshot: Option<&mut MaybeUninit<SfSnapshot>>) -> SfStatus {
    returning(snapshot, || Ok(SfSnapshot::new(Mutex::default())))
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_free(snapshot: SfSnapshot) -> SfStatus {
    snapshot.free()
}

/// Writes a world over a `snapshot`, whose memory is used again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_save(world: SfWorld, snapshot: SfSnapshot) -> SfStatus {
    guarded(|| {
        handles::with(snapshot, |snapshot| {
            world.read(|world| {
                world.snapshot_into(snapshot);
                Ok(())
            })
        })
    })
}

/// Makes a world what it, or any other, was. The same input then gives the same bits, events and ids again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_restore(world: SfWorld, snapshot: SfSnapshot) -> SfStatus {
    guarded(|| {
        handles::with(snapshot, |snapshot| {
            world.change(|world| {
                world.restore(snapshot);
                Ok(())
            })
        })
    })
}

/// Lends it as bytes, for a saved game. Later releases read them.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_to_bytes(
    snapshot: SfSnapshot,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<u8>> = const { Loan::cell() });
    lending(&LOAN, bytes, count, |loan| {
        loan.items = handles::with(snapshot, |snapshot| Ok(snapshot.to_bytes()?))?;
        Ok(())
    })
}

/// Reads those bytes. They hold no rigs, so give the `defs` of their characters.
///
/// # Safety
/// `bytes` points to `byte_count` items, and `defs` to `def_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_snapshot_from_bytes(
    bytes: *const u8,
    byte_count: usize,
    defs: *const SfDef,
    def_count: usize,
    snapshot: Option<&mut MaybeUninit<SfSnapshot>>,
) -> SfStatus {
    returning(snapshot, || {
        // SAFETY: by this function's contract.
        let (bytes, defs) = unsafe { (array(bytes, byte_count)?, array(defs, def_count)?) };
        let defs = defs.iter().map(|def| def.get()).collect::<Result<Vec<_>>>()?;
        let snapshot = Snapshot::from_bytes(bytes, defs.iter().map(|def| &**def))?;
        Ok(SfSnapshot::new(Mutex::new(snapshot)))
    })
}

/// Lends what its bytes named that today's definitions lack, and what was done about that.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_notes(
    snapshot: SfSnapshot,
    notes: Option<&mut MaybeUninit<*const SfText>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfText>> = const { Loan::cell() });
    lending_lines(&LOAN, notes, count, || handles::with(snapshot, |it| Ok(it.notes().to_vec())))
}
