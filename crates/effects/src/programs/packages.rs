//! Package managers that run the scripts of a `package.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Args, Call, Program, inline, shell};
use crate::Language;
use crate::machine::{Machine, UNKNOWN};

pub(super) const PROGRAMS: &[Program] = &[("npm pnpm yarn bun", run)];

/// Subcommands of their own that share a name with a program.
const BUILT_IN: &[&str] = &["rm", "install", "unlink", "env", "diff", "ls", "list", "exec", "view"];

#[derive(Default, Deserialize)]
struct Package {
    #[serde(default)]
    scripts: BTreeMap<String, String>,
}

fn run(machine: &mut Machine<'_>, call: &Call<'_>) {
    let mut args = Args::leading(call.args, "--prefix -C --dir --cwd -e --eval --filter -F -w");
    if let Some(code) = args.value("-e --eval").filter(|_| call.name == "bun") {
        return inline::run(machine, inline::Dialect::JavaScript, code);
    }
    machine.print(UNKNOWN);
    let folder = machine.folder(args.value("--prefix -C --dir --cwd").unwrap_or("."));
    if args.operands.first().is_some_and(|verb| verb == "workspace") {
        args.operands.drain(..args.operands.len().min(2));
    }
    let name = match args.shift() {
        Some(verb) if verb == "run" || verb == "run-script" => args.shift(),
        Some(verb) if call.name == "npm" => {
            matches!(verb.as_str(), "test" | "start").then_some(verb)
        }
        verb => verb.filter(|verb| !BUILT_IN.contains(&verb.as_str())),
    };
    let Some(name) = name else { return };
    let extra: Vec<String> = args.operands.iter().filter(|arg| *arg != "--").cloned().collect();
    machine.subshell(|machine| {
        machine.state.cwd = folder;
        let package =
            machine.text_of("package.json").and_then(|text| serde_json::from_str(&text).ok());
        let Package { scripts } = package.unwrap_or_default();
        if call.name == "bun" && name.contains('.') && machine.exists(&name) {
            machine.execute(&["node".to_owned(), name.clone()]);
        } else if !scripts.contains_key(&name) && call.name != "npm" {
            machine.execute(&[vec![name.clone()], extra.clone()].concat());
        }
        for (prefix, tail) in [("pre", ""), ("", " \"$@\""), ("post", "")] {
            let Some(code) = scripts.get(&format!("{prefix}{name}")) else { continue };
            let code = format!("{code}{}", if extra.is_empty() { "" } else { tail });
            let args = [vec!["sh".to_owned()], extra.clone()].concat();
            machine.in_script("package.json", |machine| {
                shell::child(machine, Language::Bash, &code, args)
            });
        }
    });
}
