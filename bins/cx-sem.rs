fn main() -> std::process::ExitCode {
    cx_launch::start(env!("CARGO_BIN_NAME"))
}
