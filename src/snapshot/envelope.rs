//! The bytes of a snapshot: a header, MessagePack, and a checksum.
//!
//! The header and the checksum are the same in every version. A world's level is of the game's own
//! type, so it is read and written apart from the rest, and an error can tell which is at fault.
//! That has named fields. Since version 3, ours go by their order, which is far quicker.

use rmp_serde::decode::ReadRefReader;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Kinds, damaged, migrate, pairing, v1, v2, v3};
use crate::base::digest::Digest;
use crate::character::CharacterDef;
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8] = b"SUREFOOT";
const NEWEST: u16 = 3;
/// Far more than our own types need. Bytes that nest deeper could overflow the stack.
const MAX_DEPTH: usize = 128;
/// MessagePack's mark for a list of two.
const PAIR: u8 = 0x92;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Content {
    World = b'W',
    Character = b'C',
}

#[derive(Clone, Copy)]
enum Version {
    One,
    Two,
    Three,
}

/// A world of version 1 or 2 has this key.
#[derive(Deserialize)]
struct WithLevel<G> {
    level: G,
}

#[derive(Deserialize)]
struct WithContents<T> {
    contents: T,
}

pub(crate) fn write_character(character: &v3::LoneCharacter) -> Vec<u8> {
    let mut bytes = header(Content::Character);
    append(&mut bytes, character);
    seal(bytes)
}

/// It is of the first of the kinds.
pub(crate) fn read_character<'a>(
    bytes: &[u8],
    defs: &[&'a CharacterDef],
) -> Result<(v3::Character, Kinds<'a>)> {
    let defs = &pairing::distinct(defs);
    let old = match open(Content::Character, bytes)? {
        (Version::One, body) => read::<v1::Character>(body)?.migrate()?,
        (Version::Two, body) => read(body)?,
        (Version::Three, body) => {
            let v3::LoneCharacter { kind, character } = read(body)?;
            return Ok((character, Kinds::of_tables(&[kind], defs)));
        }
    };
    let (mut characters, kinds) = migrate::characters(&[old], defs)?;
    Ok((characters.remove(0).1, kinds))
}

pub(crate) fn write_world(level: &impl Serialize, contents: &v3::World) -> Result<Vec<u8>> {
    let mut bytes = header(Content::World);
    bytes.push(PAIR);
    rmp_serde::encode::write_named(&mut bytes, level).map_err(|error| {
        let cure = "correct the level's `Serialize`, or leave it out with `with_level(())`";
        Error::invalid(format!("cannot write the snapshot: {error}"), cure)
    })?;
    append(&mut bytes, contents);
    Ok(seal(bytes))
}

pub(crate) fn read_world<'a, G: DeserializeOwned>(
    bytes: &[u8],
    defs: &[&'a CharacterDef],
) -> Result<(G, v3::World, Kinds<'a>)> {
    let (version, body) = open(Content::World, bytes)?;
    let defs = &pairing::distinct(defs);
    let other_level = |error| {
        let cause = format!("the snapshot is damaged, or has another type of level: {error}");
        let cure = "read it with the type of level that it was saved with, or use another copy";
        Error::new(ErrorKind::Malformed, cause, cure)
    };
    let old_level = || decode(body).map(|WithLevel { level }| level).map_err(other_level);
    let (level, (world, kinds)) = match version {
        Version::One => (old_level()?, migrate::world(read::<v1::World>(body)?.migrate()?, defs)?),
        Version::Two => {
            (old_level()?, migrate::world(read::<WithContents<v2::World>>(body)?.contents, defs)?)
        }
        Version::Three => {
            let pair = body.strip_prefix(&[PAIR]).ok_or_else(|| damaged("it holds no world"))?;
            let mut decoder = decoder(pair);
            let level = G::deserialize(&mut decoder).map_err(other_level)?;
            let world = v3::World::deserialize(&mut decoder).map_err(damaged)?;
            let kinds = Kinds::of_tables(&world.kinds, defs);
            (level, (world, kinds))
        }
    };
    Ok((level, world, kinds))
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    decode(body).map_err(damaged)
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, rmp_serde::decode::Error> {
    T::deserialize(&mut decoder(body))
}

fn decoder(body: &[u8]) -> rmp_serde::Deserializer<ReadRefReader<'_, [u8]>> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(body);
    decoder.set_max_depth(MAX_DEPTH);
    decoder
}

fn header(content: Content) -> Vec<u8> {
    [MAGIC, &NEWEST.to_le_bytes(), &[content as u8]].concat()
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    rmp_serde::encode::write(bytes, value).expect("only a game's own level can fail");
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(checksum(&bytes));
    bytes
}

/// Checks the envelope, and returns the MessagePack in it.
fn open(content: Content, bytes: &[u8]) -> Result<(Version, &[u8])> {
    if !bytes.starts_with(MAGIC) {
        let cure = "give all that `to_bytes` returned, and nothing else";
        return Err(Error::new(ErrorKind::Malformed, "the bytes are not a snapshot", cure));
    }
    let sealed = bytes.split_last_chunk().filter(|(sealed, sum)| checksum(sealed) == **sum);
    let Some([low, high, kind, body @ ..]) = sealed.and_then(|sealed| sealed.0.get(MAGIC.len()..))
    else {
        return Err(damaged("it has been changed or cut short"));
    };
    let version = match u16::from_le_bytes([*low, *high]) {
        1 => Version::One,
        2 => Version::Two,
        NEWEST => Version::Three,
        other => {
            let cause =
                format!("the snapshot is of version {other}; this Surefoot reads up to {NEWEST}");
            return Err(Error::new(ErrorKind::Unsupported, cause, "use a newer Surefoot"));
        }
    };
    if *kind == content as u8 {
        return Ok((version, body));
    }
    let (cause, cure) = match content {
        Content::World => ("the snapshot is not of a world", "try `Character::from_bytes`"),
        Content::Character => ("the snapshot is not of a character", "try `Snapshot::from_bytes`"),
    };
    Err(Error::new(ErrorKind::Malformed, cause, cure))
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    Digest::default().bytes(bytes).finish().to_le_bytes()
}
