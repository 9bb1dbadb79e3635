//! Sources for Gallium.

use super::*;

const ARGUMENTS: &str = ".arg <scalar|constant|global|local|image2d_rd|image2d_wr|image3d_rd|image3d_wr|sampler>, <1-40>; \
    .arg scalar, <1-9>, <4|8|16>; .arg scalar, 2, , <1|4|16>, <zext|sext>; .arg <griddim|gridoffset>, 4<|, 8, 8, sext>; \
    .arg global, 8, 8, 8, zext, <general|griddim|gridoffset|imgsize|imgformat>";

impl Source {
    pub fn gallium(&mut self) {
        self.line(".gallium\n<.32bit|.64bit>");
        self.any_chip();
        let version = self.pick("30600 30800 30900 39999 40000 40000 50000 70000", " ");
        self.line(&format!(".llvm_version {version}\n.driver_version <110000|169999|170000|180000>"));
        self.maybe(3, "<.rodata|.globaldata>\n.fill <20>, 1, 3");
        let (has_header, kernels) = (version >= "40000", self.random.u32(1..=3));
        for index in (0..kernels).rev() {
            self.line(&format!(".kernel k{index}\n.args"));
            self.some(0, 5, ARGUMENTS);
            if self.maybe(5, ".proginfo") {
                self.some(0, 3, ".entry <0xb848|0xb84c|0xb860>, <999999>");
                continue;
            }
            self.line(".config");
            self.some(0, 5, &format!("{COMMON}; {MODES}; .userdatanum <17>"));
            self.some(0, 2 * u32::from(version >= "30900"), ".spilledsgprs <9>; .spilledvgprs <9>");
            if has_header {
                self.some(0, 2, &format!("{COMMON}; {MODES}; .userdatanum <17>").replace('.', ".hsa_"));
                self.some(0, 8, HSA);
                self.control_directive();
            }
        }
        let has_scratch = self.maybe(3, ".scratchsym stack");
        self.shared_code(kernels, if has_header { ".skip 256" } else { "" });
        self.some(
            0,
            3 * u32::from(has_scratch),
            "s_mov_b32 s<9>, stack<| & 0xffffffff>; v_mov_b32 v1, stack >> 32; .int stack",
        );
        self.maybe(4, ".section .comment\n.asciz \"mine\"");
        if self.sometimes(3) {
            self.extra_section();
        }
    }
}
