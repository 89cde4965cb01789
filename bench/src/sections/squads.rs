//! Squads with sensors, channels, counts and joint actions, under an allowance of a millisecond.

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use goap_examples::squad::{Battle, FRAME, WORK_PER_FRAME};

use crate::table::{Table, time};

const SQUADS: [usize; 3] = [5, 50, 100];
/// Two minutes.
const MAX_FRAMES: usize = 7_200;

/// All squads fight at the same time, which is the worst case for a frame.
pub fn run() -> Result<()> {
    let table = Table::new(
        &format!(
            "The squad example: CPU time of whole frames with {WORK_PER_FRAME} units each, in one run"
        ),
        &["soldiers", "mean frame", "99 in 100", "worst frame", "most units", "won after"],
    );
    for squads in SQUADS {
        let (mut frames, most_units) = fight(squads)?;
        frames.sort_by(f64::total_cmp);
        let share = |percent: usize| time(frames[(frames.len() - 1) * percent / 100]);
        table.row(&[
            (4 * squads).to_string(),
            time(frames.iter().sum::<f64>() / frames.len() as f64),
            share(99),
            share(100),
            most_units.to_string(),
            format!("{:.1} s", frames.len() as f64 * FRAME),
        ]);
    }
    Ok(())
}

/// The seconds that each frame took, and the most units of work that one did.
fn fight(squads: usize) -> Result<(Vec<f64>, u64)> {
    let (mut battle, mut frames, mut most_units) = (Battle::new(squads)?, Vec::new(), 0);
    while !battle.is_over() {
        ensure!(frames.len() < MAX_FRAMES, "{squads} squads did not all catch their players");
        let start = ThreadTime::now();
        battle.frame()?;
        frames.push(start.elapsed().as_secs_f64());
        most_units = most_units.max(battle.crowd.stats().work + battle.crowd.stats().thinking);
    }
    Ok((frames, most_units))
}
