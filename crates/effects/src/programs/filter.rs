//! Programs that show the files they are given, or their input, in one form or another.

use std::mem::take;

use super::{Args, Call, Program, inline};
use crate::WriteMode;
use crate::machine::{Machine, UNKNOWN, is_known};

pub(super) const PROGRAMS: &[Program] = &[
    ("cat gcat", cat),
    ("head tail sort uniq tac shuf", select),
    (
        "less more most bat batcat nl rev fold fmt pr paste join comm column expand unexpand od xxd \
         hexdump hd strings base32 basenc uuencode iconv zcat zless bzcat xzcat sdiff colordiff \
         view nano emacs code open xdg-open look tsort pygmentize glow vimdiff \
         wdiff icdiff delta difft lolcat ccat pv hexyl pandoc gron json.tool json_pp xmllint plutil",
        show,
    ),
    ("diff", diff),
    ("vim vi nvim ed ex", editor),
    ("split csplit", split),
    ("base64", base64),
    ("envsubst", envsubst),
    ("chmod", chmod),
    ("tr", tr),
    ("cut", cut),
    ("sed gsed", sed),
    ("awk gawk mawk nawk", awk),
    ("jq yq dasel", jq),
    ("openssl", openssl),
    ("gzip bzip2 xz zstd", compress),
];

/// The content of `files`, or stdin if there are none.
pub(super) fn input(machine: &mut Machine<'_>, files: &[String]) -> String {
    if files.is_empty() {
        return take(&mut machine.stdin);
    }
    let separate =
        |text: String| if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" };
    files.iter().map(|file| separate(machine.read(file))).collect()
}

pub(super) fn print_derived(machine: &mut Machine<'_>, text: &str) {
    let derived = machine.derived(text);
    machine.print(&derived);
}

fn cat(machine: &mut Machine<'_>, call: &Call<'_>) {
    let text = input(machine, &Args::parse(call.args, "").operands);
    machine.print(&text);
}

/// These print some of the lines, and all of them stand in for that.
fn select(machine: &mut Machine<'_>, call: &Call<'_>) {
    let valued =
        if call.name == "sort" { "-k -t -o --output" } else { "-n -c --lines --bytes -f -s" };
    let valued = if call.name == "tail" { "-n -c --lines --bytes" } else { valued };
    let args = Args::parse(call.args, valued);
    let text = input(machine, &args.operands);
    machine.write(args.value("-o --output").unwrap_or("/dev/stdout"), WriteMode::Replace, &text);
}

/// Their options are not listed, so an option's value may pass for a file.
fn show(machine: &mut Machine<'_>, call: &Call<'_>) {
    let text = take(&mut machine.stdin) + &input(machine, &Args::parse(call.args, "").operands);
    print_derived(machine, &text);
}

fn envsubst(machine: &mut Machine<'_>, _: &Call<'_>) {
    let text = take(&mut machine.stdin);
    let names = text.split('$').skip(1).filter_map(|rest| {
        rest.trim_start_matches('{').split(|c: char| !c.is_alphanumeric() && c != '_').next()
    });
    let values: String = names.map(|name| machine.value(name)).collect();
    print_derived(machine, &(values + &text));
}

/// Taking a file from its owner is as good as changing it: a hook no longer runs.
fn chmod(machine: &mut Machine<'_>, call: &Call<'_>) {
    let disables = |mode: &String| {
        matches!(mode.trim_start_matches(['a', 'u']), "-x" | "-r" | "-rx" | "-rwx" | "000" | "0")
    };
    if let Some(at) = call.args.iter().position(disables) {
        for file in &call.args[at + 1..] {
            if !is_known(file) || machine.exists(file) {
                machine.edit(file);
            }
        }
    }
}

/// With nobody at the keyboard, it is there to run commands on the file.
fn editor(machine: &mut Machine<'_>, call: &Call<'_>) {
    Args::parse(call.args, "-c --cmd -u").operands.iter().for_each(|file| machine.edit(file));
    show(machine, call);
}

fn split(machine: &mut Machine<'_>, call: &Call<'_>) {
    let mut args = Args::parse(call.args, "-a -b -C -l -n -f");
    let text = input(machine, args.shift().as_slice());
    machine.write(&(args.shift().unwrap_or_else(|| "x".into()) + UNKNOWN), WriteMode::Edit, &text);
}

fn diff(machine: &mut Machine<'_>, call: &Call<'_>) {
    if !Args::parse(call.args, "").has("-q --brief") {
        show(machine, call);
    }
}

fn base64(machine: &mut Machine<'_>, call: &Call<'_>) {
    use base64::Engine;
    let args = Args::parse(call.args, "-w --wrap");
    let text = input(machine, &args.operands);
    match base64::prelude::BASE64_STANDARD_NO_PAD.decode(text.replace(['\n', '='], "")) {
        Ok(bytes) if args.has("-d -D --decode") => machine.print(&String::from_utf8_lossy(&bytes)),
        _ => print_derived(machine, &text),
    }
}

fn tr(machine: &mut Machine<'_>, call: &Call<'_>) {
    let text = take(&mut machine.stdin);
    let is_spacing = |set: &String| matches!(set.as_str(), r"\n" | r"\0" | r"\r" | " " | "\n");
    if Args::parse(call.args, "").operands.iter().all(is_spacing) {
        machine.print(&text)
    } else {
        print_derived(machine, &text)
    }
}

fn cut(machine: &mut Machine<'_>, call: &Call<'_>) {
    let args = Args::parse(call.args, "-d --delimiter -f --fields -c -b");
    let text = input(machine, &args.operands);
    let names_only =
        args.value("-d --delimiter") == Some("=") && args.value("-f --fields") == Some("1");
    print_derived(machine, if names_only { "" } else { &text });
}

