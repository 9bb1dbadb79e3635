//! The microcode formats: the bits that tell them apart, where each keeps its opcode, and how long it is.

use crate::device::Generation::{self, Gfx6, Gfx7, Gfx8, Gfx9};
use opscope_encoding::{Bits, Encoding, Opcode, Word, bits};

/// The source codes that call for a second word.
pub const SDWA: u64 = 249;
pub const DPP: u64 = 250;
pub const LITERAL: u64 = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Sop1,
    Sopc,
    Sopp,
    Sopk,
    Sop2,
    Smem,
    Vop1,
    Vopc,
    Vop2,
    Vop3p,
    Vop3,
    Vintrp,
    Ds,
    Mubuf,
    Mtbuf,
    Mimg,
    Exp,
    Flat,
}

/// A format as one generation has it.
pub struct Header {
    pub name: &'static str,
    /// The top bits of the first word, and their value.
    pub encoding: (Bits, u64),
    pub op: Option<Bits>,
    pub words: usize,
    pub purpose: &'static str,
}

use Format::*;

impl Format {
    /// Those with a longer prefix come before those whose opcodes they borrow.
    const ALL: [Format; 18] =
        [Sop1, Sopc, Sopp, Sopk, Sop2, Smem, Vop1, Vopc, Vop2, Vop3p, Vop3, Vintrp, Ds, Mubuf, Mtbuf, Mimg, Exp, Flat];

    #[rustfmt::skip]
    pub fn header(self, generation: Generation) -> Header {
        let is_old = generation < Gfx8;
        let (name, low, prefix, op, words, purpose) = match self {
            Sop1 =>             ("SOP1",   23, 0b101111101, (8, 15),  1, "scalar, one source"),
            Sopc =>             ("SOPC",   23, 0b101111110, (16, 22), 1, "scalar comparison"),
            Sopp =>             ("SOPP",   23, 0b101111111, (16, 22), 1, "program control"),
            Sopk =>             ("SOPK",   28, 0b1011,      (23, 27), 1, "scalar with a 16-bit constant"),
            Sop2 =>             ("SOP2",   30, 0b10,        (23, 29), 1, "scalar, two sources"),
            Smem if is_old =>   ("SMRD",   27, 0b11000,     (22, 26), 1, "scalar memory read"),
            Smem =>             ("SMEM",   26, 0b110000,    (18, 25), 2, "scalar memory"),
            Vop1 =>             ("VOP1",   25, 0b0111111,   (9, 16),  1, "vector, one source"),
            Vopc =>             ("VOPC",   25, 0b0111110,   (17, 24), 1, "vector comparison"),
            Vop2 =>             ("VOP2",   31, 0b0,         (25, 30), 1, "vector, two sources"),
            Vop3p =>            ("VOP3P",  23, 0b110100111, (16, 22), 2, "vector, on packed halves"),
            Vop3 if is_old =>   ("VOP3",   26, 0b110100,    (17, 25), 2, "vector, in 64 bits"),
            Vop3 =>             ("VOP3",   26, 0b110100,    (16, 25), 2, "vector, in 64 bits"),
            Vintrp if is_old => ("VINTRP", 26, 0b110010,    (16, 17), 1, "interpolation"),
            Vintrp =>           ("VINTRP", 26, 0b110101,    (16, 17), 1, "interpolation"),
            Ds if is_old =>     ("DS",     26, 0b110110,    (18, 25), 2, "shared memory"),
            Ds =>               ("DS",     26, 0b110110,    (17, 24), 2, "shared memory"),
            Mubuf =>            ("MUBUF",  26, 0b111000,    (18, 24), 2, "buffer memory"),
            Mtbuf if is_old =>  ("MTBUF",  26, 0b111010,    (16, 18), 2, "buffer memory, with a data format"),
            Mtbuf =>            ("MTBUF",  26, 0b111010,    (15, 18), 2, "buffer memory, with a data format"),
            Mimg =>             ("MIMG",   26, 0b111100,    (18, 24), 2, "image memory"),
            Exp if is_old =>    ("EXP",    26, 0b111110,    (0, 0),   2, "export"),
            Exp =>              ("EXP",    26, 0b110001,    (0, 0),   2, "export"),
            Flat =>             ("FLAT",   26, 0b110111,    (18, 24), 2, "memory by address"),
        };
        Header { name, encoding: (bits(low, 31), prefix), op: (self != Exp).then(|| bits(op.0, op.1)), words, purpose }
    }

