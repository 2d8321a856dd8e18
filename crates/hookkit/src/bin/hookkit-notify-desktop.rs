//! The notify-desktop hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_notify_desktop::NotifyDesktop>(env!("HOOKKIT_TABLES"))
}
