//! Explanations and containers as text for a terminal.

use anstyle::{AnsiColor, Style};
use opscope::{ContainerInfo, Explanation, FieldInfo, Role};
use opscope_model::diagram::{LANE_BITS, Lane, lanes};
use opscope_model::{hex_bytes, hex_words};

/// Characters for each bit.
const CELL: usize = 3;

fn paint(role: Role, text: &str) -> String {
    let style = match role {
        Role::Opcode => AnsiColor::Yellow.on_default(),
        Role::Destination => AnsiColor::Blue.on_default(),
        Role::Source => AnsiColor::Green.on_default(),
        Role::Immediate => AnsiColor::Magenta.on_default(),
        Role::Predicate => AnsiColor::Red.on_default(),
        Role::Modifier => AnsiColor::Cyan.on_default(),
        _ => Style::new().dimmed(),
    };
    format!("{style}{text}{style:#}")
}

pub fn explanation(explanation: &Explanation, word_size: usize) -> String {
    let bytes = explanation.bytes();
    let mut lines = vec![painted_text(explanation)];
    lines.extend(Some(explanation.doc.clone()).filter(|doc| !doc.is_empty()));
    lines.extend(explanation.problem.as_ref().map(|problem| format!("This is no instruction: {problem}.")));
    lines.push(format!(
        "As words: {}    In memory: {}",
        hex_words(&bytes, word_size).join(" "),
        hex_bytes(&bytes, " ")
    ));
    lines.extend(explanation.elsewhere.iter().map(|other| format!("On {}: {}", other.targets.join(", "), other.text)));
    lines.extend(fields(&explanation.fields));
    for layout in &explanation.layouts {
        lines.push(format!("\n{}: {}", layout.name, layout.doc));
        lines.extend(fields(&layout.fields));
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn painted_text(Explanation { text, fields, .. }: &Explanation) -> String {
    let mut spans: Vec<_> =
        fields.iter().flat_map(|field| field.spans.iter().map(|span| (*span, field.role))).collect();
    spans.sort_by_key(|(span, _)| *span);
    let (mut painted, mut at) = (String::new(), 0);
    for ([start, end], role) in spans {
        if let (Some(gap), Some(token)) = (text.get(at..start), text.get(start..end)) {
            painted.extend([gap, &paint(role, token)]);
            at = end;
        }
    }
    painted + text.get(at..).unwrap_or("")
}

fn fields(fields: &[FieldInfo]) -> Vec<String> {
    let mut lines: Vec<String> = lanes(fields, LANE_BITS, CELL).iter().flat_map(|each| lane(each, fields)).collect();
    let with_children = |field| std::iter::once(("", field)).chain(children(field));
    let rows: Vec<(&FieldInfo, [String; 4])> = (fields.iter().flat_map(with_children))
        .map(|(indent, field)| {
            (field, [format!("{indent}{}", field.name), field.bit_list(), field.value.clone(), field.meaning.clone()])
        })
        .collect();
    let widths =
        [0, 1, 2, 3].map(|column| rows.iter().map(|(_, cells)| cells[column].chars().count()).max().unwrap_or(0));
    lines.push(String::new());
    for (field, cells) in &rows {
        let [name, bits, value, meaning] = [0, 1, 2, 3].map(|column| format!("{:1$}", cells[column], widths[column]));
        lines.push(format!(
            "{}  {bits}  {value}  {meaning}  {}",
            paint(field.role, &name),
            paint(Role::Ignored, &field.doc)
        ));
    }
    lines
}

fn children(field: &FieldInfo) -> impl Iterator<Item = (&'static str, &FieldInfo)> {
    field.children.iter().map(|child| ("  ", child))
}

fn lane(lane: &Lane, fields: &[FieldInfo]) -> Vec<String> {
    let (mut numbers, mut digits) = (String::new(), String::new());
    for each in &lane.boxes {
        let low = if each.high == each.low { String::new() } else { each.low.to_string() };
        numbers += &format!("{:>CELL$}{low:>rest$}", each.high, rest = (each.width() - 1) * CELL);
        let bits: Vec<String> = each.bits.iter().map(|&bit| format!(" {}", u8::from(bit))).collect();
        digits += &format!("│{}", paint(fields[each.field].role, &bits.join(" ")));
    }
    let labels = (0..lane.label_lines()).map(|line| {
        let (mut text, mut column) = (" ".to_owned(), 0);
        for each in lane.boxes.iter().filter(|each| each.label_line == line) {
            text += &format!(
                "{:1$}{2}",
                "",
                each.label_column.saturating_sub(column),
                paint(fields[each.field].role, &each.label)
            );
            column = each.label_column + each.label.chars().count();
        }
        text
    });
    [String::new(), numbers, digits + "│"].into_iter().chain(labels).collect()
}

pub fn container(info: &ContainerInfo) -> String {
    let mut lines = vec![format!("format: {}", info.format), format!("target: {}", info.target)];
    for kernel in &info.kernels {
        lines.push(format!("\nkernel {}", kernel.name.escape_debug()));
        lines.push(format!("{:>10} bytes of code", kernel.size));
        lines.extend(kernel.resources.iter().map(|resource| format!("{:>10} {}", resource.amount, resource.name)));
    }
    lines.push("\nsections".to_owned());
    lines.extend(
        info.sections.iter().map(|section| format!("{:>10} bytes  {}", section.size, section.name.escape_debug())),
    );
    lines.extend((!info.symbols.is_empty()).then(|| "\nsymbols".to_owned()));
    for symbol in &info.symbols {
        let section = symbol.section.as_deref().unwrap_or("no section").escape_debug();
        lines.push(format!("{:>#10x} {} in {section}", symbol.value, symbol.name.escape_debug()));
    }
    lines.join("\n") + "\n"
}
