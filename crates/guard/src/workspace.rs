//! The place in which a call is judged.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookkit_effects::{Language, Oracle, paths};
use hookkit_protocol::{PreToolUse, Tool};
use hookkit_runtime::Context;
use hookkit_runtime::config::Config;
use hookkit_system::git::Git;
use serde_json::Value;

const PATHS_SHOWN: usize = 3;

/// The place in which a call is judged. `project` and `home` have no links in them.
#[derive(Debug)]
pub struct Workspace {
    /// The agent's working folder.
    pub cwd: PathBuf,
    /// The root of the project.
    pub project: PathBuf,
    /// The user's home folder.
    pub home: PathBuf,
    /// The config files in force.
    pub config: Config,
    /// The run of the hook, for what its session remembers.
    pub context: Context,
    /// The language of the Bash tool's commands: zsh, where that is the user's shell.
    pub shell: Language,
    /// The input of a call to an MCP server's tool.
    pub mcp_input: Value,
    transcript: PathBuf,
    added: OnceCell<Vec<PathBuf>>,
    temp: OnceCell<[PathBuf; 5]>,
}

/// A guard's idea of what is secret.
pub trait Secrets {
    /// Whether a variable's value is.
    fn variable(&self, name: &str) -> bool {
        hookkit_secrets::is_secret_name(name)
    }

    /// Whether a file's content is.
    fn file(&self, path: &Path) -> bool;

    /// Whether one variable that such a file sets is.
    fn assignment(&self, _name: &str, _value: &str) -> bool {
        true
    }

    /// Whether what a program prints for these arguments is.
    fn prints_credential(&self, _program: &str, _args: &[String]) -> bool {
        false
    }

    /// Whether the guard wants a program looked for among the arguments of an unknown one.
    fn is_worth_unwrapping(&self, _program: &str) -> bool {
        false
    }
}

impl Workspace {
    /// The workspace of a hook's run.
    pub fn new(context: &Context, config: Config) -> Self {
        let home = hookkit_system::home().unwrap_or_else(|| "/nonexistent".into());
        let [project, home] = [&context.project, &home].map(|path| paths::physical(path));
        Self {
            cwd: context.cwd.clone(),
            project,
            home,
            config,
            context: context.clone(),
            shell: shell_of(context),
            mcp_input: Value::Null,
            transcript: PathBuf::new(),
            added: OnceCell::new(),
            temp: OnceCell::new(),
        }
    }

    pub(crate) fn for_call(mut self, call: &PreToolUse) -> Self {
        if matches!(call.tool(), Tool::Mcp { .. }) {
            self.mcp_input = call.tool_input.clone();
        }
        Self { transcript: call.session.transcript_path.clone(), ..self }
    }

    /// The folders that the person has added to the session.
    pub fn added_folders(&self) -> &[PathBuf] {
        self.added.get_or_init(|| hookkit_project::added_folders(&self.transcript))
    }

    /// The temp folder that is `path` or holds it.
    pub fn temp_folder_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let all = self.temp.get_or_init(|| {
            let folders = [
                std::env::temp_dir(),
                "/tmp".into(),
                "/var/tmp".into(),
                "/dev/shm".into(),
                "/private/tmp".into(),
            ];
            folders.map(|folder| paths::physical(&folder))
        });
        // macOS gives each user `/var/folders/xx/yyyy/T`, whatever `TMPDIR` has been set to since.
        let is_per_user = |folder: &Path| {
            folder.ends_with("T")
                && folder.ancestors().nth(3).is_some_and(|up| up.ends_with("var/folders"))
        };
        let is_temp = |folder: &&Path| all.iter().any(|temp| temp == folder) || is_per_user(folder);
        path.ancestors().filter(|folder| folder.parent().is_some()).find(is_temp)
    }

    /// A path as a person in the working folder would write it.
    pub fn show(&self, path: &Path) -> String {
        let cwd = paths::physical(&self.cwd);
        match (path.strip_prefix(cwd), path.strip_prefix(&self.home)) {
            (_, Ok(rest)) if rest == Path::new("") => "~".to_owned(),
            (Ok(rest), _) if rest == Path::new("") => ".".to_owned(),
            (Ok(rest), _) => paths::to_text(rest),
            (_, Ok(rest)) => format!("~/{}", paths::to_text(rest)),
            _ => paths::to_text(path),
        }
    }

    /// The first few of `all`, and how many more there are.
    pub fn show_some(&self, all: &[PathBuf]) -> String {
        let shown: Vec<_> = all.iter().take(PATHS_SHOWN).map(|path| self.show(path)).collect();
        match all.len() - shown.len() {
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    }
}

/// The shell that the host runs commands in. Some hosts always use Bash. The others use the user's,
/// and Claude Code takes zsh in place of one that it does not support.
fn shell_of(context: &Context) -> Language {
    let is_claude = context.host.is_claude_compatible();
    let named = |variable| std::env::var(variable).ok().filter(|path| !path.is_empty());
    let is_zsh = match named("CLAUDE_CODE_SHELL").filter(|_| is_claude).or_else(|| named("SHELL")) {
        _ if ["gemini", "qwen", "copilot"].contains(&context.host.name) => false,
        Some(path) if path.contains("zsh") => true,
        Some(path) if !path.contains("bash") => is_claude && Path::new("/bin/zsh").exists(),
        _ => false,
    };
    if is_zsh { Language::Zsh } else { Language::Bash }
}

pub(crate) struct Surroundings<'a>(pub &'a dyn Secrets);

impl Oracle for Surroundings<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        self.0.variable(name)
    }

    fn is_secret_file(&self, path: &Path) -> bool {
        self.0.file(path)
    }

    fn is_secret_assignment(&self, name: &str, value: &str) -> bool {
        self.0.assignment(name, value)
    }

    fn prints_credential(&self, program: &str, args: &[String]) -> bool {
        self.0.prints_credential(program, args)
    }

    fn is_worth_unwrapping(&self, program: &str) -> bool {
        self.0.is_worth_unwrapping(program)
    }

    fn is_build_folder(&self, name: &str) -> bool {
        hookkit_project::work::is_tool_made(name)
    }

    fn git_list(&self, folder: &Path, args: &[String]) -> Option<Vec<String>> {
        let listed = String::from_utf8(Git(folder).run(args).ok()?).ok()?;
        let end = if listed.ends_with('\0') { '\0' } else { '\n' };
        Some(listed.split_terminator(end).map(str::to_owned).collect())
    }

    fn git_alias(&self, folder: &Path, name: &str) -> Option<String> {
        Git(folder).ask(["config", "--get", &format!("alias.{name}")]).ok()?
    }
}
