//! Bash at the limits of the analysis. What the guards make of ordinary commands is in the cases
//! of `crates/hookkit/tests/guards`.

mod common;

use common::{effects, gives_up};
use hookkit_effects::Language::{Bash, Zsh};
use hookkit_effects::{Action, Certainty, limits};

/// Whether the analysis gets as far as a delete that follows `code`.
fn reaches_the_end(code: &str) -> bool {
    let folder = tempfile::tempdir().expect("there is a temp folder");
    effects(folder.path(), Bash, &format!("{code}\nrm last")).iter().any(
        |effect| matches!(&effect.action, Action::Delete { target, .. } if target.path.ends_with("last")),
    )
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in [
        ("( ", " )"),
        ("{ ", "; }"),
        ("echo $(", ")"),
        ("echo \"$(", ")\""),
        ("cat <(", ")"),
        (": ${a:-", "}"),
        (": $((", "))"),
        ("a=(", ")"),
        ("if a; then ", "; fi"),
        ("while a; do ", "; done"),
        ("for a in b; do ", "; done"),
        ("case a in a) ", ";; esac"),
        ("f() { ", "; }"),
        ("! ", ""),
        ("f() ", ""),
        ("((", ") )"),
        (": $((", ") )"),
        (": ${a[", "]}"),
        (": @(", ")"),
        ("eval ", ""),
        ("sudo ", ""),
        ("command ", ""),
        ("time ", ""),
        ("xargs ", ""),
        ("ssh host ", ""),
        ("python -m ", ""),
        ("$a ", ""),
    ] {
        assert!(gives_up(Bash, &(open.repeat(10_000) + "x" + &close.repeat(10_000))), "{open}");
    }
    assert!(gives_up(Bash, &format!("find . {}-delete", r"\( ".repeat(10_000))));
}

#[test]
fn runaway_growth_is_refused() {
    for code in [
        format!("echo {}", "{a,b}".repeat(40)),
        format!("echo {}x{}", "{a,".repeat(10_000), "}".repeat(10_000)),
        format!("echo {}", "{1..1000}".repeat(3)),
        format!("a=xx; {}", "a=$a$a; ".repeat(60)),
        format!("a=(x x); {}", "a=(\"${a[@]}\" \"${a[@]}\"); ".repeat(60)),
        format!("set -- x; {}", "set -- \"$@\" \"$@\"; ".repeat(60)),
        format!("echo x > a; {}", "cat a a > b; cat b b > a; ".repeat(60)),
        format!("{}:{}", "for a in {1..200}; do ".repeat(4), "; done".repeat(4)),
        "echo 'sh a; sh a' > a; sh a".to_owned(),
        "a='eval $a; eval $a'; eval $a".to_owned(),
        "date\n".repeat(100_000),
        "a'b'".repeat(100_000),
        format!("cat <<A\n{}\nA", "$(a)".repeat(600_000)),
    ] {
        assert!(gives_up(Bash, &code), "{code:.60}");
    }
}

#[test]
fn pathological_patterns_get_an_answer() {
    let (text, stars) = ("a".repeat(200), "*a".repeat(40) + "b");
    for code in [
        format!("case {text} in {stars}) ;; esac"),
        format!("a={text}; echo ${{a##{stars}}} ${{a%{stars}}}"),
        format!("echo > {text}; rm {stars}"),
        format!("echo {text} | grep -E '(a*)*(a|aa)+b'"),
        format!("echo {text} | grep -E '((a{{1000}}){{1000}}){{1000}}'"),
        format!("rm {}", "[".repeat(10_000)),
        format!("rm {}x", "**/".repeat(1_000)),
        format!("python -c '{}'", "(".repeat(10_000)),
        format!("node -e '{}'", "`${".repeat(10_000)),
        "echo {1..99999999999}".to_owned(),
        ":() { :|: & }; :".to_owned(),
        "ln -s a b; ln -s b a; rm -r a/ b/*".to_owned(),
    ] {
        assert!(reaches_the_end(&code), "{code:.60}");
    }
}

