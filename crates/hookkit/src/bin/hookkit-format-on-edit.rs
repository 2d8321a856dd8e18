//! The format-on-edit hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_format_on_edit::FormatOnEdit>(env!("HOOKKIT_TABLES"))
}
