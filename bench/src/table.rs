//! Taking samples, and printing them side by side.

use std::time::{Duration, Instant};

use anyhow::Result;

/// Sampling stops after this long, once there are `MIN_SAMPLES`.
const PATIENCE: Duration = Duration::from_millis(300);
const MIN_SAMPLES: usize = 3;
const MAX_SAMPLES: usize = 101;

/// The median milliseconds that `work` takes, after one call that is not counted. It is given the number of the call.
pub fn median_milliseconds(mut work: impl FnMut(usize) -> Result<()>) -> Result<f64> {
    work(0)?;
    let (began, mut samples) = (Instant::now(), Vec::new());
    while samples.len() < MIN_SAMPLES || samples.len() < MAX_SAMPLES && began.elapsed() < PATIENCE {
        let start = Instant::now();
        work(samples.len() + 1)?;
        samples.push(start.elapsed().as_secs_f64() * 1e3);
    }
    samples.sort_by(f64::total_cmp);
    Ok(samples[samples.len() / 2])
}

/// A Markdown table whose columns come in threes: the reference's figure, ours, and their ratio.
pub struct Table<const N: usize> {
    ratios: Vec<[f64; N]>,
}

impl<const N: usize> Table<N> {
    pub fn start(title: &str, units: [&str; N]) -> Self {
        let columns = units.map(|unit| format!(" reference, {unit} | slangpad, {unit} | ratio |")).concat();
        println!("\n### {title}\n\n| program |{columns}\n|---|{}", "--:|".repeat(3 * N));
        Table { ratios: Vec::new() }
    }

    /// Each pair is the reference's figure, then ours.
    pub fn row(&mut self, name: &str, pairs: [[f64; 2]; N]) {
        let cells = pairs.map(|[theirs, ours]| format!(" {theirs:.1} | {ours:.2} | {:.2}x |", theirs / ours));
        println!("| {name} |{}", cells.concat());
        self.ratios.push(pairs.map(|[theirs, ours]| theirs / ours));
    }

    pub fn finish(self) {
        let mean =
            |column: usize| self.ratios.iter().map(|row| row[column].ln()).sum::<f64>() / self.ratios.len() as f64;
        let cells: [String; N] = std::array::from_fn(|column| format!(" | | {:.2}x |", mean(column).exp()));
        println!("| geometric mean of {} |{}", self.ratios.len(), cells.concat());
        let least = |column: usize| self.ratios.iter().map(|row| row[column]).fold(f64::INFINITY, f64::min);
        let cells: [String; N] = std::array::from_fn(|column| format!(" | | {:.2}x |", least(column)));
        println!("| least |{}", cells.concat());
    }
}
