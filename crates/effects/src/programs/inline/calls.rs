//! What the standard libraries' functions do to files.

use super::evaluate::{Evaluator, Value};
use crate::machine::{Origin, UNKNOWN, is_known};
use crate::programs::{Call, Transfer};
use crate::{Language, WriteMode, paths};

/// Names under which a file module is usually imported, for functions whose own name is common.
const MODULES: &[&str] = &[
    "os",
    "fs",
    "fse",
    "fsp",
    "promises",
    "shutil",
    "File",
    "FileUtils",
    "IO",
    "Deno",
    "Bun",
    "io",
    "codecs",
];
const PROCESSES: &[&str] =
    &["", "os", "subprocess", "sp", "child_process", "cp", "Kernel", "IO", "Open3"];

pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a, '_, '_>,
    callee: &Value<'a>,
    args: &[Value<'a>],
) -> Value<'a> {
    // A method of a path acts on that path, and a function on its first argument.
    let subject = if callee.items.is_empty() {
        args.first().cloned().unwrap_or_default()
    } else {
        callee.clone()
    };
    let in_module = MODULES.contains(&callee.owner);
    let recursive = match callee.name {
        "rmtree" | "remove_tree" | "rm_rf" | "rm_r" | "remove_dir" | "remove_entry" | "rimraf"
        | "rimrafSync" | "removeSync" | "emptyDirSync" => Some(true),
        "sync" if callee.owner == "rimraf" => Some(true),
        "remove" | "emptyDir" if matches!(callee.owner, "fs" | "fse") => Some(true),
        "rmSync" | "rmdirSync" | "unlink" | "unlinkSync" | "rm_f" => Some(false),
        "rm" | "rmdir" | "remove" | "delete" if in_module => Some(false),
        // Imported by name, or else the script's own function.
        "rm" | "remove" if callee.owner.is_empty() && !subject.items.is_empty() => Some(false),
        _ => None,
    };
    if let Some(recursive) = recursive {
        let recursive = recursive || args.iter().any(|arg| arg.name == "recursive");
        let paths = if subject.items.is_empty() { vec![UNKNOWN.to_owned()] } else { subject.items };
        for path in paths.iter().filter(|path| is_known(path) || !evaluator.deletes_only) {
            evaluator.machine.delete(path, recursive, recursive);
        }
        return Value::default();
    }
    path_function(evaluator, callee, args).unwrap_or_else(|| {
        if !evaluator.deletes_only {
            act(evaluator, callee, &subject.text(), args);
        }
        // `json.dumps(x)` still shows `x`.
        let shown: String =
            args.iter().chain([callee]).flat_map(|value| value.items.clone()).collect();
        let hides =
            matches!(callee.name, "len" | "bool" | "keys" | "Boolean" | "includes" | "startswith");
        if hides || is_known(&shown) || evaluator.deletes_only {
            Value::default()
        } else {
            Value::of(evaluator.machine.derived(&shown))
        }
    })
}

fn path_function<'a>(
    evaluator: &mut Evaluator<'a, '_, '_>,
    callee: &Value<'a>,
    args: &[Value<'a>],
) -> Option<Value<'a>> {
    let machine = &mut *evaluator.machine;
    let first = args.first().map(Value::text).unwrap_or_default();
    let joined = || {
        callee
            .items
            .iter()
            .cloned()
            .chain(args.iter().map(Value::text))
            .collect::<Vec<_>>()
            .join("/")
    };
    Some(Value::of(match callee.name {
        "require" | "__import__" => {
            let name =
                ["fs", "os", "shutil", "subprocess", "child_process", "path", "rimraf", "dotenv"]
                    .into_iter()
                    .find(|name| first.contains(name));
            return Some(Value { name: name.unwrap_or_default(), ..Value::default() });
        }
        "Path" | "str" | "sorted" | "list" if let ([], [only]) = (&callee.items[..], args) => {
            return Some(Value { name: "", ..only.clone() });
        }
        "iterdir" => machine.glob(&format!("{}/*", callee.text())),
        "Path" | "Pathname" | "str" | "abspath" | "realpath" | "resolve" | "joinpath" => joined(),
        "join" if callee.items.is_empty() => joined(),
        "expanduser" | "expand_path" => match joined().strip_prefix('~') {
            Some(rest) => machine.value("HOME") + rest,
            None => joined(),
        },
        "split" if args.is_empty() && callee.items.len() == 1 && is_known(&callee.items[0]) => {
            callee.text()
        }
        "items" | "values" | "copy" | "to_h" if matches!(callee.owner, "environ" | "ENV") => {
            machine.hole(Origin::Environment)
        }
        "config" if callee.owner == "dotenv" => machine.read(".env"),
        "mkstemp" | "NamedTemporaryFile" => {
            machine.make_temporary(&paths::to_text(&machine.world.temp), Some(String::new()))
        }
        "home" | "homedir" => machine.value("HOME"),
        "cwd" | "getcwd" => machine.state.cwd.clone(),
        "getenv" => machine.value(&first),
        "get" | "fetch" if matches!(callee.owner, "environ" | "ENV" | "env") => {
            machine.value(&first)
        }
        "tmpdir" | "gettempdir" => paths::to_text(&machine.world.temp),
        "mkdtemp" | "mkdtempSync" | "mktmpdir" | "tempdir" | "TemporaryDirectory" => {
            machine.make_temporary(&paths::to_text(&machine.world.temp), None)
        }
        "glob" | "iglob" | "globSync" if args.len() <= 2 => {
            let folder = callee.items.first().map_or(String::new(), |folder| format!("{folder}/"));
            machine.glob(&(folder + &first))
        }
        "rglob" => machine.glob(&format!("{}/**/{first}", callee.text())),
        _ => return None,
    }))
}

