//! Flags and numbers, packed by an arithmetic coder. A flag that is nearly always the same takes a
//! small part of a bit.

/// A likelihood is in so many parts.
const CERTAIN: u32 = 1 << 12;

/// How often one kind of flag has been false and true. The writer and the reader learn it alike.
#[derive(Clone, Copy, Default)]
pub(super) struct Odds([u32; 2]);

impl Odds {
    fn of_true(self) -> u32 {
        let [no, yes] = self.0.map(|count| 2 * u64::from(count) + 1);
        ((yes * u64::from(CERTAIN) / (no + yes)) as u32).max(1)
    }
}

/// The odds of one of `COUNT` symbols, which is a power of two: those of each of its bits, by the bits before it.
pub(super) struct Symbols<const COUNT: usize>([Odds; COUNT]);

impl<const COUNT: usize> Default for Symbols<COUNT> {
    fn default() -> Self {
        Self([Odds::default(); COUNT])
    }
}

/// Of one kind of number, from 0 to 64 bits.
pub(super) type Widths = Symbols<128>;

/// The codes that are still possible. Each flag keeps a part of them.
struct Range {
    low: u32,
    high: u32,
}

impl Range {
    const WHOLE: Self = Self { low: 0, high: u32::MAX };

    /// The last code that means true.
    fn split(&self, odds: Odds) -> u32 {
        let size = u64::from(self.high - self.low);
        self.low + (size * u64::from(odds.of_true()) / u64::from(CERTAIN)) as u32
    }

    fn keep(&mut self, odds: &mut Odds, flag: bool) {
        let split = self.split(*odds);
        (self.low, self.high) = if flag { (self.low, split) } else { (split + 1, self.high) };
        odds.0[usize::from(flag)] += 1;
    }

    /// Takes off the highest byte, once all the codes share it.
    fn settled_byte(&mut self) -> Option<u8> {
        let byte = (self.low >> 24 == self.high >> 24).then_some((self.low >> 24) as u8)?;
        (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        Some(byte)
    }
}

pub(super) struct BitWriter {
    bytes: Vec<u8>,
    range: Range,
}

impl BitWriter {
    /// It goes on after these bytes.
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { bytes, range: Range::WHOLE }
    }

    /// Returns the flag, to branch on.
    pub fn flag(&mut self, odds: &mut Odds, flag: bool) -> bool {
        self.range.keep(odds, flag);
        while let Some(byte) = self.range.settled_byte() {
            self.bytes.push(byte);
        }
        flag
    }

    /// The low bits of a value, which follow no pattern.
    pub fn bits(&mut self, value: u64, count: u32) {
        for bit in (0..count).rev() {
            self.flag(&mut Odds::default(), value >> bit & 1 == 1);
        }
    }

    pub fn symbol<const COUNT: usize>(&mut self, odds: &mut Symbols<COUNT>, symbol: usize) {
        let mut node = 1;
        for bit in (0..COUNT.ilog2()).rev() {
            node = 2 * node + usize::from(self.flag(&mut odds.0[node], symbol >> bit & 1 == 1));
        }
    }

    /// Its width, and then all but its highest bit.
    pub fn number(&mut self, widths: &mut Widths, value: u64) {
        let width = u64::BITS - value.leading_zeros();
        self.symbol(widths, width as usize);
        self.bits(value, width.saturating_sub(1));
    }

    pub fn finish(mut self) -> Vec<u8> {
        // With the zeros that the reader adds, this is a code in the range.
        self.bytes.push((self.range.high >> 24) as u8);
        self.bytes
    }
}

/// Each read is `None` past the end.
pub(super) struct BitReader<'a> {
    bytes: std::iter::Chain<std::slice::Iter<'a, u8>, std::slice::Iter<'a, u8>>,
    range: Range,
    code: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut bytes = bytes.iter().chain(&[0; 3][..]);
        let code = bytes.by_ref().take(4).fold(0, |code, &byte| code << 8 | u32::from(byte));
        Self { bytes, range: Range::WHOLE, code }
    }

    pub fn flag(&mut self, odds: &mut Odds) -> Option<bool> {
        let flag = self.code <= self.range.split(*odds);
        self.range.keep(odds, flag);
        while self.range.settled_byte().is_some() {
            self.code = self.code << 8 | u32::from(*self.bytes.next()?);
        }
        Some(flag)
    }

    pub fn bits(&mut self, count: u32) -> Option<u64> {
        (0..count)
            .try_fold(0, |value, _| Some(value << 1 | u64::from(self.flag(&mut Odds::default())?)))
    }

    pub fn symbol<const COUNT: usize>(&mut self, odds: &mut Symbols<COUNT>) -> Option<usize> {
        let mut node = 1;
        while node < COUNT {
            node = 2 * node + usize::from(self.flag(&mut odds.0[node])?);
        }
        Some(node - COUNT)
    }

    pub fn number(&mut self, widths: &mut Widths) -> Option<u64> {
        match self.symbol(widths)? as u32 {
            0 => Some(0),
            width @ 1..=64 => Some(1 << (width - 1) | self.bits(width - 1)?),
            _ => None,
        }
    }
}
