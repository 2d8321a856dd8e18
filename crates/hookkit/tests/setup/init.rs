//! `hookkit init`.

use hookkit_testkit::{Sandbox, run};

use crate::{Cli, LOCAL, refused, says};

#[test]
fn it_installs_what_has_work_to_do_once_the_user_agrees() {
    let sandbox = Sandbox::repository();
    sandbox.write("Cargo.toml", "[package]\nname = \"x\"\n");
    refused(&sandbox.hookkit("init"), "pass --yes");
    says(&run(&mut sandbox.cli("init"), "n\n").success(), "cargo test");
    assert!(!sandbox.project.join(LOCAL).exists());

    run(&mut sandbox.cli("init"), "\n").success();
    let settings = sandbox.read(LOCAL);
    assert!(settings.contains("hookkit-tests-on-stop") && !settings.contains("hookkit-env-reload"));
    says(&sandbox.hookkit("init --yes").success(), "nothing to add");
}
