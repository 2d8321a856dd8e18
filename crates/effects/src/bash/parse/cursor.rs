//! A place in the source text.

use std::rc::Rc;

/// Bytes of a command that are kept to be shown.
const LONGEST_QUOTE: usize = 2000;

#[derive(Clone, Copy, Default)]
pub(super) struct Cursor<'a> {
    pub source: &'a str,
    /// The end of `source` that is still to be read.
    pub rest: &'a str,
}

/// Whether `character` ends a word that is not quoted.
pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')')
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, rest: source }
    }

    pub fn offset(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    /// What has been read since `start`, as a message quotes it.
    pub fn quote_from(&self, start: usize) -> Rc<str> {
        let text = &self.source[start..self.offset()];
        text[..text.floor_char_boundary(LONGEST_QUOTE)].into()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.ceil_char_boundary(length));
        self.rest = rest;
        taken
    }

    pub fn take_until(&mut self, stop: impl FnMut(char) -> bool) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    /// The text up to a `close` that has no backslash before it.
    pub fn take_escaped(&mut self, close: char) -> &'a str {
        let mut is_escaped = false;
        self.take_until(|c| {
            let ends = c == close && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            ends
        })
    }

    /// The text up to the bracket that closes one already read.
    pub fn take_bracketed(&mut self, open: char, close: char) -> &'a str {
        let mut depth = 1;
        self.take_until(|c| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth == 0
        })
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the first of `prefixes` that is next.
    pub fn eat_any(&mut self, prefixes: &[&'static str]) -> Option<&'static str> {
        prefixes.iter().copied().find(|prefix| self.eat(prefix))
    }

    /// The next word as it is written, if it is short enough to be a keyword.
    pub fn keyword(&self) -> &'a str {
        let start = &self.rest[..self.rest.ceil_char_boundary("function ".len())];
        start.split(is_separator).next().unwrap_or_default()
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    /// Skips spaces, continued lines and a comment.
    pub fn skip_blanks(&mut self) {
        // A carriage return is taken for part of a line's end, but no comment starts after one.
        let mut last = None;
        while let Some(blank) = self.eat_any(&[" ", "\t", "\r", "\\\n"]) {
            last = if blank == "\\\n" { last } else { Some(blank) };
        }
        if last != Some("\r") && self.rest.starts_with('#') {
            self.take_until(|c| c == '\n');
        }
    }
}
