//! The passes that take a program down to what Gen9 can encode.

mod copies;
mod flags;
mod invocation_ids;
mod liveness;
mod memory;
mod operands;
mod operations;
mod registers;
mod remainder;
mod rewrite;

pub use operands::encodable_region;

use crate::ir::Program;
use crate::validate::validate_for_gen9;
use crate::{Error, print};
use opscope_model::compile::Stage;
use opscope_model::wording::{list, quoted};

pub struct Pass {
    pub name: &'static str,
    pub doc: &'static str,
    change: fn(&mut Program) -> Result<(), Error>,
}

/// Defines a pass that cannot fail.
macro_rules! certain {
    ($change:path) => {
        |program| {
            $change(program);
            Ok(())
        }
    };
}

pub const PASSES: &[Pass] = &[
    Pass {
        name: "block-arguments",
        doc: "Each edge with arguments gets a block of its own that copies them, and parameters go away.",
        change: certain!(copies::lower_block_arguments),
    },
    Pass {
        name: "parallel-copies",
        doc: "Parallel copies become moves, in an order that overwrites nothing too soon. A new register breaks each cycle.",
        change: certain!(copies::lower_parallel_copies),
    },
    Pass {
        name: "resources",
        doc: "Each buffer gets an index in the binding table, in the order of its set and binding.",
        change: certain!(memory::lower_resources),
    },
    Pass {
        name: "messages",
        doc: "Loads and stores become reads and writes of a surface.",
        change: certain!(memory::lower_messages),
    },
    Pass {
        name: "addresses",
        doc: "A message has no offset, so each offset is added to its address.",
        change: certain!(memory::lower_addresses),
    },
    Pass {
        name: "payloads",
        doc: "Addresses and data move into adjacent registers, which are then sent as a message.",
        change: certain!(memory::lower_payloads),
    },
    Pass {
        name: "invocation-ids",
        doc: "An invocation's id is worked out from the registers that its thread starts with.",
        change: certain!(invocation_ids::lower),
    },
    Pass {
        name: "operations",
        doc: "What no single Gen9 instruction does is built from several, and mixed types are converted.",
        change: certain!(operations::lower),
    },
    Pass {
        name: "operands",
        doc: "Numbers, signs and regions that an instruction cannot encode go through a register.",
        change: certain!(operands::lower),
    },
    Pass {
        name: "flags",
        doc: "Flags that are never needed at once share a hardware flag. If there are too many, some wait in registers.",
        change: flags::allocate,
    },
    Pass {
        name: "registers",
        doc: "Values that are never needed at once share a hardware register.",
        change: registers::allocate,
    },
];

impl Pass {
    pub fn named(name: &str) -> Result<&'static Pass, Error> {
        let words = |name: &str| name.to_ascii_lowercase().replace(['_', ' '], "-");
        PASSES.iter().find(|pass| pass.name == words(name)).ok_or_else(|| {
            let names = Vec::from_iter(PASSES.iter().map(|pass| pass.name));
            Error::new(0, format!("there is no pass {}", quoted(name)))
                .noting(format!("it may be {}", list(&names, "or")))
        })
    }

    /// Runs on a valid program that has been through the passes before this one. The first checks Gen9's rules.
    pub fn run(&self, program: &mut Program) -> Result<(), Vec<Error>> {
        if self.name == PASSES[0].name {
            validate_for_gen9(program)?;
        }
        (self.change)(program).map_err(|error| vec![error])
    }

    pub fn stage(&self, program: &Program) -> Stage {
        let mut stage = print(program);
        (stage.name, stage.doc) = (self.name.to_owned(), self.doc.to_owned());
        stage
    }
}
