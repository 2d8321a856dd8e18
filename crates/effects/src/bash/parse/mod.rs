//! Parses Bash and zsh by recursive descent.
//!
//! A syntax error does not end the parse, because a shell may accept what this parser does not.
//! The text in doubt is noted, and whatever can be made of it stays in the tree.

mod compound;
mod cursor;
mod expansions;
mod redirects;
mod statements;
mod words;

use std::ops::Range;

use super::Dialect;
use super::ast::{Node, Script};
use crate::limits;
use cursor::Cursor;
use redirects::Heredoc;

#[derive(Default)]
struct Parser<'a> {
    cursor: Cursor<'a>,
    dialect: Dialect,
    depth: usize,
    /// Here-documents whose bodies follow the current line.
    heredocs: Vec<Heredoc>,
    /// Bytes in the bodies that have been passed. They do not count as code.
    heredoc_bytes: usize,
    /// One for each command and expansion, and for each byte that is read twice.
    steps: usize,
    /// Where the text is in doubt.
    doubts: Vec<Range<usize>>,
    /// The same for text that was parsed apart, such as that in backticks.
    unparsed: Vec<String>,
    /// The limit that ended the parse.
    limit: Option<&'static str>,
}

pub(super) fn parse(code: &str, dialect: Dialect) -> Script {
    let mut parser = Parser { cursor: Cursor::new(code), dialect, ..Parser::default() };
    let body = parser.script();
    Script { body, limit: parser.limit, unparsed: parser.into_unparsed() }
}

impl Parser<'_> {
    /// All the statements that end within the limits.
    fn script(&mut self) -> Node {
        let mut statements = Vec::new();
        while self.skip_lines() {
            if let Some(stray) = self.list_end() {
                self.doubt_the_rest(self.cursor.offset());
                self.cursor.take(stray.len());
            } else {
                let statement = self.statement();
                statements.extend(self.is_within_limits().then_some(statement));
            }
        }
        Node::Sequence(statements)
    }

    /// Parses `text`, which a shell reads only when it gets to expand it.
    fn apart<T: Default>(&mut self, text: &str, work: impl FnOnce(&mut Parser<'_>) -> T) -> T {
        let Self { dialect, depth, steps, .. } = *self;
        let cursor = Cursor::new(text);
        let mut inner = Parser { cursor, dialect, depth, steps, ..Parser::default() };
        let result = inner.deeper(work);
        self.steps = inner.steps;
        if let Some(cause) = inner.limit {
            self.give_up(cause);
        }
        self.unparsed.extend(inner.into_unparsed());
        result
    }

    fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= limits::DEPTH {
            self.give_up("it is nested too deeply");
            return T::default();
        }
        self.steps += 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn is_within_limits(&mut self) -> bool {
        if self.code_bytes() > limits::CODE_BYTES {
            self.give_up("it is too long");
        } else if self.steps > limits::STEPS {
            self.give_up("it is too hard to parse");
        }
        self.limit.is_none()
    }

    fn code_bytes(&self) -> usize {
        self.cursor.offset().saturating_sub(self.heredoc_bytes)
    }

    /// Skips all the text that is left, so that every caller returns.
    fn give_up(&mut self, cause: &'static str) {
        self.limit.get_or_insert(cause);
        self.cursor.take(self.cursor.rest.len());
    }

    /// After a syntax error, nothing that follows is sure to be read as it was meant.
    fn doubt_the_rest(&mut self, start: usize) {
        self.doubts.push(start..self.cursor.source.len());
    }

    /// Takes `close`, which ends what began at `start`.
    fn close(&mut self, close: &str, start: usize) {
        if !self.cursor.eat(close) {
            self.doubt_the_rest(start);
        }
    }

    /// The whole lines that are in doubt, each once.
    fn into_unparsed(mut self) -> Vec<String> {
        let (source, mut done) = (self.cursor.source, 0);
        self.doubts.sort_by_key(|doubt| doubt.start);
        for doubt in self.doubts.iter().filter(|_| self.limit.is_none()) {
            if doubt.end > done {
                let start = source[..doubt.start].rfind('\n').map_or(0, |at| at + 1).max(done);
                done = source[doubt.end..].find('\n').map_or(source.len(), |at| doubt.end + at);
                self.unparsed.push(source[start..done].to_owned());
            }
        }
        self.unparsed
    }

    fn is_zsh(&self) -> bool {
        self.dialect == Dialect::Zsh
    }
}
