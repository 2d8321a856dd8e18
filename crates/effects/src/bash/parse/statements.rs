//! Lists, pipelines and simple commands.

use std::rc::Rc;

use super::Parser;
use super::words::Mode;
use crate::bash::ast::{Command, Node, Redirect};
use crate::machine::Status;

/// The operators and keywords that end a list of statements.
const ENDING_OPERATORS: &[&str] = &[")", ";;", ";&", ";|"];
const ENDING_KEYWORDS: &[&str] = &["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Parser<'_> {
    /// Statements, up to whatever ends a list. The caller checks that it is the right end.
    pub(super) fn list(&mut self) -> Node {
        let mut statements = Vec::new();
        while self.skip_lines() && self.list_end().is_none() {
            statements.push(self.statement());
        }
        Node::Sequence(statements)
    }

    pub(super) fn list_end(&self) -> Option<&'static str> {
        let (rest, keyword) = (self.cursor.rest, self.cursor.keyword());
        let operator = ENDING_OPERATORS.iter().find(|operator| rest.starts_with(**operator));
        operator.or_else(|| ENDING_KEYWORDS.iter().find(|end| **end == keyword)).copied()
    }

    /// Skips blanks, line ends and the here-documents after them. Says whether any text is left.
    pub(super) fn skip_lines(&mut self) -> bool {
        self.cursor.skip_blanks();
        while self.cursor.eat("\n") {
            self.read_heredocs();
            self.cursor.skip_blanks();
        }
        self.is_within_limits() && !self.cursor.rest.is_empty()
    }

    /// Pipelines joined by `&&` and `||`, with the `;` or `&` after them.
    pub(super) fn statement(&mut self) -> Node {
        let start = self.cursor.offset();
        let (first, mut rest) = (self.pipeline(), Vec::new());
        while let Some(operator) = self.cursor.eat_any(&["&&", "||"]) {
            self.skip_lines();
            rest.push((Status::from(operator == "&&"), self.pipeline()));
        }
        let node = if rest.is_empty() { first } else { Node::AndOr(first.into(), rest) };
        let in_background: &[_] = if self.is_zsh() { &["&!", "&|", "&;", "&"] } else { &["&"] };
        if self.cursor.eat_any(in_background).is_some() {
            return Node::Subshell(node.into());
        }
        let is_last = self.cursor.rest.is_empty() || self.list_end().is_some();
        if !is_last && !self.cursor.rest.starts_with('\n') {
            self.close(";", start);
        }
        node
    }

    pub(super) fn pipeline(&mut self) -> Node {
        if self.cursor.eat_keyword("!") {
            return Node::Not(self.deeper(Self::pipeline).into());
        }
        let mut stages = vec![self.command()];
        self.cursor.skip_blanks();
        while !self.cursor.rest.starts_with("||") && self.cursor.eat_any(&["|&", "|"]).is_some() {
            self.skip_lines();
            stages.push(self.command());
            self.cursor.skip_blanks();
        }
        if stages.len() == 1 { stages.remove(0) } else { Node::Pipeline(stages) }
    }

    /// One stage of a pipeline, with its redirects.
    pub(super) fn command(&mut self) -> Node {
        self.cursor.skip_blanks();
        let start = self.cursor.offset();
        let Some(compound) = self.deeper(Self::compound) else { return self.simple_command() };
        let (mut redirects, mut end) = (Vec::new(), self.cursor);
        self.cursor.skip_blanks();
        while let Some(redirect) = self.redirect() {
            redirects.push(redirect);
            end = self.cursor;
            self.cursor.skip_blanks();
        }
        redirected(compound, redirects, end.quote_from(start))
    }

    fn simple_command(&mut self) -> Node {
        let (start, mut end) = (self.cursor.offset(), self.cursor);
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        // zsh needs no `;` before the brace that closes a group.
        while !(self.is_zsh() && self.cursor.keyword() == "}") {
            if let Some(redirect) = self.redirect() {
                redirects.push(redirect);
            } else if words.is_empty() && self.cursor.rest.starts_with('(') {
                break;
            } else if let Some(word) = self.word(Mode::Argument) {
                words.push(word);
            } else {
                break;
            }
            end = self.cursor;
            self.cursor.skip_blanks();
        }
        if let [name] = &words[..]
            && self.eat_empty_brackets()
        {
            if name.0.len() > 1 || name.start().is_empty() {
                self.doubt_the_rest(start);
            }
            return self.function(name.start());
        }
        if end.offset() == start {
            self.doubt_the_rest(start);
        }
        let source = end.quote_from(start);
        redirected(Node::Command(Command { words, source: source.clone() }), redirects, source)
    }
}

fn redirected(body: Node, redirects: Vec<Redirect>, source: Rc<str>) -> Node {
    if redirects.is_empty() {
        body
    } else {
        Node::Redirected { body: body.into(), redirects, source }
    }
}
