//! A tree of values, written as how it differs from another that both sides have.
//!
//! A branch that is the same takes one bit. It knows nothing of characters, so a new field of theirs
//! needs no change here.

use rmpv::Value;
use rustc_hash::FxHashMap;

use super::bits::{BitReader, BitWriter};
use crate::base::math::GRID;

/// Far deeper than a character's.
pub(super) const MAX_DEPTH: usize = 48;
/// Parts of the grid, under which two numbers on it differ by a small one.
const MAX_ON_GRID: f64 = (1 << 28) as f64;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Nil,
    Flag,
    Whole,
    Single,
    Double,
    List,
    Map,
    Text,
}

const KINDS: [Kind; 8] = {
    use Kind::*;
    [Nil, Flag, Whole, Single, Double, List, Map, Text]
};

impl Kind {
    /// Our own state has no bytes and no extensions.
    fn of(value: &Value) -> Self {
        match value {
            Value::Nil | Value::Binary(_) | Value::Ext(..) => Self::Nil,
            Value::Boolean(_) => Self::Flag,
            Value::Integer(_) => Self::Whole,
            Value::F32(_) => Self::Single,
            Value::F64(_) => Self::Double,
            Value::Array(_) => Self::List,
            Value::Map(_) => Self::Map,
            Value::String(_) => Self::Text,
        }
    }

    /// Of a number. The two zeros are equal, and so must have the same.
    fn bits_of(self, number: f64) -> u64 {
        let number = number + 0.0;
        if self == Self::Single { (number as f32).to_bits().into() } else { number.to_bits() }
    }

    fn number_of(self, bits: u64) -> f64 {
        if self == Self::Single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }
}

/// So many parts of the grid, if it is on that.
fn on_grid(number: f64) -> Option<i64> {
    let parts = number * GRID;
    (parts.abs() < MAX_ON_GRID && parts == parts as i64 as f64).then_some(parts as i64)
}

/// What a number that is off the grid is expected to be near: its old self, or else the `last` such.
fn guess(old: f64, last: f64) -> f64 {
    if old == 0.0 { last } else { old }
}

/// Of an index among so many.
fn index_bits(count: usize) -> u32 {
    usize::BITS - count.leading_zeros()
}

pub(super) fn write(value: &Value, old: &Value, bits: BitWriter) -> Vec<u8> {
    let mut writer = Writer { bits, places: FxHashMap::default(), count: 0, last: 0.0 };
    writer.value(value, Some(old));
    writer.bits.finish()
}

/// `None` if the bytes end too soon, or make no sense.
pub(super) fn read(bytes: &[u8], old: &Value) -> Option<Value> {
    Reader { bits: BitReader::new(bytes), numbers: Vec::new() }.value(Some(old), MAX_DEPTH)
}

struct Writer {
    bits: BitWriter,
    /// The numbers that have been written in full: where each came, how many they are, and the last.
    places: FxHashMap<u64, usize>,
    count: usize,
    last: f64,
}

impl Writer {
    fn value(&mut self, value: &Value, old: Option<&Value>) {
        if old.is_some_and(|old| self.bits.flag(old == value)) {
            return;
        }
        let kind = Kind::of(value);
        let old = old.filter(|&old| self.bits.flag(Kind::of(old) == kind));
        if old.is_none() {
            self.bits.bits(kind as u64, 3);
        }
        match value {
            Value::Nil | Value::Binary(_) | Value::Ext(..) => {}
            Value::Boolean(flag) => _ = self.bits.flag(*flag),
            Value::Integer(whole) => {
                let is_negative = self.bits.flag(!whole.is_u64());
                let negative = whole.as_i64().filter(|_| is_negative).map(i64::unsigned_abs);
                self.bits.number(negative.or(whole.as_u64()).unwrap_or(0));
            }
            Value::F32(number) => self.number(kind, (*number).into(), old),
            Value::F64(number) => self.number(kind, *number, old),
            Value::Array(items) => {
                let old = old.and_then(Value::as_array);
                self.length(items.len(), old.map(Vec::len));
                for (index, item) in items.iter().enumerate() {
                    self.value(item, old.and_then(|old| old.get(index)));
                }
            }
            Value::Map(entries) => {
                let old = old.and_then(Value::as_map);
                self.length(entries.len(), old.map(Vec::len));
                for (index, (key, item)) in entries.iter().enumerate() {
                    let old = old.and_then(|old| old.get(index));
                    self.value(key, old.map(|entry| &entry.0));
                    self.value(item, old.map(|entry| &entry.1));
                }
            }
            Value::String(text) => {
                self.length(text.as_bytes().len(), None);
                text.as_bytes().iter().for_each(|&byte| self.bits.bits(byte.into(), 8));
            }
        }
    }

    fn length(&mut self, length: usize, old: Option<usize>) {
        if !old.is_some_and(|old| self.bits.flag(old == length)) {
            self.bits.small(length as u64);
        }
    }

