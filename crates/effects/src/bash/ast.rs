//! A Bash script, reduced to what decides its effects.

use std::rc::Rc;

pub(super) struct Script {
    pub body: Node,
    /// Statements with a syntax error. What could be made of them is in `body` too.
    pub unparsed: Vec<String>,
}

#[derive(Debug)]
pub(super) enum Node {
    Command(Command),
    Sequence(Vec<Node>),
    /// The first runs; each other runs after a success (`true`) or after a failure.
    AndOr(Box<Node>, Vec<(bool, Node)>),
    Pipeline(Vec<Node>),
    Subshell(Box<Node>),
    Not(Box<Node>),
    /// Conditions with their bodies, then the `else`.
    If(Vec<(Node, Node)>, Box<Node>),
    For {
        name: String,
        words: Vec<Word>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    Case {
        subject: Word,
        arms: Vec<(Vec<Word>, Node)>,
    },
    Function {
        name: String,
        body: Rc<Node>,
    },
    Redirected {
        body: Box<Node>,
        redirects: Vec<Redirect>,
        source: Rc<str>,
    },
    /// Arithmetic, of which only the substitutions matter.
    Arithmetic(Word),
}

#[derive(Debug, Default)]
pub(super) struct Command {
    /// Assignments, then the name and the arguments.
    pub words: Vec<Word>,
    pub source: Rc<str>,
}

#[derive(Debug)]
pub(super) struct Redirect {
    /// Other descriptors are not told apart: any that is read from counts as stdin.
    pub takes_stdout: bool,
    pub kind: RedirectKind,
    pub word: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RedirectKind {
    Read,
    /// A here-document or here-string.
    Text,
    Write,
    Append,
    /// `>&2`
    Duplicate,
}

#[derive(Debug, Default)]
pub(super) struct Word(pub Vec<Part>);

#[derive(Debug)]
pub(super) enum Part {
    Text {
        text: String,
        quoted: bool,
    },
    Parameter {
        parameter: Parameter,
        quoted: bool,
    },
    /// `$(...)` or backticks.
    Substitution {
        body: Node,
        quoted: bool,
    },
    /// `<(...)` or `>(...)`.
    Process(Node),
    Arithmetic(Word),
    /// The `(...)` of an array assignment.
    Array(Vec<Word>),
}

/// `${prefix name [index] operator operand}`
#[derive(Debug, Default)]
pub(super) struct Parameter {
    pub prefix: Option<char>,
    pub name: String,
    pub index: Option<String>,
    pub operator: &'static str,
    pub operand: Word,
}

impl Word {
    pub fn push(&mut self, piece: &str, is_quoted: bool) {
        match self.0.last_mut() {
            Some(Part::Text { text, quoted }) if *quoted == is_quoted => *text += piece,
            _ => self.0.push(Part::Text { text: piece.to_owned(), quoted: is_quoted }),
        }
    }

    /// The unquoted text that the word starts with.
    pub fn start(&self) -> &str {
        match self.0.first() {
            Some(Part::Text { text, quoted: false }) => text,
            _ => "",
        }
    }

    /// For `NAME=...`, `NAME+=...` or `NAME[...]=...`: the name, and whether old values stay.
    pub fn assignment(&self) -> Option<(&str, bool)> {
        let (left, _) = self.start().split_once('=')?;
        let name = left.split('[').next()?.trim_end_matches('+');
        is_name(name).then_some((name, name != left))
    }
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|first: char| first.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
