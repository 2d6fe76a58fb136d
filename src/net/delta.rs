//! A tree of values, written as how it differs from another that both sides have.
//!
//! A branch that is the same takes a bit or less. It knows nothing of characters, so a new field of theirs
//! needs no change here.

use rmpv::Value;
use rustc_hash::FxHashMap;

use super::bits::{BitReader, BitWriter, Odds, Symbols, Widths};
use crate::base::math::GRID;

/// Far deeper than a character's.
pub(super) const MAX_DEPTH: usize = 48;
/// Room for a character and over a thousand movers.
const MAX_VALUES: usize = 1 << 17;
/// Bytes of a text that can be repeated by its place, and so at almost no cost to a hostile peer.
const MAX_WORD: usize = 32;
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

    /// Of a number, with its sign last, so that those of a like size are near. The two zeros are equal,
    /// and so must have the same.
    fn bits_of(self, number: f64) -> u64 {
        match (self, number + 0.0) {
            (Self::Single, number) => (number as f32).to_bits().rotate_left(1).into(),
            (_, number) => number.to_bits().rotate_left(1),
        }
    }

    fn number_of(self, bits: u64) -> f64 {
        match self {
            Self::Single => f32::from_bits((bits as u32).rotate_right(1)).into(),
            _ => f64::from_bits(bits.rotate_right(1)),
        }
    }
}

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
fn fold_sign(steps: i64) -> u64 {
    (steps << 1 ^ steps >> 63) as u64
}

fn unfold_sign(folded: u64) -> i64 {
    (folded >> 1) as i64 ^ -((folded & 1) as i64)
}

/// So many parts of the grid, if it is on that.
fn on_grid(number: f64) -> Option<i64> {
    let parts = number * GRID;
    (parts.abs() < MAX_ON_GRID && parts == parts as i64 as f64).then_some(parts as i64)
}

/// What has been learnt so far of the message, by the writer and the reader alike.
#[derive(Default)]
struct Model {
    /// By the old value's kind, and by whether the last value was the same.
    is_same: [[Odds; 2]; KINDS.len()],
    was_same: bool,
    is_same_kind: Odds,
    is_same_length: Odds,
    is_true: Odds,
    is_negative: Odds,
    /// By whether it was before.
    is_zero: [Odds; 2],
    /// By whether the last number was.
    is_on_grid: [Odds; 2],
    was_on_grid: bool,
    is_repeat: [Odds; 2],
    was_repeat: bool,
    /// A repeat often goes on from the last.
    is_next: Odds,
    next: usize,
    /// By the last kind that had to be told.
    kinds: [Symbols<{ KINDS.len() }>; KINDS.len()],
    last_kind: usize,
    lengths: Widths,
    places: Widths,
    wholes: Widths,
    steps: Widths,
    /// For singles, and for doubles.
    changes: [Widths; 2],
    letters: Symbols<256>,
    is_word: Odds,
    word_places: Widths,
    /// Those that have been written in full.
    numbers: Vec<f64>,
    words: Vec<Vec<u8>>,
}

impl Model {
    fn learn(&mut self, text: &[u8]) {
        if text.len() <= MAX_WORD {
            self.words.push(text.to_vec());
        }
    }

    /// What a number that is off the grid is expected to be near: its old self, or else the last.
    fn guess(&self, old: f64) -> f64 {
        if old == 0.0 { self.numbers.last().copied().unwrap_or(0.0) } else { old }
    }
}

pub(super) fn write(value: &Value, old: &Value, bits: BitWriter) -> Vec<u8> {
    let mut writer = Writer { bits, model: Model::default(), places: FxHashMap::default() };
    writer.value(value, Some(old));
    writer.bits.finish()
}

/// `None` if the bytes end too soon, or make no sense.
pub(super) fn read(bytes: &[u8], old: &Value) -> Option<Value> {
    let mut reader =
        Reader { bits: BitReader::new(bytes), model: Model::default(), room: MAX_VALUES };
    reader.value(Some(old), MAX_DEPTH)
}

struct Writer {
    bits: BitWriter,
    model: Model,
    /// Of each of the model's numbers, by its bits.
    places: FxHashMap<u64, usize>,
}

