//! Redirects and here-documents.

use std::cell::OnceCell;
use std::mem::take;
use std::rc::Rc;

use hookkit_secrets::dotenv::is_variable_name;
use memchr::memmem;

use super::Parser;
use super::cursor::is_separator;
use super::words::Mode;
use crate::bash::ast::{Quoting, Redirect, RedirectKind, Word};

/// Longest first.
const OPERATORS: &[(&str, RedirectKind)] = &[
    ("<<<", RedirectKind::Text),
    ("<<-", RedirectKind::Text),
    ("&>>", RedirectKind::Append),
    ("<<", RedirectKind::Text),
    (">>", RedirectKind::Append),
    ("<>", RedirectKind::Append),
    ("&>", RedirectKind::Write),
    (">|", RedirectKind::Write),
    (">&", RedirectKind::Duplicate),
    ("<&", RedirectKind::Duplicate),
    (">", RedirectKind::Write),
    ("<", RedirectKind::Read),
];

/// A here-document whose body is still to be read.
pub(super) struct Heredoc {
    delimiter: String,
    /// Quotes on the delimiter keep the body from being expanded.
    quoting: Quoting,
    /// It was opened with `<<-`.
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    /// The redirect that is next, if one is.
    pub(super) fn redirect(&mut self) -> Option<Redirect> {
        let (start, mut ahead) = (self.cursor.offset(), self.cursor);
        let descriptor = ahead.take_until(is_separator);
        let &(operator, kind) = OPERATORS.iter().find(|row| ahead.rest.starts_with(row.0))?;
        let is_descriptor = descriptor.bytes().all(|byte| byte.is_ascii_digit())
            || descriptor.strip_circumfix('{', '}').is_some_and(is_variable_name);
        let is_part_of_word = self.bracket_in_word(ahead.rest).is_some();
        if !is_descriptor || is_part_of_word || operator.starts_with('&') && !descriptor.is_empty()
        {
            return None;
        }
        self.cursor = ahead;
        self.cursor.take(operator.len());
        if self.is_zsh() && operator.contains('>') {
            self.cursor.eat_any(&["!", "|"]);
        }
        self.cursor.skip_blanks();
        let target_start = self.cursor.offset();
        let target = self.word(Mode::Argument).unwrap_or_else(|| {
            self.doubt_the_rest(start);
            Word::default()
        });
        let word = if matches!(operator, "<<" | "<<-") {
            let written = &self.cursor.source[target_start..self.cursor.offset()];
            let delimiter = written.replace(['\'', '"', '\\'], "");
            let quoting = if delimiter == written { Quoting::Bare } else { Quoting::Quoted };
            let (strips_tabs, body) = (operator == "<<-", Rc::default());
            self.heredocs.push(Heredoc { delimiter, quoting, strips_tabs, body: Rc::clone(&body) });
            body
        } else {
            Rc::new(target.into())
        };
        let takes_stdout = !operator.starts_with('<') && matches!(descriptor, "" | "1");
        Some(Redirect { takes_stdout, kind, word })
    }

    /// Reads the bodies that follow the line which has just ended.
    pub(super) fn read_heredocs(&mut self) {
        for heredoc in take(&mut self.heredocs) {
            let rest = self.cursor.rest;
            let (length, resume) = heredoc.end_in(rest).unwrap_or_else(|| {
                self.doubt_the_rest(self.cursor.offset());
                (rest.len(), rest.len())
            });
            self.heredoc_bytes += self.cursor.take(resume).len();
            let untabbed: Option<String> = heredoc.strips_tabs.then(|| {
                let lines = rest[..length].split_inclusive('\n');
                lines.map(|line| line.trim_start_matches('\t')).collect()
            });
            let text = untabbed.as_deref().unwrap_or(&rest[..length]);
            heredoc.body.get_or_init(|| match heredoc.quoting {
                Quoting::Quoted => Word::of(text, Quoting::Quoted),
                Quoting::Bare => self.expandable(text),
            });
        }
    }
}

impl Heredoc {
    /// The length of the body at the start of `text`, and where the code goes on.
    fn end_in(&self, text: &str) -> Option<(usize, usize)> {
        memmem::find_iter(text.as_bytes(), &self.delimiter).find_map(|at| {
            let after = at + self.delimiter.len();
            let resume = match text.as_bytes()[after..] {
                [] | [b')', ..] => after,
                [b'\n', ..] => after + 1,
                [b'\r', b'\n', ..] => after + 2,
                _ => return None,
            };
            let body = text.get(..at)?.trim_end_matches(|c| c == '\t' && self.strips_tabs);
            let lines = if body.is_empty() { body } else { body.strip_suffix('\n')? };
            let backslashes = lines.len() - lines.trim_end_matches('\\').len();
            let is_continued = self.quoting == Quoting::Bare && backslashes % 2 == 1;
            (!is_continued).then_some((body.len(), resume))
        })
    }
}
