//! One binary serves every target, since they all link the same code. `OPSCOPE_FUZZ` names the one to run.

#![no_main]

use opscope_tests::fuzz::Subject;
use std::sync::LazyLock;

static SUBJECT: LazyLock<Subject> =
    LazyLock::new(|| Subject::named(&std::env::var("OPSCOPE_FUZZ").unwrap_or_default()));

libfuzzer_sys::fuzz_target!(init: SUBJECT.write_seeds(), |input: &[u8]| SUBJECT.check(input));
