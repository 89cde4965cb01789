//! Colonies among stacks that come and go: their frames, their memory, and threads.

use anyhow::Result;
use cpu_time::ThreadTime;
use goap_examples::colony::{Colony, WORK_PER_FRAME};
use goap_kit::{Crowd, Threads};

use crate::plain_colony::PlainColony;
use crate::rush::{rush, rush_table};
use crate::screening::heap_of_colony;
use crate::table::{Table, bytes, time};

const SIZES: [(usize, usize); 4] = [(50, 100), (50, 1_000), (50, 10_000), (500, 10_000)];
/// A minute.
const FRAMES: usize = 3_600;
const LONG_RUN: usize = 100_000;

pub fn run(rounds: u32) -> Result<()> {
    let one = Threads::new(1)?;
    let table = frames_table("The colony example");
    for (colonists, stacks) in SIZES {
        let mut colony = Colony::new(colonists, stacks, 1)?;
        let mut run = Run::default();
        for _ in 0..FRAMES {
            let start = ThreadTime::now();
            colony.frame(&one)?;
            run.add(start, &colony.crowd);
        }
        table.row(&run.cells(
            colonists,
            stacks,
            colony.tally.achieved.values().sum(),
            colony.tally.given_up,
        ));
    }
    let table = frames_table("A plain colony, with no candidates");
    for (colonists, stacks) in SIZES {
        let mut colony = PlainColony::new(colonists, stacks)?;
        let mut run = Run::default();
        for _ in 0..FRAMES {
            let start = ThreadTime::now();
            colony.frame()?;
            run.add(start, &colony.crowd);
        }
        table.row(&run.cells(colonists, stacks, colony.achieved, colony.given_up));
    }
    let heaps = Vec::from_iter(heap_of_colony(LONG_RUN)?.into_iter().map(bytes));
    println!(
        "\nThe heap of 50 colonists among 10,000 stacks, after each fifth of {LONG_RUN} frames: {}.",
        heaps.join(", ")
    );
    threads(rounds)
}

fn frames_table(title: &str) -> Table {
    Table::new(
        &format!(
            "{title}: CPU time of {FRAMES} frames with {WORK_PER_FRAME} units each, in one run"
        ),
        &[
            "colonists",
            "stacks",
            "mean frame",
            "worst frame",
            "without a plan",
            "goals achieved",
            "gave up",
            "a unit",
        ],
    )
}

#[derive(Default)]
struct Run {
    total: f64,
    worst: f64,
    units: u64,
    idlers: usize,
}

impl Run {
    fn add(&mut self, start: ThreadTime, crowd: &Crowd) {
        let seconds = start.elapsed().as_secs_f64();
        (self.total, self.worst) = (self.total + seconds, self.worst.max(seconds));
        self.units += crowd.stats().work + crowd.stats().thinking;
        self.idlers += crowd.agents().filter(|agent| agent.plan().is_none()).count();
    }

    fn cells(&self, colonists: usize, stacks: usize, achieved: u64, given_up: u64) -> [String; 8] {
        [
            colonists.to_string(),
            stacks.to_string(),
            time(self.total / FRAMES as f64),
            time(self.worst),
            format!("{:.1}%", 100.0 * self.idlers as f64 / (colonists * FRAMES) as f64),
            achieved.to_string(),
            given_up.to_string(),
            time(self.total / self.units as f64),
        ]
    }
}

fn threads(rounds: u32) -> Result<()> {
    let table = rush_table("Colonies: the frame in which 500 colonists all plan", "colony");
    rush(&table, "the example", rounds, || Ok(Colony::new(500, 10_000, 1)?.crowd))?;
    rush(&table, "plain", rounds, || Ok(PlainColony::new(500, 10_000)?.crowd))
}
