//! The frame in which a whole crowd plans, on one thread and on two.

use anyhow::{Result, ensure};
use goap_kit::{Crowd, Threads};

use crate::table::{Table, ratio, time};
use crate::terminal::FRAME;
use crate::timing::timed;

pub fn rush_table(title: &str, subject: &str) -> Table {
    Table::new(title, &[subject, "one thread", "two threads", "speed-up"])
}

/// Adds a row for the first tick of a new crowd, with no limit on its work.
pub fn rush(
    table: &Table,
    label: &str,
    rounds: u32,
    crowd: impl Fn() -> Result<Crowd>,
) -> Result<()> {
    let pools = [Threads::new(1)?, Threads::new(2)?];
    let (mut best, mut events) = ([f64::INFINITY; 2], [Vec::new(), Vec::new()]);
    for _ in 0..rounds {
        for (index, pool) in pools.iter().enumerate() {
            let mut crowd = crowd()?;
            crowd.set_work_per_tick(u64::MAX);
            let (result, seconds) = timed(|| crowd.tick_on(pool, FRAME, &mut ()));
            result?;
            best[index] = best[index].min(seconds);
            events[index] = crowd.events().iter().map(|it| it.describe(crowd.world())).collect();
        }
    }
    ensure!(events[0] == events[1], "two threads give other events than one");
    table.row(&[label, &time(best[0]), &time(best[1]), &ratio(best[0] / best[1])]);
    Ok(())
}
