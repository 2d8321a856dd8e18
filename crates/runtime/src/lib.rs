//! What each of hookkit's hooks declares once, and the `main` that runs it.
//!
//! Install, list, doctor, init and the config schema all derive from a hook's [`Manifest`].

mod choices;
pub mod config;
mod context;
pub mod env_file;
mod install_route;
pub mod log;
mod manifest;
mod notices;
mod secrets;
pub mod session;
mod trigger;

use std::io::Write;
use std::process::ExitCode;

use crate::config::Table;
use crate::log::Log;
use hookkit_protocol::{Input, Reply, Role};
use serde_json::Value;

pub use choices::Choices;
pub use context::Context;
pub use install_route::InstallRoute;
pub use manifest::Manifest;
pub use trigger::Trigger;

/// The session id of a canary. A hook that gets it leaves no trace.
pub const CANARY_SESSION: &str = "hookkit-canary";

/// The session id of `hookkit run`. A hook does its real work, but has not fired in a real host.
pub const REHEARSAL_SESSION: &str = "hookkit-run";

/// Something that keeps a hook from working as its user expects.
#[derive(Clone, Debug)]
pub struct Concern {
    /// A stable name for the kind, such as `dotenv-order`.
    pub code: &'static str,
    /// What is wrong.
    pub problem: String,
    /// What follows from it.
    pub effect: String,
    /// What to do.
    pub fix: String,
}

/// A hook.
pub trait Hook {
    /// What it handles: one event's type, or [`Event`](hookkit_protocol::Event).
    type Event: Input;
    /// Its config table, whose name is also the hook's.
    type Config: Table;

    /// One line on what it does, which starts with a verb in the third person.
    const SUMMARY: &'static str;
    /// Whether its own failure blocks.
    const ROLE: Role;
    /// The events that it is installed for.
    const TRIGGERS: &'static [Trigger];
    /// Whether it works through `CLAUDE_ENV_FILE`, which most hosts lack.
    const NEEDS_ENV_FILE: bool = false;
    /// The hook that catches what this one cannot foresee. Installing this one alone mentions it.
    const COMPANION: Option<&'static str> = None;
    /// Whether it is a matter of personal taste, which `init` keeps out of shared settings.
    const IS_PERSONAL: bool = false;

    /// Answers one event.
    fn handle(event: Self::Event, context: &Context) -> anyhow::Result<Reply<Self::Event>>;

    /// For a guard, a tool's name and an input that it denies under any config.
    fn canary() -> Option<(&'static str, Value)> {
        None
    }

    /// What it would do in this project, in a few words; `None` if it would have nothing to do.
    fn describe(_context: &Context) -> anyhow::Result<Option<String>> {
        Ok(Some(Self::SUMMARY.to_owned()))
    }

    /// What doctor is to warn of in this project.
    fn check(_context: &Context) -> Vec<Concern> {
        Vec::new()
    }

    /// Runs in place of [`Hook::handle`] when there are arguments, and returns what to print.
    fn command(args: &[String], _context: &Context) -> anyhow::Result<String> {
        anyhow::bail!("unknown argument `{}`; try --help", args.join(" "))
    }
}

/// The whole of a hook's binary. It reads only its own table of the config, and warns of any that
/// is not among `tables`, which are separated by spaces.
pub fn main<H: Hook>(tables: &str) -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).map(|arg| arg.display().to_string()).collect();
    if args.is_empty() {
        return hookkit_protocol::serve(H::ROLE, |event| serve::<H>(event, tables));
    }
    match command::<H>(&args).and_then(|text| Ok(std::io::stdout().write_all(text.as_bytes())?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("hookkit-{}: {error:#}", H::Config::NAME);
            ExitCode::FAILURE
        }
    }
}

fn serve<H: Hook>(event: H::Event, tables: &str) -> anyhow::Result<Reply<H::Event>> {
    let name = H::Config::NAME;
    let context = Context::of_session(name, event.session());
    if context.is_canary() && H::ROLE == Role::Helper {
        context.config::<H::Config>()?;
        return Ok(Reply::pass().message(manifest::ready(name)));
    }
    if context.is_real() {
        // A home that cannot be written to must not change the answer.
        let _ = Log::open().and_then(|log| log.mark_fired(name, context.session_project()));
    }
    if H::ROLE == Role::Helper && Choices::read(context.session_project()).disabled.contains(name) {
        return Ok(Reply::pass());
    }
    let reply = H::handle(event, &context).map_err(|error| {
        context.record("failed", "", &format!("{error:#}"), "");
        error.context(format!("hookkit-{name}"))
    })?;
    let config = context.files_if_read().filter(|_| !context.is_canary());
    let notices = config.map(|config| notices::about::<H::Config>(config, &context, tables));
    Ok(notices.into_iter().flatten().fold(reply, Reply::message))
}

fn command<H: Hook>(args: &[String]) -> anyhow::Result<String> {
    let name = H::Config::NAME;
    match args[0].as_str() {
        "-V" | "--version" => Ok(format!("hookkit-{name} {}\n", env!("CARGO_PKG_VERSION"))),
        "-h" | "--help" => Ok(format!(
            "{}.\n\nAn agent runs this with an event on stdin. Set it up with: hookkit install {name}\n",
            H::SUMMARY
        )),
        _ => H::command(args, &Context::new(name, std::env::current_dir()?)),
    }
}
