fn main() -> std::process::ExitCode {
    prio_cli::main()
}
