//! The bytes of a snapshot: a header, MessagePack with named fields, and a checksum.
//!
//! The header and the checksum are the same in every version. Fields are found by name, so one
//! that is added with a default needs no migration, and none may be renamed.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Digest, damaged};
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8] = b"SUREFOOT";
const VERSION: u16 = 1;
/// Far more than our own types need. Bytes that nest deeper could overflow the stack.
const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub(crate) enum Content {
    World = b'W',
    Character = b'C',
}

pub(crate) fn seal(content: Content, value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = [MAGIC, &VERSION.to_le_bytes(), &[content as u8]].concat();
    rmp_serde::encode::write_named(&mut bytes, value).map_err(|error| {
        let cure = "correct the level's `Serialize`, or leave it out with `with_level(())`";
        Error::invalid(format!("cannot write the snapshot: {error}"), cure)
    })?;
    bytes.extend(checksum(&bytes));
    Ok(bytes)
}

pub(crate) fn open<T: DeserializeOwned>(content: Content, bytes: &[u8]) -> Result<T> {
    if !bytes.starts_with(MAGIC) {
        let cure = "give all that `to_bytes` returned, and nothing else";
        return Err(Error::new(ErrorKind::Malformed, "the bytes are not a snapshot", cure));
    }
    let sealed = bytes.split_last_chunk().filter(|(sealed, sum)| checksum(sealed) == **sum);
    let Some([low, high, kind, body @ ..]) = sealed.and_then(|sealed| sealed.0.get(MAGIC.len()..))
    else {
        return Err(damaged("it has been changed or cut short"));
    };
    let version = u16::from_le_bytes([*low, *high]);
    if version != VERSION {
        let cause = format!("the snapshot is of version {version}; this Surefoot reads {VERSION}");
        return Err(Error::new(ErrorKind::Unsupported, cause, "use a newer Surefoot"));
    }
    if *kind != content as u8 {
        let (cause, cure) = match content {
            Content::World => ("the snapshot is not of a world", "try `Character::from_bytes`"),
            Content::Character => {
                ("the snapshot is not of a character", "try `Snapshot::from_bytes`")
            }
        };
        return Err(Error::new(ErrorKind::Malformed, cause, cure));
    }
    let mut reader = rmp_serde::Deserializer::from_read_ref(body);
    reader.set_max_depth(MAX_DEPTH);
    T::deserialize(&mut reader).map_err(|error| match content {
        Content::Character => damaged(error),
        Content::World => Error::new(
            ErrorKind::Malformed,
            format!("the snapshot is damaged, or has another type of level: {error}"),
            "read it with the type of level that it was saved with, or use another copy",
        ),
    })
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    Digest::default().bytes(bytes).finish().to_le_bytes()
}
