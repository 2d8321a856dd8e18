//! The mask-secrets hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_mask_secrets::MaskSecrets>(env!("HOOKKIT_TABLES"))
}
