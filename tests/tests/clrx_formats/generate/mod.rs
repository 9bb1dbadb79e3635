//! Random sources for each container. A few have mistakes, which both assemblers must refuse.

mod gallium;
mod opencl;
mod rocm;

use fastrand::Rng;

const CATALYST_CHIPS: &str = "CapeVerde Pitcairn Tahiti Oland Hainan";
const SHARED_CHIPS: &str = "Bonaire Spectre Spooky Kalindi Hawaii Iceland Tonga Mullins Fiji Carrizo Dummy Goose Horse \
    Stoney Ellesmere Baffin GFX804";
const VEGA_CHIPS: &str = "GFX900 GFX901 GFX902 GFX903 GFX904 GFX905 GFX906 GFX907";
// In a template, `<N>` is a number below N, `<A-B>` one from A to B, and `<a|b>` one of the words.
const COMMON: &str = ".dims <x|y|z|xy|xz|yz|xyz|XY|>; .dims <x|xy|xyz|z|>, <x|y|xy|xyz|>; \
    .sgprsnum <97>; .vgprsnum <257>; .localsize <32769>; .localsize <600>; \
    .scratchbuffer <300>; .floatmode <256>; .ieeemode; .tgsize; .exceptions <128>; .pgmrsrc2 <4294967294>; \
    .pgmrsrc2 <8192>";
const SIZES: &str = ".cws <1-64>, <1-8>, <1-4>; .reqd_work_group_size <1-256><|, 2|,, 3>";
const MODES: &str = ".priority <4>; .privmode; .dx10clamp; .debugmode; .pgmrsrc1 <4294967294>";
const HSA: &str = ".userdatanum <17>; .codeversion <4>, <4>; .machine <3>, <10>, <2>, <8>; .default_hsa_features; \
    .kernel_code_entry_offset <256|512>; .kernel_code_prefetch_offset <999>; .kernel_code_prefetch_size <999>; \
    .max_scratch_backing_memory <99999999999>; .use_private_segment_buffer; .use_dispatch_ptr; .use_queue_ptr; \
    .use_kernarg_segment_ptr; .use_dispatch_id; .use_flat_scratch_init; .use_private_segment_size; .use_ptr64; \
    .use_grid_workgroup_count <x|y|xz|xyz>; .use_ordered_append_gds; .private_elem_size <2|4|8|16>; \
    .use_dynamic_call_stack; .use_debug_enabled; .use_xnack_enabled; .workitem_private_segment_size <99>; \
    .workgroup_group_segment_size <9999>; .gds_segment_size <999999>; .kernarg_segment_size <300>; \
    .workgroup_fbarrier_count <9>; .wavefront_sgpr_count <100>; .workitem_vgpr_count <256>; \
    .reserved_vgprs <100>, <100-255>; .reserved_sgprs <50>, <50-101>; .debug_private_segment_buffer_sgpr <102>; \
    .debug_wavefront_private_segment_offset_sgpr <102>; .kernarg_segment_align <16|32|256>; \
    .group_segment_align <16|64>; .private_segment_align <16|128>; .wavefront_size <1|32|64|256>; \
    .call_convention <4294967296>; .runtime_loader_kernel_symbol <99999999999>";
const CODE: &str = "s_mov_b32 s<40>, s<99>; v_mov_b32 v<70>, s3; v_add_f32 v<9>, 0x<1000-9999>, v99; s_mov_b64 vcc, 0; \
    s_load_dwordx4 s[<4:7|8:11|24:27>], s[2:3], 4; ds_read_b32 v<30>, v0; s_mov_b32 s<90-101>, 1; s_nop <8>; \
    buffer_load_dword v<20>, v0, s[4:7], 0 offen; .p2align <2-5>; 1: s_cbranch_scc0 1b";
const DATA: &str = ".byte <256>; .int <99999>, <9>; .fill <40>, 1, <256>; .ascii \"text <99>\\n\"; .quad <99999999999>";

struct Source {
    random: Rng,
    text: String,
    is_amdcl2: bool,
    /// Whether an OpenCL 2 binary has an inner file.
    is_new: bool,
    has_flat: bool,
    labels: Vec<String>,
    samplers: usize,
}

