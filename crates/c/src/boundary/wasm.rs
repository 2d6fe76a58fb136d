//! What JavaScript needs beside the C interface: memory for arguments, and a listener to point to.

use std::ffi::c_void;

use crate::event::SfEvent;
use crate::world::SfListener;

// SAFETY: the npm package supplies it. It only reads the event, and catches all exceptions.
#[link(wasm_import_module = "surefoot")]
unsafe extern "C" {
    safe fn hear(event: &SfEvent);
}

/// So many zeroed `words` of eight bytes, or null if there is no room for them.
#[unsafe(no_mangle)]
pub extern "C" fn sf_wasm_allocate(words: usize) -> *mut u64 {
    let mut memory = Vec::<u64>::new();
    if memory.try_reserve_exact(words).is_err() {
        return std::ptr::null_mut();
    }
    memory.resize(words, 0);
    Box::into_raw(memory.into_boxed_slice()).cast()
}

/// Gives them back.
///
/// # Safety
/// They must be from one call of `sf_wasm_allocate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_wasm_free(first: *mut u64, words: usize) {
    // SAFETY: by this function's contract.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(first, words)) });
}

/// The one that calls the import.
#[unsafe(no_mangle)]
pub extern "C" fn sf_wasm_listener() -> SfListener {
    extern "C" fn listen(_: *mut c_void, event: &SfEvent) {
        hear(event);
    }
    Some(listen)
}
