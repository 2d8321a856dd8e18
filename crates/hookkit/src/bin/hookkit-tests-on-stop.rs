//! The tests-on-stop hook.

fn main() -> std::process::ExitCode {
    hookkit_hook::main::<hookkit_tests_on_stop::TestsOnStop>()
}
