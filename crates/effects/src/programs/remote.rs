//! Programs that run a command on another machine or in a container, and that a row of
//! `wrappers.toml` cannot describe.

use std::mem::take;

use super::database::Client;
use super::{Args, Call, Program, filter, network};
use crate::Language;
use crate::machine::{Machine, UNKNOWN};

pub(super) const PROGRAMS: &[Program] = &[
    ("ssh", ssh),
    ("docker podman nerdctl docker-compose podman-compose", docker),
    ("ansible", ansible),
];

const CONFIG_PARTS: &str = "-q --quiet --services --volumes --images --profiles --no-interpolate";
const DOCKER_VALUED: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount --name -p --publish \
    --network --net --entrypoint --platform --volumes-from -l --label -m --index";

fn ssh(machine: &mut Machine<'_>, call: &Call<'_>) {
    let valued = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";
    let mut args = Args::leading(call.args, valued);
    args.shift();
    // Options may follow the host too.
    let command = Args::leading(&args.operands, valued).operands.join(" ");
    with_input(machine, |there| {
        let code = if command.is_empty() { take(&mut there.stdin) } else { command };
        there.run_code(Language::Bash, &code);
    });
}

fn docker(machine: &mut Machine<'_>, call: &Call<'_>) {
    let global = "-H --host -c --context -f --file -p --project-name --profile --env-file --project-directory";
    let mut args = Args::leading(call.args, global);
    let mut in_compose = call.name.ends_with("compose");
    let mut verb = args.shift().unwrap_or_default();
    if verb == "compose" || verb == "container" {
        in_compose = verb == "compose";
        args = Args::leading(&args.operands, global);
        verb = args.shift().unwrap_or_default();
    }
    let mut args = Args::leading(&args.operands, DOCKER_VALUED);
    let subject = args.shift().unwrap_or_default();
    // A new container with nothing mounted has nothing to lose.
    let lasts = in_compose || args.has_exactly("-v --volume --mount --volumes-from");
    let queries = args.operands.first().is_some_and(|name| Client::named(name).is_some());
    let shows_given = args.has_exactly("--env-file")
        && args.operands.iter().any(|word| word == "env" || word == "printenv");
    if verb == "exec" || verb == "run" && (lasts || queries || shows_given) {
        with_input(machine, |there| there.execute(&args.operands));
    } else if in_compose && verb == "config" && machine.exists(".env") && !args.has(CONFIG_PARTS) {
        // It prints the file with the values of `.env` filled in.
        let values = machine.read(".env");
        filter::print_derived(machine, &values);
    } else if verb == "cp" && !subject.contains(':') {
        network::upload(machine, &subject);
    } else {
        machine.print(UNKNOWN);
    }
}

fn ansible(machine: &mut Machine<'_>, call: &Call<'_>) {
    let args = Args::parse(call.args, "-m --module-name -a --args");
    let runs = args
        .value("-m --module-name")
        .is_none_or(|module| ["shell", "command", "raw"].iter().any(|name| module.ends_with(name)));
    match args.value("-a --args").filter(|_| runs && !args.has("-C --check")) {
        Some(code) => machine.remotely(|there| there.run_code(Language::Bash, code)),
        None => machine.print(UNKNOWN),
    }
}

/// Runs `work` elsewhere, with the text of any local file that is piped to it.
pub(super) fn with_input(machine: &mut Machine<'_>, work: impl FnOnce(&mut Machine<'_>)) {
    let input = take(&mut machine.stdin);
    let input = machine.spelled_out(&input);
    machine.feed(input, |machine| machine.remotely(work));
}
