//! The block-rm hook.

fn main() -> std::process::ExitCode {
    hookkit_runtime::main::<hookkit_block_rm::BlockRm>(env!("HOOKKIT_TABLES"))
}
