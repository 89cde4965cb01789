//! The command line of `cargo xtask bench`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use goap_bench::contestants::Name;
use goap_bench::generate;
use goap_bench::screening::CutOffs;
use goap_bench::sections::{
    airport, anytime, baseline, chance, closures, colony, crowds, objects, peers, reference,
    rivals, scaling, squads, worlds_cold, worlds_warm,
};
use goap_bench::suite::Suite;
use goap_bench::worlds::GameWorld;

/// Times goap-kit beside a hand-written planner and other crates. A wrong cost fails the run.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// A directory of NAME.toml and NAME.queries.jsonl [default: each section's own in testdata]
    directory: Option<PathBuf>,
    /// The tables to print [default: all; with a directory or --generate, the first three]
    #[arg(short, long, value_delimiter = ',')]
    sections: Vec<Section>,
    /// The domains, or kinds of world, to run [default: all]
    #[arg(short, long, value_delimiter = ',')]
    domains: Vec<String>,
    /// Who runs in the `peers` section [default: all]
    #[arg(short, long, value_delimiter = ',')]
    contestants: Vec<Name>,
    /// Each time is the best of this many rounds
    #[arg(short, long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// How many of each domain's queries the `peers` section asks
    #[arg(long, default_value_t = 20, value_name = "COUNT")]
    peer_queries: usize,
    #[command(flatten)]
    limits: CutOffs,
    /// Runs on random domains, which it writes to bench/target/generated/SEED
    #[arg(short, long, value_name = "SEED", conflicts_with = "directory")]
    generate: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Prepared goals, against the baseline
    Prepared,
    /// A fresh planner for each query, against the baseline with its set-up
    Cold,
    /// All contestants under cut-offs, with their heap
    Peers,
    /// Growth with the number of objects
    Objects,
    /// Closures against declarative rules
    Closures,
    /// Frames, memory and threads of colonies among stacks that come and go
    Colony,
    /// Frames of squads with sensors
    Squads,
    /// Ticks, memory and threads with 1,000 to 100,000 agents
    Crowds,
    /// Each first query of testdata/worlds with a fresh planner, against the release
    WorldsCold,
    /// The same for testdata/more-worlds
    MoreWorldsCold,
    /// A warm planner against a solver written for each kind of world
    WorldsWarm,
    /// Worlds with ten times the objects, and objects that come, move and go
    Scaling,
    /// How dear the plans of Anytime are after 1,000,000 units of work
    Anytime,
    /// Expected against value iteration
    Chance,
    /// Minimax against plain minimax
    Rivals,
    /// The airport's real day, against the release
    Airport,
    /// The listed costs of testdata/more-worlds, worked out again
    Reference,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let testdata = package.join("../testdata");
    let mut directory = options.directory;
    if let Some(seed) = options.generate {
        generate::write(directory.insert(package.join(format!("target/generated/{seed}"))), seed)?;
    }
    let sections = match (&options.sections[..], &directory) {
        ([], None) => Section::value_variants(),
        ([], Some(_)) => &[Section::Prepared, Section::Cold, Section::Peers],
        (chosen, _) => chosen,
    };
    let contestants = match &options.contestants[..] {
        [] => Name::value_variants(),
        chosen => chosen,
    };
    let (names, rounds) = (&options.domains, options.rounds);
    let folder = |default| directory.clone().unwrap_or_else(|| testdata.join(default));
    let suites = || Suite::load_all(&folder("bench"), names);
    let worlds = |default| {
        let worlds = GameWorld::load_all(&folder(default), names)?;
        ensure!(!worlds.is_empty(), "{} has no such world", folder(default).display());
        Ok(worlds)
    };
    for section in sections {
        match section {
            Section::Prepared => baseline::prepared(&suites()?, rounds),
            Section::Cold => baseline::cold(&suites()?, rounds),
            Section::Peers => {
                peers::run(&suites()?, contestants, options.peer_queries, options.limits, rounds)
            }
            Section::Objects => objects::run(&testdata.join("cases"), rounds),
            Section::Closures => closures::run(&testdata.join("cases"), rounds),
            Section::Colony => colony::run(rounds),
            Section::Squads => squads::run(),
            Section::Crowds => crowds::run(&testdata.join("bench/passenger.toml"), rounds),
            Section::WorldsCold => worlds_cold::run(&worlds("worlds")?, rounds),
            Section::MoreWorldsCold => worlds_cold::run(&worlds("more-worlds")?, rounds),
            Section::WorldsWarm => worlds_warm::run(&worlds("worlds")?, rounds),
            Section::Scaling => scaling::run(&worlds("worlds")?, rounds),
            Section::Anytime => anytime::run(&worlds("worlds")?),
            Section::Chance => chance::run(&testdata.join("uncertain"), rounds),
            Section::Rivals => rivals::run(&testdata.join("uncertain")),
            Section::Airport => airport::run(rounds),
            Section::Reference => reference::run(&worlds("more-worlds")?),
        }?;
    }
    Ok(())
}