#[test]
fn long_flat_code_is_followed() {
    let mut all =
        Vec::from(["; ", "\n", " && ", " || ", " | "].map(|joint| ["ls -l a"; 5_000].join(joint)));
    let lines = "a line of text, with $HOME in it\n".repeat(32_000);
    all.extend(["'EOF'", "EOF"].map(|end| format!("cat > notes.md <<{end}\n{lines}EOF")));
    all.push(format!("if a; then b; {}fi", "elif c; then d; ".repeat(1_000)));
    all.push(format!("rm {}", "some/file.txt ".repeat(5_000)));
    for code in all {
        assert!(reaches_the_end(&code), "{code:.60}");
    }
}

#[test]
fn no_text_causes_a_panic() {
    let pieces: Vec<_> = "rm mv cp cd git find xargs sed awk grep printf read eval python node perl \
        -c -e -rf -exec -name -l for in do done if then fi case esac a a= f' $a ${ ${a% $( $(( <( << EOF \
        ( ) { } [ ] [[ ' \" ` $' \\ % ! | & && ; ;; , . .. = > < * ? a/ ~ # é \u{100001} \u{fdd0} 1 \n \r"
        .split(' ')
        .collect();
    let folder = tempfile::tempdir().expect("there is a temp folder");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3_000 {
        let length = random.usize(1..12);
        let mut piece = |_| [pieces[random.usize(..pieces.len())], ["", " "][random.usize(..2)]];
        let code = (0..length).flat_map(&mut piece).collect::<String>();
        for shell in [Bash, Zsh] {
            let result = std::panic::catch_unwind(|| effects(folder.path(), shell, &code).len());
            assert!(result.is_ok(), "{code:?}");
        }
    }
}

#[test]
fn a_brace_before_a_wide_character_is_text() {
    for word in ["{\u{10fffd}", "{12\u{e0100}}", "{1..\u{10fffd}}", "{1..$a}", "{$a,b}", "{中,文}"]
    {
        assert!(reaches_the_end(&format!("(echo {word}); sh -c \"(echo {word})\"")), "{word}");
    }
}

#[test]
fn a_list_that_is_too_long_keeps_its_place() {
    let folder = tempfile::tempdir().expect("there is a temp folder");
    for number in 0..500 {
        std::fs::write(folder.path().join(number.to_string()), "").expect("it can be written");
    }
    let visit = |entries: usize| format!("rm {}", "none* ".repeat(entries / 500));
    let (first, rest) = (visit(limits::ENTRIES), visit(limits::ALL_ENTRIES - limits::ENTRIES));
    let code = format!("{first}; rm 49[9]; {rest}; find elsewhere -type f -delete; rm elsewhere/*");
    let all = effects(folder.path(), Bash, &code);
    let deleted = Vec::from_iter(all.iter().filter_map(|effect| match &effect.action {
        Action::Delete { target, .. } => Some(target),
        _ => None,
    }));
    assert!(
        deleted.iter().any(|target| target.path.ends_with("499")),
        "each list has its own limit"
    );
    for target in &deleted[deleted.len() - 2..] {
        assert_eq!(target.certainty, Certainty::Unknown);
        assert!(target.path.ends_with("elsewhere/*"), "{target:?}");
    }
}

#[test]
fn a_script_on_disk_that_is_past_the_limits_is_left_and_the_command_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("rm first\n: {}\n", "{a,b}".repeat(30));
    std::fs::write(folder.path().join("old.sh"), &script).unwrap();
    let all = effects(folder.path(), Bash, "source old.sh; rm last");
    let deletes = all.iter().filter(|effect| matches!(effect.action, Action::Delete { .. }));
    assert_eq!(deletes.count(), 2);
    assert!(!all.iter().any(|effect| matches!(effect.action, Action::Limit { .. })));
    assert!(!reaches_the_end(&format!("echo '{script}' > new.sh; source new.sh")));
}
