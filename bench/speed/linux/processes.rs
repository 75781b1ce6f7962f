//! What a program and all its descendants hold.

use std::fs;

#[derive(Debug, Clone, Copy, Default)]
pub struct Holdings {
    /// Proportional set size, which counts a shared page once.
    pub megabytes: f64,
    pub handles: usize,
    pub processes: usize,
}

pub fn holdings(process: u32) -> Holdings {
    let list = |folder: &str| fs::read_dir(format!("/proc/{process}/{folder}")).into_iter().flatten().flatten();
    let memory = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).unwrap_or_default();
    // A process that has ended and was never waited for has no memory, and still counts.
    let kilobytes = memory.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB")?.trim().parse().ok());
    let own = Holdings { megabytes: kilobytes.unwrap_or(0.0) * 1024e-6, handles: list("fd").count(), processes: 1 };
    children(process).map(holdings).fold(own, |sum, child| Holdings {
        megabytes: sum.megabytes + child.megabytes,
        handles: sum.handles + child.handles,
        processes: sum.processes + child.processes,
    })
}

fn children(parent: u32) -> impl Iterator<Item = u32> {
    let all = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    all.filter(move |process| {
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
        status.contains(&format!("\nPPid:\t{parent}\n"))
    })
}
