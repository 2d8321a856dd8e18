//! The protect-files hook.

fn main() -> std::process::ExitCode {
    hookkit_hook::main::<hookkit_protect_files::ProtectFiles>()
}
