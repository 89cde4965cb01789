//! Chores, run as `cargo xtask NAME`. Each is a module with its own `run`.

mod api;
mod bench;
mod bindings;
mod ipc;
mod package;
mod wasm;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Chores of the goap-kit repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the public API against the latest release
    Api,
    /// Time the planner beside a hand-written one and other crates
    Bench(bench::Args),
    /// Build and test the bindings for other languages, and compare their digests
    Bindings(bindings::Args),
    /// Solve an index of PDDL problems and check the costs
    Ipc(ipc::Args),
    /// Check that the links in each crate's archive lead to files that it has
    Package,
    /// Check that a crowd does the same in WebAssembly as natively
    Wasm(wasm::Args),
}

fn main() -> ExitCode {
    let result = api::stand_in_for_rustdoc().unwrap_or_else(|| match Task::parse() {
        Task::Api => api::run(),
        Task::Bench(args) => bench::run(&args),
        Task::Bindings(args) => bindings::run(&args),
        Task::Ipc(args) => ipc::run(&args),
        Task::Package => package::run(),
        Task::Wasm(args) => wasm::run(&args),
    });
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

/// The root of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}

/// What a command prints, run from the repository's root unless it says otherwise.
fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    if command.get_current_dir().is_none() {
        command.current_dir(root());
    }
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot run {name}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{name} failed ({})", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
