//! Programs that run another, named in their arguments.

use super::{Args, Call, Program, is_listed, shell};
use crate::Language;
use crate::machine::{Machine, UNKNOWN};

pub(super) const PROGRAMS: &[Program] = &[
    ("su runuser script nix-shell", with_code),
    ("nix", nix),
    ("watch", watch),
    ("hyperfine concurrently", each_code),
    ("tmux", tmux),
    ("at batch", from_input),
];

/// The wrapper's names, its subcommands, its options that take a value, and how many operands of
/// its own come before the command.
const WRAPPERS: &[(&str, &str, &str, usize)] = &[
    ("sudo doas pkexec", "", "-u --user -g --group -h -p -C -D --chdir -R -T -U -r -t", 0),
    ("env genv cross-env", "", "-u --unset -C --chdir -S --split-string -P", 0),
    ("timeout gtimeout", "", "-s --signal -k --kill-after", 1),
    ("nice ionice", "", "-n --adjustment -c --class", 0),
    ("stdbuf", "", "-i -o -e", 0),
    ("time", "", "-f --format -o --output", 0),
    ("exec", "", "-a", 0),
    ("nohup setsid command builtin busybox toybox caffeinate unbuffer chronic noglob", "", "", 0),
    ("strace ltrace xvfb-run", "", "-o -e -p -s", 0),
    ("flock taskset chrt", "", "-w --timeout -E", 1),
    ("npx bunx pnpx uvx", "", "-p --package --from --with", 0),
    ("shx corepack fakeroot valgrind setpriv unshare firejail systemd-run entr", "", "", 0),
    ("sshpass", "", "-p -f -d", 0),
    ("gosu su-exec chroot faketime", "", "", 1),
    ("screen", "", "-S -c -t", 0),
    ("proxychains proxychains4 torsocks dbus-run-session arch winpty", "", "", 0),
    ("devbox devenv flox", "run shell activate", "-c --config -d", 0),
    ("asdf rbenv pyenv nodenv fnm composer lerna", "exec", "--using --scope", 0),
    ("volta", "run", "--node", 0),
    ("aws-vault", "exec", "", 1),
    ("npm pnpm yarn bun", "exec dlx x", "-p --package -C --dir --filter -F -w --workspace", 0),
    (
        "uv poetry pipenv pdm pipx hatch rye pixi",
        "run",
        "--with --python -p --env-file --project --directory --group --extra",
        0,
    ),
    ("conda mamba micromamba", "run", "-n --name -p --prefix", 0),
    ("bundle", "exec", "", 0),
    ("direnv", "exec", "", 1),
    ("mise rtx", "exec x", "-C --cd", 0),
    ("op doppler infisical dotenvx railway", "run", "--env-file -f -c -p", 0),
    ("dotenv", "", "-e -f -v -c", 0),
];

/// Runs the command inside `call`, if that is a wrapper.
pub(super) fn unwrap(machine: &mut Machine<'_>, call: &Call<'_>) -> bool {
    let Some(&(_, verbs, valued, own)) = WRAPPERS.iter().find(|row| is_listed(row.0, call.name))
    else {
        return false;
    };
    let mut args = Args::leading(call.args, valued);
    let folder = args.value("-C -D --chdir --dir --directory --cd").map(str::to_owned);
    if !verbs.is_empty() {
        if !args.shift().is_some_and(|verb| is_listed(verbs, &verb)) {
            return false;
        }
        args = Args::leading(&args.operands, valued);
    }
    let split = args
        .values("-S --split-string")
        .filter(|_| call.name.ends_with("env"))
        .flat_map(str::split_whitespace)
        .map(str::to_owned);
    let argv: Vec<String> = split.chain(args.operands.iter().skip(own).cloned()).collect();
    machine.subshell(|machine| {
        if let Some(folder) = folder {
            machine.state.cwd = machine.folder(&folder);
        }
        let mut argv = &argv[..];
        while let [first, rest @ ..] = argv {
            match first.split_once('=') {
                Some((name, value)) => machine.state.export(name, value),
                // `mise exec node@22 -- node`
                None if first == "--"
                    || first == "-"
                    || first.contains('@') && rest.iter().any(|arg| arg == "--") => {}
                None => break,
            }
            argv = rest;
        }
        match argv {
            [] if call.name == "env" && !args.has("-i --help --version") => {
                machine.execute(&["printenv".into()])
            }
            [option, code] if option == "-c" => {
                shell::child(machine, Language::Bash, code, Vec::new())
            }
            [code] if matches!(call.name, "npx" | "npm" | "pnpm") && args.has("-c --call") => {
                shell::child(machine, Language::Bash, code, Vec::new())
            }
            _ => machine.execute(argv),
        }
    });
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
        None => machine.print(UNKNOWN),
    }
}

fn watch(machine: &mut Machine<'_>, call: &Call<'_>) {
    let code = Args::leading(call.args, "-n --interval").operands.join(" ");
    shell::child(machine, Language::Bash, &code, Vec::new());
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
