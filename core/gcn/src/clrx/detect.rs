//! Tells the two dialects apart by the directives that only one of them has.

const ONLY_CLRX: &str = ".rawcode .amd .amdcl2 .gallium .rocm .gpu .arch .kernel .config .hsaconfig .32bit .64bit \
    .driver_version .llvm_version .get_arch .get_gpu .ifarch .ifnarch .ifgpu .ifngpu .iffmt .ifnfmt";
/// What the names of LLVM's directives start with.
const ONLY_LLVM: [&str; 6] =
    [".amdgcn_", ".amdhsa_", ".amdgpu_", ".hsa_code_object_", ".amd_kernel_code_t", ".addrsig"];

/// The dialect of the first such directive that starts a line.
pub fn dialect_of(text: &str) -> Option<usize> {
    opscope_source::directive_lines(text).find_map(|line| {
        let end = line[1..].find(|c: char| !c.is_ascii_alphanumeric() && c != '_').map_or(line.len(), |at| at + 1);
        let (name, rest) = line.split_at(end);
        let starts_with = |prefix: &&str| name.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix));
        match rest.trim_start().starts_with([':', '=']) {
            true => None,
            false if ONLY_CLRX.split(' ').any(|each| each.eq_ignore_ascii_case(name)) => Some(super::DIALECT),
            false => ONLY_LLVM.iter().any(starts_with).then_some(0),
        }
    })
}

#[test]
fn the_first_directive_of_one_dialect_decides() {
    assert_eq!(dialect_of("# a note\n.text\n  .GPU Fiji\n.amdhsa_kernel k"), Some(super::DIALECT));
    assert_eq!(dialect_of(".text\n.amdgcn_target \"x\"\n.kernel k"), Some(0));
    assert_eq!(dialect_of(".text\n.kernel:\n.arch = 1\n.kernels\n; .rocm\n.é"), None);
}
