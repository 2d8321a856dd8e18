//! The env-reload hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_env_reload::EnvReload>(env!("HOOKKIT_TABLES"))
}
