//! Groups, conditionals, loops and functions.

use super::Parser;
use super::cursor::is_separator;
use super::words::Mode;
use crate::bash::ast::{Arm, Command, Node, Quoting, Word};

impl Parser<'_> {
    /// The command that starts with a keyword or a bracket, if one is next.
    pub(super) fn compound(&mut self) -> Option<Node> {
        let start = self.cursor.offset();
        if let Some(arithmetic) = self.arithmetic() {
            return Some(Node::Arithmetic(arithmetic));
        } else if self.cursor.eat("(") {
            return Some(Node::Subshell(self.list_until(")", start).into()));
        }
        let is_brace = self.is_zsh() && self.cursor.rest.starts_with('{');
        let keyword = if is_brace { "{" } else { self.cursor.keyword() };
        let parse: fn(&mut Self, usize) -> Node = match keyword {
            "{" => Self::group,
            "[[" => Self::test,
            "if" => Self::conditional,
            "case" => Self::case,
            "for" | "select" => Self::for_loop,
            "while" => |this, start| Self::while_loop(this.list(), this.loop_body(start)),
            "until" => {
                |this, start| Self::while_loop(Node::Not(this.list().into()), this.loop_body(start))
            }
            "repeat" if self.is_zsh() => |this, start| {
                let count = this.word(Mode::Argument).unwrap_or_default();
                Self::while_loop(Node::Arithmetic(count), this.loop_body(start))
            },
            "function" => |this, _| {
                let name = this.cursor.take_until(is_separator);
                this.eat_empty_brackets();
                this.function(name)
            },
            "coproc" => |this, _| Node::Subshell(this.command().into()),
            "time" if self.times_a_command() => |this, _| {
                this.cursor.eat_keyword("-p");
                this.pipeline()
            },
            _ => return None,
        };
        self.cursor.take(keyword.len());
        self.cursor.skip_blanks();
        Some(parse(self, start))
    }

    /// With any other option than `-p`, only the program `time` can be meant.
    fn times_a_command(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat_keyword("time");
        ahead.eat_keyword("-p") || !ahead.rest.starts_with('-')
    }

    /// Statements, and then the `close` of what began at `start`.
    pub(super) fn list_until(&mut self, close: &str, start: usize) -> Node {
        let list = self.list();
        if self.list_end() == Some(close) {
            self.cursor.take(close.len());
        } else {
            self.doubt_the_rest(start);
        }
        list
    }

    fn group(&mut self, start: usize) -> Node {
        let body = self.list_until("}", start);
        if self.is_zsh() && self.cursor.eat_keyword("always") {
            return Node::Sequence(vec![body, self.command()]);
        }
        body
    }

    /// `[[ ... ]]`, as a command whose arguments include its operators.
    fn test(&mut self, start: usize) -> Node {
        let mut words = vec![Word::of("[[", Quoting::Bare)];
        while self.skip_lines() && self.cursor.keyword() != "]]" {
            let word = match words.last().map_or("", Word::start) {
                "=~" => self.word(Mode::Regex),
                "=" | "==" | "!=" => self.word(Mode::Pattern),
                _ if self.cursor.rest.starts_with('(') => None,
                _ => self.word(Mode::Pattern),
            };
            let Some(word) = word.or_else(|| {
                let operator = self.cursor.eat_any(&["&&", "||", "(", ")", "<", ">"])?;
                Some(Word::of(operator, Quoting::Quoted))
            }) else {
                break;
            };
            words.push(word);
        }
        self.close("]]", start);
        Node::Command(Command { words, source: self.cursor.quote_from(start) })
    }

    fn conditional(&mut self, start: usize) -> Node {
        let mut branches = Vec::new();
        while branches.is_empty() || self.cursor.eat_keyword("elif") {
            branches.push((self.list_until("then", start), vec![self.list()]));
        }
        self.cursor.eat_keyword("else");
        Node::If(branches, vec![self.list_until("fi", start)])
    }

    fn case(&mut self, start: usize) -> Node {
        let subject = self.word(Mode::Argument).unwrap_or_default();
        self.skip_lines();
        self.close("in", start);
        let mut arms = Vec::new();
        while self.skip_lines() && self.cursor.keyword() != "esac" {
            self.cursor.eat("(");
            let mut patterns = self.words(Mode::Pattern);
            while self.cursor.eat("|") {
                patterns.extend(self.words(Mode::Pattern));
            }
            if !self.cursor.eat(")") {
                break;
            }
            let body = self.list();
            let end = self.cursor.eat_any(&[";;&", ";;", ";&", ";|"]);
            arms.push(Arm { patterns, body, goes_on: end.is_some_and(|end| end != ";;") });
        }
        self.close("esac", start);
        Node::Case { subject, arms }
    }

    fn for_loop(&mut self, start: usize) -> Node {
        if let Some(header) = self.arithmetic() {
            return Self::while_loop(Node::Arithmetic(header), self.loop_body(start));
        }
        let name = self.cursor.take_until(is_separator).to_owned();
        self.skip_lines();
        let words = if self.cursor.eat_keyword("in") {
            self.words(Mode::Argument)
        } else if self.is_zsh() && self.cursor.eat("(") {
            self.elements()
        } else {
            vec![self.expandable("$@")]
        };
        Node::For { name, words, body: self.loop_body(start).into() }
    }

    fn while_loop(condition: Node, body: Node) -> Node {
        Node::While { condition: condition.into(), body: body.into() }
    }

    fn loop_body(&mut self, start: usize) -> Node {
        self.cursor.skip_blanks();
        self.cursor.eat(";");
        self.skip_lines();
        if self.cursor.eat_keyword("do") {
            return self.list_until("done", start);
        }
        // In zsh one command may be the body, but what follows a second name is no command.
        let is_short = self.is_zsh() && self.cursor.keyword() != "in";
        if !is_short && self.cursor.keyword() != "{" {
            self.doubt_the_rest(start);
        }
        self.command()
    }

    /// Takes the `()` after a function's name.
    pub(super) fn eat_empty_brackets(&mut self) -> bool {
        let mut ahead = self.cursor;
        let is_next = ["(", ")"].iter().all(|bracket| {
            ahead.skip_blanks();
            ahead.eat(bracket)
        });
        if is_next {
            self.cursor = ahead;
        }
        is_next
    }

    pub(super) fn function(&mut self, name: &str) -> Node {
        self.skip_lines();
        Node::Function { name: name.to_owned(), body: self.deeper(Self::command).into() }
    }
}
