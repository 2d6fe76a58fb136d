//! How a call fails.

use std::cell::RefCell;
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use surefoot::ErrorKind;

use crate::boundary::pointers::{SfText, c_string, required};

/// What every call returns. After any but `SF_STATUS_OK`, `sf_last_error` says why.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SfStatus {
    /// It was done.
    Ok,
    /// A file could not be read.
    Io,
    /// A file, a snapshot or some JSON does not follow its format.
    Malformed,
    /// It is valid, but needs something that Surefoot does not do.
    Unsupported,
    /// A number is out of its range, a pointer is null, or text is not UTF-8.
    InvalidValue,
    /// Nothing has that name.
    UnknownName,
    /// The input is past one of the stated limits.
    TooLarge,
    /// A clip is taller than the room above the character.
    NoHeadroom,
    /// A snapshot was made with another skeleton.
    OtherRig,
    /// The character plays nothing until it gets up.
    KnockedDown,
    /// No way leads there.
    NoRoute,
    /// What a handle or an id stood for is gone, or never was.
    StaleHandle,
    /// It is in use, by another thread or by the tick that is calling back.
    Busy,
    /// A fault of Surefoot's own. The world that it happened in can only be freed.
    Panic,
}

pub(crate) struct Error {
    status: SfStatus,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(status: SfStatus, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(SfStatus::InvalidValue, message)
    }
}

impl From<surefoot::Error> for Error {
    fn from(error: surefoot::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Io => SfStatus::Io,
            ErrorKind::Malformed => SfStatus::Malformed,
            ErrorKind::Unsupported => SfStatus::Unsupported,
            ErrorKind::UnknownName => SfStatus::UnknownName,
            ErrorKind::TooLarge => SfStatus::TooLarge,
            ErrorKind::NoHeadroom => SfStatus::NoHeadroom,
            ErrorKind::OtherRig => SfStatus::OtherRig,
            ErrorKind::KnockedDown => SfStatus::KnockedDown,
            _ => SfStatus::InvalidValue,
        };
        Self::new(status, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn guarded(call: impl FnOnce() -> Result<()>) -> SfStatus {
    // What a panic leaves half changed is behind a lock, which it poisons.
    let error = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return SfStatus::Ok,
        Ok(Err(error)) => error,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Error::new(SfStatus::Panic, format!("Surefoot panicked: {text}; please report it"))
        }
    };
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&error.message)));
    error.status
}

/// For a call with a result, which is not made if that has no place to go.
pub(crate) fn returning<T>(
    out: Option<&mut MaybeUninit<T>>,
    call: impl FnOnce() -> Result<T>,
) -> SfStatus {
    guarded(|| {
        required(out)?.write(call()?);
        Ok(())
    })
}

/// The cause and the cure of this thread's last failure. It is valid until the next.
#[unsafe(no_mangle)]
pub extern "C" fn sf_last_error() -> SfText {
    LAST_ERROR.try_with(|last| SfText::of(&last.borrow())).unwrap_or(SfText::of(c""))
}
