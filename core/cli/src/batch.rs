//! `opscope batch`: one answer for each line.

use crate::arguments::{Batch, Job};
use crate::commands::{choose_target, to_json};
use crate::files::{Input, Output, decode};
use crate::report::Stop;
use opscope::{Diagnostic, Target};
use std::io::{BufWriter, Write};
use std::path::Path;

pub fn run(batch: &Batch, output: &Output) -> Result<(), Stop> {
    let target = choose_target(&batch.target, &[])?;
    let input = Input::read(Path::new("-"))?;
    let text = decode(&input.bytes);
    output.finish(output.open().map(BufWriter::new).and_then(|mut out| {
        for line in text.lines() {
            match answer(target, batch.job, line) {
                Ok(answer) => writeln!(out, "{answer}")?,
                Err(error) => writeln!(out, "error: {error}")?,
            }
        }
        out.flush()
    }))
}

fn answer(target: Target, job: Job, line: &str) -> Result<String, Diagnostic> {
    let bytes = || {
        hex::decode(line.trim())
            .map_err(|cause| Diagnostic::error(format!("expected hex bytes with no spaces: {cause}")))
    };
    match job {
        Job::Encode => target.encode(line).map(hex::encode),
        Job::Decode => target.decode(&bytes()?),
        Job::Explain => to_json(&target.explain_bytes(&bytes()?)?),
    }
}
