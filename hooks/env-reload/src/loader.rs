//! The line in `CLAUDE_ENV_FILE`, and the script that it evaluates.

use std::path::Path;

use hookkit_project::env::Environment;
use hookkit_runtime::Context;
use hookkit_runtime::env_file::{add_line, own_program, quote};
use hookkit_secrets::dotenv::is_variable_name;

/// The argument that makes this program print [`script`].
pub(crate) const FLAG: &str = "--export";

/// Adds the loader line to `file`, unless it is there. Other lines are left as they are.
pub(crate) fn install(file: &Path, context: &Context) -> anyhow::Result<()> {
    // A resumed session keeps its line, perhaps after hookkit has been uninstalled.
    add_line(file, &format!("[ ! -x {0} ] || eval \"$({0} {FLAG})\"", own_program(context)?))
}

/// Shell code that makes the environment's changes, and in which no value can be anything but text.
pub(crate) fn script(environment: &Environment) -> String {
    let changes = environment.changes().filter(|(name, _)| is_variable_name(name));
    let line = |(name, value): (&str, Option<&str>)| match value {
        // Git Bash separates and spells the folders of its PATH differently from Windows.
        Some(value) if cfg!(windows) && name.eq_ignore_ascii_case("PATH") => {
            format!("export PATH=\"$(cygpath -up {})\"\n", quote(value))
        }
        Some(value) => format!("export {name}={}\n", quote(value)),
        None => format!("unset {name}\n"),
    };
    changes.map(line).collect()
}
