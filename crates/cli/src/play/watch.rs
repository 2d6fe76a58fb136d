//! Notices when a file that was read has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use surefoot::LoadOptions;

const INTERVAL: Duration = Duration::from_millis(250);

/// A file's time and size, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub struct Watch {
    files: Arc<Mutex<BTreeMap<PathBuf, Stamp>>>,
    looked: Instant,
}

impl Watch {
    /// It watches all that is read with the options that it returns.
    pub fn new(options: &LoadOptions) -> (Self, LoadOptions) {
        let watch = Self { files: Arc::default(), looked: Instant::now() };
        let files = watch.files.clone();
        let note = move |path: &Path| {
            files
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(path.to_owned(), stamp(path));
        };
        (watch, options.clone().on_read(note))
    }

    /// Whether any file has changed since it was last read or this last said so.
    pub fn has_news(&mut self) -> bool {
        if self.looked.elapsed() < INTERVAL {
            return false;
        }
        self.looked = Instant::now();
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let changed = files.iter_mut().map(|(path, known)| {
            let now = stamp(path);
            std::mem::replace(known, now) != now
        });
        changed.filter(|&changed| changed).count() > 0
    }
}
