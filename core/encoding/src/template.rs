use crate::codec::Site;
use crate::print::{Sink, run};
use crate::{Form, Printed, Word, parse, print};
use std::sync::OnceLock;

/// A form, with its tree laid out flat for each direction when that is first needed.
pub struct Template<'a> {
    pub form: &'a Form,
    printing: OnceLock<Vec<print::Step<'a>>>,
    matching: OnceLock<Vec<parse::Step<'a>>>,
}

impl<'a> Template<'a> {
    pub fn new(form: &'a Form) -> Template<'a> {
        Template { form, printing: OnceLock::new(), matching: OnceLock::new() }
    }

    /// Appends the text of `word` to `out`.
    pub fn print(&self, word: Word, site: &Site, out: &mut String) -> Printed<'a> {
        self.print_into(word, site, out, None)
    }

    pub(crate) fn print_into(&self, word: Word, site: &Site, out: &mut String, sink: Sink<'a, '_>) -> Printed<'a> {
        run(self.printing.get_or_init(|| print::lay_out(&self.form.syntax)), word, site, out, sink)
    }

    pub(crate) fn matching(&self) -> &[parse::Step<'a>] {
        self.matching.get_or_init(|| parse::lay_out(&self.form.syntax))
    }
}
