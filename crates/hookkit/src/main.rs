//! The `hookkit` command: its list of subcommands, and the one place that reports an error.

mod completions;
mod hooks;
mod new;
mod screen;
mod setup;
mod undo;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Add hooks to an agent's settings, and check that they start
    Install(setup::install::Args),
    /// Take hooks out of an agent's settings
    Uninstall(setup::uninstall::Args),
    /// Show the hooks, and where each is installed
    List(setup::list::Args),
    /// Bring back what was deleted, reverted or overwritten
    Undo(undo::Args),
    /// Write a hook of your own from a template, and register it
    New(new::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Install(args) => setup::install::run(&args),
        Command::Uninstall(args) => setup::uninstall::run(&args),
        Command::List(args) => setup::list::run(&args),
        Command::Undo(args) => undo::run(&args),
        Command::New(args) => new::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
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
