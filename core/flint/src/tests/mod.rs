mod errors;
mod lowering;
mod meaning;
mod simulator;

use crate::ir::Program;

/// The line of a [`source`] on which its body starts.
const BODY_LINE: u32 = 8;

/// A program with the buffer `@data`, the registers `%a` to `%d` and the flags `%p` and `%q`. In the body, `|` ends a
/// line, and `.entry:` comes first.
fn source(body: &str) -> String {
    let register = |name| format!("%{name}: vgrf u32[8], class(temporary), size(32), alignment(32) ");
    format!(
        "; .workgroup_size: [8, 1, 1]\n; .generation: gen9\n; .platform: skylake\n; .dispatch_width: simd8\n\
         @data = storage_buffer[set(0), binding(0)]\n{}%p: vflag %q: vflag\n.entry:\n{}\n",
        ["a", "b", "c", "d"].map(register).concat(),
        body.replace('|', "\n"),
    )
}

fn program(body: &str) -> Program {
    crate::parse(&source(body)).unwrap()
}

/// Lines that give each lane its id in `%a` and its address in `%b`.
const IDS: &str = "[simd8] load_global_invocation_id %a:u32, component(0) | [simd8] shift_left %b:u32, %a:u32, 2:u32 |";

/// What both machines make of a first buffer.
fn run(program: &Program, count: u32, data: &[u32]) -> Vec<u32> {
    let (mut interpreted, mut simulated) = ([data.to_vec()], [data.to_vec()]);
    crate::interpret(program, count, &mut interpreted).unwrap();
    crate::simulate(&crate::compile(program).unwrap(), count, &mut simulated, None).unwrap();
    assert_eq!(interpreted, simulated);
    simulated[0].clone()
}
