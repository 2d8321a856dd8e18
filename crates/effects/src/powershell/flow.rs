//! Follows every path through statements, conditionals and loops.
//!
//! An exception is followed as an exit that a `catch` can take back.

use std::mem::{replace, take};
use std::rc::Rc;

use super::Shell;
use super::ast::Node;
use super::operators::as_test;
use super::query::{Query, Test};
use super::value::Value;
use crate::limits;
use crate::machine::{Flow, State, Status, UNKNOWN, is_known, join, merge};

impl Shell<'_, '_> {
    /// Runs `nodes` from each of `states`, and returns each state in which they may end.
    pub(super) fn run(&mut self, nodes: &[Node], states: Vec<State>) -> Vec<State> {
        nodes.iter().fold(states, |states, node| {
            self.each_path(states, |shell| shell.nested(|shell| shell.step(node)))
        })
    }

    /// Runs `work` from each of `states` that has not left the current block.
    fn each_path(&mut self, states: Vec<State>, mut work: impl FnMut(&mut Self)) -> Vec<State> {
        let mut ends = Vec::new();
        for state in states {
            if state.flow == Flow::Next {
                self.machine.state = state;
                work(self);
                ends.extend(self.machine.outcomes());
            } else {
                ends.push(state);
            }
        }
        merge(ends)
    }

    pub(super) fn branch(&mut self, work: impl FnOnce(&mut Self, Vec<State>) -> Vec<State>) {
        let start = self.machine.outcomes();
        let ends = work(self, start);
        self.machine.resume(ends);
    }

    /// Runs `node` from the current state, and writes its output.
    pub(super) fn step(&mut self, node: &Node) {
        match node {
            Node::Command(command) => self.command(command, Value::Null),
            Node::Pipeline(stages) => self.pipeline(stages),
            Node::Redirected(..) => self.stage(node, Value::Null),
            Node::Assign(..) => drop(self.evaluate(node)),
            Node::Function(name, body) => {
                self.session.functions.insert(name.clone(), body.clone());
            }
            Node::Chain(first, rest) => {
                self.branch(|shell, states| shell.chain(first, rest, states))
            }
            Node::If(branches, otherwise) => self.branch(|shell, mut states| {
                let mut ends = Vec::new();
                for (condition, body) in branches {
                    let taken;
                    (taken, states) = shell.divide(states, |shell| shell.evaluate(condition));
                    ends.extend(shell.run(body, taken));
                }
                ends.extend(shell.run(otherwise, states));
                merge(ends)
            }),
            Node::ForEach(name, values, body) => {
                let values = self.evaluate(values);
                self.for_each(name, values, body, Flow::Continue);
            }
            Node::While(condition, body, after) => {
                self.branch(|shell, states| shell.repeat(condition, body, after, states));
            }
            Node::Try(body, catches, last) => {
                self.branch(|shell, states| shell.attempt(body, catches, last, states));
            }
            Node::Leave(keyword, value) => self.leave(keyword, value),
            expression => {
                let value = self.evaluate(expression);
                self.machine.state.status = Status::Either;
                self.write(value);
            }
        }
    }

