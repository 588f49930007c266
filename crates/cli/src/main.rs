//! The `edgecp` command.

fn main() -> std::process::ExitCode {
    edgecp_cli::run(std::env::args_os()).into()
}
