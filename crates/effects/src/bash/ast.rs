//! A Bash script, reduced to what decides its effects.

use std::cell::OnceCell;
use std::rc::Rc;

use hookkit_secrets::dotenv::is_variable_name;

use crate::machine::Status;

pub(super) struct Script {
    pub body: Node,
    /// Lines whose syntax is in doubt. What could be made of them is in `body` too.
    pub unparsed: Vec<String>,
    /// The limit that ended the parse. `body` then has the statements before that place.
    pub limit: Option<&'static str>,
}

#[derive(Debug)]
pub(super) enum Node {
    Command(Command),
    Sequence(Vec<Node>),
    /// The first runs; each other if the one before has that status.
    AndOr(Box<Node>, Vec<(Status, Node)>),
    Pipeline(Vec<Node>),
    Subshell(Box<Node>),
    Not(Box<Node>),
    /// Conditions with their bodies, then the `else`.
    If(Vec<(Node, Vec<Node>)>, Vec<Node>),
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
        arms: Vec<Arm>,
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

#[derive(Debug)]
pub(super) struct Arm {
    pub patterns: Vec<Word>,
    pub body: Node,
    /// It ends in `;&` or `;;&`, so later arms may run too.
    pub goes_on: bool,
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
    /// That of a here-document is filled in when its line has ended.
    pub word: Rc<OnceCell<Word>>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quoting {
    Bare,
    Quoted,
}

#[derive(Debug)]
pub(super) enum Part {
    Text {
        text: String,
        quoting: Quoting,
    },
    Parameter {
        parameter: Parameter,
        quoting: Quoting,
    },
    /// `$(...)` or backticks.
    Substitution {
        body: Node,
        quoting: Quoting,
    },
    /// `<(...)` or `>(...)`.
    Process(Node),
    Arithmetic(Word),
    /// The `(...)` of an array assignment.
    Array(Vec<Word>),
}

/// `${(flags) prefix name [index] :modifiers operator operand}`. Flags and modifiers are zsh's.
#[derive(Debug, Default)]
pub(super) struct Parameter {
    pub flags: String,
    pub prefix: Option<char>,
    pub name: String,
    pub index: Option<Word>,
    pub modifiers: String,
    pub operator: &'static str,
    pub operand: Word,
}

impl Default for Node {
    fn default() -> Self {
        Self::Sequence(Vec::new())
    }
}

impl Word {
    pub fn of(text: &str, quoting: Quoting) -> Self {
        Self(vec![Part::Text { text: text.to_owned(), quoting }])
    }

    pub fn push_quoted(&mut self, piece: &str) {
        self.push(piece, Quoting::Quoted);
    }

    pub fn push(&mut self, piece: &str, how: Quoting) {
        match self.0.last_mut() {
            Some(Part::Text { text, quoting }) if *quoting == how => *text += piece,
            _ => self.0.push(Part::Text { text: piece.to_owned(), quoting: how }),
        }
    }

    /// The unquoted text that the word starts with.
    pub fn start(&self) -> &str {
        match self.0.first() {
            Some(Part::Text { text, quoting: Quoting::Bare }) => text,
            _ => "",
        }
    }

    /// For `NAME=...`, `NAME+=...` or `NAME[...]=...`: the name.
    pub fn assigned_name(&self) -> Option<&str> {
        let start = self.start();
        let (name, rest) = start.split_at(start.find(['=', '+', '['])?);
        let closes = |part: &Part| matches!(part, Part::Text { text, .. } if text.contains("]=") || text.contains("]+="));
        let assigns = rest.starts_with('=')
            || rest.starts_with("+=")
            || rest.starts_with('[') && self.0.iter().any(closes);
        (assigns && is_variable_name(name)).then_some(name)
    }
}
