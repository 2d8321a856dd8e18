//! Faults of hookkit's own config: mistakes, settings with no effect, and what trust changes.

use hookkit_hosts::Survey;
use hookkit_runtime::config::{self, Config};
use hookkit_runtime::{Choices, Context, Manifest};

use super::finding::Finding;
use super::finding::Severity::{self, Error, Note, Warning};
use crate::hooks;
use crate::setup::runs;

pub fn check(survey: &Survey) -> Vec<Finding> {
    let project = hookkit_system::project_root(&survey.project);
    let files = Config::of_session(survey.host, &survey.project, project);
    let mut errors = match &files {
        Ok(files) => crate::config::tables(files).filter_map(|(_, values)| values.err()).collect(),
        Err(error) => vec![error.clone()],
    };
    errors.dedup();
    let effect = "a guard that reads it blocks every call, and other hooks do nothing";
    let mut findings = placed(errors, Error, "config", effect);
    let Ok(files) = files else { return findings };

    let upgrades = Vec::from_iter(files.files().filter_map(config::File::needs_upgrade));
    let mut idle = files.unknown(&Vec::from_iter(env!("HOOKKIT_TABLES").split(' ')));
    idle.retain(|warning| !upgrades.contains(warning));
    idle.extend(hooks::ALL.iter().flat_map(|hook| (hook.warnings)(&files)));
    findings.extend(placed(idle, Warning, "config-no-effect", "the setting does nothing"));
    let upgrades = placed(upgrades, Error, "min-version", "newer protections are not in force");
    findings.extend(
        upgrades.into_iter().map(|found| Finding { fix: "upgrade hookkit".into(), ..found }),
    );

    let disabled = Choices::read(project).disabled;
    let is_installed = |hook: &&Manifest| survey.in_force().any(|(_, handler)| runs(hook)(handler));
    for hook in hooks::ALL.iter().filter(is_installed) {
        findings.extend(untrusted(hook, &files));
        let own = (hook.check)(&Context::new(hook.name, survey.project.clone()));
        findings.extend(
            own.into_iter().map(|it| Warning.finding(it.code, it.problem, it.effect, it.fix)),
        );
        if disabled.contains(hook.name) {
            let (problem, fix) = (
                format!("you have turned {} off here", hook.name),
                format!("hookkit enable {}", hook.name),
            );
            findings.push(Note.finding(
                "disabled",
                problem,
                "it does nothing for you in this project",
                fix,
            ));
        }
    }
    findings
}

fn untrusted(hook: &Manifest, files: &Config) -> Option<Finding> {
    let (file, keys) = (files.project.as_ref()?, (hook.needing_trust)(files));
    let line = file.line_of(hook.name, keys.first()?);
    let finding = Warning.finding(
        "untrusted",
        format!("the project is not trusted, and sets {} in [{}]", keys.join(", "), hook.name),
        "those keys are ignored",
        "read the file, and run `hookkit trust`",
    );
    (!files.is_trusted(hook.name)).then(|| finding.in_file(&file.path, line))
}

fn placed(
    errors: Vec<config::Error>,
    severity: Severity,
    code: &'static str,
    effect: &str,
) -> Vec<Finding> {
    let finding = |error: config::Error| {
        severity
            .finding(code, error.message, effect, "correct it or remove it")
            .in_file(&error.path, Some(error.line))
    };
    errors.into_iter().map(finding).collect()
}
