//! Medians, in seconds.

use std::time::{Duration, Instant};

use anyhow::Result;

const WARM_UP: Duration = Duration::from_millis(200);
const MEASURE: Duration = Duration::from_millis(500);

pub fn once(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The median of each of the times that `round` gives. Rivals take turns, so that a busy moment slows them alike.
pub fn rounds<const N: usize>(count: usize, round: impl FnMut(usize) -> Result<[f64; N]>) -> Result<[f64; N]> {
    let rounds = (0..count).map(round).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|rival| median(rounds.iter().map(|times| times[rival]).collect())))
}

/// After a warm-up, times whole passes over the queries, so that each has the same weight for every engine.
pub fn per_query(queries: &[String], mut search: impl FnMut(&str) -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    queries.iter().take_while(|_| start.elapsed() < WARM_UP).try_for_each(|query| search(query))?;
    let (start, mut times) = (Instant::now(), Vec::new());
    while start.elapsed() < MEASURE {
        for query in queries {
            times.push(once(|| search(query))?);
        }
    }
    Ok(median(times))
}
