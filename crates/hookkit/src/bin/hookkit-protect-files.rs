//! The protect-files hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_protect_files::ProtectFiles>(env!("HOOKKIT_TABLES"))
}
