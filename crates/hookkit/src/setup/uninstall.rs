//! `hookkit uninstall`: takes hooks out of a settings file, and nothing else with them.

use std::process::ExitCode;

use hookkit_settings::{CLAUDE, Draft, Origin, Scope, Survey};

use super::{HostArg, ScopeArg, Selection, Target, command_line, diff, runs};
use crate::screen::{say, short};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    scope: ScopeArg,
    #[command(flatten)]
    host: HostArg,
    /// Show the change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let Target { file, project, .. } = Target::new(args.host.host, args.scope.or(Scope::User))?;
    let hooks = args.selection.hooks();
    let mut removed = Vec::new();
    let remove = |draft: &mut Draft| {
        for hook in &hooks {
            removed.extend(draft.set(runs(hook), &[])?.then_some(hook.name));
        }
        Ok(())
    };
    if args.dry_run {
        diff::show(&file, &file.preview(remove)?);
        return Ok(ExitCode::SUCCESS);
    }
    if file.path.exists() {
        file.edit(remove)?;
    }
    match removed.as_slice() {
        [] => say!("Nothing to remove from {}.", short(&file.path)),
        names => say!("Removed {} from {}.", names.join(", "), short(&file.path)),
    }
    for source in &Survey::take(file.host, &project).sources {
        for hook in hooks.iter().filter(|hook| source.contents.handlers.iter().any(runs(hook))) {
            let remedy = match source.origin {
                Origin::Own(scope) => command_line("uninstall", hook, file.host, scope),
                Origin::Borrowed(scope) => command_line("uninstall", hook, &CLAUDE, scope),
                _ => source.origin.to_string(),
            };
            say!("note: {} is still in {} ({remedy})", hook.name, short(&source.path));
        }
    }
    Ok(ExitCode::SUCCESS)
}
