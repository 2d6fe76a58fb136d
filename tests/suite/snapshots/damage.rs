//! Bytes that must be refused.

use std::collections::BTreeMap;

use rmpv::Value;
use serde::{Deserialize, Serialize};
use surefoot::body::{Body, BodySettings};
use surefoot::collision::{Blocks, Level};
use surefoot::{Character, CharacterDef, ErrorKind, Pose, Snapshot, World};

use super::show::{self, defs};
use crate::compatibility;
use crate::support::assert_error;
use crate::support::rounds;

/// The bytes before the MessagePack, and after it.
const HEADER: usize = 11;
const CHECKSUM: usize = 8;

fn unpack(bytes: &[u8]) -> Value {
    rmpv::decode::read_value(&mut &bytes[HEADER..bytes.len() - CHECKSUM]).unwrap()
}

/// With a true checksum, as `docs/networking.md` defines it.
fn pack(header: &[u8], value: &Value) -> Vec<u8> {
    let mut bytes = header[..HEADER].to_vec();
    rmpv::encode::write_value(&mut bytes, value).unwrap();
    let word =
        |part: &[u8]| u64::from_le_bytes(std::array::from_fn(|at| *part.get(at).unwrap_or(&0)));
    let words = std::iter::once(bytes.len() as u64).chain(bytes.chunks(8).map(word));
    let sum = words.fold(0, |sum: u64, word| {
        let mixed = (sum ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        rounds
            .into_iter()
            .fold(mixed, |mixed, (shift, by)| (mixed ^ mixed >> shift).wrapping_mul(by))
    });
    [&bytes[..], &sum.to_le_bytes()].concat()
}

fn open(bytes: &[u8]) -> surefoot::Result<Snapshot> {
    Snapshot::from_bytes(bytes, defs())
}

pub fn alone(def: &CharacterDef) -> Vec<u8> {
    let mut world = World::new(Level::default());
    world.spawn(def, [0.0; 3]).unwrap();
    world.snapshot().to_bytes().unwrap()
}

#[test]
fn any_changed_byte_and_any_cut_is_refused() {
    let bytes = alone(&defs()[0]);
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        let reason = if at < 8 { "not a snapshot" } else { "changed or cut short" };
        assert_error(open(&changed), &[reason]);
        assert_error(open(&bytes[..at]), &[reason]);
    }
    assert_error(open(&[&bytes[..], &[0]].concat()), &["damaged"]);
}

#[test]
fn a_newer_version_or_another_kind_of_snapshot_is_refused() {
    let bytes = alone(&defs()[0]);
    assert!(open(&pack(&bytes, &unpack(&bytes))).is_ok());
    let newer = open(&pack(b"SUREFOOT\x04\x00W", &Value::Nil));
    assert_eq!(newer.as_ref().unwrap_err().kind(), ErrorKind::Unsupported);
    assert_error(newer, &["version 4", "newer Surefoot"]);
    assert_error(Character::from_bytes(&bytes, defs()), &["not of a character"]);
    assert_error(Snapshot::<Blocks>::from_bytes(&bytes, defs()), &["another type of level"]);

    let nest = (0..400).fold(Value::Nil, |inner, _| Value::Array(vec![inner]));
    let level = Value::Map(vec![("junk".into(), nest)]);
    assert_error(open(&pack(&bytes, &Value::Array(vec![level, Value::Nil]))), &["depth"]);
}

/// The way to one value of each field, by the field's names or places from the top.
fn fields(
    value: &Value,
    name: &str,
    way: &mut Vec<usize>,
    found: &mut BTreeMap<String, Vec<usize>>,
) {
    found.insert(name.to_owned(), way.clone());
    let parts: Vec<(String, &Value)> = match value {
        Value::Map(entries) => {
            entries.iter().map(|(key, value)| (key.as_str().unwrap_or("").into(), value)).collect()
        }
        Value::Array(items) if items.len() <= 3 || !is_list(items) => {
            (0..).map(|at: u32| at.to_string()).zip(items).collect()
        }
        Value::Array(items) => items.iter().map(|item| (String::new(), item)).collect(),
        _ => Vec::new(),
    };
    for (index, (part, value)) in parts.into_iter().enumerate() {
        way.push(index);
        fields(value, &format!("{name}/{part}"), way, found);
        way.pop();
    }
}

/// A struct is written as a list too, but its items are not all of one shape.
fn is_list(items: &[Value]) -> bool {
    let shape = |item: &Value| (std::mem::discriminant(item), item.as_array().map(Vec::len));
    items.len() > 12 && items.iter().all(|item| shape(item) == shape(&items[0]))
}

