//! The lint-on-edit hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_lint_on_edit::LintOnEdit>(env!("HOOKKIT_TABLES"))
}
