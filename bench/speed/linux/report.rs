//! The figures, as a Markdown table.

use std::process::ExitCode;

#[derive(Default)]
pub struct Report {
    rows: Vec<String>,
    misses: usize,
}

pub fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 0.5)
}

impl Report {
    pub fn ratio(&mut self, what: &str, (own, other): (f64, f64), unit: &str, most: f64) {
        let ratio = own / other;
        self.add(format!("| {what} | {own:.0} {unit} | {other:.0} {unit} | {ratio:.2} | {most} |"), ratio <= most);
    }

    /// A ratio that has no target.
    pub fn note(&mut self, what: &str, (own, other): (f64, f64), unit: &str) {
        self.add(format!("| {what} | {own:.0} {unit} | {other:.0} {unit} | {:.2} | |", own / other), true);
    }

    pub fn at_most(&mut self, what: &str, own: f64, most: f64, unit: &str) {
        self.add(format!("| {what} | {own:.1} {unit} | | | {most} {unit} |"), own <= most);
    }

    fn add(&mut self, row: String, holds: bool) {
        let row = if holds { row } else { row + " MISSED" };
        eprintln!("{row}");
        self.misses += usize::from(!holds);
        self.rows.push(row);
    }

    pub fn finish(self) -> ExitCode {
        println!("\n| What | Docket | Against | Ratio | At most |\n| --- | --- | --- | --- | --- |");
        println!("{}\n\nTargets missed: {}", self.rows.join("\n"), self.misses);
        if self.misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
