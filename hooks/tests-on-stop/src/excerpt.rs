//! Cuts a test run's output down to the failing tests and their assertions.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

const LONGEST_LINE: usize = 300;

/// How many closing lines are taken for the runner's summary.
const SUMMARY_LINES: usize = 6;

/// The least room that shows a failure usefully.
const SMALLEST_SHARE: usize = 600;

/// A regular expression whose classes, such as `\d`, are those of ASCII.
struct Pattern(LazyLock<Regex>);

impl Pattern {
    fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text.as_bytes())
    }

    fn remove_from(&self, text: &str) -> String {
        String::from_utf8_lossy_owned(self.0.replace_all(text.as_bytes(), b"").into_owned())
    }
}

macro_rules! pattern {
    ($name:ident = $($part:literal),+ $(,)?) => {
        static $name: Pattern = Pattern(LazyLock::new(|| {
            RegexBuilder::new(&[$($part),+].join("|")).unicode(false).build().unwrap()
        }));
    };
}

pattern! { ESCAPE = r"\x1b\[[0-9;?]*[ -/]*[@-~]", r"\x1b\][^\x07\x1b]*(\x07|\x1b\\)" }

// Progress, passing tests, and stack frames inside libraries.
pattern! { NOISE =
    r"^(Compiling|Checking|Downloading|Downloaded|Finished|Blocking|Running|Doc-tests) ",
    r"^(running \d+ tests?$|test result: ok|test .* \.\.\. (ok|ignored)|note: run with `RUST_BACKTRACE)",
    r"^(ok\s|PASS\b|--- PASS|=== RUN|\?\s.*no test files|# Subtest|duration_ms:|✓|✔|√)",
    r"^(at .*(node_modules|node:|org\.junit|java\.base)|.*\(node:[a-z_/]+:\d+:\d+\)$)",
    r"^[.sxFEi]+ *(\[ *\d+%\]|\d+/\d+)?$",
}

// The first line of one failure.
pattern! { FAILURE =
    r"^(---- .* ----$|error(\[\w+\])?:)",
    r"^(_+ .* _+$|(FAIL|ERROR): )",
    r"^(● |FAIL\s|not ok |✖ |\d+\) |\(fail\))",
    r"^(--- FAIL|panic: |\[ERROR\] |Failed \S|.* > .* FAILED$)",
    r"^\S+[:(]\d+[:,)].*\b(error|undefined)\b",
}

// A line that says what was expected and what came.
pattern! { ASSERTION =
    r"^(E\s|>|[-+] |left:|right:|-->)",
    r"(?i)assert|expected|received|actual|panicked|error|\b(got|want)\b",
}

// What differs between two runs of the same failing test: times, line numbers, addresses and ids.
pattern! { INCIDENTAL =
    r"\d[\d.]*\s?(ns|µs|ms|s|secs?|seconds?|m)\b",
    r"(:\d+)+\b|\bline \d+|\(\d+(,\d+)?\)|^\s*>?\s*\d+ \||^not ok \d+",
    r"0x[0-9a-f]+|\b[0-9a-f]{7,}\b|\d{4}-\d\d-\d\d\S*|\S*/(tmp|T|Temp)/\S*",
    r"\d+ (passed|passing|total|skipped|filtered out|tests?)\b|\b(pass|tests) \d+",
}

/// What a failure has in common with a repeat of it: which tests failed, and on what.
pub(crate) fn signature(log: &str) -> u64 {
    let lines = || log.lines().map(str::trim).filter(|line| !NOISE.is_match(line));
    let has_headings = lines().any(|line| FAILURE.is_match(line));
    let is_telling = |line: &&str| {
        !has_headings
            || FAILURE.is_match(line)
            || ASSERTION.is_match(line)
            || line.contains("failed")
    };
    // Tests that run in parallel finish in any order.
    let telling = lines()
        .filter(is_telling)
        .map(|line| INCIDENTAL.remove_from(line).replace(['=', ',', '|', ' '], ""));
    hookkit_runtime::session::digest(std::collections::BTreeSet::from_iter(telling))
}

/// Output as a reader would see it: without colours, or lines that were overwritten.
pub(crate) fn plain(output: &str) -> String {
    let output: Cow<'_, str> =
        if output.contains('\x1b') { ESCAPE.remove_from(output).into() } else { output.into() };
    output.lines().flat_map(|line| [line.rsplit('\r').next().unwrap_or(line), "\n"]).collect()
}

