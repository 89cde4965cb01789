//! Crowds of passengers: the cost of a tick as they grow, their memory, and threads.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::rush::{rush, rush_table};
use crate::screening::heap_per_passenger;
use crate::table::{Table, bytes, ratio, time};
use crate::terminal::{FRAME, Terminal};
use crate::timing::timed;

/// The share of each frame that a game gives its agents, in seconds.
const SLICE: f64 = 0.002;
/// Long enough for everyone to have a plan and to be at different points of it.
const WARM_UP_SECONDS: usize = 20;
const FRAMES: usize = 300;
const RUSH: usize = 5_000;

pub fn run(domain: &Path, rounds: u32) -> Result<()> {
    let terminal = Terminal::new(domain)?;
    growth(&terminal, domain, rounds)?;
    threads(&terminal, rounds)
}

fn growth(terminal: &Terminal, domain: &Path, rounds: u32) -> Result<()> {
    let table = Table::new(
        &format!("Crowds: {FRAMES} frames at 60 a second, planning without limit"),
        &[
            "passengers",
            "per agent tick",
            "mean frame",
            "worst frame",
            "plans a frame",
            "fit in 2 ms",
            "heap each",
        ],
    );
    let mut per_agent = Vec::new();
    for count in [1_000, 10_000, 100_000] {
        // Every round plays the very same frames, so each frame keeps its best time.
        let (mut frames, mut plans) = ([f64::INFINITY; FRAMES], 0);
        for _ in 0..rounds.min(3) {
            let mut hall = terminal.open(count)?;
            (0..WARM_UP_SECONDS).try_for_each(|_| hall.tick(1.0))?;
            // The last long tick let a whole second of newcomers in at once.
            (0..10).try_for_each(|_| hall.tick(FRAME))?;
            plans = 0;
            for best in &mut frames {
                let (result, seconds) = timed(|| hall.tick(FRAME));
                result?;
                *best = best.min(seconds);
                plans += hall.crowd.stats().searches;
            }
        }
        ensure!(plans > 0, "the crowd is idle, so its times say nothing");
        let mean = frames.iter().sum::<f64>() / FRAMES as f64;
        per_agent.push(mean / count as f64);
        table.row(&[
            count.to_string(),
            time(mean / count as f64),
            time(mean),
            time(frames.into_iter().fold(0.0, f64::max)),
            format!("{:.1}", plans as f64 / FRAMES as f64),
            format!("{:.0}", SLICE / mean * count as f64),
            bytes(heap_per_passenger(domain, count)?),
        ]);
    }
    println!(
        "\nAn agent tick takes {} as long among 100,000 as among 1,000. \"Fit\" scales that row's \
         mean frame. Heap includes each agent's plan and its share of the crowd's buffers.",
        ratio(per_agent[2] / per_agent[0])
    );
    Ok(())
}

fn threads(terminal: &Terminal, rounds: u32) -> Result<()> {
    let table =
        rush_table(&format!("Crowds: the frame in which {RUSH} passengers all plan"), "goals");
    let unprepared = terminal.unprepared();
    rush(&table, "unprepared", rounds, || Ok(unprepared.open(RUSH)?.crowd))?;
    rush(&table, "prepared", rounds, || Ok(terminal.open(RUSH)?.crowd))
}
