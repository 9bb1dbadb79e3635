use crate::literal::character;
use crate::{Dialect, Span};
use std::ops::Range;
use std::rc::Rc;

/// A statement or a part of one, which knows where it came from.
#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[inline]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    static IS_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
            byte += 1;
        }
        table
    };
    IS_NAME[usize::from(byte)]
}

/// The length of the symbol name that `text` starts with.
#[inline]
pub(crate) fn name_length(text: &str) -> usize {
    let starts_number = matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    if starts_number { 0 } else { text.bytes().take_while(|&byte| is_name_byte(byte)).count() }
}

/// The length of the name that `text` starts with, with any scopes before it, as in `::outer::name`.
#[inline]
pub(crate) fn path_length(text: &str) -> usize {
    let mut length = name_length(text);
    while let ([b':', b':', ..], Some(rest)) = (&text.as_bytes()[length..], text.get(length + 2..))
        && let more @ 1.. = name_length(rest)
    {
        length += "::".len() + more;
    }
    length
}

impl<'a> Statement<'a> {
    #[inline]
    pub fn part(&self, range: Range<usize>) -> Statement<'a> {
        let span = Span { start: self.span.start + range.start, end: self.span.start + range.end, ..self.span };
        Statement { text: self.text.get(range).unwrap_or(""), span }
    }

    /// What follows the first `length` bytes, without the spaces around it.
    #[inline]
    pub fn after(&self, length: usize) -> Statement<'a> {
        self.part(length..self.text.len()).trimmed()
    }

    #[inline]
    pub fn trimmed(&self) -> Statement<'a> {
        let start = self.text.len() - self.text.trim_ascii_start().len();
        self.part(start..start + self.text.trim_ascii().len())
    }

    /// The name that the statement starts with, which may be empty, and the rest.
    #[inline]
    pub fn split_name(&self) -> (Statement<'a>, Statement<'a>) {
        let length = name_length(self.text);
        (self.part(0..length), self.after(length))
    }

    /// Like [`Statement::split_name`], but the name may have scopes before it.
    #[inline]
    pub fn split_path(&self) -> (Statement<'a>, Statement<'a>) {
        // No number starts a statement, so `.64bit` is a name.
        let length = match self.text.as_bytes() {
            [b'.', b'0'..=b'9', ..] => self.text.bytes().take_while(|&byte| is_name_byte(byte)).count(),
            _ => path_length(self.text),
        };
        (self.part(0..length), self.after(length))
    }

    /// The digits of a label such as `1:` at the start, and what follows it.
    #[inline]
    pub(crate) fn split_numbered_label(&self, dialect: &Dialect) -> Option<(Statement<'a>, Statement<'a>)> {
        let digits = self.text.bytes().take_while(u8::is_ascii_digit).count();
        let rest = Some(digits).filter(|digits| *digits > 0).map(|digits| self.after(digits))?;
        // Maxwell's control codes start with digits and a colon too.
        let is_label = |after: &str| dialect.gnu.is_some() || after.bytes().next().is_none_or(|it| it <= b' ');
        rest.text.strip_prefix(':').is_some_and(is_label).then(|| (self.part(0..digits), rest.after(1)))
    }

    /// The parts between the commas that are outside quotes and brackets.
    pub fn arguments(&self) -> Vec<Statement<'a>> {
        let (mut arguments, mut start, mut depth, mut at) = (Vec::new(), 0, 0_usize, 0);
        while let Some(byte) = self.text.as_bytes().get(at) {
            match byte {
                b'"' => at += string_length(&self.text.as_bytes()[at..]) - 1,
                b'\'' => at += character(&self.text[at..]).map_or(0, |(_, length)| length - 1),
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth = depth.saturating_sub(1),
                b',' if depth == 0 => {
                    arguments.push(self.part(start..at).trimmed());
                    start = at + 1;
                }
                _ => {}
            }
            at += 1;
        }
        arguments.extend(Some(self.after(start)).filter(|last| !last.text.is_empty()));
        arguments
    }

    /// The lines that are not blank, without the spaces around them.
    pub fn lines(&self) -> impl Iterator<Item = Statement<'a>> {
        let (whole, mut start) = (*self, 0);
        let line = move |line: &str| {
            start += line.len();
            whole.part(start - line.len()..start).trimmed()
        };
        self.text.split_inclusive('\n').map(line).filter(|line| !line.text.is_empty())
    }

    /// The text without its quotes, if it has them.
    pub fn unquoted(&self) -> &'a str {
        self.text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(self.text)
    }
}

