//! What starts with `$` or a backtick: parameters, substitutions and arithmetic.

use std::mem::{replace, take};

use super::Parser;
use super::words::Mode;
use crate::bash::ast::{Node, Parameter, Part, Quoting, Word};

/// Longest first.
const OPERATORS: &[&str] = &[
    ":-", ":=", ":+", ":?", "##", "%%", "//", "-", "=", "+", "?", "#", "%", "/", ":", "^", ",", "@",
];

impl Parser<'_> {
    /// What follows the `$` at `start`.
    pub(super) fn expansion(&mut self, quoting: Quoting, start: usize) -> Part {
        while self.cursor.eat("\\\n") {}
        if let Some(arithmetic) = self.arithmetic() {
            Part::Arithmetic(arithmetic)
        } else if self.cursor.eat("[") {
            Part::Arithmetic(self.index(start))
        } else if self.cursor.eat("(") {
            Part::Substitution { body: self.substitution(start), quoting }
        } else if self.cursor.eat_any(&["{ ", "{\n", "{|"]).is_some() {
            // Bash 5.3 runs `${ command; }` without a subshell.
            self.doubts.push(start..self.cursor.offset());
            Part::Substitution { body: self.list_until("}", start), quoting }
        } else {
            self.parameter(quoting, start)
        }
    }

    /// `((...))`, if that is next. `((a); b)` is two subshells, which only its end shows.
    pub(super) fn arithmetic(&mut self) -> Option<Word> {
        let (before, doubts, heredocs) = (self.cursor, self.doubts.len(), self.heredocs.len());
        let heredoc_bytes = self.heredoc_bytes;
        self.cursor.eat("((").then_some(())?;
        let word = self.word(Mode::Brackets).unwrap_or_default();
        let text = &before.rest[..self.cursor.offset() - before.offset()];
        let is_balanced = text.matches('[').count() == text.matches(']').count();
        if (is_balanced || !self.is_zsh()) && self.cursor.eat("))") {
            return Some(word);
        }
        self.steps += self.cursor.offset() - before.offset();
        if self.is_within_limits() {
            (self.cursor, self.heredoc_bytes) = (before, heredoc_bytes);
            self.doubts.truncate(doubts);
            self.heredocs.truncate(heredocs);
        }
        None
    }

    /// The commands after an opening bracket. Their lines do not end the line that they stand in.
    pub(super) fn substitution(&mut self, start: usize) -> Node {
        let outer = take(&mut self.heredocs);
        let body = self.list_until(")", start);
        let unread = replace(&mut self.heredocs, outer);
        self.heredocs.extend(unread);
        body
    }

    pub(super) fn backticks(&mut self, quoting: Quoting, start: usize) -> Part {
        let mut escaped = self.cursor.take_escaped('`');
        self.close("`", start);
        let mut code = String::new();
        while let Some((before, after)) = escaped.split_once('\\') {
            let is_escape = after.starts_with(['`', '$', '\\'])
                || quoting == Quoting::Quoted && after.starts_with('"');
            let kept = if is_escape { &after[..1] } else { "\\" };
            code.extend([before, kept]);
            escaped = &after[usize::from(is_escape)..];
        }
        code += escaped;
        Part::Substitution { body: self.apart(&code, |inner| inner.script()), quoting }
    }

    fn parameter(&mut self, quoting: Quoting, start: usize) -> Part {
        let (is_braced, is_zsh) = (self.cursor.eat("{"), self.is_zsh());
        let mut parameter = Parameter::default();
        if is_braced && is_zsh && self.cursor.eat("(") {
            parameter.flags = self.cursor.take_bracketed('(', ')').to_owned();
            self.close(")", start);
        }
        let prefixes = match (is_zsh, is_braced) {
            (true, true) => "#=~^+",
            (true, false) => "#=~^",
            (false, true) => "#!",
            (false, false) => "",
        };
        let mut ahead = self.cursor.rest.chars();
        if let (Some(prefix), Some(next)) = (ahead.next(), ahead.next())
            && prefixes.contains(prefix)
            && (next.is_ascii_alphanumeric() || "_@*".contains(next))
        {
            parameter.prefix = Some(prefix);
            self.cursor.take(1);
        }
        let is_special = |c: char| "@*#?-!$".contains(c) || !is_braced && c.is_ascii_digit();
        parameter.name = match self.cursor.rest.as_bytes() {
            // zsh's `${$(command)}` and `${${name}...}` are unknown, but what is inside them runs.
            [b'$', b'(' | b'{', ..] if is_braced => "",
            _ if self.cursor.rest.starts_with(is_special) => self.cursor.take(1),
            _ => self.cursor.take_until(|c| !c.is_ascii_alphanumeric() && c != '_'),
        }
        .to_owned();
        if parameter.name.is_empty() && is_braced {
            return Part::Arithmetic(self.operand(start));
        } else if parameter.name.is_empty() {
            return Part::Text { text: "$".into(), quoting: Quoting::Quoted };
        }
        if (is_braced || is_zsh) && self.cursor.eat("[") {
            parameter.index = Some(self.index(start));
        }
        while is_zsh
            && let [b':', letter, ..] = self.cursor.rest.as_bytes()
            && b"htrealuAP".contains(letter)
        {
            parameter.modifiers += &self.cursor.take(2)[1..];
        }
        if is_braced {
            parameter.operator = self.cursor.eat_any(OPERATORS).unwrap_or_default();
            parameter.operand = self.operand(start);
        }
        Part::Parameter { parameter, quoting }
    }

    /// The text after a `[`, and the `]`.
    fn index(&mut self, start: usize) -> Word {
        let text = self.cursor.take_bracketed('[', ']');
        self.close("]", start);
        if text.contains(['$', '`']) {
            self.expandable(text)
        } else {
            Word::of(text, Quoting::Bare)
        }
    }

    /// The rest of a `${`, and the `}`.
    fn operand(&mut self, start: usize) -> Word {
        let word = self.word(Mode::Operand).unwrap_or_default();
        self.close("}", start);
        word
    }
}