fn act(evaluator: &mut Evaluator<'_, '_, '_>, callee: &Value<'_>, path: &str, args: &[Value<'_>]) {
    let machine = &mut *evaluator.machine;
    let in_module = MODULES.contains(&callee.owner);
    // A named file is saved before it is written, but a whole glob that is edited need not be.
    let is_edit = |path: &str| !is_known(path) && evaluator.read.iter().any(|read| read == path);
    let replace = |path: &str| if is_edit(path) { WriteMode::Edit } else { WriteMode::Replace };
    let second = args.get(usize::from(callee.items.is_empty())).map(Value::text);
    let mut shown = None;
    let mut show = |path: &str| shown = Some(path.to_owned());
    let mut queried = None;
    let mut query = |text: String| queried = Some(text);
    match callee.name {
        "open" | "fopen" | "openSync" => {
            let texts: Vec<&str> =
                args.iter().flat_map(|arg| &arg.items).map(String::as_str).collect();
            let is_mode =
                |text: &&str| text.len() <= 3 && text.chars().all(|c| "rwaxbt+<>".contains(c));
            // Perl has the mode before the path, or as its first characters.
            let named = texts
                .iter()
                .copied()
                .find(|text| !is_mode(text))
                .filter(|_| callee.items.is_empty());
            let path = named.unwrap_or(path);
            let mode = texts
                .iter()
                .copied()
                .find(is_mode)
                .unwrap_or(&path[..path.len() - path.trim_start_matches(['<', '>']).len()]);
            let path = path.trim_start_matches(['<', '>', ' ']);
            match mode {
                _ if mode.contains('a') || mode == ">>" || mode.starts_with("r+") => {
                    machine.write(path, WriteMode::Edit, UNKNOWN)
                }
                _ if mode.contains(['w', '>']) => machine.write(path, replace(path), UNKNOWN),
                _ => show(path),
            }
        }
        "read_text" | "read_bytes" | "readFileSync" | "readFile" | "createReadStream"
        | "readTextFile" | "readTextFileSync" | "file_get_contents" | "readfile" => show(path),
        "read" if is_known(path) && !args.is_empty() && machine.is_secret_file(path) => show(path),
        "chdir" => machine.state.cwd = machine.folder(path),
        "dotenv_values" => show(if args.is_empty() { ".env" } else { path }),
        "move" | "mv" | "rename" | "renameSync" | "replace" | "copy" | "copy2" | "copyfile"
        | "copytree" | "cp" | "cp_r" | "cpSync" | "copyFile" | "copyFileSync"
            if let Some(to) = &second
                && (in_module || callee.name.ends_with("Sync") || callee.name == "rename") =>
        {
            let moves = !callee.name.starts_with('c');
            machine.transfer(path, to, Transfer { moves, ..Transfer::default() });
        }
        "connect" | "Database" | "DatabaseSync" => evaluator.database = Some(path.to_owned()),
        "create_engine" => evaluator.database = Some(sqlite_file(path).to_owned()),
        "execute" | "executescript" | "query" | "$executeRawUnsafe"
            if let Some(text) = args.first()
                && callee.owner != "os" =>
        {
            query(text.text());
        }
        "drop_all" | "dropDatabase" | "drop_database" => query("DROP DATABASE".into()),
        "flushall" | "flushdb" | "flushAll" | "flushDb" => query(callee.name.into()),
        "read" | "readlines" | "foreach" | "binread" | "file" if in_module => show(path),
        "write_text" | "write_bytes" | "writeFileSync" | "writeFile" | "file_put_contents" => {
            machine.write(path, replace(path), UNKNOWN)
        }
        "write" | "truncate" if in_module => machine.write(path, replace(path), UNKNOWN),
        "appendFileSync" | "appendFile" => machine.write(path, WriteMode::Edit, UNKNOWN),
        "print" | "pprint" | "p" | "pp" | "print_r" | "var_dump" | "error" | "warn" | "info"
        | "dir" | "table" | "puts" | "say" | "log" | "echo" | "write" => {
            args.iter().for_each(|arg| machine.print(&arg.text()))
        }
        "execute" | "system" | "popen" | "Popen" | "exec" | "execSync" | "execFileSync"
        | "spawn" | "spawnSync" | "shell_exec" | "run" | "call" | "check_call" | "check_output"
        | "getoutput"
            if PROCESSES.contains(&callee.owner) || callee.name.ends_with("Sync") =>
        {
            let is_word =
                |arg: &&Value<'_>| !arg.items.is_empty() && (arg.is_list || arg.name.is_empty());
            let words = args.iter().take(1).chain(args.iter().skip(1).take_while(is_word));
            match &words.flat_map(|arg| arg.items.clone()).collect::<Vec<_>>()[..] {
                [line] => machine.run_code(Language::Bash, line),
                argv => machine.subshell(|machine| machine.execute(argv)),
            }
        }
        _ => {}
    }
    if let Some(text) = queried {
        let database = evaluator.database.clone().unwrap_or_else(|| UNKNOWN.into());
        machine.announce(&Call { name: "sqlite3", args: &[database, text] });
    }
    if let Some(path) = shown {
        let content = machine.read(&path);
        machine.print(&content);
        evaluator.read.push(path);
    }
}

/// The file in an SQLAlchemy address, if that is of SQLite.
fn sqlite_file(address: &str) -> &str {
    match address.strip_prefix("sqlite://") {
        Some("") => ":memory:",
        Some(file) => file.strip_prefix('/').unwrap_or(file),
        None => UNKNOWN,
    }
}