    /// As steps along the grid, as one that came before, or by the bits in which it is not as guessed.
    fn number(&mut self, kind: Kind, number: f64, old: Option<&Value>) {
        let (old, parts) = (old.and_then(Value::as_f64).unwrap_or(0.0), on_grid(number));
        self.bits.flag(parts.is_some());
        if let Some(parts) = parts {
            let steps = parts - on_grid(old).unwrap_or(0);
            return self.bits.small((steps << 1 ^ steps >> 63) as u64);
        }
        let place = self.places.get(&number.to_bits()).copied();
        self.bits.flag(place.is_some());
        if let Some(place) = place {
            return self.bits.bits(place as u64, index_bits(self.count));
        }
        self.bits.number(kind.bits_of(number) ^ kind.bits_of(guess(old, self.last)));
        self.places.insert(number.to_bits(), self.count);
        (self.count, self.last) = (self.count + 1, number);
    }
}

struct Reader<'a> {
    bits: BitReader<'a>,
    /// Those that were written in full.
    numbers: Vec<f64>,
}

impl Reader<'_> {
    fn value(&mut self, mut old: Option<&Value>, depth: usize) -> Option<Value> {
        if old.is_some() && self.bits.flag()? {
            return old.cloned();
        }
        if old.is_some() && !self.bits.flag()? {
            old = None;
        }
        let kind = match old {
            Some(old) => Kind::of(old),
            None => KINDS[self.bits.bits(3)? as usize],
        };
        let depth = depth.checked_sub(1)?;
        // Nothing is reserved by a length that a peer gives: each item takes at least a bit.
        Some(match kind {
            Kind::Nil => Value::Nil,
            Kind::Flag => self.bits.flag()?.into(),
            Kind::Whole if self.bits.flag()? => {
                0i64.checked_sub_unsigned(self.bits.number()?)?.into()
            }
            Kind::Whole => self.bits.number()?.into(),
            Kind::Single => Value::F32(self.number(kind, old)? as f32),
            Kind::Double => Value::F64(self.number(kind, old)?),
            Kind::List => {
                let (old, mut items) = (old.and_then(Value::as_array), Vec::new());
                for index in 0..self.length(old.map(Vec::len))? {
                    items.push(self.value(old.and_then(|old| old.get(index)), depth)?);
                }
                Value::Array(items)
            }
            Kind::Map => {
                let (old, mut entries) = (old.and_then(Value::as_map), Vec::new());
                for index in 0..self.length(old.map(Vec::len))? {
                    let old = old.and_then(|old| old.get(index));
                    let key = self.value(old.map(|entry| &entry.0), depth)?;
                    entries.push((key, self.value(old.map(|entry| &entry.1), depth)?));
                }
                Value::Map(entries)
            }
            Kind::Text => {
                let bytes =
                    (0..self.length(None)?).map(|_| self.bits.bits(8).map(|byte| byte as u8));
                String::from_utf8(bytes.collect::<Option<_>>()?).ok()?.into()
            }
        })
    }

    fn length(&mut self, old: Option<usize>) -> Option<usize> {
        if old.is_some() && self.bits.flag()? { old } else { Some(self.bits.small()? as usize) }
    }

    fn number(&mut self, kind: Kind, old: Option<&Value>) -> Option<f64> {
        let old = old.and_then(Value::as_f64).unwrap_or(0.0);
        if self.bits.flag()? {
            let folded = self.bits.small()? as i64;
            let steps = folded >> 1 ^ -(folded & 1);
            return Some((on_grid(old).unwrap_or(0) + steps) as f64 / GRID);
        }
        if self.bits.flag()? {
            let place = self.bits.bits(index_bits(self.numbers.len()))?;
            return self.numbers.get(place as usize).copied();
        }
        let guess = guess(old, self.numbers.last().copied().unwrap_or(0.0));
        let number = kind.number_of(self.bits.number()? ^ kind.bits_of(guess));
        self.numbers.push(number);
        Some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn any_value(rng: &mut fastrand::Rng, depth: u32) -> Value {
        let numbers = [0.0, -0.0, 0.25, -4095.5, 1e300, 0.1, f64::INFINITY, rng.f64()];
        let number = numbers[rng.usize(..numbers.len())];
        match rng.u32(..if depth == 0 { 7 } else { 11 }) {
            0 => Value::Nil,
            1 => rng.bool().into(),
            2 => [0, 7, u64::MAX][rng.usize(..3)].into(),
            3 => [-1, i64::MIN][rng.usize(..2)].into(),
            4 => Value::F32(number as f32),
            5 => Value::F64(number),
            6 => ["", "é", "walk"][rng.usize(..3)].into(),
            7 => Value::Map(vec![(any_value(rng, 0), any_value(rng, depth - 1))]),
            _ => Value::Array((0..rng.u32(..6)).map(|_| any_value(rng, depth - 1)).collect()),
        }
    }

    #[test]
    fn any_tree_is_read_back_against_any_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let [value, old] = [(); 2].map(|()| any_value(&mut rng, 4));
            let bytes = write(&value, &old, BitWriter::after(Vec::new()));
            assert_eq!(read(&bytes, &old), Some(value));
        }
    }
}
