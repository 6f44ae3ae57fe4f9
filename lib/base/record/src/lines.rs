//! Runs of lines as records write them: `3-5,9`.

pub fn as_text(runs: &[(u32, u32)]) -> String {
    let run = |&(first, last): &(u32, u32)| if first == last { first.to_string() } else { format!("{first}-{last}") };
    Vec::from_iter(runs.iter().map(run)).join(",")
}

pub fn parse(text: &str) -> Vec<(u32, u32)> {
    let runs = text.split(',').map(|run| run.split_once('-').unwrap_or((run, run)));
    runs.filter_map(|(first, last)| Some((first.parse().ok()?, last.parse().ok()?))).collect()
}
