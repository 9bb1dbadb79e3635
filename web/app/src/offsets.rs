/// Converts between the core's byte offsets and the editor's UTF-16 ones.
#[derive(Default)]
pub struct Offsets {
    /// Both offsets at the end of each character that is not ASCII.
    anchors: Vec<[usize; 2]>,
}

impl Offsets {
    pub fn new(text: &str) -> Offsets {
        let (mut anchors, mut surplus) = (Vec::new(), 0);
        for (at, c) in (if text.is_ascii() { "" } else { text }).char_indices().filter(|(_, c)| !c.is_ascii()) {
            surplus += c.len_utf8() - c.len_utf16();
            anchors.push([at + c.len_utf8(), at + c.len_utf8() - surplus]);
        }
        Offsets { anchors }
    }

    fn convert(&self, offset: usize, from: usize, to: usize) -> usize {
        let before = self.anchors.partition_point(|anchor| anchor[from] <= offset);
        self.anchors[..before].last().map_or(offset, |anchor| anchor[to] + offset - anchor[from])
    }

    pub fn to_editor(&self, bytes: usize) -> usize {
        self.convert(bytes, 0, 1)
    }

    pub fn to_bytes(&self, units: usize) -> usize {
        self.convert(units, 1, 0)
    }
}
