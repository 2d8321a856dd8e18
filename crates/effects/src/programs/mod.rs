//! What programs do with their arguments. Each module has a table of the programs that it knows.

mod archive;
mod args;
mod copy;
mod delete;
mod filter;
mod find;
mod git;
mod grep;
mod inline;
mod network;
mod packages;
mod print;
mod remote;
mod shell;
mod windows;
mod wrapper;
mod xargs;

use crate::machine::{Machine, Origin, Status, UNKNOWN, is_known, starred};
use crate::{Action, command_matches};
pub(crate) use args::Args;
pub(crate) use copy::Transfer;
pub(crate) use print::unescape;
pub use remote::DATABASE_CLIENTS;

/// One run of a program.
pub(crate) struct Call<'a> {
    /// In lower case, without its folder or extension.
    pub name: &'a str,
    pub args: &'a [String],
}

/// Names, separated by spaces, and what those programs do.
type Program = (&'static str, fn(&mut Machine<'_>, &Call<'_>));

const TABLES: &[&[Program]] = &[
    git::PROGRAMS,
    print::PROGRAMS,
    filter::PROGRAMS,
    grep::PROGRAMS,
    find::PROGRAMS,
    delete::PROGRAMS,
    copy::PROGRAMS,
    archive::PROGRAMS,
    network::PROGRAMS,
    shell::PROGRAMS,
    xargs::PROGRAMS,
    packages::PROGRAMS,
    remote::PROGRAMS,
    inline::PROGRAMS,
    wrapper::PROGRAMS,
    windows::PROGRAMS,
];

/// Commands that print a credential, as patterns for [`command_matches`].
const CREDENTIALS: &[&str] = &[
    "gh auth token",
    "gh auth status -t|--show-token",
    "git credential fill",
    "gcloud auth ... print-access-token|print-identity-token",
    "gcloud secrets versions access",
    "aws configure export-credentials",
    "aws configure get *secret*|*token*",
    "aws secretsmanager get-secret-value",
    "aws ecr get-login-password",
    "az account get-access-token",
    "security find-generic-password|find-internet-password -w|-g",
    "kubectl config view --raw",
    "docker|podman ... inspect ... *.Config.Env*",
    "npm config get *_auth*",
    "heroku auth:token|config|config:get",
    "op read",
    "dotenv -p",
    "dotenv|dotenvx list|get",
    "ps eww|auxe|auxew*|auxww*e|axe|axew*",
    "aws ssm get-parameter* --with-decryption",
    "aws sts get-session-token|assume-role",
    "az keyvault secret show",
    "vault kv get",
    "vault print token",
    "doppler secrets get|download",
    "kubectl|oc get secret|secrets|secret/* ... yaml|json|*.data*",
    "kubectl|oc get secret|secrets|secret/* -o|--output|-oyaml|-ojson|-ojsonpath|--template \
     !name|wide|-o=name|--output=name",
    "terraform|tofu output *password*|*secret*|*token*|*_key",
    "netlify env:get",
    "glab auth status -t|--show-token",
    "secret-tool lookup",
    "gpg --export-secret-keys",
    "direnv export|dump",
    "hookkit-env-reload --export",
];

/// Programs that print nothing.
const QUIET: &[&str] = &["sleep", "chown", "kill", "sync"];

impl Machine<'_> {
    /// Runs a program.
    pub(crate) fn execute(&mut self, argv: &[String]) {
        self.state.status = Status::Either;
        let Some((path, args)) = argv.split_first() else { return };
        let name = program_name(path);
        if !is_known(&name) {
            // It may be a shell, as `$SHELL` is, or empty or a wrapper, as `$SUDO` is.
            self.print(UNKNOWN);
            let shell = args.first().filter(|first| *first == "-c").map(|_| "sh".to_owned());
            return self.nested(|machine| machine.execute(&[shell.as_slice(), args].concat()));
        }
        let call = Call { name: &name, args };
        self.announce(&call);
        if CREDENTIALS.iter().any(|pattern| command_matches(pattern, &name, args)) {
            let credential = self.hole(Origin::Credential);
            return self.print(&credential);
        }
        let mut programs = TABLES.iter().copied().flatten();
        let known = programs.find(|(names, _)| is_listed(names, &name));
        self.nested(|machine| match known {
            _ if wrapper::unwrap(machine, &call) => {}
            Some((_, program)) => program(machine, &call),
            None if machine.run_batch_file(path, args) => {}
            None if path.contains('/') && machine.run_file(path, args) => {}
            None if let Some(original) = machine.original_of(path) => {
                machine.execute(&[&[original], args].concat());
            }
            None if QUIET.contains(&call.name) => {}
            None => machine.print(UNKNOWN),
        });
    }

    fn announce(&mut self, call: &Call<'_>) {
        let input = if DATABASE_CLIENTS.contains(&call.name) {
            remote::queries(self, call)
        } else {
            String::new()
        };
        let args = call.args.iter().map(|arg| starred(arg)).collect();
        self.spend(call.args.len(), 0);
        self.emit(Action::Run { program: call.name.to_owned(), args, input: starred(&input) });
    }
}

/// Whether `name` is among those in `list`, which are separated by spaces.
pub(crate) fn is_listed(list: &str, name: &str) -> bool {
    // The first test is by far the quicker, and settles most rows of a table.
    list.contains(name) && list.split(' ').any(|entry| entry == name)
}

/// `/usr/bin/Python3.12.exe` is `python`, `mkfs.ext4` is `mkfs`, and `rimraf@5` is `rimraf`.
pub(crate) fn program_name(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    let file = file.split('@').next().unwrap_or_default();
    let name =
        [".exe", ".cmd", ".com"].iter().find_map(|end| file.strip_suffix(end)).unwrap_or(file);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        versioned @ ("python" | "pypy" | "ruby" | "perl" | "php") => versioned,
        _ if name.starts_with("mkfs.") => "mkfs",
        _ => name,
    }
    .to_owned()
}
