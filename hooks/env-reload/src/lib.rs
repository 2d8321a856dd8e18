//! Gives each of the agent's shell commands the environment of the folder that it runs in.
//!
//! The host pastes `CLAUDE_ENV_FILE` in front of every command, where anyone can see it in `ps`,
//! and does not wait for the hooks that would refresh it. So the file gets one fixed line, which
//! asks this program for the environment each time.

mod confirm;
mod loader;
mod naming;
mod outranking;

use anyhow::bail;
use hookkit_project::env::Settings;
use hookkit_protocol::{Event, Reply, Role};
use hookkit_runtime::session::is_first;
use hookkit_runtime::{Concern, Context, Hook, Trigger};

pub use hookkit_project::env::DotenvName;
pub use naming::name_dotenv;

/// How many names the model is told.
const NAMES_SHOWN: usize = 40;

/// The hook.
pub struct EnvReload;

impl Hook for EnvReload {
    type Event = Event;
    type Config = Settings;

    const SUMMARY: &'static str = "Loads direnv, mise and dotenv files for each shell command";
    const ROLE: Role = Role::Helper;
    const NEEDS_ENV_FILE: bool = true;
    const TRIGGERS: &'static [Trigger] = &[Trigger::on("SessionStart")];

    fn handle(event: Event, context: &Context) -> anyhow::Result<Reply<Event>> {
        let Some(file) = hookkit_runtime::env_file::path() else {
            bail!("nothing is loaded, as this host gave {} no CLAUDE_ENV_FILE", event.name());
        };
        loader::install(&file, context)?;
        let Event::SessionStart(start) = &event else { return Ok(Reply::pass()) };

        let environment = confirm::load(context)?;
        let mut reply = Reply::pass();
        let problems = unheard(&environment.problems, context);
        let mut told = problems.clone();
        let mut names = Vec::from_iter(environment.names());
        if !names.is_empty() && is_first(context, (&names, start.source.as_str())) {
            let more = names.len().saturating_sub(NAMES_SHOWN);
            names.truncate(NAMES_SHOWN);
            let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
            let names = names.join(", ") + &rest;
            context.record("loaded", &names, "", "");
            told += &format!("env-reload: shell commands in this folder already have {names}.");
        }
        if !problems.is_empty() {
            reply = reply.message(problems.trim_end());
        }
        Ok(start.answer(if told.is_empty() { reply } else { reply.context(told) }))
    }

    fn command(args: &[String], context: &Context) -> anyhow::Result<String> {
        match args {
            [flag] if flag == loader::FLAG => export(context),
            [flag] if flag == "--names" => {
                let environment = confirm::load(context)?;
                environment.problems.iter().for_each(|problem| eprintln!("{problem}"));
                Ok(environment.names().flat_map(|name| [name, "\n"]).collect())
            }
            _ => bail!(
                "unknown argument `{}`; `--names` lists what this folder loads",
                args.join(" ")
            ),
        }
    }

    fn describe(context: &Context) -> anyhow::Result<Option<String>> {
        let sources = context.config::<Settings>()?.sources(&context.project);
        Ok((!sources.is_empty()).then(|| format!("Loads {}", sources.join(", "))))
    }

    fn check(context: &Context) -> Vec<Concern> {
        let Ok(settings) = context.config::<Settings>() else { return Vec::new() };
        let mut concerns = confirm::concerns(&settings, context);
        concerns.extend(outranking::concerns(&settings, &context.project));
        concerns
    }
}

/// The script that the loader line evaluates. What goes to stderr lands in the command's output.
fn export(context: &Context) -> anyhow::Result<String> {
    if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        bail!("this would print secrets; `--names` lists what this folder loads");
    }
    let (script, problems) = match confirm::load(context) {
        Ok(environment) => (loader::script(&environment), environment.problems),
        Err(error) => (String::new(), vec![format!("nothing is loaded: {error}")]),
    };
    let session = std::env::var("CLAUDE_CODE_SESSION_ID").unwrap_or_default();
    eprint!("{}", unheard(&problems, &context.clone().in_session(session)));
    Ok(script)
}

/// The problems that this session has not heard of, a line each.
fn unheard(problems: &[String], context: &Context) -> String {
    let mut lines = String::new();
    for problem in problems.iter().filter(|problem| is_first(context, problem)) {
        context.record("skipped", "", problem, "");
        lines += &format!("env-reload: {problem}\n");
    }
    lines
}