fn follow<'a>(value: &'a mut Value, way: &[usize]) -> &'a mut Value {
    way.iter().fold(value, |value, &index| match value {
        Value::Map(entries) => &mut entries[index].1,
        Value::Array(items) => &mut items[index],
        other => other,
    })
}

fn forgeries(value: &Value) -> Vec<Value> {
    match value {
        Value::F32(_) | Value::F64(_) => [f64::NAN, 1e30, 9e14, -9e14, 0.0].map(Value::F64).into(),
        Value::Integer(_) => [0, 40, i32::MAX as u64, u64::MAX].map(Value::from).into(),
        Value::Boolean(on) => vec![Value::Boolean(!on)],
        Value::Array(items) => {
            vec![Value::Array(Vec::new()), Value::Array([&items[..]; 40].concat())]
        }
        _ => vec![Value::Nil],
    }
}

/// A checksum stops accidents, but another server can send anything.
#[test]
fn a_forged_value_in_any_field_is_refused_or_harmless() {
    let (mut tried, mut outcomes) = (BTreeMap::new(), [0; 2]);
    let (mut random, in_eight) = (fastrand::Rng::with_seed(1), rounds(1, 8) as usize);
    let new = [215, 106, 135, 300, 465]
        .map(|tick| show::before_tick(tick).snapshot().to_bytes().unwrap());
    let old = (compatibility::read("world.snapshot").unwrap(), &compatibility::defs()[..]);
    for (bytes, defs) in new.into_iter().map(|bytes| (bytes, &defs()[..])).chain([old]) {
        let (mut value, mut found) = (unpack(&bytes), BTreeMap::new());
        fields(&value, "", &mut Vec::new(), &mut found);
        for (name, way) in found.iter().filter(|field| tried.insert(field.0.clone(), ()).is_none())
        {
            let original = follow(&mut value, way).clone();
            for forgery in forgeries(&original).into_iter().filter(|_| random.usize(..8) < in_eight)
            {
                println!("{name} = {:.40}", forgery.to_string());
                *follow(&mut value, way) = forgery;
                let opened = Snapshot::from_bytes(&pack(&bytes, &value), defs);
                outcomes[usize::from(opened.is_ok())] += 1;
                opened.iter().for_each(use_up);
            }
            *follow(&mut value, way) = original;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500 * in_eight / 8), "{outcomes:?}");
}

fn use_up(snapshot: &Snapshot) {
    let (mut world, mut pose) = (World::default(), Pose::default());
    world.restore(snapshot);
    for _ in 0..2 {
        for (id, character) in world.characters() {
            character.interpolated_pose(0.5, &mut pose);
            character.events().iter().for_each(|event| _ = world.names_in(id, event).count());
        }
        world.tick(1.0 / 60.0).unwrap();
    }
}

#[test]
fn a_bare_body_and_a_level_go_through_any_serde_format() {
    let level = show::before_tick(330).level().clone();
    let mut body = Body::new(BodySettings::default(), [0.0, 0.0, 0.5]).unwrap();
    body.step(&level, &surefoot::body::BodyInput::moving([0.0, 1.0]), 0.5).unwrap();
    let mut json = serde_json::to_value((&body, &level)).unwrap();
    let (same, again): (Body, Level) = serde_json::from_value(json.clone()).unwrap();
    assert_eq!((same, World::new(again).state_hash()), (body, World::new(level).state_hash()));

    json[0]["settings"]["stand"]["width"] = 0.into();
    let refusal = serde_json::from_value::<(Body, Level)>(json).unwrap_err();
    assert!(refusal.to_string().contains("`width` is 0"));
}

#[test]
fn a_level_of_the_games_own_may_use_anything_that_serde_has() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Unit;
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Tile {
        Empty,
        Block(u8),
        Ramp(i16, f32),
        Door { locked: bool },
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Tag {
        Number(f64),
        Text(String),
    }
    type Odd = (Unit, (), char, i128, u64, Option<i8>, std::ffi::CString, BTreeMap<u32, Tag>);
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Map {
        tiles: Vec<Tile>,
        odd: Odd,
        #[serde(flatten)]
        rest: BTreeMap<String, Tag>,
    }
    let tiles =
        || vec![Tile::Empty, Tile::Block(200), Tile::Ramp(-300, 0.1), Tile::Door { locked: true }];
    let map = || Map {
        tiles: tiles(),
        odd: (
            Unit,
            (),
            'é',
            i128::MIN,
            u64::MAX,
            Some(-1),
            c"x".into(),
            [(7, Tag::Number(0.5))].into(),
        ),
        rest: [("name".into(), Tag::Text("cave".into()))].into(),
    };
    let bytes = Snapshot::<()>::default().with_level(map()).to_bytes().unwrap();
    assert_eq!(Snapshot::<Map>::from_bytes(&bytes, []).unwrap().to_bytes().unwrap(), bytes);
}
