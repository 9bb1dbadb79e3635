use opscope_family::{Level, Mode};

/// The ISA levels, in the order of [`LEVELS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sm {
    Sm50,
    Sm52,
    Sm53,
    Sm60,
    Sm61,
    Sm62,
}

impl Sm {
    pub const ALL: [Sm; 6] = [Sm::Sm50, Sm::Sm52, Sm::Sm53, Sm::Sm60, Sm::Sm61, Sm::Sm62];

    pub fn name(self) -> &'static str {
        LEVELS[self as usize].name
    }
}

impl From<Mode> for Sm {
    fn from(mode: Mode) -> Sm {
        Sm::ALL[mode.level]
    }
}

const MAXWELL: &str = "NVIDIA Maxwell";
const PASCAL: &str = "NVIDIA Pascal";

pub const LEVELS: [Level; 6] = [
    Level { name: "sm_50", title: MAXWELL, aliases: &["gm107", "gm108", "gtx750", "gtx750ti", "teslam10"] },
    Level {
        name: "sm_52",
        title: MAXWELL,
        aliases: &[
            "maxwell",
            "gm200",
            "gm204",
            "gm206",
            "gtx950",
            "gtx960",
            "gtx970",
            "gtx980",
            "gtx980ti",
            "gtxtitanx",
            "teslam4",
            "teslam40",
            "teslam6",
            "teslam60",
        ],
    },
    Level { name: "sm_53", title: MAXWELL, aliases: &["gm20b", "tegrax1", "jetsontx1", "jetsonnano", "switch"] },
    Level { name: "sm_60", title: PASCAL, aliases: &["gp100", "p100", "teslap100"] },
    Level {
        name: "sm_61",
        title: PASCAL,
        aliases: &[
            "pascal",
            "gp102",
            "gp104",
            "gp106",
            "gp107",
            "gp108",
            "gt1030",
            "gtx1050",
            "gtx1050ti",
            "gtx1060",
            "gtx1070",
            "gtx1070ti",
            "gtx1080",
            "gtx1080ti",
            "titanxp",
            "teslap4",
            "teslap40",
        ],
    },
    Level { name: "sm_62", title: PASCAL, aliases: &["gp10b", "tegrax2", "jetsontx2"] },
];
