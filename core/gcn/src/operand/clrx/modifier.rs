//! Modifiers, most of which can take an expression that turns them on or off.

use crate::device::Device;
use crate::operand::{BitList, Register, Switch, VCC, bounded, one_of, read_register, reading, reads};
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};
use opscope_encoding::{Cursor, Starts};

pub fn read_parameter(cursor: &mut Cursor, scope: &dyn Scope) -> Result<u64, Miss> {
    match reads(scope, reading::OLD_PARAMETERS) {
        true => bounded(cursor, scope, "a parameter under `.oldmodparam`", 0..=1),
        false => bounded(cursor, scope, "a parameter", i64::MIN.into()..=u64::MAX.into()).map(|it| (it != 0).into()),
    }
}

/// Reads `glc` or `glc:expression`.
pub fn read_switch(name: &str, cursor: &mut Cursor, scope: &dyn Scope) -> Result<u64, Miss> {
    match cursor.eat(name) {
        true if cursor.eat(":") => read_parameter(cursor, scope),
        true => Ok(1),
        false => Err(Miss::Absent),
    }
}

/// Text that is taken but never printed. It reads as a modifier to an error message.
macro_rules! never_printed {
    ($kind:literal) => {
        fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
            None
        }

        fn kind(&self) -> &'static str {
            $kind
        }

        fn blank(&self) -> Option<u64> {
            Some(0)
        }
    };
}

/// `vop3`, `sdwa` or `dpp`. One that is turned off has let a shorter form take the text, if any could.
pub struct Mark(pub &'static str);

impl Codec for Mark {
    never_printed!("a modifier");

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        read_switch(self.0, cursor, scope).map(|_| 0)
    }

    fn starts(&self) -> Starts {
        Starts::of(self.0)
    }
}

/// Modifiers of other encodings that are turned off, and so do not call for those encodings.
pub struct Unset;

impl Unset {
    const NAMES: [&str; 10] =
        ["clamp:", "omod:", "op_sel:", "neg:", "abs:", "sext:", "high:", "vop3:", "sdwa:", "dpp:"];
}

impl Codec for Unset {
    never_printed!("a modifier");

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        const ANY: BitList = BitList { meanings: ["", ""], allows_spare_ones: false };
        let (start, mut ahead) = (cursor.at, *cursor);
        while !ahead.rest().is_empty()
            && one_of(&mut ahead, &Unset::NAMES).is_some()
            && ANY.parse(&mut ahead, 32, scope) == Ok(0)
        {
            *cursor = ahead;
        }
        if cursor.at > start { Ok(0) } else { Err(Miss::Absent) }
    }

    fn starts(&self) -> Starts {
        Unset::NAMES.into_iter().map(Starts::of).fold(Starts::NONE, Starts::or)
    }
}

/// A symbol for `vcc`, where an instruction has no field for it.
pub struct VccSymbol(pub &'static Device);

impl Codec for VccSymbol {
    fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
        None
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let is_vcc = read_register(cursor, self.0, scope) == Ok(Register { code: VCC, count: 2 });
        if is_vcc { Ok(0) } else { Err(Miss::Absent) }
    }

    fn kind(&self) -> &'static str {
        "`vcc`"
    }
}

/// `bound_ctrl`. A first parameter of 0 or 1 means nothing, and only a second one can turn it off.
pub struct BoundControl;

impl Codec for BoundControl {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        Switch("bound_ctrl").print(value, site, out)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let spelling = ["bound_ctrl:0", "bound_ctrl:1"].into_iter().find(|spelling| { *cursor }.eat(spelling));
        match spelling {
            Some(spelling) => read_switch(spelling, cursor, scope),
            None if cursor.eat("bound_ctrl") => Ok(1),
            None => Err(Miss::Absent),
        }
    }

    fn kind(&self) -> &'static str {
        "a modifier"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if value.bits == 1 { "reads zero" } else { "keeps its old result" }.to_owned()
    }

    fn blank(&self) -> Option<u64> {
        Some(0)
    }
}
