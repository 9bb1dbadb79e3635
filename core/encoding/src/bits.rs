/// An instruction as a little-endian number. A family may keep related bits, such as a control slot, above it.
pub type Word = u128;

const MOST_PARTS: usize = 7;

/// Up to 64 bits of a word, in up to seven parts, least significant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    /// The lowest bit and the width of each part.
    parts: [(u8, u8); MOST_PARTS],
    count: u8,
    width: u8,
}

/// Bits `low` to `high`, inclusive.
pub const fn bits(low: u8, high: u8) -> Bits {
    Bits { parts: [(0, 0); MOST_PARTS], count: 0, width: 0 }.and(low, high)
}

pub const fn bit(position: u8) -> Bits {
    bits(position, position)
}

impl Bits {
    /// Adds a more significant part.
    pub const fn and(mut self, low: u8, high: u8) -> Bits {
        self.parts[self.count as usize] = (low, high - low + 1);
        self.count += 1;
        self.width += high - low + 1;
        self
    }

    /// The same shape with its first part starting at `low`.
    pub const fn at(mut self, low: u8) -> Bits {
        let (first, mut index) = (self.parts[0].0, 0);
        while index < self.count as usize {
            self.parts[index].0 = self.parts[index].0 + low - first;
            index += 1;
        }
        self
    }

    #[inline]
    fn parts(&self) -> impl Iterator<Item = (u32, u32)> {
        self.parts.iter().take(self.count.into()).map(|&(low, width)| (low.into(), width.into()))
    }

    /// The position of the value's least significant bit.
    #[inline]
    pub fn first(&self) -> u32 {
        self.parts[0].0.into()
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width.into()
    }

    #[inline]
    pub fn mask(&self) -> Word {
        self.place(u64::MAX)
    }

    #[inline]
    pub fn get(&self, word: Word) -> u64 {
        #[inline(never)]
        fn of_parts(bits: &Bits, word: Word) -> u64 {
            bits.get_unrolled(word)
        }
        let (low, width) = self.parts[0];
        if width == self.width { (word >> low) as u64 & u64::MAX >> (64 - width) } else { of_parts(self, word) }
    }

    /// Like [`Bits::get`], for constant bits in several parts, which then need no loop.
    #[inline(always)]
    pub fn get_unrolled(&self, word: Word) -> u64 {
        let (mut value, mut filled) = (0, 0);
        for (low, width) in self.parts() {
            value |= ((word >> low) as u64 & ones(width)) << filled;
            filled += width;
        }
        value
    }

    /// A word that has the low bits of `value` in these bits, and zeros elsewhere.
    #[inline]
    pub fn place(&self, value: u64) -> Word {
        #[inline(never)]
        fn in_parts(bits: &Bits, value: u64) -> Word {
            bits.place_unrolled(value)
        }
        let (low, width) = self.parts[0];
        if width == self.width { Word::from(value & u64::MAX >> (64 - width)) << low } else { in_parts(self, value) }
    }

    #[inline(always)]
    pub fn place_unrolled(&self, mut value: u64) -> Word {
        let mut word = 0;
        for (low, width) in self.parts() {
            word |= Word::from(value & ones(width)) << low;
            value = value.unbounded_shr(width);
        }
        word
    }

    /// `word` with `value` in these bits.
    #[inline]
    pub fn with(&self, word: Word, value: u64) -> Word {
        word & !self.mask() | self.place(value)
    }

    pub fn ranges(&self) -> Vec<[u32; 2]> {
        self.parts().map(|(low, width)| [low, low + width - 1]).collect()
    }
}

#[inline]
pub(crate) fn ones(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

/// The runs of set bits in `mask`, lowest first.
pub fn ranges(mut mask: Word) -> Vec<[u32; 2]> {
    let mut ranges = Vec::new();
    while mask != 0 {
        let low = mask.trailing_zeros();
        let end = low + (mask >> low).trailing_ones();
        ranges.push([low, end - 1]);
        mask &= Word::MAX.unbounded_shl(end);
    }
    ranges
}

/// The bits of `word` under `mask`, packed together.
pub fn gather(word: Word, mask: Word) -> Word {
    (0..Word::BITS).rev().filter(|bit| mask >> bit & 1 == 1).fold(0, |packed, bit| packed << 1 | word >> bit & 1)
}
