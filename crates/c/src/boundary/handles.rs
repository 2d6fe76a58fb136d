//! All that the caller owns is in one table, under a number that is never used again. So a handle that
//! is stale, or of another kind, finds nothing.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

use crate::boundary::error::{Error, Result, SfStatus, guarded};

struct Table {
    objects: BTreeMap<u64, Arc<dyn Any + Send + Sync>>,
    last: u64,
}

static TABLE: RwLock<Table> = RwLock::new(Table { objects: BTreeMap::new(), last: 0 });

pub(crate) trait Handle: Copy {
    type Object: Send + Sync + 'static;
    /// What a message calls it.
    const NOUN: &str;

    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;

    fn new(object: Self::Object) -> Self {
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        table.last += 1;
        let bits = table.last;
        table.objects.insert(bits, Arc::new(object));
        Self::from_bits(bits)
    }

    fn get(self) -> Result<Arc<Self::Object>> {
        let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
        let object = table.objects.get(&self.bits()).and_then(|it| it.clone().downcast().ok());
        object.ok_or_else(|| stale(Self::NOUN))
    }

    /// A call that is using it keeps it until that returns.
    fn free(self) -> SfStatus {
        guarded(|| {
            if self.bits() != 0 {
                let _dropped_outside_the_lock = self.get()?;
                TABLE.write().unwrap_or_else(PoisonError::into_inner).objects.remove(&self.bits());
            }
            Ok(())
        })
    }
}

/// Has a handle stand for an object of some type.
macro_rules! handle {
    ($handle:ty, $object:ty, $noun:literal) => {
        impl $crate::boundary::handles::Handle for $handle {
            type Object = $object;
            const NOUN: &str = $noun;

            fn from_bits(bits: u64) -> Self {
                Self { bits }
            }

            fn bits(self) -> u64 {
                self.bits
            }
        }
    };
}

pub(crate) use handle;

/// Changes an object. It never waits, since the wait of a callback would have no end.
pub(crate) fn with<H: Handle<Object = Mutex<T>>, T, R>(
    handle: H,
    work: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let (object, noun) = (handle.get()?, H::NOUN);
    let mut object = object.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => {
            let cure =
                "use it on one thread at a time, and in a callback only the event's character";
            Error::new(SfStatus::Busy, format!("the {noun} is in use; {cure}"))
        }
        TryLockError::Poisoned(_) => {
            Error::new(SfStatus::Panic, format!("the {noun} was broken by a panic; free it"))
        }
    })?;
    work(&mut object)
}

pub(crate) fn stale(noun: &str) -> Error {
    let cure = "use one that has not been freed or removed";
    Error::new(SfStatus::StaleHandle, format!("there is no such {noun}; {cure}"))
}

pub(crate) fn bits_of(id: impl slotmap::Key) -> u64 {
    id.data().as_ffi()
}

pub(crate) fn id_of<K: slotmap::Key>(bits: u64) -> K {
    // `from_ffi` would turn bits that no id has into those of a live one.
    let id = K::from(slotmap::KeyData::from_ffi(bits));
    if bits_of(id) == bits { id } else { K::null() }
}
