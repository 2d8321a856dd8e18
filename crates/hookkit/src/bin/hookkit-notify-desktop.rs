//! The notify-desktop hook.

fn main() -> std::process::ExitCode {
    hookkit_hook::main::<hookkit_notify_desktop::NotifyDesktop>()
}