/// The length of the quoted string that `bytes` starts with. One that is not closed ends with its line.
pub(crate) fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match bytes.get(at..) {
            Some([b'"', ..]) => return at + 1,
            Some([b'\\', b'"' | b'\\', ..]) => at += 2,
            Some(rest @ [b'\\', ..]) => at += continuation_length(rest).unwrap_or(1),
            Some([b'\n', ..] | []) | None => return at,
            Some(_) => at += 1,
        }
    }
}

/// The length of the backslash and line break that `bytes` starts with.
pub(crate) fn continuation_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\\', b'\n', ..] => Some(2),
        // Cleaning has made a space of the carriage return.
        [b'\\', b' ', b'\n', ..] => Some(3),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceKind {
    Statement,
    /// `follows_code` tells a comment that ends a line from one that starts it.
    Comment {
        follows_code: bool,
    },
    UnclosedComment,
}

/// Where a piece was written in its file.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    At(u32),
    /// Its text is what substitution made of this stretch.
    Edited([u32; 2]),
}

pub(crate) struct Piece {
    pub kind: PieceKind,
    range: [u32; 2],
    pub origin: Origin,
}

impl Piece {
    pub fn new(kind: PieceKind, range: Range<usize>) -> Piece {
        Piece { kind, range: [range.start as u32, range.end as u32], origin: Origin::At(range.start as u32) }
    }

    pub fn with_origin(self, origin: Origin) -> Piece {
        Piece { origin, ..self }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.range[0] as usize..self.range[1] as usize
    }
}

/// A text cut into statements and comments.
pub(crate) struct Lexed {
    /// The text with spaces in place of its comments.
    pub code: Rc<String>,
    /// A comment inside a statement comes after the statement.
    pub pieces: Vec<Piece>,
}

/// The text with spaces in place of its comments.
pub fn without_comments(text: &str, dialect: &Dialect) -> String {
    Rc::unwrap_or_clone(lex(&Rc::new(text.to_owned()), dialect).code)
}

/// The lines that start with a dot, from the dot on. It is quick where there are few.
pub fn directive_lines(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('.').filter_map(|(at, _)| {
        let before = text[..at].trim_end_matches(|c: char| c != '\n' && (c.is_whitespace() || c == '\u{feff}'));
        (before.is_empty() || before.ends_with('\n')).then(|| text[at..].lines().next())?
    })
}