    /// Runs `work` inside an expression, where its paths must come together again, and returns
    /// all that any of them writes.
    pub(super) fn gather(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Value> {
        let (outer, others) =
            (take(&mut self.session.output), take(&mut self.machine.alternatives));
        work(self);
        let (going, mut left): (Vec<_>, Vec<_>) =
            self.machine.outcomes().into_iter().partition(|end| end.flow == Flow::Next);
        self.machine.state = join(going).or_else(|| left.pop()).unwrap_or_default();
        self.machine.alternatives = [others, left].concat();
        replace(&mut self.session.output, outer)
    }

    /// What `work` writes, as one value.
    pub(super) fn capture(&mut self, work: impl FnOnce(&mut Self)) -> Value {
        let forks = self.machine.forks;
        let mut values = self.gather(work);
        if self.machine.forks == forks {
            return Value::collected(values);
        }
        // Every path has written here, so text from several of them cannot be put together.
        values.dedup();
        if values.len() > 1 && values.iter().any(|value| !matches!(value, Value::Entries(_))) {
            let text = self.text(&Value::collected(values));
            return Value::Lines(self.machine.derived(&text));
        }
        Value::collected(values)
    }

    /// The states in which `condition` holds, and the others.
    fn divide(
        &mut self,
        states: Vec<State>,
        condition: impl Fn(&mut Self) -> Value,
    ) -> (Vec<State>, Vec<State>) {
        let (mut yes, mut no) = (Vec::new(), Vec::new());
        for state in states {
            if state.flow != Flow::Next {
                no.push(state);
                continue;
            }
            self.machine.state = state;
            let value = condition(self);
            no.append(&mut self.machine.alternatives);
            let mut state = take(&mut self.machine.state);
            match value.truth() {
                Status::Failure => no.push(state),
                Status::Success => yes.push(state),
                Status::Either => {
                    self.machine.forks += 1;
                    let mut taken = state.clone();
                    if let Some((turn, test)) = as_test(&value) {
                        narrow(&mut taken, turn, &test);
                        narrow(&mut state, turn, &Test::Not(test));
                    }
                    yes.push(taken);
                    no.push(state);
                }
            }
        }
        (yes, merge(no))
    }

    fn chain(&mut self, first: &Node, rest: &[(bool, Node)], states: Vec<State>) -> Vec<State> {
        let mut states = self.run(std::slice::from_ref(first), states);
        for (on_success, node) in rest {
            let (going, skipping) = self.divide(states, |shell| {
                let status = shell.machine.state.status;
                if *on_success { status } else { status.not() }.into()
            });
            states = self.run(std::slice::from_ref(node), going);
            let status = Status::from(!on_success);
            states.extend(skipping.into_iter().map(|state| State { status, ..state }));
        }
        states
    }

    /// What the body of a loop sees of one element of its list.
    pub(super) fn turn_of(&mut self, element: Value) -> Value {
        match element {
            Value::Entries(query) if query.turn == 0 => {
                self.session.turns += 1;
                Value::Entries(Rc::new(Query { turn: self.session.turns, ..(*query).clone() }))
            }
            Value::Lines(text) => Value::Text(text),
            other => other,
        }
    }

    /// `skip` is how the body goes on to the next turn.
    pub(super) fn for_each(&mut self, name: &str, values: Value, body: &[Node], skip: Flow) {
        let mut values = values.elements();
        if values.len() > limits::LOOP_TURNS {
            values.truncate(limits::LOOP_TURNS);
            values.push(Value::Lines(UNKNOWN.into()));
        }
        let outer = self.machine.state.objects.get(name).cloned();
        let written = self.session.output.len();
        self.branch(|shell, mut states| {
            let mut left = Vec::new();
            for value in values {
                // A list of unknown length has no turn, one, or a second if that would differ.
                let before = if value.is_plural() { states.clone() } else { Vec::new() };
                let value = shell.turn_of(value);
                let mut turn = |states| {
                    let started = shell.each_path(states, |shell| shell.set(name, value.clone()));
                    after_turn(shell.run(body, started), skip, &mut left)
                };
                states = turn(states);
                if before.iter().any(|old| states.iter().any(|new| changes_text(old, new, name))) {
                    states.extend(turn(states.clone()));
                }
                left.extend(before);
            }
            states.extend(left);
            let last = if name == "_" { outer } else { Some(Value::unknown()) };
            states.iter_mut().for_each(|state| state.set_object(name, last.clone()));
            merge(states)
        });
        for value in self.session.output.iter_mut().skip(written) {
            if let Value::Entries(query) = value {
                Rc::make_mut(query).turn = 0;
            }
        }
    }

    /// Goes round while the condition is sure to hold and something changes, and otherwise once.
    fn repeat(
        &mut self,
        condition: &Node,
        body: &[Node],
        after: &[Node],
        mut states: Vec<State>,
    ) -> Vec<State> {
        let mut left = Vec::new();
        for _ in 0..limits::LOOP_TURNS {
            let (before, forks) = (states.clone(), self.machine.forks);
            let (going, done) = self.divide(states, |shell| shell.evaluate(condition));
            left.extend(done);
            let again = after_turn(self.run(body, going), Flow::Continue, &mut left);
            states = after_turn(self.run(after, again), Flow::Continue, &mut left);
            if states.is_empty() || states == before || forks != self.machine.forks {
                break;
            }
        }
        merge([states, left].concat())
    }

    fn attempt(
        &mut self,
        body: &[Node],
        catches: &[Vec<Node>],
        last: &[Node],
        states: Vec<State>,
    ) -> Vec<State> {
        let mut ends = self.run(body, states);
        let caught = |end: &State| State { flow: Flow::Next, ..end.clone() };
        let mut thrown: Vec<_> = ends.iter().map(caught).collect();
        thrown.iter_mut().for_each(|state| state.set_object("_", Some(Value::unknown())));
        for catch in catches {
            self.machine.forks += usize::from(!catch.is_empty());
            ends.extend(self.run(catch, thrown.clone()));
        }
        let mut finished = Vec::new();
        for end in merge(ends) {
            let after = self.run(last, vec![caught(&end)]).into_iter();
            finished.extend(after.map(|state| match state.flow {
                Flow::Next => State { flow: end.flow, ..state },
                _ => state,
            }));
        }
        finished
    }

    fn leave(&mut self, keyword: &str, value: &[Node]) {
        let value = self.capture(|shell| shell.branch(|shell, states| shell.run(value, states)));
        self.machine.state.flow = match keyword {
            "break" => Flow::Break,
            "continue" => Flow::Continue,
            "return" => Flow::Return,
            _ => Flow::Exit,
        };
        match keyword {
            "return" => self.write(value),
            "throw" => self.show(&value),
            _ => {}
        }
        if self.machine.state.flow == Flow::Exit {
            self.machine.state.status = Status::Either;
        }
    }
}

/// Returns the states that go round again, and adds the others to `left`.
fn after_turn(ends: Vec<State>, skip: Flow, left: &mut Vec<State>) -> Vec<State> {
    let mut again = Vec::new();
    for end in ends {
        match end.flow {
            flow if flow == Flow::Next || flow == skip => {
                again.push(State { flow: Flow::Next, ..end })
            }
            Flow::Break => left.push(State { flow: Flow::Next, ..end }),
            _ => left.push(end),
        }
    }
    *left = merge(take(left));
    again
}

/// Whether a known text in a variable, other than `except`, has become another.
fn changes_text(old: &State, new: &State, except: &str) -> bool {
    let mut texts = old.objects.iter().filter(|(name, value)| {
        *name != except && matches!(value, Value::Text(text) if is_known(text))
    });
    texts.any(|(name, value)| new.objects.get(name) != Some(value))
}

/// Notes that, on this path, the entry of `turn` passes `test`.
fn narrow(state: &mut State, turn: usize, test: &Test) {
    for value in Rc::make_mut(&mut state.objects).values_mut() {
        match value {
            Value::Entries(query) if query.turn == turn => *query = query.with(test.clone()).into(),
            _ => {}
        }
    }
}
