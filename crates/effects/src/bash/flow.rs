//! Follows every path through lists, conditionals and loops.

use std::mem::take;

use super::ast::{Node, Word, is_name};
use crate::machine::{Flow, Machine, State, Status, UNKNOWN, is_known, merge};
use crate::{Wildcard, limits};

impl Machine<'_> {
    /// Runs `node` from `state`, and returns each state in which it may end.
    pub(super) fn run(&mut self, node: &Node, state: State) -> Vec<State> {
        if state.flow != Flow::Next {
            return vec![state];
        }
        self.state = state;
        self.nested(|machine| machine.step(node));
        self.outcomes()
    }

    /// Runs `node` from the current state.
    pub(super) fn step(&mut self, node: &Node) {
        match node {
            Node::Command(command) => self.command(command),
            Node::Redirected { body, redirects, source } => {
                self.redirected(body, redirects, source)
            }
            Node::Function { name, body } => self.functions.define(name, body),
            Node::Subshell(body) => self.subshell(|machine| machine.step(body)),
            Node::Pipeline(stages) => self.pipeline(stages),
            Node::Arithmetic(word) => {
                let text = self.expand_text(word);
                self.forget_counters(&text);
                self.state.status = Status::Either;
            }
            Node::Case { subject, arms } => self.case(subject, arms),
            Node::For { name, words, body } => {
                let values = self.loop_values(words);
                self.branch(|machine, states| machine.for_loop(name, values, body, states));
            }
            Node::While { condition, body } => {
                self.branch(|machine, states| machine.while_loop(condition, body, states));
            }
            Node::Sequence(nodes) => self.branch(|machine, states| {
                nodes.iter().fold(states, |states, node| machine.statement(node, states))
            }),
            Node::Not(body) => self.branch(|machine, states| {
                let ends = machine.test(body, states).into_iter();
                ends.map(|end| State { status: end.status.not(), ..end }).collect()
            }),
            Node::AndOr(first, rest) => self.branch(|machine, states| {
                rest.iter().fold(machine.test(first, states), |states, (on_success, node)| {
                    let (going, mut skipping) = machine.divide(states, *on_success);
                    skipping.extend(machine.run_all(node, going));
                    skipping
                })
            }),
            Node::If(branches, otherwise) => self.branch(|machine, mut states| {
                let mut ends = Vec::new();
                for (condition, body) in branches {
                    let tested = machine.test(condition, states);
                    let taken;
                    (taken, states) = machine.divide(tested, true);
                    ends.extend(machine.run_all(body, taken));
                }
                states.iter_mut().for_each(|state| state.status = Status::Success);
                ends.extend(machine.run_all(otherwise, states));
                merge(ends)
            }),
        }
    }

    /// Arithmetic is not worked out, so a variable that it may change is no longer known.
    pub(super) fn forget_counters(&mut self, arithmetic: &str) {
        if ["=", "++", "--"].iter().any(|change| arithmetic.contains(change)) {
            let names = arithmetic.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            names.filter(|name| is_name(name)).for_each(|name| self.state.set(name, UNKNOWN));
        }
    }

    fn branch(&mut self, work: impl FnOnce(&mut Self, Vec<State>) -> Vec<State>) {
        let start = self.outcomes();
        let ends = work(self, start);
        self.resume(ends);
    }

    fn run_all(&mut self, node: &Node, states: Vec<State>) -> Vec<State> {
        let input = (states.len() > 1).then(|| self.stdin.clone());
        let mut ends = Vec::new();
        for state in merge(states) {
            input.iter().for_each(|input| self.stdin.clone_from(input));
            ends.extend(self.run(node, state));
        }
        ends
    }

    /// Runs a statement, after which `set -e` ends the paths on which it has failed.
    fn statement(&mut self, node: &Node, states: Vec<State>) -> Vec<State> {
        let mut ends = self.run_all(node, states);
        if !matches!(node, Node::AndOr(..) | Node::Not(_)) {
            let failed = |end: &&mut State| end.exit_on_error && end.status == Status::Failure;
            ends.iter_mut().filter(failed).for_each(|end| end.flow = Flow::Exit);
        }
        ends
    }

    /// Runs a condition, in which `set -e` does not apply.
    fn test(&mut self, node: &Node, mut states: Vec<State>) -> Vec<State> {
        let was_set = states.iter().all(|state| state.exit_on_error);
        states.iter_mut().for_each(|state| state.exit_on_error = false);
        let mut ends = self.run_all(node, states);
        ends.iter_mut().for_each(|end| end.exit_on_error |= was_set);
        ends
    }

    /// The states in which the last command's success was `wanted`, and the others.
    fn divide(&mut self, states: Vec<State>, wanted: bool) -> (Vec<State>, Vec<State>) {
        let (mut yes, mut no) = (Vec::new(), Vec::new());
        for state in states {
            if state.flow != Flow::Next || state.status == Status::from(!wanted) {
                no.push(state);
                continue;
            }
            if state.status == Status::Either {
                self.forks += 1;
                no.push(State { status: Status::from(!wanted), ..state.clone() });
            }
            yes.push(State { status: Status::from(wanted), ..state });
        }
        (yes, if no.len() > 4 * limits::STATES { merge(no) } else { no })
    }

    fn pipeline(&mut self, stages: &[Node]) {
        let Some((last, earlier)) = stages.split_last() else { return };
        let stage = |machine: &mut Self, node, input| {
            machine.feed(input, |machine| machine.subshell(|machine| machine.step(node)));
        };
        let first = take(&mut self.stdin);
        let input =
            earlier.iter().fold(first, |input, node| self.capture(|m| stage(m, node, input)));
        stage(self, last, input);
    }

    fn case(&mut self, subject: &Word, arms: &[(Vec<Word>, Node)]) {
        let subject = self.expand_text(subject);
        let (start, mut ends) = (self.state.clone(), Vec::new());
        for (patterns, body) in arms {
            self.state = start.clone();
            let patterns: Vec<_> = patterns.iter().map(|word| self.expand_pattern(word)).collect();
            let matches = |pattern: &String| Wildcard::new(pattern).matches(&subject);
            let known = is_known(&subject) && patterns.iter().all(|pattern| is_known(pattern));
            if known && patterns.iter().any(matches)
                || patterns.iter().any(|pattern| pattern == "*")
            {
                ends.extend(self.run(body, start));
                return self.resume(merge(ends));
            } else if !known {
                self.forks += 1;
                ends.extend(self.run(body, start.clone()));
            }
        }
        ends.push(start);
        self.resume(merge(ends));
    }

    /// A short list is looked up, so that each turn has a value that can be taken apart.
    fn loop_values(&mut self, words: &[Word]) -> Vec<String> {
        let mut values = Vec::new();
        for value in self.expand_words(words) {
            let items = self.items(&value).filter(|items| items.len() <= limits::LOOP_TURNS);
            values.extend(items.unwrap_or_else(|| vec![value]));
        }
        if values.len() > limits::LOOP_TURNS {
            values.truncate(limits::LOOP_TURNS);
            values.push(UNKNOWN.into());
        }
        values
    }

    fn for_loop(
        &mut self,
        name: &str,
        values: Vec<String>,
        body: &Node,
        mut states: Vec<State>,
    ) -> Vec<State> {
        let mut left = Vec::new();
        for value in values {
            states.iter_mut().for_each(|state| state.set(name, value.clone()));
            states = self.turn(body, states, &mut left);
        }
        merge(states.into_iter().chain(left).collect())
    }

    /// Goes round while there is input to `read` or an argument to `shift`. Otherwise it goes
    /// once, and once more if that has changed a variable.
    fn while_loop(&mut self, condition: &Node, body: &Node, mut states: Vec<State>) -> Vec<State> {
        let mut left = Vec::new();
        let remaining = |machine: &Self, states: &[State]| {
            machine.stdin.len() + states.iter().map(|state| state.args.len()).max().unwrap_or(0)
        };
        for turn in 1..=limits::LOOP_TURNS + 1 {
            if turn == limits::LOOP_TURNS {
                let unread = take(&mut self.stdin);
                self.stdin = self.derived(&unread);
            }
            let before = remaining(self, &states);
            let tested = self.test(condition, states);
            let (going, done) = self.divide(tested, true);
            left.extend(done);
            let variables = going.first().map(|state| state.variables.clone());
            states = self.turn(body, going, &mut left);
            let counts =
                turn == 1 && states.first().map(|state| &state.variables) != variables.as_ref();
            if states.is_empty() || remaining(self, &states) >= before && !counts {
                break;
            }
        }
        merge(
            states
                .into_iter()
                .chain(left)
                .map(|end| State { status: Status::Either, ..end })
                .collect(),
        )
    }

    /// Runs a loop's body. Returns the states that go round again, and adds the others to `left`.
    fn turn(&mut self, body: &Node, states: Vec<State>, left: &mut Vec<State>) -> Vec<State> {
        let mut again = Vec::new();
        for end in self.run_all(body, states) {
            match end.flow {
                Flow::Next | Flow::Continue => again.push(State { flow: Flow::Next, ..end }),
                Flow::Break => left.push(State { flow: Flow::Next, ..end }),
                Flow::Return | Flow::Exit => left.push(end),
            }
        }
        *left = merge(take(left));
        again
    }
}
