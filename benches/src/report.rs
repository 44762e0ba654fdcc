//! The Markdown tables, and the verdict on each target.

use crate::fixture::HUGE;

/// Ten times the records may cost twelve times as much.
const GROWTH_ALLOWANCE: f64 = 1.2;

#[derive(Clone, Copy)]
pub enum Target {
    /// At most this many times the rival's time.
    Within(f64),
    /// At least this many times as fast as the rival.
    Faster(f64),
    /// At most this many milliseconds more than the rival.
    Overhead(f64),
}

pub struct Rival {
    pub name: &'static str,
    pub seconds: f64,
    pub target: Option<Target>,
}

impl Rival {
    pub fn new(name: &'static str, seconds: f64, target: Target) -> Self {
        Self { name, seconds, target: Some(target) }
    }

    /// The cells Beside, Its time, Ratio, Target and Result.
    fn cells(&self, ours: f64) -> String {
        let (ratio, extra) = (ours / self.seconds, (ours - self.seconds) * 1e3);
        let judged = match self.target {
            Some(Target::Within(most)) => format!("{ratio:.2}× | within {most}× | {}", verdict(ratio <= most)),
            Some(Target::Faster(least)) => {
                format!("{:.2}× as fast | over {least}× as fast | {}", ratio.recip(), verdict(ratio.recip() > least))
            }
            Some(Target::Overhead(most)) => format!("{extra:+.3} ms | within {most} ms | {}", verdict(extra <= most)),
            None => format!("{:.2}× as fast | |", ratio.recip()),
        };
        format!("{} | {} | {judged}", self.name, time(self.seconds))
    }
}

pub enum Row {
    Time { what: &'static str, seconds: f64, rivals: Vec<Rival> },
    Memory { what: &'static str, mib: f64, limit: f64 },
    Size { what: &'static str, bytes: u64 },
}

impl Row {
    fn figure(&self) -> (&'static str, f64) {
        match *self {
            Self::Time { what, seconds, .. } => (what, seconds),
            Self::Memory { what, mib, .. } => (what, mib),
            Self::Size { what, bytes } => (what, bytes as f64),
        }
    }
}

pub struct Table {
    pub size: usize,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn print(&self) {
        let caveat =
            if self.size < HUGE { "" } else { " (no MiniSearch; new processes, validate, build and export run once)" };
        println!("\n## {} records{caveat}\n", self.size);
        println!("| What | Bookie | Beside | Its time | Ratio | Target | Result |\n|---|--:|---|--:|--:|---|---|");
        for row in &self.rows {
            match row {
                Row::Time { what, seconds, rivals } if rivals.is_empty() => {
                    println!("| {what} | {} | | | | | |", time(*seconds));
                }
                Row::Time { what, seconds, rivals } => {
                    for rival in rivals {
                        println!("| {what} | {} | {} |", time(*seconds), rival.cells(*seconds));
                    }
                }
                Row::Memory { what, mib, limit } => {
                    println!("| {what} | {mib:.1} MiB | | | | {limit} MiB | {} |", verdict(mib <= limit));
                }
                Row::Size { what, bytes } => println!("| {what} | {:.2} MB | | | | | |", *bytes as f64 / 1e6),
            }
        }
    }
}

pub fn print_scaling(tables: &[Table]) {
    for (small, large) in tables.iter().zip(tables.iter().skip(1)) {
        let most = GROWTH_ALLOWANCE * large.size as f64 / small.size as f64;
        println!("\n## From {} to {} records\n", small.size, large.size);
        println!("| What | Growth | Target | Result |\n|---|--:|---|---|");
        for ((what, before), (_, after)) in small.rows.iter().map(Row::figure).zip(large.rows.iter().map(Row::figure)) {
            let growth = after / before;
            println!("| {what} | {growth:.1}× | within {most:.1}× | {} |", verdict(growth <= most));
        }
    }
}

fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.3} ms", seconds * 1e3),
        0.01..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}