impl Writer {
    fn value(&mut self, value: &Value, old: Option<&Value>) {
        let Self { bits, model, .. } = self;
        if let Some(old) = old {
            let odds = &mut model.is_same[Kind::of(old) as usize][usize::from(model.was_same)];
            model.was_same = bits.flag(odds, old == value);
            if model.was_same {
                return;
            }
        }
        let kind = Kind::of(value);
        let old = old.filter(|&old| bits.flag(&mut model.is_same_kind, Kind::of(old) == kind));
        if old.is_none() {
            bits.symbol(&mut model.kinds[model.last_kind], kind as usize);
            model.last_kind = kind as usize;
        }
        match value {
            Value::Nil | Value::Binary(_) | Value::Ext(..) => {}
            Value::Boolean(flag) => _ = bits.flag(&mut model.is_true, *flag),
            Value::Integer(whole) => {
                let is_negative = bits.flag(&mut model.is_negative, !whole.is_u64());
                let negative = whole.as_i64().filter(|_| is_negative).map(i64::unsigned_abs);
                bits.number(&mut model.wholes, negative.or(whole.as_u64()).unwrap_or(0));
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
            Value::String(text) => self.text(text.as_bytes()),
        }
    }

    fn text(&mut self, text: &[u8]) {
        let place = self.model.words.iter().position(|word| word == text);
        self.bits.flag(&mut self.model.is_word, place.is_some());
        if let Some(place) = place {
            return self.bits.number(&mut self.model.word_places, place as u64);
        }
        self.length(text.len(), None);
        text.iter().for_each(|&byte| self.bits.symbol(&mut self.model.letters, byte.into()));
        self.model.learn(text);
    }

    fn length(&mut self, length: usize, old: Option<usize>) {
        if !old.is_some_and(|old| self.bits.flag(&mut self.model.is_same_length, old == length)) {
            self.bits.number(&mut self.model.lengths, length as u64);
        }
    }

    /// As zero, as one that came before, as steps along the grid, or by how far its bits are from a guess.
    fn number(&mut self, kind: Kind, number: f64, old: Option<&Value>) {
        let Self { bits, model, places } = self;
        let old = old.and_then(Value::as_f64).unwrap_or(0.0);
        if bits.flag(&mut model.is_zero[usize::from(old == 0.0)], number == 0.0) {
            return;
        }
        let place = places.get(&number.to_bits()).copied();
        model.was_repeat =
            bits.flag(&mut model.is_repeat[usize::from(model.was_repeat)], place.is_some());
        if let Some(place) = place {
            if !bits.flag(&mut model.is_next, place == model.next) {
                bits.number(&mut model.places, (model.numbers.len() - place) as u64);
            }
            model.next = place + 1;
            return;
        }
        let (parts, width) = (on_grid(number), usize::from(kind == Kind::Double));
        model.was_on_grid =
            bits.flag(&mut model.is_on_grid[usize::from(model.was_on_grid)], parts.is_some());
        if let Some(parts) = parts {
            bits.number(&mut model.steps, fold_sign(parts - on_grid(old).unwrap_or(0)));
        } else {
            let change = kind.bits_of(number).wrapping_sub(kind.bits_of(model.guess(old)));
            bits.number(&mut model.changes[width], fold_sign(change as i64));
        }
        places.insert(number.to_bits(), model.numbers.len());
        model.numbers.push(number);
    }
}

struct Reader<'a> {
    bits: BitReader<'a>,
    model: Model,
    /// How many more values it will read. Nothing is reserved by a length that a peer gives.
    room: usize,
}

impl Reader<'_> {
    fn value(&mut self, mut old: Option<&Value>, depth: usize) -> Option<Value> {
        let Self { bits, model, room } = self;
        let depth = depth.checked_sub(1)?;
        *room = room.checked_sub(1)?;
        if let Some(known) = old {
            let odds = &mut model.is_same[Kind::of(known) as usize][usize::from(model.was_same)];
            model.was_same = bits.flag(odds)?;
            if model.was_same {
                return Some(known.clone());
            }
            old = bits.flag(&mut model.is_same_kind)?.then_some(known);
        }
        let kind = match old {
            Some(old) => Kind::of(old),
            None => {
                model.last_kind = bits.symbol(&mut model.kinds[model.last_kind])?;
                KINDS[model.last_kind]
            }
        };
        Some(match kind {
            Kind::Nil => Value::Nil,
            Kind::Flag => bits.flag(&mut model.is_true)?.into(),
            Kind::Whole if bits.flag(&mut model.is_negative)? => {
                0i64.checked_sub_unsigned(bits.number(&mut model.wholes)?)?.into()
            }
            Kind::Whole => bits.number(&mut model.wholes)?.into(),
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
            Kind::Text => String::from_utf8(self.text()?).ok()?.into(),
        })
    }

    fn text(&mut self) -> Option<Vec<u8>> {
        if self.bits.flag(&mut self.model.is_word)? {
            let place = usize::try_from(self.bits.number(&mut self.model.word_places)?).ok()?;
            return self.model.words.get(place).cloned();
        }
        let length = self.length(None)?;
        self.room = self.room.checked_sub(length)?;
        let letter = |_| self.bits.symbol(&mut self.model.letters).map(|byte| byte as u8);
        let text: Vec<u8> = (0..length).map(letter).collect::<Option<_>>()?;
        self.model.learn(&text);
        Some(text)
    }

    fn length(&mut self, old: Option<usize>) -> Option<usize> {
        if old.is_some() && self.bits.flag(&mut self.model.is_same_length)? {
            return old;
        }
        self.bits.number(&mut self.model.lengths)?.try_into().ok()
    }

    fn number(&mut self, kind: Kind, old: Option<&Value>) -> Option<f64> {
        let Self { bits, model, .. } = self;
        let old = old.and_then(Value::as_f64).unwrap_or(0.0);
        if bits.flag(&mut model.is_zero[usize::from(old == 0.0)])? {
            return Some(0.0);
        }
        model.was_repeat = bits.flag(&mut model.is_repeat[usize::from(model.was_repeat)])?;
        if model.was_repeat {
            if !bits.flag(&mut model.is_next)? {
                let back = bits.number(&mut model.places)?.try_into().ok()?;
                model.next = model.numbers.len().checked_sub(back)?;
            }
            model.next += 1;
            return model.numbers.get(model.next - 1).copied();
        }
        model.was_on_grid = bits.flag(&mut model.is_on_grid[usize::from(model.was_on_grid)])?;
        let number = if model.was_on_grid {
            let steps = unfold_sign(bits.number(&mut model.steps)?);
            on_grid(old).unwrap_or(0).checked_add(steps)? as f64 / GRID
        } else {
            let change =
                unfold_sign(bits.number(&mut model.changes[usize::from(kind == Kind::Double)])?);
            kind.number_of(kind.bits_of(model.guess(old)).wrapping_add_signed(change))
        };
        model.numbers.push(number);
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
