//! Quoted strings, here-strings and bare words, with the variables in them.

use super::{DOUBLE_QUOTES, Error, Parser, Result, SINGLE_QUOTES, ends_word, is_name};
use crate::powershell::ast::Node;

#[derive(Default)]
struct Pieces(Vec<Node>);

impl Pieces {
    fn push(&mut self, character: char) {
        match self.0.last_mut() {
            Some(Node::Text(text)) => text.push(character),
            _ => self.0.push(Node::Text(character.into())),
        }
    }

    fn finish(mut self) -> Node {
        if let [Node::Text(_)] = self.0[..] { self.0.remove(0) } else { Node::Joined(self.0) }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn string(&mut self) -> Result<Node> {
        let mut pieces = Pieces::default();
        if self.eat("@'") {
            return Ok(Node::Text(self.here_string("\n'@")?.to_owned()));
        } else if self.eat("@\"") {
            let mut inside = Parser { rest: self.here_string("\n\"@")?, ..*self };
            while !inside.rest.is_empty() {
                inside.expandable(&mut pieces)?;
            }
        } else if !self.quoted(&mut pieces)? {
            return Err(Error::Syntax);
        }
        Ok(pieces.finish())
    }

    pub(super) fn word(&mut self) -> Result<Node> {
        let (start, mut pieces) = (self.rest, Pieces::default());
        while !self.peek().is_none_or(ends_word) && !self.rest.starts_with("`\n") {
            if !self.quoted(&mut pieces)? {
                self.expandable(&mut pieces)?;
            }
        }
        if start.len() == self.rest.len() { Err(Error::Syntax) } else { Ok(pieces.finish()) }
    }

    /// Reads a string in quotes, if one is next. A doubled quote stands for itself.
    fn quoted(&mut self, pieces: &mut Pieces) -> Result<bool> {
        let expands = self.eat_any(&DOUBLE_QUOTES);
        if !expands && !self.eat_any(&SINGLE_QUOTES) {
            return Ok(false);
        }
        let quotes = if expands { &DOUBLE_QUOTES[..] } else { &SINGLE_QUOTES };
        while !self.eat_any(quotes) || self.rest.starts_with(quotes) {
            if expands { self.expandable(pieces)? } else { pieces.push(self.next()?) }
        }
        Ok(true)
    }

    /// Reads one character, escape, variable or subexpression.
    fn expandable(&mut self, pieces: &mut Pieces) -> Result<()> {
        match self.next()? {
            '`' => pieces.push(match self.next().unwrap_or('`') {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                other => other,
            }),
            '$' if self.eat("(") => pieces.0.push(self.deeper(Self::subexpression)?),
            '$' if self.rest.starts_with(|next| is_name(next) || next == '{') => {
                pieces.0.push(Node::Variable(self.variable_name()?));
            }
            other => pieces.push(other),
        }
        Ok(())
    }

    /// A variable's name with its scope or drive, after the `$`.
    pub(super) fn variable_name(&mut self) -> Result<String> {
        let start = self.rest;
        let name = if self.eat("{") {
            let name = self.take_while(|next| next != '}');
            self.next().map(|_| name)?
        } else {
            if !self.eat_any(&['?', '$', '^']) {
                self.take_while(is_name);
                if self.rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(is_name)) {
                    self.advance(1);
                    self.take_while(is_name);
                }
            }
            self.since(start)
        };
        match name.split_once(':') {
            _ if name.is_empty() => Err(Error::Syntax),
            Some((drive, name)) if drive.eq_ignore_ascii_case("env") => Ok(format!("env:{name}")),
            _ => Ok(name.to_lowercase()),
        }
    }

    fn here_string(&mut self, end: &str) -> Result<&'a str> {
        let inside;
        (inside, self.rest) = self.rest.split_once(end).ok_or(Error::Syntax)?;
        self.data += inside.len();
        Ok(inside.split_once('\n').map_or("", |(_, body)| body.trim_end_matches('\r')))
    }
}
