//! Text and arrays, as they come from the caller and as they are lent to it.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::thread::LocalKey;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned};

use crate::boundary::error::{Error, Result, SfStatus, guarded};

/// UTF-8 that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct SfText(*const c_char);

impl SfText {
    /// To give to the caller, and not to read again.
    pub(crate) fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub(crate) fn optional(&self) -> Result<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: only the caller's text is read, which the header asks to last through the call.
        let text = unsafe { CStr::from_ptr(self.0) };
        let not_utf8 = |_| Error::invalid(format!("{text:?} is not UTF-8; convert it to that"));
        text.to_str().map(Some).map_err(not_utf8)
    }

    pub(crate) fn read(&self) -> Result<&str> {
        required(self.optional()?)
    }

    /// One of an enum's names in a scenario file, or its default if it is null.
    pub(crate) fn choice<T: DeserializeOwned + Default>(&self) -> Result<T> {
        let Some(word) = self.optional()? else { return Ok(T::default()) };
        T::deserialize(StrDeserializer::<de::value::Error>::new(word))
            .map_err(|error| Error::new(SfStatus::UnknownName, error))
    }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("its NULs are replaced")
}

pub(crate) fn required<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Error::invalid("a pointer is null; only those that say so may be"))
}

/// # Safety
/// Unless it is null, `first` must point to `count` items that last through the call.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() || !first.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        let cause = format!("there cannot be {count} items at {first:?}");
        return Err(Error::invalid(format!("{cause}; give an array and its length")));
    }
    // SAFETY: the caller vouches for all that has not been checked.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// Keeps the text that lent items point to.
#[derive(Default)]
pub(crate) struct Texts(Vec<CString>);

impl Texts {
    pub fn add(&mut self, text: &str) -> SfText {
        self.0.push(c_string(text));
        SfText::of(&self.0[self.0.len() - 1])
    }
}

/// What a function last lent on a thread. Each has one of its own.
pub(crate) struct Loan<T> {
    pub items: Vec<T>,
    pub texts: Texts,
}

pub(crate) type Lender<T> = LocalKey<RefCell<Loan<T>>>;

impl<T> Loan<T> {
    pub const fn cell() -> RefCell<Self> {
        RefCell::new(Self { items: Vec::new(), texts: Texts(Vec::new()) })
    }

    /// Ends the last loan, and begins another.
    pub fn renew<R>(lender: &'static Lender<T>, fill: impl FnOnce(&mut Self) -> R) -> R {
        lender.with_borrow_mut(|loan| {
            loan.items.clear();
            loan.texts.0.clear();
            fill(loan)
        })
    }
}

/// For a call whose result is an array.
pub(crate) fn lending<T>(
    lender: &'static Lender<T>,
    first: Option<&mut MaybeUninit<*const T>>,
    count: Option<&mut MaybeUninit<usize>>,
    fill: impl FnOnce(&mut Loan<T>) -> Result<()>,
) -> SfStatus {
    guarded(|| {
        let (first, count) = (required(first)?, required(count)?);
        Loan::renew(lender, |loan| {
            fill(loan)?;
            first.write(loan.items.as_ptr());
            count.write(loan.items.len());
            Ok(())
        })
    })
}

/// For one whose result is lines of text.
pub(crate) fn lending_lines(
    lender: &'static Lender<SfText>,
    first: Option<&mut MaybeUninit<*const SfText>>,
    count: Option<&mut MaybeUninit<usize>>,
    lines: impl FnOnce() -> Result<Vec<String>>,
) -> SfStatus {
    lending(lender, first, count, |loan| {
        loan.items.extend(lines()?.iter().map(|line| loan.texts.add(line)));
        Ok(())
    })
}
