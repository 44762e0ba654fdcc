//! The Markdown tables, and the verdict on each target.

use crate::fixture::Shape;
use crate::timing::median;

#[derive(Clone, Copy)]
pub enum Target {
    /// At most this many times the rival's time.
    Within(f64),
    /// At least this many times as fast as the rival.
    #[cfg_attr(not(feature = "peers"), expect(dead_code, reason = "only the peers need it"))]
    Faster(f64),
    /// At most this many milliseconds more than the rival.
    Overhead(f64),
}

#[derive(Clone)]
pub struct Rival {
    pub name: &'static str,
    pub seconds: f64,
    pub target: Option<Target>,
}

impl Rival {
    pub fn new(name: &'static str, seconds: f64, target: Target) -> Self {
        Self { name, seconds, target: Some(target) }
    }

    pub fn within(name: &'static str, seconds: f64, most: Option<f64>) -> Self {
        Self { name, seconds, target: most.map(Target::Within) }
    }
}

#[derive(Clone)]
pub enum Row {
    Time { what: &'static str, seconds: f64, rivals: Vec<Rival> },
    Memory { what: &'static str, mib: f64, limit: Option<f64> },
    Size { what: &'static str, bytes: u64 },
    Share { what: &'static str, share: f64, least: f64 },
}

impl Row {
    fn figure(&self) -> (&'static str, f64) {
        match *self {
            Self::Time { what, seconds, .. } => (what, seconds),
            Self::Memory { what, mib, .. } => (what, mib),
            Self::Size { what, bytes } => (what, bytes as f64),
            Self::Share { what, share, .. } => (what, share),
        }
    }

    fn rivals(&self) -> &[Rival] {
        if let Self::Time { rivals, .. } = self { rivals } else { &[] }
    }
}

pub struct Table {
    pub shape: Shape,
    pub size: usize,
    /// Each has the same rows.
    pub runs: Vec<Vec<Row>>,
}

impl Table {
    fn median_of(&self, row: usize, figure: impl Fn(&Row) -> f64) -> f64 {
        median(self.runs.iter().map(|rows| figure(&rows[row])).collect())
    }

    fn figures(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.runs[0].iter().enumerate().map(|(at, row)| (row.figure().0, self.median_of(at, |row| row.figure().1)))
    }

    pub fn print(&self) {
        println!("\n## {:?}, {} records, medians of {} runs\n", self.shape, self.size, self.runs.len());
        println!("| What | Bookie | Beside | Its time | Ratio | Target | Result |\n|---|--:|---|--:|--:|---|---|");
        for ((at, row), (what, figure)) in self.runs[0].iter().enumerate().zip(self.figures()) {
            match *row {
                Row::Time { ref rivals, .. } if rivals.is_empty() => {
                    println!("| {what} | {} | | | | | |", time(figure))
                }
                Row::Time { ref rivals, .. } => (0..rivals.len())
                    .for_each(|rival| println!("| {what} | {} | {} |", time(figure), self.beside(at, rival))),
                Row::Memory { limit: Some(limit), .. } => {
                    println!("| {what} | {figure:.1} MiB | | | | {limit} MiB | {} |", verdict(figure <= limit));
                }
                Row::Memory { .. } => println!("| {what} | {figure:.1} MiB | | | | | |"),
                Row::Size { .. } => println!("| {what} | {:.2} MB | | | | | |", figure / 1e6),
                Row::Share { least, .. } => {
                    println!("| {what} | {figure:.3} | | | | at least {least} | {} |", verdict(figure >= least));
                }
            }
        }
    }

    /// The cells Beside, Its time, Ratio, Target and Result. A ratio is taken within each run.
    fn beside(&self, row: usize, rival: usize) -> String {
        let of_runs =
            |figure: fn(f64, f64) -> f64| self.median_of(row, |it| figure(it.figure().1, it.rivals()[rival].seconds));
        let (ratio, extra) = (of_runs(|ours, theirs| ours / theirs), of_runs(|ours, theirs| (ours - theirs) * 1e3));
        let Rival { name, target, .. } = self.runs[0][row].rivals()[rival];
        let judged = match target {
            Some(Target::Within(most)) => format!("{ratio:.3}× | within {most}× | {}", verdict(ratio <= most)),
            Some(Target::Faster(least)) => {
                format!("{:.2}× as fast | over {least}× as fast | {}", ratio.recip(), verdict(ratio.recip() > least))
            }
            Some(Target::Overhead(most)) => format!("{extra:+.3} ms | within {most} ms | {}", verdict(extra <= most)),
            None => format!("{ratio:.3}× | |"),
        };
        format!("{name} | {} | {judged}", time(of_runs(|_, theirs| theirs)))
    }

    /// Ten times the records may cost ten times as much. Growth is taken within each run.
    pub fn print_growth_from(&self, small: &Self) {
        let most = self.size as f64 / small.size as f64;
        println!("\n## {:?}, from {} to {} records\n", self.shape, small.size, self.size);
        println!("| What | Growth | In each run | Growth of what is beside it | Target | Result |");
        println!("|---|--:|---|--:|---|---|");
        for (at, row) in self.runs[0].iter().enumerate() {
            let of_runs = |figure: fn(&Row) -> Option<f64>| -> Option<Vec<f64>> {
                let runs = small.runs.iter().zip(&self.runs);
                runs.map(|(before, after)| Some(figure(&after[at])? / figure(before.get(at)?)?)).collect()
            };
            let Some(ours) = of_runs(|row| Some(row.figure().1)) else { continue };
            let theirs = of_runs(|row| Some(row.rivals().first()?.seconds));
            let theirs = theirs.map(|runs| format!("{:.1}×", median(runs))).unwrap_or_default();
            let each = Vec::from_iter(ours.iter().map(|growth| format!("{growth:.1}"))).join(", ");
            let (what, growth) = (row.figure().0, median(ours));
            println!("| {what} | {growth:.2}× | {each} | {theirs} | within {most:.1}× | {} |", verdict(growth <= most));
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
