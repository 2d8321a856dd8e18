//! Database clients, whose arguments and input are queries.

use super::{Args, Call, is_listed};
use crate::machine::{Machine, is_known, reported};
use crate::{Action, Database};

/// A row of `databases.toml`, which explains the fields.
pub(super) struct Client {
    programs: &'static str,
    in_file: bool,
    in_words: bool,
}

static CLIENTS: &[Client] = include!(concat!(env!("OUT_DIR"), "/client.rs"));

impl Client {
    const DEFAULT: Self = Self { programs: "", in_file: false, in_words: false };

    pub(super) fn named(program: &str) -> Option<&'static Self> {
        CLIENTS.iter().find(|row| is_listed(row.programs, program))
    }
}

/// Reports what a client reads from its arguments, from stdin and from the files that it runs.
pub(super) fn report_queries(machine: &mut Machine<'_>, call: &Call<'_>) {
    let is_dry = |arg: &String| matches!(arg.as_str(), "--help" | "--dry-run" | "--dry_run");
    let client = Client::named(call.name).filter(|_| !call.args.iter().any(is_dry));
    let Some(client) = client else { return };
    let database = match client.in_file {
        true => in_file(machine, first_operand(call.args).unwrap_or(":memory:")),
        false => Database::Server,
    };
    let args = Args::parse(call.args, "-f --file -i");
    let dot_reads = call.args.iter().filter_map(|arg| arg.strip_prefix(".read "));
    let files = args.values("-f --file -i").chain(dot_reads);
    let input = files.map(|path| machine.read(path) + "\n").collect::<String>() + &machine.stdin;
    let args = if client.in_words { &[] } else { call.args };
    for text in args.iter().map(|arg| without_option(arg)).chain([input.as_str()]) {
        let text = reported(&machine.spelled_out(text));
        if text.contains([' ', '\n', '(']) && text.contains(char::is_alphabetic) {
            machine.emit(Action::Sql { database: database.clone(), text });
        }
    }
}

/// SQLite's long options have one dash.
fn first_operand(args: &[String]) -> Option<&str> {
    let valued = "-cmd -init -separator -newline -nullvalue -vfs -maxsize -mmap -nonce -c -s";
    let is_operand =
        |&at: &usize| !args[at].starts_with('-') && (at == 0 || !is_listed(valued, &args[at - 1]));
    (0..args.len()).find(is_operand).map(|at| args[at].as_str())
}

/// The query in `--command=...` or `-c...`.
fn without_option(arg: &str) -> &str {
    match arg.strip_prefix("--").and_then(|option| option.split_once('=')) {
        Some((name, query)) if !name.contains([' ', '\n']) => query,
        _ => arg.strip_prefix("-e").or(arg.strip_prefix("-c")).unwrap_or(arg),
    }
}

/// The database at `path`, which may be `:memory:` or a server's address.
pub(super) fn in_file(machine: &mut Machine<'_>, path: &str) -> Database {
    match path {
        "" | ":memory:" => Database::Memory,
        _ if !is_known(&machine.absolute(path)) || path.contains("://") => Database::Server,
        _ => machine.targets(path).pop().map_or(Database::Server, Database::File),
    }
}