impl Source {
    fn sometimes(&mut self, one_in: u32) -> bool {
        self.random.u32(..one_in) == 0
    }

    fn pick<'a>(&mut self, choices: &'a str, separator: &str) -> &'a str {
        let choices: Vec<&str> = choices.split(separator).collect();
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn fill(&mut self, template: &str) -> String {
        let Some((before, rest)) = template.split_once('<') else { return template.to_owned() };
        let (hole, after) = rest.split_once('>').unwrap();
        let filling = match (hole.parse::<u64>(), hole.split_once('-')) {
            (Ok(end), _) => self.random.u64(..end).to_string(),
            (_, Some((least, most))) if !hole.contains('|') => {
                self.random.u64(least.parse::<u64>().unwrap()..=most.parse().unwrap()).to_string()
            }
            _ => self.pick(hole, "|").to_owned(),
        };
        format!("{before}{filling}{}", self.fill(after))
    }

    fn line(&mut self, template: &str) {
        let line = self.fill(template);
        self.text += &(line + "\n");
    }

    fn maybe(&mut self, one_in: u32, template: &str) -> bool {
        let is_written = self.sometimes(one_in);
        if is_written {
            self.line(template);
        }
        is_written
    }

    /// From `least` to `most` of the templates.
    fn some(&mut self, least: u32, most: u32, templates: &str) {
        for _ in 0..self.random.u32(least..=most) {
            let template = self.pick(templates, "; ");
            self.line(template);
        }
    }

    fn code(&mut self) {
        self.some(0, 6, CODE);
        if self.has_flat {
            self.maybe(8, "s_mov_b64 flat_scratch, 0");
        }
        for _ in 0..self.random.u32(..4).min(4 * self.labels.len() as u32) {
            let label = self.labels[self.random.u32(..self.labels.len() as u32) as usize].clone();
            let half = self.pick("| & 0xffffffff| >> 32| / 0x100000000| % 0x100000000", "|");
            self.line(&format!("<s_mov_b32 s9,|v_mov_b32 v3,|s_mov_b32 s2,|.int> ({label} + <9>){half}"));
        }
        self.line("s_endpgm");
    }

    fn any_chip(&mut self) {
        let chips = [CATALYST_CHIPS, SHARED_CHIPS, SHARED_CHIPS, VEGA_CHIPS][self.random.u32(..4) as usize];
        let chip = self.pick(chips, " ");
        self.has_flat = chips != CATALYST_CHIPS;
        self.line(&format!(".gpu {chip}"));
        self.some(0, 1, ".arch_minor <3>; .arch_stepping <9>; ; ");
    }

    fn control_directive(&mut self) {
        self.maybe(3, ".control_directive\n.int <9>\n.fill 124, 1, <2>");
    }

    fn extra_section(&mut self) {
        self.line(".section <.one|.two|.brig|.metadata><|, \"a\", @progbits|, \"awx\", @progbits|, \"\", @note|, \"w\", @nobits><|| align=16>");
        self.line(".skip <1-20>");
    }

    fn shared_code(&mut self, kernels: u32, header: &str) {
        self.line(".text");
        let first = self.random.u32(..kernels);
        for index in 0..kernels {
            self.line(&format!(".p2align 8\nk{}:\n{header}", (first + index) % kernels));
            self.code();
            if self.maybe(3, &format!(".kcode <+|k0|k{index}, k0>")) {
                self.code();
                self.maybe(2, ".kcode -k0, k0\nv_mov_b32 v<99>, 0\n.kcodeend");
                self.line(".kcodeend");
            }
        }
    }
}

/// The seed's remainder by 4 picks the format.
pub fn source(seed: u64) -> String {
    let (random, is_amdcl2) = (Rng::with_seed(seed), seed % 4 == 1);
    let mut source = Source {
        random,
        text: String::new(),
        is_amdcl2,
        is_new: false,
        has_flat: false,
        labels: Vec::new(),
        samplers: 0,
    };
    [Source::opencl, Source::opencl, Source::gallium, Source::rocm][seed as usize % 4](&mut source);
    source.text
}
