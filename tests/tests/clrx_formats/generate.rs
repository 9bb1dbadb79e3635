//! Random sources for the Catalyst and OpenCL 2 formats. A few have mistakes, which both assemblers must refuse.

use fastrand::Rng;

const CATALYST_CHIPS: &str = "CapeVerde Pitcairn Tahiti Oland Hainan";
const SHARED_CHIPS: &str = "Bonaire Spectre Spooky Kalindi Hawaii Iceland Tonga Mullins Fiji Carrizo Dummy Goose Horse \
    Stoney Ellesmere Baffin GFX804";
const VEGA_CHIPS: &str = "GFX900 GFX901 GFX902 GFX903 GFX904 GFX905 GFX906 GFX907";
const CATALYST_VERSIONS: &str = "101600 112401 112402 121402 134804 134805 144505 144506 152602 152603 159804 159805 \
    164204 164205 180011 200406";
const AMDCL2_VERSIONS: &str = "164205 180005 191204 191205 191205 191206 200405 200406 200406 203603 203604 207903 \
    223599 223600 226400 234800 244200 248200 252700 258000 258000 276600";
const IMAGES: &str = "image image1d image1d_array image1d_buffer image2d image2d_array image3d";
const USER_DATA: &str = "imm_resource imm_sampler imm_const_buffer imm_vertex_buffer imm_uav imm_alu_float_const \
    imm_alu_bool32_const imm_gds_counter_range imm_gds_memory_range imm_gws_base imm_work_item_range \
    imm_work_group_range imm_dispatch_id imm_scratch_buffer imm_heap_buffer imm_kernel_arg sub_ptr_fetch_shader \
    ptr_resource_table ptr_internal_resource_table ptr_sampler_table ptr_const_buffer_table ptr_vertex_buffer_table \
    ptr_so_buffer_table PTR_UAV_TABLE ptr_internal_global_table ptr_extended_user_data ptr_indirect_resource \
    ptr_indirect_internal_resource ptr_indirect_uav imm_context_base imm_lds_esgs_size imm_global_offset \
    imm_generic_user_data";

// In a template, `<N>` is a number below N, `<A-B>` one from A to B, and `<a|b>` one of the words.
const COMMON: &str = ".dims <x|y|z|xy|xz|yz|xyz|XY|>; .dims <x|xy|xyz|z|>, <x|y|xy|xyz|>; .cws <1-64>, <1-8>, <1-4>; \
    .reqd_work_group_size <1-256><|, 2|,, 3>; .sgprsnum <97>; .vgprsnum <257>; .localsize <32769>; .localsize <600>; \
    .scratchbuffer <300>; .floatmode <256>; .ieeemode; .tgsize; .exceptions <128>; .pgmrsrc2 <4294967294>; \
    .pgmrsrc2 <8192>";
const CATALYST: &str = ".hwlocal <4096>; .hwregion <999>; .uavprivate <200>; .uavid <8-30>; .printfid <40>; .printfid; \
    .cbid <40>; .cbid; .privateid <1024>; .privateid; .earlyexit <9>; .condout <9>; .useconstdata; .useprintf; \
    .sampler <64><|, 7|, 9, 0x22>";
const AMDCL2: &str = ".priority <4>; .privmode; .dx10clamp; .debugmode; .pgmrsrc1 <4294967294>; .gdssize <65537>; \
    .work_group_size_hint <1-99>, <1-9>, <1-9>; .vectypehint <float4|int|uchar16>";
