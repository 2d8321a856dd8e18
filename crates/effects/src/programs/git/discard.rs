//! Git subcommands that throw away changes in the work tree.

use super::{pathspecs, report};
use crate::machine::{Machine, UNKNOWN, is_known, starred};
use crate::programs::{Args, shell};
use crate::{GitOp, Language, Unstaged};

fn discard(machine: &mut Machine<'_>, paths: &[String], source: Option<&str>, unstaged: Unstaged) {
    let pathspecs = pathspecs(machine, paths);
    if paths.is_empty() || !pathspecs.is_empty() {
        report(machine, GitOp::Discard { pathspecs, source: source.map(starred), unstaged });
    }
}

/// The operands; with `--pathspec-from-file`, they could be anything.
fn operands(args: &Args) -> Vec<String> {
    let mut operands = args.operands.clone();
    operands.extend(args.has_exactly("--pathspec-from-file").then(|| UNKNOWN.to_owned()));
    operands
}

pub(super) fn reset(machine: &mut Machine<'_>, args: &[String]) {
    let args = Args::parse(args, "");
    let source = args.operands.first().map_or("HEAD", |commit| commit);
    if args.has("--hard") {
        discard(machine, &[], Some(source), Unstaged::Lost);
    } else if args.has("--merge") {
        discard(machine, &[], Some(source), Unstaged::Kept);
    } else {
        // What has just been committed may be uncommitted again.
        machine.state.kept.clear();
    }
}

pub(super) fn checkout(machine: &mut Machine<'_>, args: &[String]) {
    let args = Args::parse(args, "-b -B --orphan --conflict --pathspec-from-file");
    let operands = operands(&args);
    let is_path = |first: &String| {
        let is_glob = machine
            .holes_in(first)
            .iter()
            .any(|hole| matches!(hole.origin, crate::machine::Origin::Listing(_)));
        is_glob
            || first.contains('*')
            || first.starts_with(':')
            || is_known(first) && machine.exists(first)
    };
    let commits = args
        .before_dashes
        .unwrap_or_else(|| usize::from(operands.first().is_some_and(|first| !is_path(first))));
    let (commit, paths) = operands.split_at(commits.min(1));
    let commit = commit.first().map(String::as_str);
    if args.has("--ours --theirs -p --patch") {
        // These settle a conflict, or wait for a person.
    } else if !paths.is_empty() && !args.has("-b -B --orphan") {
        discard(machine, paths, commit, Unstaged::Lost);
    } else if args.has("-f --force") {
        discard(machine, &[], commit.or(Some("HEAD")), Unstaged::Lost);
    }
}

pub(super) fn switch(machine: &mut Machine<'_>, args: &[String]) {
    let args = Args::parse(args, "-c -C --create --force-create --orphan");
    if args.has("-f --discard-changes") || args.has_exactly("--force") {
        discard(
            machine,
            &[],
            Some(args.operands.first().map_or("HEAD", |branch| branch)),
            Unstaged::Lost,
        );
    }
}

pub(super) fn restore(machine: &mut Machine<'_>, args: &[String]) {
    let args = Args::parse(args, "-s --source --conflict --pathspec-from-file");
    let (staged, paths) = (args.has("-S --staged"), operands(&args));
    if (!staged || args.has("-W --worktree"))
        && !paths.is_empty()
        && !args.has("--ours --theirs -p --patch")
    {
        discard(
            machine,
            &paths,
            args.value("-s --source").or(staged.then_some("HEAD")),
            Unstaged::Lost,
        );
    }
}

pub(super) fn remove(machine: &mut Machine<'_>, args: &[String]) {
    let args = Args::parse(args, "--pathspec-from-file");
    let paths = operands(&args);
    if args.has("-n --dry-run --cached") || paths.is_empty() {
        return;
    }
    // Without force, git itself refuses to remove a changed file.
    if args.has("-f --force") {
        discard(machine, &paths, Some("HEAD"), Unstaged::Lost);
    }
    machine.state.ignores_gone |=
        paths.iter().any(|path| path == "." || path.ends_with(".gitignore"));
}

pub(super) fn clean(machine: &mut Machine<'_>, args: &[String]) {
    let args = Args::parse(args, "-e --exclude");
    if args.has("-n --dry-run -i --interactive") {
        return;
    }
    let mut options: Vec<String> = args.given("-d -x -X -f").map(|given| given.0.clone()).collect();
    options.extend(args.has("--force").then(|| "-f".to_owned()));
    options.extend(
        args.values("-e --exclude").map(|pattern| format!("--exclude={}", starred(pattern))),
    );
    if machine.state.ignores_gone && !args.has("-X") {
        options.push("-x".into());
    }
    let pathspecs = pathspecs(machine, &args.operands);
    report(machine, GitOp::Clean { options, pathspecs });
}

pub(super) fn plumbing(machine: &mut Machine<'_>, args: &[String]) {
    let args = Args::parse(args, "--prefix");
    if args.has("--reset") && args.has("-u") {
        discard(machine, &[], Some("HEAD"), Unstaged::Lost);
    } else if args.has("-f --force") && !args.has("--prefix") {
        discard(machine, &args.operands, None, Unstaged::Lost);
    }
}

pub(super) fn submodule(machine: &mut Machine<'_>, args: &[String]) {
    let mut args = Args::leading(args, "");
    let verb = args.shift().unwrap_or_default();
    let args = if verb == "foreach" {
        Args::leading(&args.operands, "")
    } else {
        Args::parse(&args.operands, "")
    };
    let code = match verb.as_str() {
        "foreach" => args.operands.join(" "),
        "deinit" if args.has("-f --force") => "git reset --hard; git clean -fdx".to_owned(),
        "update" if args.has("-f --force") => "git reset --hard".to_owned(),
        _ => return,
    };
    let listed = machine.text_of(".gitmodules").unwrap_or_default();
    let folders = listed
        .lines()
        .filter_map(|line| line.trim().strip_prefix("path")?.trim().strip_prefix('='));
    let is_chosen = |folder: &&str| {
        let names = |path: &String| path == "." || folder.starts_with(path.trim_end_matches('/'));
        verb == "foreach" || args.operands.is_empty() || args.operands.iter().any(names)
    };
    for folder in folders.map(str::trim).filter(is_chosen) {
        let folder = machine.folder(folder);
        machine
            .in_folder(folder, |machine| shell::child(machine, Language::Bash, &code, Vec::new()));
    }
}
