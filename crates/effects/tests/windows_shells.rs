//! PowerShell and cmd at the limits of the analysis. What the guards make of ordinary commands is
//! in the cases of `crates/hookkit/tests/guards`.

mod common;

use common::{effects, gives_up};
use hookkit_effects::{Action, Effect, Language};

#[test]
fn deep_nesting_is_refused() {
    let nested = |open: &str, close: &str| open.repeat(10_000) + "1" + &close.repeat(10_000);
    for (open, close) in [
        ("(", ")"),
        ("$(", ")"),
        ("\"$(", ")\""),
        ("& {", "}"),
        ("@{a=", "}"),
        ("!", ""),
        ("[int]", ""),
        ("$a=", ""),
        ("$a[", "]"),
        ("1 ? 1 : ", ""),
        ("if (1) {", "}"),
        ("echo a$(", ")"),
        ("cmd /c ", ""),
        ("pwsh -c ", ""),
    ] {
        assert!(gives_up(Language::PowerShell, &nested(open, close)), "{open}");
    }
    for (open, close) in [("(", ")"), ("if a==a ", ""), ("for %a in (b) do ", ""), ("call ", "")] {
        assert!(gives_up(Language::Cmd, &nested(open, close)), "{open}");
    }
}

#[test]
fn runaway_growth_is_refused() {
    for code in [
        "$a = 'xx'; while ($true) { $a += $a }",
        "$a = 1, 2; while ($true) { $a += $a }",
        "$a = 'xx'; while ($true) { $a = $a -replace 'x', $a }",
        "1..200 | % { 1..200 | % { 1..200 | % { 1..200 } } }",
    ] {
        assert!(gives_up(Language::PowerShell, code), "{code}");
    }
    assert!(gives_up(Language::PowerShell, &"Get-Date\n".repeat(100_000)));
}

#[test]
fn long_flat_code_is_followed() {
    let here_string = format!("@'\n{}'@ > notes.md", "a line of text\n".repeat(100_000));
    let [list, sum, steps] = ["1,", "1+", "'a'.Length-"].map(|piece| piece.repeat(20_000) + "1");
    for code in [here_string, list, sum, steps] {
        assert!(!gives_up(Language::PowerShell, &code), "{}", &code[..20]);
    }
}

#[test]
fn a_share_is_another_machine() {
    let folder = tempfile::tempdir().unwrap();
    for path in [r"\\nas\share\a", r"\\?\UNC\nas\share\a"] {
        let effects = effects(folder.path(), Language::Cmd, &format!("rd /s {path}"));
        let [Effect { action: Action::Delete { target, .. }, remote: true, .. }] = &effects[..]
        else {
            panic!("{effects:?}");
        };
        assert_eq!(hookkit_effects::paths::to_text(&target.path), "//nas/share/a");
    }
}

#[test]
fn no_text_causes_a_panic() {
    let pieces: Vec<_> = "Remove-Item gci cd rd del set for if else foreach in do switch function param try \
        catch cmd pwsh robocopy findstr /c /s /f -Recurse -Path: -f -split -replace -c --% $a $_ $env:A ${ $( @( @{ @' '@ \
        ( ) { } [ ] ' \" ` ^ % %a %~ %~dp ! | & && ; , . .. :: : = == > 2>&1 < * ? \\ / ~ # <# é – “ 1 C: env: \n \r"
        .split(' ')
        .collect();
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..5_000 {
        let length = random.usize(1..12);
        let mut piece = |_| [pieces[random.usize(..pieces.len())], ["", " "][random.usize(..2)]];
        let code: String = (0..length).flat_map(&mut piece).collect();
        for language in [Language::PowerShell, Language::Cmd] {
            let result = std::panic::catch_unwind(|| effects(folder.path(), language, &code).len());
            assert!(result.is_ok(), "{language:?} {code:?}");
        }
    }
}
