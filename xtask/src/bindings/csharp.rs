//! C#, on .NET and on Mono, and the packages for NuGet and Unity.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Job, Tool, emptied, manual, mono, printed_after, scenario, step, target};
use crate::{Result, output, root};

pub const DOTNET: Tool =
    ("dotnet", "the .NET 8 SDK, from Microsoft or as conda-forge's dotnet-sdk");
pub const TOOLS: &[Tool] = &[
    DOTNET,
    ("mono", "Debian's package mono-devel"),
    ("as", "the assembler that Mono compiles with, in Debian's package binutils"),
];

pub fn run(job: &Job) -> Result<String> {
    // The analysers run in every build, and their warnings are errors.
    build(job)?;
    let check_format = ["format", "whitespace", "--folder", "--verify-no-changes"];
    step(dotnet().args(check_format).current_dir(root().join("bindings/dotnet")))?;

    step(&mut tests_command())?;
    let printed = output(&mut scenario_command())?;
    let compiled = mono::compile_ahead_of_time(&built("Tests/release_netstandard2.1"))?;
    step(&mut mono::command(&compiled, "Tests.dll"))?;
    let on_mono = output(mono::command(&compiled, "Tests.dll").arg(scenario()))?;
    if printed_after(&on_mono, "digest ")? != printed_after(&printed, "digest ")? {
        return Err(format!(".NET and Mono differ:\n{printed}{on_mono}").into());
    }

    let packages = emptied(target().join("bindings/packages"))?;
    step(msbuild(job, "pack", "GoapKit").arg("--output").arg(&packages))?;
    assemble_unity_package(job, &packages.join("unity"))?;
    run_manual(job, &packages)?;
    Ok(printed)
}

pub fn build(job: &Job) -> Result {
    step(&mut msbuild(job, "build", "Tests"))
}

pub fn scenario_command() -> Command {
    let mut command = tests_command();
    // The tests turn this off, but a game would have it on.
    command.env("DOTNET_TieredCompilation", "1").arg(scenario());
    command
}

fn tests_command() -> Command {
    let mut command = dotnet();
    command.arg(built("Tests/release_net8.0/Tests.dll"));
    command
}

fn built(path: &str) -> PathBuf {
    target().join("bindings/dotnet/bin").join(path)
}

/// It sends no telemetry, leaves no server running, and needs no ICU library.
fn dotnet() -> Command {
    let mut command = Command::new("dotnet");
    command.envs([
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
        ("DOTNET_NOLOGO", "1"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ("MSBUILDDISABLENODEREUSE", "1"),
        ("UseSharedCompilation", "false"),
    ]);
    command
}

fn msbuild(job: &Job, verb: &str, project: &str) -> Command {
    let mut command = dotnet();
    command.args([verb, &format!("bindings/dotnet/{project}"), "--configuration", "Release"]);
    command.arg(format!("-property:GoapNativeDir={}", job.libraries().display()));
    command
}

fn assemble_unity_package(job: &Job, package: &Path) -> Result {
    copy_folder(&root().join("bindings/dotnet/unity"), package)?;
    let (plugins, native) = (package.join("Plugins"), format!("{DLL_PREFIX}goap_c{DLL_SUFFIX}"));
    fs::create_dir(&plugins)?;
    fs::copy(job.libraries().join(&native), plugins.join(&native))?;
    for name in ["GoapKit.dll", "GoapKit.xml"] {
        fs::copy(built("GoapKit/release").join(name), plugins.join(name))?;
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// The page's games share one project file.
fn run_manual(job: &Job, packages: &Path) -> Result {
    // NuGet would otherwise take an earlier package of the same version from its cache.
    let (page, cache) = (job.fresh_folder("csharp-games")?, job.fresh_folder("nuget")?);
    manual::write_files("docs/csharp.md", &page)?;
    for game in ["guard", "burglary"] {
        let project = page.join(game);
        fs::copy(page.join("Game.csproj"), project.join("Game.csproj"))?;
        let in_project = || {
            let mut command = dotnet();
            command.current_dir(&project).env("NUGET_PACKAGES", &cache);
            command
        };
        step(in_project().args(["restore", "--source"]).arg(packages))?;
        manual::check_output(in_project().args(["run", "--no-restore"]), &project)?;
    }
    Ok(())
}
