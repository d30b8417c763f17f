/// glibc's allocator makes a system call for each page that a secondary thread allocates.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kubevet::cli::run()
}
