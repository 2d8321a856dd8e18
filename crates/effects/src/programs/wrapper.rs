//! Programs that run another, named in their arguments.

use super::{Args, Call, Program, is_listed, remote, shell};
use crate::Language;
use crate::machine::{Machine, UNKNOWN};

pub(super) const PROGRAMS: &[Program] = &[
    ("su runuser nix-shell", with_code),
    ("nix", nix),
    ("hyperfine concurrently", each_code),
    ("tmux", tmux),
    ("at batch", from_input),
];

/// A row of `wrappers.toml`, which explains the fields.
struct Wrapper {
    programs: &'static str,
    verbs: &'static [&'static str],
    valued: &'static str,
    folder: &'static str,
    code: &'static str,
    operands: usize,
    joins: bool,
    remote: bool,
}

impl Wrapper {
    const DEFAULT: Self = Self {
        programs: "",
        verbs: &[],
        valued: "",
        folder: "",
        code: "",
        operands: 0,
        joins: false,
        remote: false,
    };

    /// The wrapper's own options, wherever they are, with the command as the operands.
    fn parse(&self, given: &[String]) -> Option<Args> {
        let valued = format!("{} {} {}", self.valued, self.folder, self.code);
        let mut args = match self.verbs {
            [] => Args::leading(given, &valued),
            verbs => verbs.iter().find_map(|verb| self.after_verb(verb, given, &valued))?,
        };
        args.skip_operands(self.operands, &valued);
        Some(args)
    }

    /// The arguments without the words of `verb`, if that is the subcommand.
    fn after_verb(&self, verb: &str, given: &[String], valued: &str) -> Option<Args> {
        let mut args = Args::leading(given, valued);
        for word in verb.split(' ') {
            while args.operands.first()? != word {
                // A cloud's client has more options than a row lists, so this may be one's value.
                let before = given.iter().nth_back(args.operands.len())?;
                if !self.remote || !before.starts_with('-') || before.contains('=') {
                    return None;
                }
                args.skip_operands(1, valued);
            }
            args.skip_operands(1, valued);
        }
        Some(args)
    }
}

static WRAPPERS: &[Wrapper] = include!(concat!(env!("OUT_DIR"), "/wrapper.rs"));
static NEVER_WRAP: &str = include!(concat!(env!("OUT_DIR"), "/never-wrap.rs"));

pub(super) fn may_wrap(program: &str) -> bool {
    !is_listed(NEVER_WRAP, program)
}

/// Runs the command inside `call`. Returns whether that is a wrapper.
pub(super) fn unwrap(machine: &mut Machine<'_>, call: &Call<'_>) -> bool {
    let mut rows = WRAPPERS.iter().filter(|row| is_listed(row.programs, call.name));
    let Some((row, args)) = rows.find_map(|row| Some((row, row.parse(call.args)?))) else {
        return false;
    };
    let split = args
        .values("-S --split-string")
        .filter(|_| call.name == "env")
        .flat_map(str::split_whitespace);
    let argv: Vec<String> = split.map(str::to_owned).chain(args.operands.iter().cloned()).collect();
    // An option that the row does not list would hide the code after it.
    let anywhere = row.remote.then(|| Args::parse(call.args, row.code));
    let code = anywhere.as_ref().unwrap_or(&args).value(row.code);
    let run = |machine: &mut Machine<'_>| {
        if let Some(folder) = args.value(row.folder) {
            machine.state.cwd = machine.folder(folder);
        }
        let mut argv = &argv[..];
        // As in `sudo -s`, `pnpm exec -c` and `yarn exec`, which hand one string to a shell.
        let is_code = |argv: &[String]| {
            row.joins || call.name != "env" && matches!(argv, [only] if only.contains(' '))
        };
        while let [first, rest @ ..] = argv
            && !is_code(argv)
        {
            // As in `mise exec node@22 -- node`.
            let is_version = first.contains('@') && rest.iter().any(|arg| arg == "--");
            match first.split_once('=') {
                Some((name, value)) => machine.state.export(name, value),
                None if first == "--" || first == "-" || is_version => {}
                None => break,
            }
            argv = rest;
        }
        match (code, argv) {
            (Some(code), _) => shell::child(machine, Language::Bash, code, Vec::new()),
            (_, [first, ..]) if is_code(argv) && (row.joins || !machine.exists(first)) => {
                shell::child(machine, Language::Bash, &argv.join(" "), Vec::new());
            }
            (_, []) if call.name == "env" && !args.has("-i --help --version") => {
                machine.execute(&["printenv".into()]);
            }
            _ => machine.execute(argv),
        }
    };
    if row.remote {
        remote::with_input(machine, run)
    } else {
        machine.subshell(run)
    }
    true
}

fn with_code(machine: &mut Machine<'_>, call: &Call<'_>) {
    let args = Args::parse(call.args, "-c --command --run -u");
    match args.value("-c --command --run") {
        Some(code) => shell::child(machine, Language::Bash, code, Vec::new()),
        None if args.before_dashes.is_some() => {
            machine.subshell(|machine| machine.execute(&args.operands))
        }
        None => {}
    }
}

fn nix(machine: &mut Machine<'_>, call: &Call<'_>) {
    match call.args.iter().position(|arg| arg == "-c" || arg == "--command") {
        Some(at) => machine.subshell(|machine| machine.execute(&call.args[at + 1..])),
        None => match call.args {
            [verb, flake, args @ ..]
                if verb == "run"
                    && let Some((_, program)) = flake.split_once('#') =>
            {
                machine
                    .execute(&[&[program.to_owned()], args.get(1..).unwrap_or_default()].concat());
            }
            _ => machine.print(UNKNOWN),
        },
    }
}

fn each_code(machine: &mut Machine<'_>, call: &Call<'_>) {
    let hooks = "--prepare --setup --cleanup";
    let args = Args::parse(call.args, hooks);
    for code in args.values(hooks).chain(args.operands.iter().map(String::as_str)) {
        shell::child(machine, Language::Bash, code, Vec::new());
    }
}

/// What is typed into a pane is taken to reach a shell in this folder, and prints there.
fn tmux(machine: &mut Machine<'_>, call: &Call<'_>) {
    let mut args = Args::leading(call.args, "-L -S -f");
    let starts = "new new-session new-window neww split-window splitw send send-keys run-shell";
    if args.shift().is_some_and(|verb| is_listed(starts, &verb)) {
        let mut words = Args::leading(&args.operands, "-s -t -n -c -x -y -e").operands;
        words.retain(|word| word != "Enter" && word != "C-m");
        machine
            .capture(|machine| shell::child(machine, Language::Bash, &words.join(" "), Vec::new()));
    }
    machine.print(UNKNOWN);
}

fn from_input(machine: &mut Machine<'_>, _: &Call<'_>) {
    machine.execute(&["sh".to_owned()]);
}
