use std::process::ExitCode;

// Parsing on every core is bound by allocation, where the system allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    flakeratchet::cli::run()
}
