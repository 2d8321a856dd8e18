//! Masks the output of a command that fails, from the shell's EXIT trap.
//!
//! Claude Code gives a command one file as stdout and stderr, and reads it once the shell has
//! ended. By then the command may have pointed stdout at a file of the user's, so the shell keeps
//! a descriptor of the host's file from before the command runs, and only that file is rewritten.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use hookkit_runtime::Context;
use hookkit_runtime::env_file::{self, quote};
use hookkit_secrets::{Detector, KnownValue};

use crate::masker::{Masker, overwrite, withheld};

/// The argument that makes this program mask the file that is its stdout.
pub(crate) const FLAG: &str = "--mask-failed-output";

/// Adds the line that sets the trap, on a host that runs such lines before each command.
pub(crate) fn install(context: &Context) -> anyhow::Result<()> {
    let Some(file) = env_file::path().filter(|_| cfg!(unix)) else { return Ok(()) };
    let program = quote(&env_file::own_program(context)?);
    let (session, start) = (quote(&context.session), quote(&context.cwd.display().to_string()));
    // The braces keep `set -x`, and a program that has since been removed, out of the output.
    let action = quote(&format!(
        "{{ [ $? = 0 ] || {program} {FLAG} {session} {start} >&$_hookkit_output || :; }} 2>/dev/null"
    ));
    // zsh has no syntax for a fixed descriptor above 9, and the bash of macOS none for a free one.
    let keep = "if [ -n \"${ZSH_VERSION-}\" ]; then eval 'exec {_hookkit_output}>&1'; \
        else _hookkit_output=217; eval 'exec 217>&1'; fi";
    // A copy of a pipe would keep the host waiting for any daemon that the command starts.
    let is_file = "[ -n \"${BASH_VERSION-}${ZSH_VERSION-}\" ] && [ -f /dev/fd/1 ]";
    let line = format!("if {is_file}; then {keep}; trap {action} EXIT; fi");
    env_file::add_line(&file, &line)
}

/// `here` is where the command has ended, and `start` where the session began.
pub(crate) fn mask_output(here: &Context, session: &str, start: &Path) -> anyhow::Result<()> {
    let mut file = reopen_stdout()?;
    anyhow::ensure!(file.metadata()?.is_file(), "{FLAG} is for the shell, whose stdout is a file");
    let on_panic = file.try_clone().map(std::sync::Mutex::new)?;
    std::panic::set_hook(Box::new(move |_| {
        let _ = on_panic
            .lock()
            .map(|mut file| overwrite(&mut file, withheld("it has a bug").as_bytes()));
    }));

    let context = Context::new(here.hook, start.to_owned()).in_session(session.to_owned());
    let mut files = context.secret_files();
    if here.cwd != context.cwd {
        files.extend(here.clone().in_session(session.to_owned()).secret_files());
        files.sort();
        files.dedup();
    }
    let mut masker = Masker::new(&context, Detector::new(KnownValue::gather(files)), Vec::new());
    if let Err(error) = masker.mask_file(&mut file) {
        overwrite(&mut file, withheld(&error.to_string()).as_bytes())?;
    } else if masker.has_masked()
        && let Some(explanation) = masker.finish("the output of a command that failed", "")
    {
        writeln!(file, "\n{explanation}")?;
    }
    Ok(())
}

/// The host has opened the file only for appending.
fn reopen_stdout() -> io::Result<File> {
    #[cfg(target_vendor = "apple")]
    let path = rustix::fs::getpath(io::stdout())?.to_string_lossy().into_owned();
    #[cfg(not(target_vendor = "apple"))]
    let path = "/proc/self/fd/1";
    File::options().read(true).write(true).open(path)
}
