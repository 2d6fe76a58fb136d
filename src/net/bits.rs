//! Numbers of any width, packed end to end.

/// Bits of the width of a [number](BitWriter::number).
const WIDTH: u32 = 7;
/// Likewise, of a [small](BitWriter::small) one.
const SMALL_WIDTH: u32 = 5;

pub(super) struct BitWriter {
    bytes: Vec<u8>,
    /// Those that do not fill a byte yet, and how many.
    pending: u128,
    count: u32,
}

impl BitWriter {
    /// It goes on after these bytes.
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { bytes, pending: 0, count: 0 }
    }

    /// The low bits of a value, up to all 64.
    pub fn bits(&mut self, value: u64, count: u32) {
        self.pending |= (u128::from(value) & ((1 << count) - 1)) << self.count;
        self.count += count;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.count) = (self.pending >> 8, self.count - 8);
        }
    }

    /// Returns the flag, to branch on.
    pub fn flag(&mut self, flag: bool) -> bool {
        self.bits(flag.into(), 1);
        flag
    }

    /// Its width, and then all but its highest bit.
    pub fn number(&mut self, value: u64) {
        self.sized(value, WIDTH);
    }

    /// The same for one under 2³¹.
    pub fn small(&mut self, value: u64) {
        self.sized(value, SMALL_WIDTH);
    }

    fn sized(&mut self, value: u64, width_bits: u32) {
        let width = u64::BITS - value.leading_zeros();
        self.bits(width.into(), width_bits);
        self.bits(value, width.saturating_sub(1));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bits(0, (8 - self.count) % 8);
        self.bytes
    }
}

/// Each read is `None` past the end.
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    pending: u128,
    count: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, pending: 0, count: 0 }
    }

    pub fn bits(&mut self, count: u32) -> Option<u64> {
        while self.count < count {
            self.pending |= u128::from(*self.bytes.split_off_first()?) << self.count;
            self.count += 8;
        }
        let value = self.pending & ((1 << count) - 1);
        (self.pending, self.count) = (self.pending >> count, self.count - count);
        Some(value as u64)
    }

    pub fn flag(&mut self) -> Option<bool> {
        Some(self.bits(1)? == 1)
    }

    pub fn number(&mut self) -> Option<u64> {
        self.sized(WIDTH)
    }

    pub fn small(&mut self) -> Option<u64> {
        self.sized(SMALL_WIDTH)
    }

    fn sized(&mut self, width_bits: u32) -> Option<u64> {
        match self.bits(width_bits)? as u32 {
            0 => Some(0),
            width @ 1..=64 => Some(1 << (width - 1) | self.bits(width - 1)?),
            _ => None,
        }
    }
}
