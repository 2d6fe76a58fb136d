//! Checks an archive's header against its length, then hands it to `ozz-animation-rs`, which
//! allocates whatever a header asks for.

use std::io::Cursor;

use super::runtime::{Animation, Archive, OzzError, Skeleton, Track};
use super::{Motion, malformed};
use crate::{Error, ErrorKind, Result};

/// The most that ozz builds.
const MAX_JOINTS: u64 = 1024;
/// Bytes of the rest poses of four joints.
const REST_GROUP: u64 = 160;

/// What is left of an archive.
struct Header<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Header<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self> {
        match bytes {
            [order @ (0 | 1), rest @ ..] if rest.starts_with(b"ozz-") => {
                Ok(Self { rest, is_big_endian: *order == 0 })
            }
            _ => Err(malformed("this is not an ozz archive")),
        }
    }

    fn expect(&mut self, tag: &str, version: u32) -> Result<()> {
        let found = self.rest.split(|&byte| byte == 0).next().unwrap_or_default();
        if found != tag.as_bytes() {
            let found = String::from_utf8_lossy(&found[..found.len().min(40)]);
            let cause = format!("the archive holds {found:?}, where {tag:?} is due");
            let cure = "give the skeleton as the model, and list animations and their motion under `animations`";
            return Err(Error::new(ErrorKind::Unsupported, cause, cure));
        }
        self.skip(tag.len() as u64 + 1)?;
        let [found] = self.words()?;
        if found != u64::from(version) {
            let cause =
                format!("the archive is {tag} version {found}; only version {version} is read");
            return Err(Error::new(
                ErrorKind::Unsupported,
                cause,
                "build it again with ozz 0.15 or 0.16",
            ));
        }
        Ok(())
    }

    fn skip(&mut self, count: u64) -> Result<&'a [u8]> {
        let left = self.rest.len();
        let skipped = usize::try_from(count).ok().and_then(|count| self.rest.split_off(..count));
        skipped.ok_or_else(|| {
            malformed(format!(
                "the archive is cut short: {count} bytes are due, and {left} are left"
            ))
        })
    }

    fn words<const N: usize>(&mut self) -> Result<[u64; N]> {
        let words = self.skip(4 * N as u64)?.as_chunks().0;
        let read = if self.is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        Ok(std::array::from_fn(|index| read(words[index]).into()))
    }
}

fn open<'a, T>(
    bytes: &'a [u8],
    read: impl FnOnce(&mut Archive<Cursor<&'a [u8]>>) -> Result<T, OzzError>,
) -> Result<T> {
    let all = Archive::new(Cursor::new(bytes)).and_then(|mut archive| read(&mut archive));
    all.map_err(|error| malformed(format!("the archive is damaged: {error}")))
}

fn check_joints(count: u64) -> Result<()> {
    match count {
        1..=MAX_JOINTS => Ok(()),
        _ => Err(malformed(format!("the archive has {count} joints, not 1 to {MAX_JOINTS}"))),
    }
}

pub(super) fn is_animation(bytes: &[u8]) -> bool {
    Header::new(bytes).is_ok_and(|header| header.rest.starts_with(Animation::tag().as_bytes()))
}

/// Reads a skeleton archive of either byte order.
///
/// # Errors
/// If it is damaged, of an old version, or holds something else.
pub fn read_skeleton(bytes: &[u8]) -> Result<Skeleton> {
    let mut header = Header::new(bytes)?;
    header.expect(Skeleton::tag(), Skeleton::version())?;
    let [joints, names] = header.words()?;
    check_joints(joints)?;
    header.skip(names + 2 * joints + REST_GROUP * joints.div_ceil(4))?;
    open(bytes, Skeleton::from_archive)
}

/// Reads an animation archive of either byte order.
///
/// # Errors
/// If it is damaged, of an old version, or holds something else.
pub fn read_animation(bytes: &[u8]) -> Result<Animation> {
    let mut header = Header::new(bytes)?;
    header.expect(Animation::tag(), Animation::version())?;
    let [_duration, tracks, name, times] = header.words()?;
    let (keys, indexes) = (header.words::<3>()?, header.words::<6>()?);
    check_joints(tracks)?;
    if times == 0 {
        return Err(malformed("the animation has no keys"));
    }
    // A key is its value, its link to the one before, and the number of its time.
    let key_size = 6 + 2 + if times <= 255 { 1 } else { 2 };
    let index_size: u64 = indexes.chunks(2).map(|counts| counts[0] + 4 * counts[1] + 4).sum();
    header.skip(name + 4 * times + key_size * keys.iter().sum::<u64>() + index_size)?;
    open(bytes, Animation::from_archive)
}

/// Reads an archive of a position track and a rotation track, as ozz's motion extractor writes.
///
/// # Errors
/// If it is damaged, or holds something else.
pub fn read_motion(bytes: &[u8]) -> Result<Motion> {
    let mut header = Header::new(bytes)?;
    for (tag, value_size) in [("ozz-float3_track", 12), ("ozz-quat_track", 16)] {
        header.expect(tag, 1)?;
        let [keys, name] = header.words()?;
        header.skip(keys * (4 + value_size) + keys.div_ceil(8) + name)?;
    }
    open(bytes, |archive| {
        Ok(Motion::new(Track::from_archive(archive)?, Track::from_archive(archive)?))
    })
}