/// At most `room` bytes of `log`. Each failure gets an equal share, and assertions come first.
pub(crate) fn excerpt(log: &str, room: usize) -> String {
    let lines = log.lines().map(|line| line[..line.floor_char_boundary(LONGEST_LINE)].trim_end());
    let lines: Vec<_> =
        lines.filter(|line| !line.is_empty() && !NOISE.is_match(line.trim_start())).collect();
    let starts: Vec<_> =
        (0..lines.len()).filter(|&at| FAILURE.is_match(lines[at].trim_start())).collect();
    let mut picked = Picked { lines: &lines, kept: vec![false; lines.len()], room };

    picked.take((0..lines.len()).rev().take(SUMMARY_LINES), room / 5);
    let shown = starts.len().min((picked.room / SMALLEST_SHARE).max(1));
    let ends = starts.iter().skip(1).copied().chain([lines.len()]);
    let failures: Vec<_> =
        starts.iter().zip(ends).map(|(&start, end)| start..end).take(shown).collect();
    let share = picked.room / shown.max(1);
    for failure in &failures {
        let telling = failure.clone().filter(|&at| ASSERTION.is_match(lines[at].trim_start()));
        let with_next = telling.flat_map(|at| at..failure.end.min(at + 2));
        picked.take([failure.start].into_iter().chain(with_next), share);
    }
    if starts.is_empty() {
        picked.take(
            (0..lines.len()).rev().filter(|&at| ASSERTION.is_match(lines[at].trim_start())),
            room / 2,
        );
    }
    let share = picked.room / shown.max(1);
    failures.into_iter().for_each(|failure| picked.take(failure, share));
    picked.take((0..lines.len()).rev(), room);
    picked.text()
}

/// The lines chosen so far.
struct Picked<'a> {
    lines: &'a [&'a str],
    kept: Vec<bool>,
    room: usize,
}

impl Picked<'_> {
    const GAP: &'static str = "...\n";

    /// Keeps lines in the order given, until `share` or the room is used up.
    fn take(&mut self, order: impl Iterator<Item = usize>, share: usize) {
        let mut share = share.min(self.room);
        for at in order {
            let cost = if self.kept[at] { 0 } else { self.lines[at].len() + 1 + Self::GAP.len() };
            let Some(left) = share.checked_sub(cost) else { return };
            (share, self.room, self.kept[at]) = (left, self.room - cost, true);
        }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for at in (0..self.lines.len()).filter(|&at| self.kept[at]) {
            let gap = if at > 0 && !self.kept[at - 1] { Self::GAP } else { "" };
            text.extend([gap, self.lines[at], "\n"]);
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_log_loses_only_its_noise() {
        let log = "   Compiling a\n\ntest b ... ok\n10%\r\x1b[31mboom\x1b[0m\r\nbye\n";
        assert_eq!(excerpt(&plain(log), 1000), "boom\nbye\n");
    }

    #[test]
    fn assertions_survive_chatty_tests() {
        let chatter = "connecting to the database\n".repeat(2000);
        let failure = |name| {
            format!(
                "---- {name} stdout ----\n{chatter}assertion failed\n  left: {name}\n right: 4\n{chatter}"
            )
        };
        let log =
            format!("{chatter}{}{}test result: FAILED. 2 failed\n", failure("one"), failure("two"));
        let text = excerpt(&log, 3000);
        for part in ["---- one", "left: one\n right: 4", "---- two", "left: two", "2 failed"] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }

    #[test]
    fn a_repeat_is_known_by_what_failed() {
        let first = signature("a.py:3: in test_a\nE  assert 1 == 2\n1 failed, 3 passed in 0.12s");
        assert_eq!(
            first,
            signature("a.py:9: in test_a\nE  assert 1 == 2\n1 failed, 4 passed in 3.5s")
        );
        assert_ne!(
            first,
            signature("a.py:3: in test_a\nE  assert 7 == 2\n1 failed, 3 passed in 0.12s")
        );
        assert_ne!(signature("1 failed"), signature("80 failed"));
    }

    #[test]
    fn no_heading_is_shown_without_its_failure() {
        let failure =
            |n| format!("____ test_{n} ____\n{}E   assert {n} == 0\n", "    step()\n".repeat(9));
        let text = excerpt(&String::from_iter((0..40).map(failure)), 3500);
        assert!(text.matches("____ test").count() <= text.matches("E   assert").count(), "{text}");
    }

    /// Cargo merges features, so one library that asks for the tables slows every hook's start.
    #[test]
    fn no_library_turns_on_the_unicode_tables() {
        for pattern in [r"\pL", r"\w", "(?i)é"] {
            assert!(Regex::new(pattern).is_err(), "{pattern}");
        }
    }

    #[test]
    fn it_always_fits() {
        let many = (0..5000).map(|n| format!("not ok {n} - 試験\n  expected: {n}\n")).collect();
        for log in [many, "語".repeat(50_000), "line\n".repeat(9000)] {
            for room in [400, 1000, 3500] {
                assert!((1..=room).contains(&excerpt(&log, room).len()));
            }
        }
    }
}
