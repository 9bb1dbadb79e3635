//! What marks a text as maxas's. It lies outside that dialect's module, as every text is searched for it.

const TAGS: [&str; 7] =
    ["<REGISTER_MAPPING>", "<CONSTANT_MAPPING>", "<SCHEDULE_BLOCK>", "<ORDERED>", "<COMMENT>", "<INCLUDE", "<CODE"];
/// How far down a header is looked for.
const HEADER_LINES: usize = 64;

/// The opening tag that a line starts with.
pub fn maxas_tag(line: &str) -> Option<&'static str> {
    TAGS.into_iter().find(|tag| line.starts_with(tag))
}

/// The value in a comment such as `# Kernel: name`.
pub fn header_value<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    Some(comment.strip_prefix('#')?.trim_start().strip_prefix(key)?.strip_prefix(':')?.trim())
}

fn header<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.trim_start_matches('\u{feff}').lines().take(HEADER_LINES).find_map(|line| header_value(line.trim_start(), key))
}

pub fn is_maxas(text: &str) -> bool {
    let has_tag = || text.lines().any(|line| maxas_tag(line.trim_start()).is_some());
    header(text, "Kernel").is_some() || (text.contains('<') && has_tag())
}

/// The target in `# Arch: sm_52`.
pub fn maxas_target(text: &str) -> Option<String> {
    header(text, "Arch")?.split_whitespace().next().filter(|name| name.starts_with("sm_")).map(str::to_owned)
}
