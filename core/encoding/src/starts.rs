/// The characters that a piece of a template can start with, after spaces and in any letter case.
/// It lets the matcher pass over what cannot match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starts(u64);

impl Starts {
    pub const NONE: Starts = Starts(0);
    pub const ANY: Starts = Starts(u64::MAX);
    /// Some text, but not a comma.
    pub const OPERAND: Starts = Starts(!(Starts::NOTHING.0 | Starts::END.0 | Starts::byte(b',').0));
    /// The piece can be empty.
    pub const NOTHING: Starts = Starts::byte(b' ');
    pub(crate) const END: Starts = Starts::byte(b'"');

    /// Characters may share a bit, which only makes the matcher try more.
    const fn byte(byte: u8) -> Starts {
        Starts(1 << Starts::place(byte))
    }

    const fn place(byte: u8) -> u8 {
        (if byte.is_ascii() { byte.to_ascii_uppercase() } else { b'_' }).wrapping_sub(b' ') % 64
    }

    /// What comes next in an instruction, after its spaces.
    #[inline]
    pub(crate) fn next(byte: Option<u8>) -> Starts {
        static PLACES: [u8; 256] = {
            let (mut table, mut byte) = ([0; 256], 0);
            while byte < table.len() {
                table[byte] = Starts::place(byte as u8);
                byte += 1;
            }
            table
        };
        byte.map_or(Starts::END, |byte| Starts(1 << (PLACES[usize::from(byte)] % 64)))
    }

    pub fn of(text: &str) -> Starts {
        text.bytes().find(|byte| *byte != b' ').map_or(Starts::NOTHING, Starts::byte)
    }

    pub fn any_of(characters: &str) -> Starts {
        characters.bytes().map(Starts::byte).fold(Starts::NONE, Starts::or)
    }

    pub const fn or(self, other: Starts) -> Starts {
        Starts(self.0 | other.0)
    }

    /// The starts of this piece with another after it.
    pub(crate) fn then(self, after: Starts) -> Starts {
        if self.has(Starts::NOTHING) { Starts(self.0 & !Starts::NOTHING.0 | after.0) } else { self }
    }

    #[inline]
    pub(crate) fn has(self, other: Starts) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub(crate) fn without(self, other: Starts) -> Starts {
        Starts(self.0 & !other.0)
    }
}