    fn in_generation(generation: Generation) -> impl Iterator<Item = Format> {
        Format::ALL
            .into_iter()
            .filter(move |format| !matches!((format, generation), (Flat, Gfx6) | (Vop3p, Gfx6 | Gfx7 | Gfx8)))
    }

    pub fn of(word: Word, generation: Generation) -> Option<Format> {
        Format::in_generation(generation).find(|format| {
            let (place, prefix) = format.header(generation).encoding;
            place.get(word) == prefix
        })
    }

    pub fn opcode(self, generation: Generation, number: u16) -> Opcode {
        let Header { encoding: (place, prefix), op, .. } = self.header(generation);
        let (mask, value) = op.map_or((0, 0), |op| (op.mask(), op.place(number.into())));
        Opcode { mask: mask | place.mask(), value: value | place.place(prefix) }
    }

    /// The words that an instruction of this format takes, whether or not its opcode exists.
    pub fn words(self, word: Word, generation: Generation) -> usize {
        let has_second = match (self, bits(0, 8).get(word)) {
            (Sop1, _) => bits(0, 7).get(word) == LITERAL,
            (Sop2 | Sopc, _) => bits(0, 7).get(word) == LITERAL || bits(8, 15).get(word) == LITERAL,
            (Smem, LITERAL) => generation == Gfx7,
            (Vop1 | Vop2 | Vopc, code) => code == LITERAL || (generation >= Gfx8 && matches!(code, SDWA | DPP)),
            _ => false,
        };
        self.header(generation).words.max(1 + usize::from(has_second))
    }

    /// An opcode that gfx8 renumbered.
    pub fn op(self, old: u16, new: u16) -> Codes {
        Codes([old, old, new, new].map(|number| Some((self, number))))
    }

    /// An opcode that every generation has.
    pub fn all(self, number: u16) -> Codes {
        self.op(number, number)
    }

    /// An opcode that gfx8 dropped.
    pub fn old(self, number: u16) -> Codes {
        self.all(number).until(Gfx7)
    }

    pub fn since_gfx8(self, number: u16) -> Codes {
        self.all(number).since(Gfx8)
    }

    pub fn since_gfx9(self, number: u16) -> Codes {
        self.all(number).since(Gfx9)
    }
}

/// The formats, for a map of opcodes. EXP has no opcode, so a bit that it never reads stands in for one.
pub fn encodings(generation: Generation) -> Vec<Encoding> {
    let encoding = |format: Format| {
        let Header { name, encoding: (place, value), op, .. } = format.header(generation);
        let (prefix, field) = (Opcode { mask: place.mask(), value: place.place(value) }, op.unwrap_or(bits(25, 25)));
        Encoding { name: name.to_owned(), prefix, field, number: field }
    };
    Format::in_generation(generation).map(encoding).collect()
}

/// An instruction's format and opcode in each generation that has it.
#[derive(Clone, Copy)]
pub struct Codes([Option<(Format, u16)>; 4]);

impl Codes {
    pub fn of(self, generation: Generation) -> Option<(Format, u16)> {
        self.0[generation as usize]
    }

    pub fn since(mut self, first: Generation) -> Codes {
        self.0[..first as usize].fill(None);
        self
    }

    pub fn until(mut self, last: Generation) -> Codes {
        self.0[last as usize + 1..].fill(None);
        self
    }

    /// These, and `later` in the generations that it has.
    pub fn then(self, later: Codes) -> Codes {
        Codes([0, 1, 2, 3].map(|index| later.0[index].or(self.0[index])))
    }

    /// The opcodes that lie `distance` further on.
    pub fn plus(self, distance: u16) -> Codes {
        Codes(self.0.map(|code| code.map(|(format, number)| (format, number + distance))))
    }
}
