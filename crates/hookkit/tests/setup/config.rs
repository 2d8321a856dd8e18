//! `hookkit config`.

use hookkit_testkit::Sandbox;

use crate::{Cli, refused};

#[test]
fn each_value_names_its_source() {
    let sandbox = Sandbox::repository();
    sandbox.user_config("[tests-on-stop]\nrounds = 5\nignore = ['a']\n[notify-desktop]\nwebhook = 'https://example.com/mine'\n");
    sandbox
        .write("hookkit.toml", "[tests-on-stop]\nrounds = 2\nignore = ['b']\n[undo]\ndays = 1\n");
    let shown = sandbox.hookkit("config").success().stdout;
    let line = |start| shown.lines().find(|line| line.starts_with(start)).unwrap();

    assert!(line("rounds = 2").ends_with("# hookkit.toml:2"));
    assert!(line("ignore = [\"a\", \"b\"]").ends_with("config.toml:3, hookkit.toml:3"));
    assert!(line("days = 7").contains("# default; hookkit.toml:5 is ignored"));
    assert!(line("webhook = \"***\"").ends_with("config.toml:5"));
}

#[test]
fn a_wrong_key_is_named() {
    let sandbox = Sandbox::repository();
    sandbox.write("hookkit.toml", "[tests-on-stop]\nround = 2\n");
    refused(&sandbox.hookkit("config"), "did you mean `rounds`?");
}
