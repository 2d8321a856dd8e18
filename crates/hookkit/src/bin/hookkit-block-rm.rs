//! The block-rm hook.

fn main() -> std::process::ExitCode {
    hookkit_hook::main::<hookkit_block_rm::BlockRm>()
}
