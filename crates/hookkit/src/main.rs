//! The `hookkit` command: its list of subcommands, and the one place that reports an error.
#![expect(clippy::print_stdout, reason = "this is a command for people, and not a hook")]

mod hooks;
mod undo;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the hooks
    List,
    /// Bring back what was deleted, reverted or overwritten
    Undo(undo::Args),
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Undo(args) => undo::run(&args),
        Command::List => {
            hooks::ALL.iter().for_each(|hook| println!("{:16}{}", hook.name, hook.summary));
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // clap would exit with 2, which blocks if someone has registered this program as a hook.
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    run(cli.command).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