fn sed(machine: &mut Machine<'_>, call: &Call<'_>) {
    // A backup suffix is attached to `-i`, or on macOS follows it as an empty argument.
    let plain = |arg: &String| if arg.starts_with("-i") { "-i".to_owned() } else { arg.clone() };
    let given: Vec<_> = call.args.iter().filter(|arg| !arg.is_empty()).map(plain).collect();
    let mut args = Args::parse(&given, "-e --expression -f --file");
    let script = match args.has_exactly("-e --expression -f --file") {
        true => args.values("-e --expression").collect::<Vec<_>>().join(";"),
        false => args.shift().unwrap_or_default(),
    };
    let empties = matches!(script.trim(), "d" | "1,$d" | "/.*/d" | "/^/d" | "s/.*//");
    if args.has("-i --in-place") && empties {
        return args.operands.iter().for_each(|file| machine.write(file, WriteMode::Replace, ""));
    } else if args.has("-i --in-place") {
        return args.operands.iter().for_each(|file| machine.edit(file));
    }
    let text = input(machine, &args.operands);
    match prefix(&script) {
        Some(prefix) => text.lines().for_each(|line| machine.print(&format!("{prefix}{line}\n"))),
        None => print_derived(machine, if blanks_values(&script) { "" } else { &text }),
    }
}

/// What `s/^/text/` puts before each line, which may make a path or a command of it.
fn prefix(script: &str) -> Option<&str> {
    let separator = script.strip_prefix('s')?.chars().next()?;
    match script.split(separator).collect::<Vec<_>>()[..] {
        ["s", "^", prefix, ""] => Some(prefix),
        _ => None,
    }
}

/// Whether a script has a step such as `s/=.*/=***/`, which leaves only the names of `NAME=value`.
fn blanks_values(script: &str) -> bool {
    script.split(';').any(|step| {
        let mut characters = step.trim().chars();
        let (Some('s'), Some(separator)) = (characters.next(), characters.next()) else {
            return false;
        };
        let mut parts = characters.as_str().split(separator);
        let (old, new) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let old = old.trim_end_matches('$');
        let drops_value =
            ["=.*", "=.+", r"=.\+", "=).*", r"=\).*"].iter().any(|end| old.ends_with(end));
        let on_every_line = !old.contains(|c: char| c.is_ascii_alphabetic()) || old.contains("A-Z");
        drops_value && on_every_line && !new.contains('&')
    })
}

fn awk(machine: &mut Machine<'_>, call: &Call<'_>) {
    let mut args = Args::leading(call.args, "-F -v -f -i");
    let script = if args.has("-f") { String::new() } else { args.shift().unwrap_or_default() };
    let read = script
        .split("getline")
        .skip(1)
        .filter_map(|rest| rest.split_once('<')?.1.split('"').nth(1));
    args.operands.extend(read.map(str::to_owned));
    if script.contains("system") || script.contains("ENVIRON") {
        inline::run(machine, inline::Dialect::Awk, &script);
    }
    if args.value("-i") == Some("inplace") {
        return args.operands.iter().for_each(|file| machine.edit(file));
    }
    let text = input(machine, &args.operands);
    // Text that starts each line may make a command of it.
    let printed =
        script.split_once("print").map(|split| split.1.trim_start_matches(['f', ' ', '(']));
    let start = printed.and_then(|rest| rest.strip_prefix('"')?.split(['"', '%', '\\']).next());
    machine.print(start.unwrap_or_default());
    let names_only = args.value("-F") == Some("=")
        && script.contains("$1")
        && !script.replace("length($2)", "").replace("$1", "").contains('$');
    print_derived(machine, if names_only { "" } else { &text });
}

fn jq(machine: &mut Machine<'_>, call: &Call<'_>) {
    let mut args = Args::parse(call.args, "-f --from-file");
    let filter =
        if args.has("-f --from-file") { String::new() } else { args.shift().unwrap_or_default() };
    if call.name == "yq" && args.has("-i --inplace") {
        return args.operands.iter().for_each(|file| machine.edit(file));
    }
    if let ["env" | "$ENV", name @ ..] = &filter.split('.').collect::<Vec<_>>()[..] {
        let argv = ["printenv"].iter().chain(name).map(|&word| word.to_owned());
        return machine.execute(&Vec::from_iter(argv));
    }
    let text = take(&mut machine.stdin) + &input(machine, &args.operands);
    let names_only = ["keys", "length", "empty", "type"]
        .contains(&filter.rsplit('|').next().unwrap_or_default().trim());
    print_derived(machine, if names_only { "" } else { &text });
}

fn openssl(machine: &mut Machine<'_>, call: &Call<'_>) {
    let after = |option| call.args.iter().skip_while(|arg| *arg != option).nth(1);
    let shows = matches!(
        call.args.first().map(String::as_str),
        Some("enc" | "base64" | "rsa" | "pkey" | "ec")
    ) && !call
        .args
        .iter()
        .any(|arg| ["-pubout", "-check", "-modulus", "-pubin"].contains(&arg.as_str()));
    let text =
        if shows { input(machine, &Vec::from_iter(after("-in").cloned())) } else { String::new() };
    match after("-out") {
        Some(file) if !shows && !machine.exists(file) => {}
        file => {
            let derived = machine.derived(&text);
            machine.write(file.map_or("/dev/stdout", |file| file), WriteMode::Replace, &derived);
        }
    }
}

fn compress(machine: &mut Machine<'_>, call: &Call<'_>) {
    let args = Args::parse(call.args, "");
    if args.has("-c --stdout") || args.operands.is_empty() {
        show(machine, call)
    } else {
        machine.print(UNKNOWN)
    }
}
