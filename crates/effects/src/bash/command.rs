//! Runs one command: its assignments, its redirects, and the function, builtin or program it names.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::rc::Rc;

use super::ast::{Command, Node, Part, Redirect, RedirectKind, Word};
use crate::WriteMode;
use crate::machine::{Flow, Machine, Status};

/// Builtins whose `NAME=value` arguments are assignments.
const DECLARATIONS: &[&str] = &["export", "local", "declare", "typeset", "readonly"];

#[derive(Default)]
pub(crate) struct Functions {
    defined: BTreeMap<String, Rc<Node>>,
    /// The calls in progress, each with the variables that it has made local.
    calls: Vec<(String, Vec<String>)>,
}

impl Functions {
    pub(super) fn define(&mut self, name: &str, body: &Rc<Node>) {
        self.defined.insert(name.to_owned(), body.clone());
    }
}

impl Machine<'_> {
    pub(super) fn command(&mut self, command: &Command) {
        self.part = command.source.clone();
        let count = command.words.iter().take_while(|word| word.assignment().is_some()).count();
        let (assignments, words) = command.words.split_at(count);
        match words.first().map(Word::start) {
            None => {
                self.state.status = Status::Success;
                assignments.iter().for_each(|word| self.assign(word));
                // `$(<file)` prints the file.
                if assignments.is_empty() {
                    let input = take(&mut self.stdin);
                    self.print(&input);
                }
            }
            Some("[[") => {
                let args: Vec<_> = words[1..].iter().map(|word| self.expand_text(word)).collect();
                self.state.status = self.condition(&args);
            }
            Some(name) if DECLARATIONS.contains(&name) => self.declare(name, &words[1..]),
            Some(_) => {
                let argv = self.expand_words(words);
                let outer = (!assignments.is_empty()).then(|| self.state.clone());
                let names = || assignments.iter().filter_map(|word| Some(word.assignment()?.0));
                assignments.iter().for_each(|word| self.assign(word));
                names().for_each(|name| self.state.variable_mut(name).exported = true);
                self.part = command.source.clone();
                self.call(&argv);
                if let Some(outer) = outer {
                    for end in self.alternatives.iter_mut().chain([&mut self.state]) {
                        names().for_each(|name| end.restore(name, &outer));
                    }
                }
            }
        }
    }

    /// Runs a function, a builtin or a program, in that order of preference.
    pub(super) fn call(&mut self, argv: &[String]) {
        let Some(name) = argv.first() else { return };
        let Some(body) = self.functions.defined.get(name).cloned() else {
            return self.call_builtin(argv);
        };
        if self.functions.calls.iter().filter(|call| call.0 == *name).count() > 1 {
            return self.state.status = Status::Either;
        }
        let outer = self.state.clone();
        self.state.args.truncate(1);
        self.state.args.extend_from_slice(&argv[1..]);
        self.functions.calls.push((name.clone(), Vec::new()));
        self.nested(|machine| machine.step(&body));
        let (_, locals) = self.functions.calls.pop().unwrap_or_default();
        for end in self.alternatives.iter_mut().chain([&mut self.state]) {
            locals.iter().for_each(|name| end.restore(name, &outer));
            end.args.clone_from(&outer.args);
            // Functions are shared by all paths, and this one may not have passed the definition.
            if self.forks > 0 && end.status == Status::Success {
                end.status = Status::Either;
            }
            end.flow = if end.flow == Flow::Exit { Flow::Exit } else { Flow::Next };
        }
    }

    fn assign(&mut self, word: &Word) {
        let Some((name, appends)) = word.assignment() else { return };
        let mut values = if appends { self.lookup(name).unwrap_or_default() } else { Vec::new() };
        if let Some(Part::Array(elements)) = word.0.get(1) {
            values.extend(self.expand_words(elements));
        } else {
            let value = self.expand_assignment(word);
            match values.first_mut() {
                Some(old) if !word.start().contains('[') => *old += &value,
                _ => values.push(value),
            }
        }
        // What is in the environment already stays exported.
        let inherited = self.world.oracle.variable(name).is_some();
        let variable = self.state.variable_mut(name);
        variable.values = values;
        variable.exported |= inherited;
    }

    fn declare(&mut self, builtin: &str, words: &[Word]) {
        let (mut names, mut options, mut assigned) = (Vec::new(), String::new(), false);
        for word in words {
            if let Some((name, _)) = word.assignment() {
                self.assign(word);
                names.push(name.to_owned());
                assigned = true;
                continue;
            }
            for arg in self.expand_words([word]) {
                match arg.split_once('=') {
                    _ if arg.starts_with('-') => options += &arg,
                    Some((name, value)) => self.state.export(name, value),
                    None => names.push(arg),
                }
            }
        }
        let lists_all =
            words.iter().all(|word| word.start().starts_with('-')) && !options.contains(['f', 'F']);
        if lists_all && builtin != "local" || options.contains('p') && !assigned {
            return self.execute(&[vec!["printenv".to_owned()], names].concat());
        }
        for name in names {
            if builtin == "export" || options.contains('x') {
                let values = self.lookup(&name).unwrap_or_default();
                let variable = self.state.variable_mut(&name);
                (variable.values, variable.exported) = (values, true);
            } else if let Some((_, locals)) = self.functions.calls.last_mut() {
                locals.push(name);
            }
        }
        self.state.status = Status::Success;
    }

    pub(super) fn redirected(&mut self, body: &Node, redirects: &[Redirect], source: &Rc<str>) {
        let (mut input, mut files, mut diverted) = (None, Vec::new(), None);
        for Redirect { takes_stdout, kind, word } in redirects {
            self.part = source.clone();
            let text = match kind {
                RedirectKind::Text => self.expand_text(word),
                _ => self.expand_words([word]).pop().unwrap_or_default(),
            };
            let (path, mode) = match (kind, text.as_str()) {
                (RedirectKind::Text, _) => {
                    input = Some(if text.ends_with('\n') { text } else { text + "\n" });
                    continue;
                }
                (RedirectKind::Read, path) => {
                    input = Some(self.read(path));
                    continue;
                }
                (RedirectKind::Duplicate, "1") => continue,
                (RedirectKind::Duplicate, "-") => ("/dev/null".to_owned(), WriteMode::Edit),
                (RedirectKind::Duplicate, number) if number.parse::<u8>().is_ok() => {
                    ("/dev/stderr".to_owned(), WriteMode::Edit)
                }
                (RedirectKind::Append, _) => (text, WriteMode::Edit),
                _ => (text, WriteMode::Replace),
            };
            diverted = if *takes_stdout { Some(files.len()) } else { diverted };
            files.push((path, mode));
        }
        let cwd = self.state.cwd.clone();
        let stays_open = matches!(body, Node::Command(Command { words, .. })
            if matches!(&words[..], [only] if only.start() == "exec"));
        let run = |machine: &mut Self| match input {
            Some(input) if stays_open => machine.stdin = input,
            Some(input) => machine.feed(input, |machine| machine.step(body)),
            None => machine.step(body),
        };
        let printed =
            if diverted.is_some() { self.capture(run) } else { (run(self), String::new()).1 };
        self.part = source.clone();
        let after = replace(&mut self.state.cwd, cwd);
        for (index, (path, mode)) in files.into_iter().enumerate() {
            self.write(&path, mode, if diverted == Some(index) { &printed } else { "" });
        }
        self.state.cwd = after;
    }
}
