//! Which crate may use which, as docs/architecture.md shows it.

use std::path::Path;

use hookkit_runtime::config::nearest;
use hookkit_testkit::Sandbox;
use serde_json::Value;

use crate::Cli;

/// Each library, and all that it may use. A hook may use any library, and never another hook.
const LIBRARIES: &[(&str, &str)] = &[
    ("protocol", ""),
    ("system", ""),
    ("testkit", ""),
    ("secrets", "system"),
    ("effects", "system secrets"),
    ("hosts", "system protocol"),
    ("runtime", "system protocol secrets hosts"),
    ("project", "system protocol secrets hosts runtime"),
    ("undo", "system protocol secrets runtime project"),
    ("guard", "system protocol secrets hosts runtime project effects undo"),
];

/// Each crate in a folder of the workspace, with those of hookkit's crates that it depends on.
fn crates(folder: &str) -> Vec<(String, Vec<String>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let read = |entry: std::fs::DirEntry| {
        let text = std::fs::read_to_string(entry.path().join("Cargo.toml")).unwrap();
        let manifest: Value = toml::from_str(&text).unwrap();
        let names = manifest["dependencies"].as_object().unwrap().keys();
        let ours = names.filter_map(|name| name.strip_prefix("hookkit-")).map(str::to_owned);
        (entry.file_name().into_string().unwrap(), ours.collect())
    };
    folder.read_dir().unwrap().flatten().map(read).collect()
}

#[test]
fn a_library_uses_only_what_lies_below_it() {
    let libraries = Vec::from_iter(crates("crates").into_iter().filter(|it| it.0 != "hookkit"));
    assert_eq!(libraries.len(), LIBRARIES.len());
    for (name, used) in libraries {
        let (_, allowed) = LIBRARIES.iter().find(|row| row.0 == name).unwrap();
        for used in used {
            assert!(allowed.split(' ').any(|it| it == used), "{name} may not use {used}");
        }
    }
}

#[test]
fn a_hook_uses_no_hook_and_has_a_table_and_a_binary() {
    let hooks = crates("hooks");
    let schema = Sandbox::bare().hookkit("config --schema").success().json();
    let tables = Vec::from_iter(env!("HOOKKIT_TABLES").split(' '));
    assert_eq!(hooks.len() + 1, tables.len());
    for table in &tables {
        assert!(schema["properties"][table].is_object(), "{table} is not in the list of hooks");
        let others = tables.iter().filter(|other| *other != table);
        assert!(others.map(|other| nearest(table, [*other])).all(|it| it.is_none()), "{table}");
    }
    for (name, used) in hooks {
        assert!(tables.contains(&&*name), "{name}");
        let binary = format!("hookkit-{name}{}", std::env::consts::EXE_SUFFIX);
        assert!(crate::binaries().join(binary).is_file(), "{name}");
        for used in used {
            assert!(LIBRARIES.iter().any(|row| row.0 == used), "{name} may not use {used}");
        }
    }
}