pub(crate) fn lex(text: &Rc<String>, dialect: &Dialect) -> Lexed {
    let bytes = text.as_bytes();
    let mut starts_comment = [false; 256];
    let openers = dialect.line_comments.iter().chain(dialect.block_comments.iter().map(|(open, _)| open));
    openers.filter_map(|open| open.bytes().next()).for_each(|byte| starts_comment[usize::from(byte)] = true);

    // A run of other bytes needs no closer look.
    let mut is_special = starts_comment;
    let marks = b"\n\"'\\".iter().copied().chain(dialect.separator).chain(dialect.blocks.first().map(|_| b'.'));
    marks.for_each(|byte| is_special[usize::from(byte)] = true);

    let (mut code, mut pieces) = (String::new(), Vec::<Piece>::new());
    let (mut at, mut follows_code, mut open_statement) = (0, false, None);
    // Inside a block, its closing directive, and whether the line has had a quote, after which nothing is a comment.
    let (mut closing, mut is_quoted): (Option<&str>, bool) = (None, false);
    while let Some(&byte) = bytes.get(at) {
        is_quoted = closing.is_some() && byte != b'\n' && (is_quoted || matches!(byte, b'"' | b'\''));
        if byte == b'.' && !is_quoted && !dialect.blocks.is_empty() {
            let is_next = |name: &str| {
                let (start, end) = (bytes.get(at..at + name.len()), bytes.get(at + name.len()));
                start.is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
                    && !end.copied().is_some_and(is_name_byte)
            };
            closing = match closing {
                Some(closing) => Some(closing).filter(|closing| !is_next(closing)),
                None => {
                    dialect.blocks.iter().find(|(open, _)| open_statement.is_none() && is_next(open)).map(|it| it.1)
                }
            };
        }
        let comment =
            if starts_comment[usize::from(byte)] && !is_quoted { comment_length(&text[at..], dialect) } else { None };
        if let Some((length, is_closed)) = comment {
            code.push_str(&text[code.len()..at]);
            code.extend(std::iter::repeat_n(' ', length));
            let kind = if is_closed { PieceKind::Comment { follows_code } } else { PieceKind::UnclosedComment };
            pieces.push(Piece::new(kind, at..at + length));
            if closing.is_none() && bytes[at..at + length].contains(&b'\n') {
                (open_statement, follows_code) = (None, false);
            }
            at += length;
        } else if let Some(length) = continuation_length(&bytes[at..]).filter(|_| dialect.is_clrx) {
            code.push_str(&text[code.len()..at]);
            code.extend(std::iter::repeat_n(' ', length));
            at += length;
        } else if closing.is_some() && byte == b'\n' {
            at += 1;
        } else if byte == b'\n' || (Some(byte) == dialect.separator && !(dialect.is_inside_operand)(&text[..at])) {
            (open_statement, follows_code) = (None, follows_code && byte != b'\n');
            at += 1;
        } else if byte.is_ascii_whitespace() {
            at += 1 + bytes[at + 1..].iter().take_while(|byte| **byte == b' ').count();
        } else {
            let index = *open_statement.get_or_insert_with(|| {
                pieces.push(Piece::new(PieceKind::Statement, at..at));
                pieces.len() - 1
            });
            at += match byte {
                b'"' => string_length(&bytes[at..]),
                b'\'' if dialect.gnu.is_some() && closing.is_none() => character(&text[at..]).map_or(1, |it| it.1),
                _ => {
                    let mut end = at;
                    loop {
                        end += 1 + plain_length(&bytes[end + 1..], &is_special);
                        if bytes.get(end).copied().is_none_or(|it| Some(it) != dialect.separator)
                            || !(dialect.is_inside_operand)(&text[..end])
                        {
                            break bytes[at..end].trim_ascii_end().len();
                        }
                    }
                }
            };
            (pieces[index].range[1], follows_code) = (at as u32, true);
        }
    }
    if code.is_empty() {
        return Lexed { code: Rc::clone(text), pieces };
    }
    code.push_str(&text[code.len()..]);
    Lexed { code: code.into(), pieces }
}

/// How many bytes come before the first special one.
#[inline]
fn plain_length(bytes: &[u8], is_special: &[bool; 256]) -> usize {
    let has_special = |chunk: &[u8; 4]| chunk.iter().fold(false, |any, byte| any | is_special[usize::from(*byte)]);
    let passed = 4 * bytes.as_chunks().0.iter().take_while(|chunk| !has_special(chunk)).count();
    passed + bytes[passed..].iter().take_while(|byte| !is_special[usize::from(**byte)]).count()
}

/// The length of the comment that `text` starts with, and whether it is closed.
fn comment_length(text: &str, dialect: &Dialect) -> Option<(usize, bool)> {
    if dialect.line_comments.iter().any(|open| text.starts_with(open)) {
        let goes_on = |end: usize| dialect.is_clrx && ["\\", "\\ "].iter().any(|mark| text[..end].ends_with(mark));
        return Some((text.match_indices('\n').map(|it| it.0).find(|end| !goes_on(*end)).unwrap_or(text.len()), true));
    }
    let (open, close) = dialect.block_comments.iter().find(|(open, _)| text.starts_with(open))?;
    Some(text[open.len()..].find(close).map_or((text.len(), false), |at| (open.len() + at + close.len(), true)))
}
