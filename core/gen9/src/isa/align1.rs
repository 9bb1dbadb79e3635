//! The text of a register operand in Align1, and the parts of it that other formats share.

use super::operand::{ADDRESS_PER_ROW, ARCHITECTURE_FILE, GENERAL_FILE, Operand, Source};
use super::prelude::*;
use super::registers::{Architecture, CHANNEL_ENABLE, GENERAL, IP};
use opscope_encoding::codec::Names;
use opscope_encoding::shared;

const INVERSION_NAMES: &[Name] = &[
    (0, "", "as it is"),
    (1, "(abs)", "(abs), which logic does not define"),
    (2, "~", "inverted"),
    (3, "-(abs)", "inverted, with an (abs) that logic does not define"),
    (2, "-", ""),
    (3, "~(abs)", ""),
];

/// The register files that an operand may be in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Files {
    /// General registers, and only by name.
    Named,
    General,
    Both,
}

impl Files {
    fn choose(self, general: Node, architecture: impl FnOnce() -> Node) -> Node {
        if self == Files::Both { either![general, architecture()] } else { general }
    }
}

impl Operand {
    fn general_name(&self) -> Node {
        seq![self.file.is(GENERAL_FILE), self.register]
    }

    fn architecture_name(&self) -> Node {
        seq![self.file.is(ARCHITECTURE_FILE), self.register.with(&Architecture)]
    }

    /// `r12` or `acc0`.
    pub fn name(&self, files: Files) -> Node {
        files.choose(self.general_name(), || self.architecture_name())
    }

    /// `direct`, or `r[a0.2,16]` and what follows that.
    fn or_indirect(&self, files: Files, direct: Node, offset: Field, after_address: Node) -> Node {
        let (mode, file) = (self.mode, self.file.is(GENERAL_FILE));
        let rule = "this operand of math must name its register: it cannot be indirect";
        let is_allowed = (files == Files::Named).then(|| require(mode.bits, |mode| mode == 0, rule));
        either![
            seq![mode.is(0), regardless(direct)],
            seq![mode.spelled(1, "r["), is_allowed, file, self.address, offset, mode.owns("]"), after_address],
        ]
    }

    /// `r12.3` and what follows it, or `r[a0.2,16]` and what follows that.
    pub fn place(&self, files: Files, after_name: Node, offset: Field, after_address: impl Into<Node>) -> Node {
        self.or_indirect(files, seq![self.name(files), after_name], offset, after_address.into())
    }

    /// Like [`Operand::place`], up to the type. All but a general register's number is a phrase.
    fn typed(&self, files: Files, after_name: Node, after_address: Node) -> Node {
        let general = phrase(seq![self.file.is(GENERAL_FILE), after_name.clone(), self.kind]);
        let architecture = || phrase(seq![self.architecture_name(), after_name, self.kind]);
        let direct = files.choose(seq![self.general_name(), general], architecture);
        self.or_indirect(files, direct, self.offset, seq![after_address, self.kind])
    }

    /// `r12.3<1>:f`.
    pub fn destination(&self, files: Files) -> Node {
        self.typed(files, seq![or_zero(self.subregister), self.stride], self.stride.into())
    }
}

/// A field that is printed, and is zero if it is left out.
pub fn or_zero(field: Field) -> Node {
    either![field, field.is(0)]
}

/// A register source with `-`, `~`, `(abs)` or a pair of bars, if the row takes them.
pub fn modified(row: &Row, modifier: Field, register: Node) -> Node {
    if !row.has(SIGNS | INVERSION) {
        return register;
    }
    let modifier = if row.has(INVERSION) { modifier.with_names(INVERSION_NAMES) } else { modifier };
    let register = shared(regardless(register), None);
    either![seq![modifier, register.clone()], seq![modifier.with(&OpeningBar), register, modifier.owns("|")]]
}

/// The start of `|r1:f|`, an old way to write `(abs)`. It is never printed.
struct OpeningBar;

impl Codec for OpeningBar {
    fn starts(&self) -> Starts {
        Starts::any_of("|-")
    }

    fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
        None
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        Names(&[(1, "|", ""), (3, "-|", "")]).parse(cursor, width, scope)
    }

    fn kind(&self) -> &'static str {
        GENERAL.kind
    }
}

impl Source {
    /// `r12.3<8;8,1>:f`, with iga64's choice of region where the text has none.
    pub fn register(&self, files: Files) -> Node {
        let Source { operand, vertical_stride: vertical, width, .. } = self;
        let row = || seq![*width, ",", operand.stride, operand.stride.owns(">")];
        let region = || seq![vertical.owns("<"), *vertical, vertical.owns(";"), row()];
        let implied = |stride: u64| seq![vertical.is(stride), width.is(0), operand.stride.is(0)];
        let is_register = |number: u64| seq![operand.file.is(ARCHITECTURE_FILE), operand.register.is(number)];
        let is_scalar = either![header::EXEC_SIZE.is(0), is_register(IP), is_register(CHANNEL_ENABLE)];
        let direct = either![
            seq![operand.subregister, either![region(), implied(0)]],
            seq![operand.subregister.is(0), either![region(), seq![is_scalar, implied(0)], implied(1)]],
        ];
        let per_row = vertical.with_names(&[(ADDRESS_PER_ROW, "", "each row has its own address register")]);
        let indirect = either![seq![per_row.spelled(ADDRESS_PER_ROW, "<"), row()], region(), implied(1)];
        operand.typed(files, direct, indirect)
    }
}
