//! The tests-on-stop hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_tests_on_stop::TestsOnStop>(env!("HOOKKIT_TABLES"))
}
