//! The parser against the real shells, on scripts that are put together at random and then damaged.
//!
//! Their only command is `mark`, which prints its argument. They can reach no program and no path
//! outside a scratch folder.
#![cfg(target_os = "linux")] // The Bash of macOS is too old for these forms.

#[expect(dead_code, reason = "only `effects` is needed here")]
mod common;

use std::process::Command;

use fastrand::Rng;
use hookkit_effects::{Action, Language};

/// Each `@` becomes another script.
const FORMS: &[&str] = &[
    "@; @",
    "@\n@",
    "@ && @",
    "! @ || @",
    "@ | @",
    "(@)",
    "{ @; }",
    "((@); @)",
    "if @; then @; else @; fi",
    "for v in a; do @; done",
    "case a in (b|a) @;; esac",
    "case a in a) @;& b) @; esac",
    "f() { @; }; f",
    "time @",
    ": $(@)",
    ": \"a $(@) ')\"",
    ": `@`",
    "v=(a $(@))",
    ": ${u:-$(@)} \"${u:-\"$(@)\"}\"",
    ": $(( (1 << 2) + $(@) 1 ))",
    "[[ a =~ ^(a|b)$ && -z $(@) ]]",
    ": <<A\n' $(@)\nA\n@",
    ": <<-'A'; @\n\t\" $(\n\tA\n@",
    ": $'\\'' \\' # '\n@",
    ": a\\\n#; @",
];

const DAMAGE: &[&str] = &[
    "'", "\"", "`", "\\", "#", " ", "\n", "\\\n", ";", "(", ")", "{", "}", "$", "$(", "${", "$[",
    "[", "]", "<<A ", "<", ">", "|", "=", "A", "!", "\t", "\r",
];

/// Runs each file that is named, and prints a line with its marks.
const RUNNER: &str = r#"
mark() { case $1 in *[!m0-9]*) ;; *) printf '%s ' "$1" >&9 ;; esac; }
for file; do (PATH=/nonexistent FUNCNEST=9; eval "$(<$file)") 9>&1 >/dev/null 2>&1 </dev/null; echo; done
"#;

fn script(random: &mut Rng, depth: usize) -> String {
    if depth == 0 || random.u8(..4) == 0 {
        return format!("mark m{}", random.u32(100_000..));
    }
    let mut parts = FORMS[random.usize(..FORMS.len())].split('@');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| done + &script(random, depth - 1) + part)
}

fn damaged(random: &mut Rng) -> String {
    let mut code = script(random, 3);
    for _ in 0..random.usize(..3) {
        let at = random.usize(..code.len());
        let removed = random.usize(..2);
        code.replace_range(at..at + removed, DAMAGE[random.usize(..DAMAGE.len())]);
    }
    code
}

fn sees_all_that_runs(shell: &str, language: Language) {
    let folder = tempfile::tempdir().expect("there is a temp folder");
    let mut random = Rng::with_seed(1);
    let scripts = Vec::from_iter((0..1000).map(|_| damaged(&mut random)));
    let mut real = Command::new(shell);
    real.args(["-c", RUNNER, shell]).current_dir(folder.path()).env("HOME", folder.path());
    for (number, code) in scripts.iter().enumerate() {
        let name = format!("script{number}");
        std::fs::write(folder.path().join(&name), code).expect("it can be written");
        real.arg(name);
    }
    let printed = String::from_utf8_lossy_owned(real.output().expect("the shell starts").stdout);
    assert!(printed.split_whitespace().count() > scripts.len(), "the scripts did not run");

    let empty = tempfile::tempdir().expect("there is a temp folder");
    let mut missed = Vec::new();
    for (code, marks) in scripts.iter().zip(printed.split('\n')) {
        let seen =
            String::from_iter(common::effects(empty.path(), language, code).iter().map(|effect| {
                match &effect.action {
                    Action::Run { args, .. } => args.join(" "),
                    Action::Unparsed { text } => text.clone(),
                    _ => String::new(),
                }
            }));
        let is_missed =
            |mark: &&str| code.contains(&format!("mark {mark}")) && !seen.contains(mark);
        missed.extend(marks.split(' ').find(is_missed).map(|mark| format!("{mark} in {code:?}")));
    }
    assert!(missed.is_empty(), "{} missed:\n{}", missed.len(), missed.join("\n"));
}

#[test]
fn what_bash_runs_is_seen_or_in_doubt() {
    sees_all_that_runs("bash", Language::Bash);
}

#[test]
#[ignore = "needs zsh"]
fn what_zsh_runs_is_seen_or_in_doubt() {
    sees_all_that_runs("zsh", Language::Zsh);
}
