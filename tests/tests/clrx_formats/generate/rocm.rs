//! Sources for ROCm.

use super::*;

const OWN: &str = ".group_segment_fixed_size <999>; .private_segment_fixed_size <99>; .use_wave32; .pgmrsrc3 <16>; \
    .shared_vgprs 0";
const METADATA: &str = ".work_group_size_hint <1-9>, 2, 1; .fixed_work_group_size <1-9>; .md_kernarg_segment_size <999>; \
    .md_group_segment_fixed_size <999>; .md_private_segment_fixed_size <99>; .md_kernarg_segment_align <4|8|64>; \
    .md_wavefront_size <32|64>; .md_sgprsnum <100>; .md_vgprsnum <256>; .spilledsgprs <9>; .spilledvgprs <9>; \
    .max_flat_work_group_size <1-1024>; .md_symname \"<k.kd|k@kd|9| a|it's\\t\\0011>\"; .vectypehint <int|float4>; \
    .md_language \"<OpenCL C|HIP>\"<|, 2, 0|, 1, 2>; .runtime_handle \"<handle|&x>\"";
const KINDS: &str = "<value|sampler|queue|gox|goy|goz|none|printfbuf|defqueue|complact|multigridsyncarg>, #; value, #; \
    <globaloffsetx|globaloffsety|globaloffsetz>, #; globalbuf, #, SPACE<|, ACCESS|, default>; globalbuf, #, global; \
    dynshptr, #, <1|4|16>, SPACE; <image|pipe>, #<|, ACCESS|, ACCESS, rdwr>";
const TYPES: &str = "struct i8 u8 i16 u16 f16 i32 u32 f32 i64 u64 f64 char uchar short ushort half int uint float long \
    ulong double";

impl Source {
    fn rocm_argument(&mut self, has_offsets: bool) {
        let (kind, name) = (self.pick(KINDS, "; "), self.pick(TYPES, " "));
        let space = self.pick("private global constant local generic region", " ");
        let access = self.pick("default read_only write_only read_write rdonly wronly", " ");
        let kind = kind.replace('#', name).replace("SPACE", space).replace("ACCESS", access);
        let place = if has_offsets { "<||0|8|100>" } else { "<||1|4|16>" };
        let flags = "<|||| const| restrict volatile| pipe const>";
        self.line(&format!(".arg <|n|values>, <|\"\", |\"float*\", |\"int\", ><1-40>, {place}, {kind}{flags}"));
    }

    /// Some symbols for the GOT, from the current place on.
    fn slots(&mut self, prefix: &str) {
        for index in 0..self.random.u32(..4) {
            let name = self.fill(&format!("{prefix}<table|weights|n>{index}"));
            self.line(&format!(".global {name}\n{name}: .int <9>\n<|.size {name}, 4>\n.gotsym {name}, {name}_slot"));
            self.labels.extend([format!("{name}_slot"), name]);
        }
    }

    pub fn rocm(&mut self) {
        self.line(".rocm");
        self.any_chip();
        let layout = self.pick(" .newbinfmt .newbinfmt .llvm10binfmt", " ");
        self.line(layout);
        let (has_descriptors, kernels) = (layout == ".llvm10binfmt", self.random.u32(1..=3));
        let is_packed = self.maybe(if has_descriptors { 1 } else { 9 }, ".metadatav3");
        self.some(0, 2, ".eflags <2|0x2c|0x2f>; .target \"amdgcn-<99>\"; .tripple \"amdgcn-amd-amdhsa\"; ; ");
        let is_generated = !self.maybe(5, ".metadata\n<|.ascii \"Version: [ 1, 0 ]\\n\">") && !self.sometimes(4);
        if is_generated {
            self.maybe(2, ".md_version <3>, <3>");
            self.some(0, 2, ".printf <|||1|2|30>, <|4, |4, 8, >\"<%d: %f\\n|it's|\\1772>\"; ");
        }
        if has_descriptors || is_packed || self.sometimes(2) {
            self.line(&format!("<.rodata|.globaldata>\n.skip {}\nplain: .byte <9>", 64 * kernels));
            self.labels.push("plain".to_owned());
            if !has_descriptors && self.sometimes(2) {
                self.slots("data_");
            }
        }
        for index in 0..kernels {
            self.line(&format!(".kernel k{index}"));
            if !has_descriptors {
                self.maybe(8, ".fkernel");
            }
            if !self.sometimes(9) {
                self.line(".config");
                self.some(0, 12, &format!("{COMMON}; {MODES}; {HSA}; {OWN}"));
            }
            if is_generated {
                self.some(0, 5, &format!("{METADATA}; {SIZES}"));
                (0..self.random.u32(..5)).for_each(|_| self.rocm_argument(is_packed));
            }
            if !has_descriptors {
                self.control_directive();
            }
        }
        let labels = std::mem::take(&mut self.labels);
        self.shared_code(kernels, if has_descriptors { "" } else { ".skip 256" });
        for label in labels {
            self.maybe(
                2,
                &format!("s_getpc_b64 s[2:3]\n1: s_add_u32 s2, s2, <{label} - 1b|({label} - . - 4) & 0xffffffff>"),
            );
        }
        if !has_descriptors && self.sometimes(5) {
            self.slots("code_");
        }
        self.maybe(4, ".section .comment\n.asciz \"mine\"");
        if self.sometimes(3) {
            self.extra_section();
        }
    }
}
