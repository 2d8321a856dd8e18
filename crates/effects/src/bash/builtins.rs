//! The builtins that change the shell itself. Those that only print are among the programs.

use std::mem::{replace, take};

use super::{Bash, Dialect, condition};
use crate::machine::{Flow, Status, UNKNOWN};

impl Bash<'_, '_> {
    pub(super) fn call_builtin(&mut self, argv: &[String]) {
        let Some((name, args)) = argv.split_first() else { return };
        let operands = || args.iter().filter(|arg| !arg.starts_with('-') || *arg == "-");
        let count = args.first().map_or(Some(1), |count| count.parse::<usize>().ok());
        let (is_zsh, state) = (self.is_zsh(), &mut self.machine.state);
        let last_status = replace(&mut state.status, Status::Success);
        match name.as_str() {
            ":" | "true" => {}
            "false" => state.status = Status::Failure,
            "test" | "[" => {
                let terms = args.strip_suffix(&["]".to_owned()]).filter(|_| name == "[");
                self.machine.state.status = condition::decide(self.machine, terms.unwrap_or(args));
            }
            "cd" | "chdir" | "pushd" => {
                state.folders.extend((name == "pushd").then(|| state.cwd.clone()));
                let folder = match operands().next().map(String::as_str) {
                    None => self.machine.value("HOME"),
                    Some("-") => state
                        .variables
                        .get("OLDPWD")
                        .map_or(UNKNOWN.into(), |old| old.values.concat()),
                    Some(path) => path.to_owned(),
                };
                self.machine.change_folder(&folder);
            }
            "popd" => match state.folders.pop() {
                Some(folder) => state.cwd = folder,
                None => state.status = Status::Either,
            },
            "exit" | "return" => {
                state.flow = if name == "exit" { Flow::Exit } else { Flow::Return };
                state.status = match count {
                    _ if args.is_empty() => last_status,
                    Some(code) => Status::from(code % 256 == 0),
                    None => Status::Either,
                };
            }
            "break" | "continue" => match count.unwrap_or(1).min(self.session.loops) {
                0 => {}
                loops if name == "break" => state.flow = Flow::Break(loops),
                loops => state.flow = Flow::Continue(loops),
            },
            "shift" => match count.filter(|&count| count < state.args.len()) {
                Some(count) => drop(state.args.drain(1..=count)),
                None => state.status = Status::Either,
            },
            "set" => self.set_options(args),
            "shopt" | "setopt" | "unsetopt" => {
                let is_on = name != "unsetopt" && !args.iter().any(|arg| arg == "-u");
                operands()
                    .for_each(|option| self.option(option).into_iter().for_each(|on| *on = is_on));
            }
            "emulate" if is_zsh && operands().any(|shell| shell != "zsh") => {
                (self.session.dialect, self.session.splits_variables) = (Dialect::Bash, true);
            }
            "unset" => operands().for_each(|name| self.unset(name)),
            "trap" => state.traps.extend(operands().next().filter(|code| *code != "-").cloned()),
            "eval" => {
                let code = self.machine.spelled_out(&args.join(" "));
                self.nested(|bash| bash.run_text(&code));
            }
            "alias" => {
                for (name, code) in args.iter().filter_map(|arg| arg.split_once('=')) {
                    self.nested(|bash| bash.run_text(&format!("{name}() {{ {code} \"$@\"; }}")));
                }
            }
            "source" | "." => self.source(args),
            "read" => self.read_line(args),
            "mapfile" | "readarray" => {
                let lines = take(&mut self.machine.stdin).lines().map(str::to_owned).collect();
                let name = operands().next_back().map_or("MAPFILE", |name| name);
                self.machine.state.variable_mut(name).values = lines;
            }
            "getopts" | "let" | "wait" => {
                self.forget_counters(&(args.join(" ") + "="));
                self.machine.state.status = Status::Either;
            }
            "command" if args.first().is_some_and(|first| first.eq_ignore_ascii_case("-v")) => {
                self.machine.execute(&[&["which".to_owned()], &args[1..]].concat());
            }
            "command" | "builtin" => {
                let options = args.iter().take_while(|arg| arg.starts_with('-')).count();
                self.nested(|bash| bash.call_builtin(&args[options..]));
            }
            "echo" | "print" if is_zsh => {
                self.machine.execute(&super::zsh::as_bash_echo(name, args))
            }
            "nocorrect" if is_zsh => self.nested(|bash| bash.call(args)),
            _ if is_zsh && let Some(program) = name.strip_prefix('=') => {
                self.machine.execute(&[&[program.to_owned()], args].concat());
            }
            _ => self.machine.execute(argv),
        }
    }

    /// The switch for an option's long name, in either shell's spelling.
    fn option(&mut self, name: &str) -> Option<&mut bool> {
        let options = &mut self.machine.state.options;
        Some(match name.to_lowercase().replace('_', "").as_str() {
            "errexit" => &mut options.exit_on_error,
            "pipefail" => &mut options.pipe_fails,
            "xtrace" => &mut options.traces,
            "dotglob" | "globdots" => &mut options.globs_match_dots,
            "lastpipe" => &mut self.session.runs_last_stage,
            "extendedglob" => &mut self.session.extends_globs,
            "shwordsplit" => &mut self.session.splits_variables,
            _ => return None,
        })
    }

    fn set_options(&mut self, mut args: &[String]) {
        if args.is_empty() {
            return self.machine.execute(&["printenv".to_owned()]);
        }
        while let [option, after @ ..] = args
            && option.starts_with(['-', '+'])
        {
            args = after;
            if option == "--" {
                self.machine.state.args.truncate(1);
                break;
            }
            let long = if option.ends_with('o') { args.split_off_first() } else { None };
            let short = [('e', "errexit"), ('x', "xtrace")]
                .into_iter()
                .filter(|one| option.contains(one.0));
            for name in short.map(|one| one.1).chain(long.map(String::as_str)) {
                self.option(name).into_iter().for_each(|on| *on = option.starts_with('-'));
            }
        }
        if !args.is_empty() {
            self.machine.state.args.truncate(1);
            self.machine.state.args.extend_from_slice(args);
        }
    }

    fn source(&mut self, args: &[String]) {
        self.machine.state.status = Status::Either;
        let Some(path) = args.first() else { return };
        let Some(code) = self.machine.script_text(path) else { return };
        if self.machine.is_secret_file(path) {
            self.machine.trace(path);
            return self.load_dotenv(&code);
        }
        let session = &mut *self.session;
        self.machine.in_script(path, |machine| Bash { machine, session }.run_text(&code));
        self.machine
            .ends()
            .filter(|end| end.flow == Flow::Return)
            .for_each(|end| end.flow = Flow::Next);
    }
}
