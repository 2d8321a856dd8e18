//! Paths, and the cmdlets that work them out or change the working folder.

use super::{Bound, Cmdlet, Shell, Value};
use crate::machine::{Status, UNKNOWN, is_known};
use crate::paths;
use crate::powershell::query::path_property;

pub(super) const CMDLETS: &[Cmdlet] = &[
    (
        "set-location cd chdir sl",
        ["path", "literalpath|lp|pspath stackname", "passthru"],
        set_location,
    ),
    ("push-location pushd", ["path", "literalpath|lp|pspath stackname", "passthru"], push_location),
    ("pop-location popd", ["", "stackname", "passthru"], pop_location),
    ("cd..", ["", "", ""], |shell, _| shell.machine.change_folder("..")),
    ("cd\\", ["", "", ""], |shell, _| shell.machine.change_folder("/")),
    ("get-location pwd gl", ["", "", ""], |shell, _| {
        shell.write(Value::Item(shell.machine.state.cwd.clone()))
    }),
    ("join-path", ["path childpath additionalchildpath", "", "resolve"], join_path),
    (
        "resolve-path rvpa convert-path cvpa",
        ["path", "literalpath|lp|pspath", "relative"],
        resolve_path,
    ),
    (
        "split-path",
        [
            "path",
            "literalpath|lp|pspath",
            "parent leaf leafbase extension qualifier noqualifier resolve",
        ],
        split_path,
    ),
    (
        "test-path",
        ["path", "literalpath|lp|pspath pathtype|type filter include exclude", "isvalid"],
        test_path,
    ),
];

/// Drives that do not hold files.
const PROVIDERS: &[&str] =
    &["env", "variable", "function", "alias", "hklm", "hkcu", "cert", "wsman", "registry"];

/// The drive of a path that is not a file's, and the rest of it.
pub(super) fn provider(path: &str) -> Option<(&'static str, &str)> {
    let (drive, rest) = path.split_once(':')?;
    let drive = PROVIDERS.iter().find(|known| known.eq_ignore_ascii_case(drive))?;
    Some((drive, rest.trim_start_matches('/')))
}

impl Shell<'_, '_> {
    /// The paths that a cmdlet takes `value` for. Wildcards stay as they are, unless `expand`.
    pub(in crate::powershell) fn paths(&mut self, value: &Value, expand: bool) -> Vec<String> {
        let mut all = Vec::new();
        for element in value.clone().elements() {
            let expand = expand && !matches!(element, Value::Item(_) | Value::Entries(_));
            for text in self.texts(&element) {
                let path = paths::slashed(text.rsplit("FileSystem::").next().unwrap_or(&text));
                let path = match path.strip_prefix('~') {
                    Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                        self.get("home").known().unwrap_or_default() + rest
                    }
                    _ if path.get(..5).is_some_and(|drive| drive.eq_ignore_ascii_case("temp:")) => {
                        format!("{}/{}", paths::to_text(&self.machine.world.temp), &path[5..])
                    }
                    _ => path,
                };
                all.push(if expand { self.matching(&path, false) } else { path });
            }
        }
        all
    }

    /// `path`, or a hole for what its wildcards match.
    pub(super) fn matching(&mut self, path: &str, hidden: bool) -> String {
        if provider(path).is_some() {
            return path.into();
        }
        self.machine.windows_glob(&path.replace('`', "\\"), hidden || cfg!(windows))
    }

    /// What `-Path`, `-LiteralPath` or the pipeline names.
    pub(super) fn subjects(&mut self, bound: &Bound, expand: bool) -> Vec<String> {
        if let Some(literal) = bound.find("literalpath") {
            return self.paths(literal, false);
        }
        // More operands are an error, but they show what was meant.
        let named = [bound.or_input("path").elements(), bound.rest()].concat();
        let mut all = Vec::new();
        for value in named {
            let is_pattern = expand && !matches!(value, Value::Item(_) | Value::Entries(_));
            for path in self.paths(&value, false) {
                all.push(if is_pattern {
                    self.matching(&path, bound.is_on("force"))
                } else {
                    path
                });
            }
        }
        all
    }
}

/// What is absent may have been made by then, so only "yes" is ever certain.
fn test_path(shell: &mut Shell<'_, '_>, bound: &Bound) {
    let is_plain = !["pathtype", "filter", "include", "exclude"].iter().any(|name| bound.has(name));
    let is_there = match &shell.subjects(bound, false)[..] {
        [path] => shell.machine.is_still_there(path, std::path::Path::exists),
        _ => false,
    };
    shell.write(if is_plain && is_there { Value::Bool(true) } else { Value::unknown() });
}

fn set_location(shell: &mut Shell<'_, '_>, bound: &Bound) {
    let folder = match shell.subjects(bound, true).pop() {
        // With `$null`, it fails and stays where it is.
        None if bound.has("path") => return shell.machine.state.status = Status::Failure,
        None => shell.get("home").known().unwrap_or_default(),
        Some(back) if back == "-" => shell.machine.value("OLDPWD"),
        Some(path) if path == "+" || provider(&path).is_some() => UNKNOWN.into(),
        Some(path) => path,
    };
    shell.machine.change_folder(&folder);
}

fn push_location(shell: &mut Shell<'_, '_>, bound: &Bound) {
    let here = shell.machine.state.cwd.clone();
    if bound.has("path") || bound.has("literalpath") {
        set_location(shell, bound);
    }
    shell.machine.state.folders.push(here);
}

fn pop_location(shell: &mut Shell<'_, '_>, _: &Bound) {
    let state = &mut shell.machine.state;
    state.folders.pop().into_iter().for_each(|folder| state.cwd = folder);
}

fn join_path(shell: &mut Shell<'_, '_>, bound: &Bound) {
    let below = [vec![bound.get("childpath"), bound.get("additionalchildpath")], bound.rest()];
    let below = shell.texts(&Value::List(below.concat().into())).join("/");
    for folder in shell.texts(&bound.or_input("path")) {
        let (folder, below) =
            (folder.trim_end_matches(['/', '\\']), below.trim_start_matches(['/', '\\']));
        shell.write(Value::Text(format!("{folder}/{below}")));
    }
}

fn resolve_path(shell: &mut Shell<'_, '_>, bound: &Bound) {
    for path in shell.subjects(bound, false) {
        let path = shell.machine.absolute(&path);
        let path = shell.matching(&path, false);
        let path = if is_known(&path) { shell.machine.folder(&path) } else { path };
        shell.write(Value::Item(path));
    }
}

fn split_path(shell: &mut Shell<'_, '_>, bound: &Bound) {
    let parts = [
        ("leaf", "name"),
        ("leafbase", "basename"),
        ("extension", "extension"),
        ("qualifier", ""),
        ("noqualifier", ""),
    ];
    let part = parts.iter().find(|part| bound.is_on(part.0)).map_or("directoryname", |part| part.1);
    for path in shell.subjects(bound, false) {
        shell.write(match path.trim_end_matches('/').contains('/') {
            _ if !is_known(&path) => Value::unknown(),
            true => path_property(&path, part),
            false if part == "directoryname" => Value::Text(String::new()),
            false => path_property(&format!("/{path}"), part),
        });
    }
}
