//! From a command to its effects, with no guard in between.

use std::fs;
use std::path::Path;

use hookkit_effects::Language::{Bash, Cmd, PowerShell, Zsh};
use hookkit_effects::{
    Action, Certainty, Data, Database, Effect, Filter, Language, Oracle, Scope, Target, World,
    analyze, paths,
};

const DOTENV: &str = "PORT=3000\n\texport API_KEY=hidden=x # prod\nbare-line\n";
const FILES: &[(&str, &str)] = &[
    (".env", DOTENV),
    ("dist/app.js", ""),
    ("notes/a.md", ""),
    ("notes/b.pyc", ""),
    ("p\u{100001}/a", ""),
    (
        "Makefile",
        "OUT := dist\nall: clean\nclean:\n\t@$(RM) -r $(OUT) \\\n\t  notes\n\trm -r $(shell x)\n",
    ),
    ("package.json", r#"{"scripts": {"//": ["npm skips this"], "clean": "rm -r notes"}}"#),
];

struct Guard;

impl Oracle for Guard {
    fn is_secret_file(&self, path: &Path) -> bool {
        path.ends_with(".env")
    }

    fn is_secret_assignment(&self, name: &str, _: &str) -> bool {
        name != "PORT"
    }

    fn is_worth_unwrapping(&self, program: &str) -> bool {
        program == "rm"
    }
}

/// A line for each effect that deletes, writes, reveals or queries, in a folder with [`FILES`].
fn describe(language: Language, code: &str) -> String {
    let folder = tempfile::tempdir().expect("there is a temp folder");
    let cwd = paths::physical(folder.path());
    for (name, text) in FILES {
        let path = cwd.join(name);
        fs::create_dir_all(path.parent().expect("it has a folder")).expect("it can be made");
        fs::write(path, text).expect("it can be written");
    }
    let (home, temp) = (cwd.join("home"), cwd.join("temp"));
    let world = World { cwd: cwd.clone(), home, temp, scope: Scope::Everything, oracle: &Guard };
    let mut all = lines(&cwd, &analyze(&world, language, code));
    all.sort();
    all.dedup();
    all.join(", ")
}

fn lines(cwd: &Path, effects: &[Effect]) -> Vec<String> {
    let show = |target: &Target| match target.certainty {
        Certainty::Unknown => "?".to_owned(),
        _ => target
            .path
            .strip_prefix(cwd)
            .unwrap_or(&target.path)
            .to_string_lossy()
            .replace('\\', "/"),
    };
    let line = |effect: &Effect| {
        Some(match &effect.action {
            Action::Delete { target, .. } => format!("rm {}", show(target)),
            Action::Write { target, .. } => format!("write {}", show(target)),
            Action::Reveal { data: Data::File { target, filters, .. }, .. }
                if show(target) == ".env" =>
            {
                let left = Filter::apply_all(filters, DOTENV.lines().map(str::to_owned).collect());
                format!("show {}", left.join("|").replace('\t', ""))
            }
            Action::Reveal { data: Data::Variable { name, .. }, .. } => format!("show ${name}"),
            Action::Sql { database: Database::File(file), text } => {
                format!("sql {}: {text}", show(file))
            }
            Action::Sql { text, .. } => format!("sql: {text}"),
            Action::EmptyStore { call, .. } => format!("empty {call}"),
            Action::Opaque { wrapped, .. } if !wrapped.is_empty() => {
                format!("maybe {}", lines(cwd, wrapped).join(", "))
            }
            Action::Unparsed { .. } => "unparsed".to_owned(),
            Action::Limit { cause } => format!("limit: {cause}"),
            _ => return None,
        })
    };
    effects.iter().filter_map(line).collect()
}

fn check(language: Language, cases: &[(&str, &str)]) {
    let fault = |&(code, expected): &(&str, &str)| {
        let found = describe(language, code);
        (found != expected)
            .then(|| format!("{code}\n    expected: {expected}\n    found:    {found}"))
    };
    let faults = Vec::from_iter(cases.iter().filter_map(fault));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_status_that_is_not_certain_prunes_no_branch() {
    check(
        Bash,
        &[
            ("if [ $RANDOM -lt 32768 ]; then rm a; else rm b; fi", "rm a, rm b"),
            ("echo hi > missing/x || rm a", "rm a, write missing/x"),
            ("echo hi > notes/x || rm a", "write notes/x"),
            ("true < missing || rm a", "rm a"),
            (
                "touch missing/x || rm a; mkdir missing/y || rm b; mkdir -p new/y || rm c",
                "rm a, rm b",
            ),
            ("set -o pipefail; false | true || rm a", "rm a"),
            ("false | true || rm a", ""),
            ("set -e; if true; then false && true; fi; rm a", "rm a"),
            ("(exit $(x)) && rm a", "rm a"),
            ("for a in 1 2; do for b in 3 4; do break 2; done; exit; done; rm a$a$b", "rm a13"),
            ("for a in 1 2; do for b in 3; do continue 2; done; exit; done; rm a$a", "rm a2"),
            ("break; rm a", "rm a"),
            ("d=a; for x in $(y); do d=b; done; rm $d", "rm a, rm b"),
            ("case a in a) rm a;& b) rm b;; esac", "rm a, rm b"),
            ("if x; then rm() { :; }; fi; rm a", "rm a"),
        ],
    );
    check(
        Cmd,
        &[
            ("echo hi > missing\\x || del a", "rm a, write missing/x"),
            ("if a==b (del a) else del b", "rm b"),
        ],
    );
    check(
        PowerShell,
        &[("$d = 'a'; foreach ($x in (y)) { $d = 'b' }; Remove-Item $d", "rm a, rm b")],
    );
}

#[test]
fn a_value_is_exact_or_covers_all_that_it_may_be() {
    check(
        Bash,
        &[
            ("cd notes; rm \"$(ls -tA | head -1)\"", "rm notes/a.md, rm notes/b.pyc"),
            ("rm $(printf 'a\\nb\\nc\\n' | head -2 | tail -n 1)", "rm b"),
            ("for f in $(printf 'a\\nb\\n' | sort -r); do rm $f; break; done", "rm a, rm b"),
            ("rm \"$(printf 'a\\nb\\n' | grep -v a)\"", "rm b"),
            ("a=(dist drafts); a[0]=notes; rm \"${a[0]}\" ${a[-1]}", "rm drafts, rm notes"),
            ("a=(x y); i=1; a[$i]=z; rm ${a[$i]}", "rm z"),
            ("a=(x y); a[$(i)]=z; rm ${a[1]}", "rm x, rm y, rm z"),
            ("a=(notes/*); rm \"${a[1]}\"", "rm notes/a.md, rm notes/b.pyc"),
            ("set -- a b; rm \"$*\"", "rm a b"),
            ("rm a{5..1..2}", "rm a1, rm a3, rm a5"),
            ("rm -r $(printf '%.1s' abc)", "rm ?"),
            ("rm $(echo a:b | cut -d: -f2) $(echo c.x | sed 's/x$/y/')", "rm b, rm c.y"),
            ("rm x$$", "rm x4194305"),
            ("shopt -s lastpipe; echo A | read d; rm ${d,,}", "rm a"),
        ],
    );
}

#[test]
fn syntax_is_read_as_the_shell_reads_it() {
    check(
        Bash,
        &[
            ("case xay in *\"b\"*) rm a;; *) rm b;; esac", "rm b"),
            ("case done in done) rm a;; esac", "rm a"),
            ("if false; then a | b; else rm a; fi", "rm a"),
            ("! { false; } && rm a", "rm a"),
            ("! true | false && rm a", "rm a"),
            ("[[ -z ']' ]] || rm a; test -z ] || rm b; [ -z ] ] || rm c", "rm a, rm b, rm c"),
            ("[[ a == @(a|b) ]] && rm a", "rm a"),
            ("[[ a =~ ^(b c|a)$ ]] && rm a", "rm a"),
            ("[[ ( a == b )&&b<c ]] || rm a", "rm a"),
            ("false && time (rm a); time -p { rm b; }", "rm b"),
            ("((rm a); rm b); echo $((rm c) ) $(( (1 << 2) + $(rm d) ))", "rm a, rm b, rm c, rm d"),
            ("echo $(case a in a) rm a;; esac) \"$(echo ')'; rm b)\"", "rm a, rm b"),
            ("echo `echo \\`rm a\\``", "rm a"),
            ("x=$(y); z=1; : ${x:-$(rm a)} ${u%$(rm b)} ${z:-$(rm c)}", "rm a, rm b"),
            ("x=\"(a b)\"; rm \"$x\"", "rm (a b)"),
            ("function f { rm a; }; g()\n(rm b); f; g", "rm a, rm b"),
            ("for ((i = 0; i < 2; i++)) { rm a; }; coproc rm b", "rm a, rm b"),
            ("exec {fd}>a; rm b2>c 2>d e", "rm b2, rm e, write a, write c, write d"),
            ("rm a # ; rm b\nrm c#d", "rm a, rm c#d"),
            ("rm a\r\nif true; then\r\n rm b\r\nfi\r\n", "rm a, rm b"),
        ],
    );
    check(
        Zsh,
        &[
            ("for f (a b) rm $f", "rm a, rm b"),
            ("repeat 2; do rm a; done; x &! y &; rm b", "rm a, rm b"),
            ("{ rm a } always { rm b }", "rm a, rm b"),
            ("[[ a = (a|b) ]] && diff =(rm a) b", "rm a"),
        ],
    );
}

#[test]
fn a_here_document_starts_where_its_line_ends() {
    check(
        Bash,
        &[
            ("cat <<A; sh <<B\nrm a\nA\nrm b\nB\nrm c", "rm b, rm c"),
            ("sh <<A; echo 'x\nA\ny'\nrm a\nA", "rm a"),
            ("echo '<<A' # <<A\nrm a\nA", "rm a"),
            ("echo \"$(cat <<'A'\nit's ) $(rm a)\nA\n)\"; rm b", "rm b"),
            ("cat <<A\n$(rm a) \\$(rm b) \\\nA\nrm c\nA", "rm a"),
            ("rm $(cat <<-A\n\ta\n\tA\n)", "rm a"),
        ],
    );
}

#[test]
fn a_syntax_error_hides_nothing() {
    check(
        Bash,
        &[
            ("fi; rm a", "rm a, unparsed"),
            ("for a in b; do rm $a", "rm b, unparsed"),
            ("echo 'a; rm b", "unparsed"),
            ("cat <<A\nrm a", "unparsed"),
            ("echo (a); rm b &&", "rm b, unparsed"),
            ("ls !(a)", "unparsed"),
            ("echo ${ rm a; }", "rm a, unparsed"),
        ],
    );
}

#[test]
fn private_use_characters_are_text() {
    check(
        Bash,
        &[
            (
                "cat Makefile; rm -r 'p\u{100001}' 'q\u{100002}\u{10ffff}\u{fdd0}'",
                "rm p\u{100001}, rm q\u{100002}\u{10ffff}\u{fdd0}",
            ),
            ("cat */*; rm -r p[!a]*", "rm p\u{100001}"),
        ],
    );
    check(PowerShell, &[("Get-Content Makefile; Remove-Item 'p\u{100002}'", "rm p\u{100002}")]);
}

#[test]
fn filters_say_what_is_left_of_a_file() {
    let whole = "show PORT=3000|export API_KEY=hidden=x # prod|bare-line";
    check(
        Bash,
        &[
            ("cut -d= -f1 .env", "show PORT|export API_KEY|bare-line"),
            ("sort .env | head -3 | grep = | cut -d= -f1", "show PORT|export API_KEY"),
            ("sed -n 's/=.*/=***/p' .env", "show PORT=***|export API_KEY=***"),
            ("awk -F= '/^PORT/ {print $2}' .env", "show 3000"),
            ("grep '^PORT=' .env", "show PORT=3000"),
            ("awk -F= '$1 == \"PORT\"' .env", whole),
            ("awk '{getline l < \".env\"; print \"a\" l}'", whole),
            ("rev .env | cut -d= -f1", whole),
            ("grep -n . .env | cut -d: -f2", whole),
            ("uniq -c .env", whole),
            ("ghead .env", whole),
            (". ./.env; echo $PORT $API_KEY; rm a$PORT", "rm a3000, show $API_KEY"),
        ],
    );
}

#[test]
fn queries_and_library_calls_are_effects_of_their_own() {
    check(
        Bash,
        &[
            ("psql -c 'DROP TABLE a'", "sql: DROP TABLE a"),
            ("sqlite3 -separator , app.db 'DROP TABLE a'", "sql app.db: DROP TABLE a"),
            ("python -c 'redis.Redis().flushall()'", "empty flushall"),
            ("python -c 'bucket.objects.all().delete()'", "empty all().delete"),
        ],
    );
}

#[test]
fn programs_are_read_as_they_read_themselves() {
    check(
        Bash,
        &[
            ("npm run -s clean", "rm notes"),
            ("npm run clean --workspace elsewhere", ""),
            ("make", "rm dist, rm notes"),
            ("make -j 4 clean OUT=build", "rm build, rm notes"),
            ("make -n clean", ""),
            ("find -d dist -delete", "rm dist"),
            ("sed -I '' d a; sed -Ei.bak s/a/b/ Makefile", "write Makefile, write a"),
            ("uniq a b; ditto Makefile c", "write b, write c"),
            ("rtk --quiet rm a", "maybe rm a"),
            ("rtk 'rm a'; rtk rm; man rm a", ""),
        ],
    );
    check(
        PowerShell,
        &[
            ("Get-ChildItem notes -Recurse -Include *.pyc | Remove-Item", "rm notes/b.pyc"),
            (
                "Get-ChildItem -LiteralPath notes -Recurse -Include *.pyc | Remove-Item",
                "rm notes/a.md, rm notes/b.pyc",
            ),
        ],
    );
}

#[test]
fn words_expand_as_they_do_in_z_shell() {
    check(
        Zsh,
        &[
            ("dirs=(dist notes); rm -r $dirs", "rm dist, rm notes"),
            ("dirs=(dist notes); rm -r ${dirs[1]} $dirs[-1]", "rm dist, rm notes"),
            ("x='a b'; rm $x", "rm a b"),
            ("x='a b'; rm ${=x}", "rm a, rm b"),
            ("x='notes/*.md'; rm ${~x}", "rm notes/a.md"),
            ("x=a,b; rm ${(s:,:)x}", "rm a, rm b"),
            ("echo notes | read d; rm -r $d", "rm notes"),
            ("f=notes/a.md; rm -r $f:h ${f:t:r}", "rm a, rm notes"),
            ("echo >! a; echo >>!b", "write a, write b"),
            ("repeat 2 rm a", "rm a"),
            ("d=(a); d+=b; e=c; e+=d; =rm $d $e", "rm a, rm b, rm cd"),
            ("f() { rm a }; f", "rm a"),
            ("setopt extendedglob; rm notes/^a*", "rm notes/a.md, rm notes/b.pyc"),
            ("echo > v1; rm v<1-9>", "rm v1, write v1"),
            ("rm -f **/*.pyc(N)", "rm notes/b.pyc"),
            ("a=([dn]*(/)); rm -r $a notes/*.(md|txt)", "rm dist, rm notes, rm notes/a.md"),
        ],
    );
    check(
        Bash,
        &[("dirs=(dist notes); rm -r $dirs", "rm dist"), ("zsh -c 'd=(a b); rm $d'", "rm a, rm b")],
    );
}

#[test]
fn each_wrapper_runs_the_command_in_its_examples() {
    let table: toml::Table = include_str!("../src/programs/wrappers.toml").parse().unwrap();
    let rows = table["wrapper"].as_array().unwrap();
    for row in rows {
        let expected = if row.get("remote").is_some() { "rm ~/a" } else { "rm a" };
        for example in row["examples"].as_array().unwrap() {
            check(Bash, &[(&example.as_str().unwrap().replace("CMD", "rm -f a"), expected)]);
        }
    }
}

#[test]
fn each_database_client_runs_the_query_in_its_examples() {
    let table: toml::Table = include_str!("../src/programs/databases.toml").parse().unwrap();
    for row in table["client"].as_array().unwrap() {
        for example in row["examples"].as_array().unwrap() {
            let found = describe(Bash, &example.as_str().unwrap().replace("QUERY", "DROP TABLE a"));
            assert!(found.starts_with("sql") && found.contains(": DROP TABLE a"), "{example}");
        }
    }
}

#[test]
fn a_move_is_known_to_have_succeeded_only_after_its_status_is_tested() {
    let folder = tempfile::tempdir().unwrap();
    let [cwd, home, temp] = ["", "home", "temp"].map(|name| folder.path().join(name));
    let world = World { cwd, home, temp, scope: Scope::Changes, oracle: &Guard };
    for (code, moves) in [
        ("mv a b && rm c", 1),
        ("mv a b; rm c", 0),
        ("mv a b || rm c", 0),
        ("! mv a b && rm c", 0),
        ("mv -n a b && rm c", 0),
        ("{ mv a b; true; } && rm c", 0),
    ] {
        assert_eq!(analyze(&world, Bash, code).last().unwrap().after_moves.len(), moves, "{code}");
    }
}