const PLAIN: &str = ".useargs; .usesetup; .useenqueue; .usegeneric";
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
const NOTES: &str = ".inputs\n.int <9>; .outputs; .uav\n.entry <20>, 4, 0, 5; .condout <9>; .condout; .earlyexit <9>; \
    .floatconsts\n.segment <9>, <9>; .intconsts\n.segment 1, 2; .boolconsts\n.segment 0, <9>; .globalbuffers; \
    .constantbuffers\n.cbmask <9>, 16\n.cbid 3, <9>; .inputsamplers\n.sampler <9>, <9>; .scratchbuffers\n.int 4; \
    .persistentbuffers; .proginfo\n.entry 0x80001041, <99>; .subconstantbuffers; .uavmailboxsize <99>; \
    .uavopmask <999>\n.int 0; .calnote <18-99>\n.byte 1<|, 2|, 2, 3, 4>; .calnote 16\n.entry 1, 2, 3, 4";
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

    fn argument(&mut self, index: u32) {
        let number = "<char|uchar|short|ushort|int|uint|long|ulong|float|double><||||2|3|4|8|16>";
        let (qualifiers, image) = ("<||const|restrict|volatile|const restrict volatile>", self.pick(IMAGES, " "));
        let target = self.pick("#*|#*|# *|void*|structure*, <1-99>", "|").replace('#', number);
        let kinds = if self.is_amdcl2 {
            format!(
                "{number}; {number}, unused; structure, <99>; {target}, <global|constant|local>, {qualifiers}; \
                {target}, <global|local>, {qualifiers}, <unused|rdonly|wronly>; {image}; sampler; sampler, <16>; \
                {image}, <read_only|wronly|read_write|rdwr>; {image}, <rdonly|write_only>, <8><|, unused>; \
                pipe<|, unused>; queue; clkevent<|, rdonly>; <queue|clkevent>*, global"
            )
        } else {
            format!(
                "{number}; {number}, unused; structure, <99>; {target}, <global|constant|local>, {qualifiers}; \
                {target}, global, {qualifiers}, <9-99>; {target}, global, , , unused; {target}, local, , unused; \
                {target}, constant, {qualifiers}, <999><||, 77|, , unused>; structure*, 0, global; {image}; sampler; \
                {image}, <read_only|wronly>; {image}, <rdonly|write_only>, <8><|, unused>; counter32<|, 5>"
            )
        };
        let kind = self.pick(&kinds, "; ");
        self.line(&format!(".arg a{index}, <||||\"own_t\", |\"float*\", >{kind}"));
    }

    fn config(&mut self) {
        let is_hsa = self.is_amdcl2 && self.sometimes(2);
        self.line(if is_hsa { ".hsaconfig" } else { ".config" });
        self.some(0, 5, COMMON);
        if self.is_amdcl2 {
            self.some(0, 3, AMDCL2);
            self.some(0, if is_hsa { 12 } else { 2 }, if is_hsa { HSA } else { PLAIN });
            if self.samplers > 0 {
                self.maybe(2, &format!(".sampler <{0}>, <{0}>", self.samplers));
            }
            self.maybe(2, ".setupargs");
        } else {
            self.some(0, 4, CATALYST);
            for _ in 0..self.random.u32(..4) {
                let class = self.pick(USER_DATA, " ");
                self.line(&format!(".userdata {class}, <9>, <13>, <5>"));
            }
        }
        (0..self.random.u32(..8)).for_each(|index| self.argument(index));
        if is_hsa {
            self.maybe(3, ".control_directive\n.int <9>\n.fill 124, 1, <2>");
        }
    }

    fn raw_description(&mut self) {
        self.line(".metadata");
        self.some(1, 3, DATA);
        if self.is_amdcl2 {
            self.line(".setup\n.int 1, <9>, 1, 0, 256\n.fill 236, 1, 0");
            if !self.is_new {
                self.maybe(2, ".isametadata\n.int <99>");
                self.line(".stub\n.int 64\n.fill 60, 1, <9>");
            }
        } else {
            self.maybe(2, ".ascii \"\\n;uniqueid:<1024-1026>\\n;function:1:<1024-1027>\\n;\"");
            self.line(".header\n.int <9>, 0, 0, <99>, 0, 1, 0, 0");
            self.some(0, 8, NOTES);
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

    fn extra_section(&mut self) {
        self.line(".section <.one|.two|.brig|.metadata><|, \"a\", @progbits|, \"awx\", @progbits|, \"\", @note|, \"w\", @nobits><|| align=16>");
        self.line(".skip <1-20>");
    }

    fn global_data(&mut self) {
        if !self.is_amdcl2 {
            return self.line("<||.globaldata\n.fill 44, 1, 7>");
        }
        for (index, opening) in
            ["<.globaldata|.rodata>", "<.rwdata|.data>", ".bssdata<|| align=4| align=64>"].into_iter().enumerate()
        {
            if self.is_new && self.sometimes(2) {
                self.line(&format!(".main\n{opening}"));
                for number in 0..self.random.u32(1..=6) {
                    let label = self.fill(&format!("<table|pool|x|counter>{index}{number}"));
                    self.line(&format!(
                        "{label}: {}",
                        if index == 2 { ".skip <1-99>" } else { ".fill <24-60>, 1, <256>" }
                    ));
                    self.labels.push(label);
                }
                if index == 0 && self.sometimes(2) {
                    self.samplers = self.random.u32(1..=3) as usize;
                    let is_listed = !self.maybe(3, ".samplerinit");
                    (0..self.samplers).for_each(|_| {
                        self.line(if is_listed { ".sampler <64>" } else { ".int <0x10008|0x10008|7>, <64>" })
                    });
                    let count = self.samplers * usize::from(self.sometimes(2));
                    (0..count).for_each(|id| self.line(&format!(".samplerreloc <0|8|16>, {id}")));
                }
            }
        }
    }

    fn heading(&mut self) {
        self.line(if self.is_amdcl2 { "<.amdcl2|.format amdcl2>" } else { "<.amd|.format catalyst>" });
        let version = self.pick(if self.is_amdcl2 { AMDCL2_VERSIONS } else { CATALYST_VERSIONS }, " ");
        let (has_vega, is_early) = (self.is_amdcl2 && version >= "223600", self.is_amdcl2 && version < "200406");
        let chips = match self.sometimes(3) {
            true if has_vega => VEGA_CHIPS,
            true if !self.is_amdcl2 => CATALYST_CHIPS,
            _ if is_early => SHARED_CHIPS.split(" Goose").next().unwrap(),
            _ => SHARED_CHIPS,
        };
        let chip = self.pick(chips, " ");
        (self.is_new, self.has_flat) = (version >= "191205", chips != CATALYST_CHIPS);
        self.line(&format!(".gpu {chip}\n<.32bit|.64bit|.64bit|>"));
        self.maybe(5, ".policy 200");
        if self.is_amdcl2 || !self.maybe(6, ".driver_info \"<OpenCL 1.2 AMD-APP (1214.3)|AMD-APP (1702.11) x|mine>\"") {
            self.line(&format!(".driver_version {version}"));
        }
        self.maybe(3, ".compile_options \"-DN=<99> \\\"q\\\"\"");
        if self.is_amdcl2 {
            self.some(0, 1, ".acl_version \"v<9>\"; .arch_minor <3>; .arch_stepping <9>; ; ");
        }
    }

    fn shared_code(&mut self, kernels: u32) {
        self.line(".text");
        let first = self.random.u32(..kernels);
        for index in 0..kernels {
            self.line(&format!(".p2align 8\nk{}:\n.skip 256", (first + index) % kernels));
            self.code();
            if self.maybe(3, &format!(".kcode <+|k0|k{index}, k0>")) {
                self.code();
                self.maybe(2, ".kcode -k0, k0\nv_mov_b32 v<99>, 0\n.kcodeend");
                self.line(".kcodeend");
            }
        }
    }
}

pub fn source(seed: u64) -> String {
    let (random, is_amdcl2) = (Rng::with_seed(seed), seed % 2 == 1);
    let mut source = Source {
        random,
        text: String::new(),
        is_amdcl2,
        is_new: false,
        has_flat: false,
        labels: Vec::new(),
        samplers: 0,
    };
    source.heading();
    let kernels = if source.sometimes(25) { 0 } else { source.random.u32(1..=3) };
    let is_shared = is_amdcl2 && source.is_new && kernels > 0 && source.maybe(3, ".hsalayout");
    if kernels > 0 || is_amdcl2 {
        source.global_data();
    }
    for index in 0..kernels {
        source.line(&format!(".kernel k{index}"));
        if source.sometimes(5) {
            source.raw_description()
        } else {
            source.config()
        }
        if !is_amdcl2 {
            source.maybe(6, ".data\n.fill <99>, 1, <2>");
        }
        if !is_shared {
            source.line(".text");
            source.code();
        }
        if (source.is_new || !is_amdcl2) && source.sometimes(6) {
            source.extra_section();
        }
    }
    if is_shared {
        source.shared_code(kernels);
    }
    for owner in [".main", ".inner"].into_iter().take(1 + usize::from(is_amdcl2 && source.is_new)) {
        if source.maybe(4, owner) {
            source.extra_section();
        }
    }
    source.text
}
