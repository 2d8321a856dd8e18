//! The env-reload hook.

fn main() -> std::process::ExitCode {
    hookkit_hook::main::<hookkit_env_reload::EnvReload>()
}
