//! Runs Gen9 machine code, decoded from its bytes, a thread of eight lanes at a time.

mod arithmetic;
mod load;
mod thread;

use crate::dispatch::Grid;
use crate::{Code, Error};
use opscope_model::compile::Trace;
use thread::Thread;

const LANES: usize = 8;

/// Runs code on `count` invocations along x. `buffers` are in the order of the program's.
pub fn simulate(code: &Code, count: u32, buffers: &mut [Vec<u32>], traced_thread: Option<u32>) -> Result<Trace, Error> {
    let instructions = load::load(code)?;
    let grid =
        Grid { workgroup_size: code.workgroup_size, lanes: LANES as u32, count, table_indices: &code.table_indices };
    let mut trace = Trace::default();
    grid.run(buffers, &mut |dispatch, payload, enabled| {
        let is_traced = traced_thread == Some(trace.threads);
        trace.threads += 1;
        Thread::new(payload, enabled).run(&instructions, dispatch, is_traced.then_some(&mut trace))
    })?;
    Ok(trace)
}
