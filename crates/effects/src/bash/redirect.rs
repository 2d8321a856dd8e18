//! Redirects, here-documents and here-strings.

use std::mem::replace;
use std::path::Path;
use std::rc::Rc;

use super::ast::{Command, Node, Redirect, RedirectKind, Word};
use super::{Bash, Session};
use crate::WriteMode;
use crate::machine::{Interpreter, State, Status};

impl Bash<'_, '_> {
    pub(super) fn redirected(&mut self, body: &Node, redirects: &[Redirect], source: &Rc<str>) {
        let (mut input, mut files, mut is_sure) = (None, Vec::new(), true);
        for Redirect { takes_stdout, kind, word } in redirects {
            self.machine.part = source.clone();
            let word = word.get_or_init(Word::default);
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
                    is_sure &= self.machine.has_written(path)
                        || self.machine.is_still_there(path, Path::exists);
                    input = Some(self.machine.read(path));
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
            is_sure &= self.machine.can_write(&path);
            // Bash writes to the last of several files, and zsh to all of them.
            if *takes_stdout && !self.is_zsh() {
                files.iter_mut().for_each(|(_, _, gets_output)| *gets_output = false);
            }
            files.push((path, mode, *takes_stdout));
        }
        // If a file cannot be opened, the command fails without having run.
        let failed =
            (!is_sure).then(|| State { status: Status::Failure, ..self.machine.state.clone() });
        let cwd = self.machine.state.cwd.clone();
        let stays_open = matches!(body, Node::Command(Command { words, .. })
            if matches!(&words[..], [only] if only.start() == "exec"));
        let run = |bash: &mut Bash<'_, '_>| match input {
            Some(input) if stays_open => bash.machine.stdin = input,
            Some(input) => bash.feed(input, |bash| Session::step(bash, body)),
            None => Session::step(bash, body),
        };
        let is_diverted = files.iter().any(|file| file.2);
        let printed = if is_diverted { self.printed_by(run) } else { (run(self), String::new()).1 };
        self.machine.part = source.clone();
        let after = replace(&mut self.machine.state.cwd, cwd);
        for (path, mode, gets_output) in files {
            self.machine.write(&path, mode, if gets_output { &printed } else { "" });
        }
        self.machine.state.cwd = after;
        self.machine.alternatives.extend(failed);
    }
}
