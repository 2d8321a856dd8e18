//! How the two files combine, and how their faults are reported.

use hookkit_runtime::config::{Config, File, Key, Table};

#[derive(Debug, Default, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    paths: Vec<String>,
    rounds: u32,
    strict: bool,
}

impl Table for Sample {
    const NAME: &'static str = "block-rm";
    const KEYS: &[(&str, Key)] =
        &[("paths", Key::Tightens), ("rounds", Key::Harmless), ("strict", Key::Harmless)];

    fn restrict(&mut self, user: &Self) {
        self.strict |= user.strict;
    }
}

fn config(user: &str, project: &str) -> Config {
    let file = |path: &str, text: &str| Some(File { path: path.into(), text: text.into() });
    let mut config = Config::default();
    (config.user, config.project) = (file("config.toml", user), file("hookkit.toml", project));
    config
}

#[test]
fn the_project_adds_to_the_user_within_limits() {
    let config = config(
        "[block-rm]\npaths = ['a']\nrounds = 1\nstrict = true",
        "\u{feff}[block-rm]\r\n\tpaths = ['б']\r\nrounds = 2\r\nstrict = false\r\n",
    );
    let sample: Sample = config.get().unwrap();
    assert_eq!(
        (sample.paths, sample.rounds, sample.strict),
        (vec!["a".into(), "б".into()], 2, true)
    );
    assert_eq!(config.project.unwrap().line_of("block-rm", "rounds"), Some(3));
}

#[test]
fn a_fault_has_a_file_a_line_and_a_guess() {
    let fault = |user, project| config(user, project).get::<Sample>().unwrap_err().to_string();
    let typo = fault("", "[block-rm]\n\nstirct = true");
    assert!(typo.starts_with("hookkit.toml:3: ") && typo.ends_with("mean `strict`?"), "{typo}");
    let table = fault("\n[block_rm]", "");
    assert!(table.starts_with("config.toml:2: ") && table.ends_with("`[block-rm]`?"), "{table}");
    assert!(
        fault("[block-rm]\nrounds = 'x'", "[block-rm]\nrounds = 1").starts_with("config.toml:2")
    );
    assert!(fault("", "[block-rm").starts_with("hookkit.toml:1: "));
}

#[test]
fn a_nested_repository_takes_the_outer_file() {
    let scratch = tempfile::tempdir().unwrap();
    let inner = scratch.path().join("vendor/inner");
    std::fs::create_dir_all(inner.join(".git")).unwrap();
    std::fs::create_dir(scratch.path().join(".git")).unwrap();
    std::fs::write(scratch.path().join("hookkit.toml"), "# outer").unwrap();
    assert_eq!(Config::read(&inner).unwrap().project.unwrap().text, "# outer");
}

#[test]
fn only_a_near_miss_gets_a_guess() {
    let far = config("", "[block-rm]\nbranch = 1").get::<Sample>().unwrap_err().to_string();
    assert!(!far.contains("did you mean"), "{far}");
}

#[test]
fn an_unknown_table_only_warns() {
    let config = config("", "[sandbox]\nnetwork = false\n[block-rm]\nrounds = 4");
    assert_eq!(config.get::<Sample>().unwrap().rounds, 4);
    let warnings = config.unknown(&["block-rm"]);
    assert!(matches!(&*warnings, [one] if one.line == 1 && one.message.contains("`sandbox`")));
}

#[test]
fn a_file_for_a_newer_version_says_to_upgrade() {
    let config = config("", "min-version = '99.1'\n[block-rm]\nnew-key = 1");
    let error = config.get::<Sample>().unwrap_err();
    assert!(error.message.contains("needs hookkit 99.1.0 or later"), "{error}");
    assert_eq!(config.unknown(&["block-rm"]), [error]);
    assert_eq!(self::config("", "min-version = '0.1'").unknown(&["block-rm"]), []);
}
