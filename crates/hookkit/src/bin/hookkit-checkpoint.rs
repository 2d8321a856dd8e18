//! The checkpoint hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_checkpoint::Checkpoint>(env!("HOOKKIT_TABLES"))
}
