//! The format-on-edit hook.

fn main() -> std::process::ExitCode {
    hookkit_hook::main::<hookkit_format_on_edit::FormatOnEdit>()
}
