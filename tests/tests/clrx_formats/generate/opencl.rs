//! Sources for Catalyst and OpenCL 2.

use super::*;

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

const CATALYST: &str = ".hwlocal <4096>; .hwregion <999>; .uavprivate <200>; .uavid <8-30>; .printfid <40>; .printfid; \
    .cbid <40>; .cbid; .privateid <1024>; .privateid; .earlyexit <9>; .condout <9>; .useconstdata; .useprintf; \
    .sampler <64><|, 7|, 9, 0x22>";
const AMDCL2: &str = ".gdssize <65537>; \
    .work_group_size_hint <1-99>, <1-9>, <1-9>; .vectypehint <float4|int|uchar16>";
const PLAIN: &str = ".useargs; .usesetup; .useenqueue; .usegeneric";
const NOTES: &str = ".inputs\n.int <9>; .outputs; .uav\n.entry <20>, 4, 0, 5; .condout <9>; .condout; .earlyexit <9>; \
    .floatconsts\n.segment <9>, <9>; .intconsts\n.segment 1, 2; .boolconsts\n.segment 0, <9>; .globalbuffers; \
    .constantbuffers\n.cbmask <9>, 16\n.cbid 3, <9>; .inputsamplers\n.sampler <9>, <9>; .scratchbuffers\n.int 4; \
    .persistentbuffers; .proginfo\n.entry 0x80001041, <99>; .subconstantbuffers; .uavmailboxsize <99>; \
    .uavopmask <999>\n.int 0; .calnote <18-99>\n.byte 1<|, 2|, 2, 3, 4>; .calnote 16\n.entry 1, 2, 3, 4";

impl Source {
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
        self.some(0, 4, COMMON);
        self.some(0, 1, SIZES);
        if self.is_amdcl2 {
            self.some(0, 2, AMDCL2);
            self.some(0, 2, MODES);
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
            self.control_directive();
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

    pub fn opencl(&mut self) {
        self.heading();
        let kernels = if self.sometimes(25) { 0 } else { self.random.u32(1..=3) };
        let is_shared = self.is_amdcl2 && self.is_new && kernels > 0 && self.maybe(3, ".hsalayout");
        if kernels > 0 || self.is_amdcl2 {
            self.global_data();
        }
        for index in 0..kernels {
            self.line(&format!(".kernel k{index}"));
            if self.sometimes(5) {
                self.raw_description()
            } else {
                self.config()
            }
            if !self.is_amdcl2 {
                self.maybe(6, ".data\n.fill <99>, 1, <2>");
            }
            if !is_shared {
                self.line(".text");
                self.code();
            }
            if (self.is_new || !self.is_amdcl2) && self.sometimes(6) {
                self.extra_section();
            }
        }
        if is_shared {
            self.shared_code(kernels, ".skip 256");
        }
        for owner in [".main", ".inner"].into_iter().take(1 + usize::from(self.is_amdcl2 && self.is_new)) {
            if self.maybe(4, owner) {
                self.extra_section();
            }
        }
    }
}
