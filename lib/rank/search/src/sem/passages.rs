//! Orders the chunks of a file by how likely a task is to need them, for their size.

use cx_facts::Flags;
use cx_record::Area;
use cx_store::{Chunk, FileId};
use cx_text::Source;

use super::lexical::{best_of, scale_to_best};
use super::ranker::Ranker;
use super::weights::passage;

impl Ranker<'_> {
    /// The line ranges of the best `count`. `names` are those of definitions elsewhere that matter, with their weights.
    pub fn passages(&self, file: FileId, count: usize, names: &[(&str, f32)]) -> Vec<(u32, u32)> {
        let (index, source) = (self.index, self.index.source(file));
        let (chunks, words) = (index.chunks(file), &self.lexical.by_chunk[self.chunks.of_file(file)]);
        let holding = |names: &[(&str, f32)]| {
            let mut sums = vec![0.0; chunks.len()];
            for (name, weight) in names {
                let found = memchr::memmem::find_iter(source.text().as_bytes(), name);
                let whole = found.filter(|&at| source.word_at(at as u32) == *name);
                let mut holders: Vec<_> = whole.map(|at| chunks.partition_point(|it| it.end <= at as u32)).collect();
                holders.dedup();
                holders.into_iter().filter(|&nth| nth < chunks.len()).for_each(|nth| sums[nth] += weight);
            }
            scale_to_best(&mut sums);
            sums
        };
        let (named, linked) =
            (holding(&Vec::from_iter(self.query.names.iter().map(|it| (it.as_str(), 1.0)))), holding(names));
        let best = best_of(words).max(f32::MIN_POSITIVE);
        let relative = |nth: usize| words.get(nth).map_or(0.0, |score| score / best);
        let generated = generated_part(source);
        // New tests go after the last one.
        let is_test_end = |chunk: &Chunk| {
            let is_inside = |def: &cx_facts::Def| def.flags.has(Flags::TEST) && def.end > chunk.start;
            index.info(file).area == Area::Test || index.outline(file).defs.iter().any(is_inside)
        };
        let merit = |(nth, chunk): (usize, &Chunk)| {
            let when = |holds: bool, weight: f32| if holds { weight } else { 0.0 };
            let odds = passage::WORDS * words[nth]
                + passage::WORDS_IN_FILE * relative(nth)
                + passage::NEIGHBOUR * relative(nth + 1).max(relative(nth.wrapping_sub(1))).powi(2)
                + passage::NAMED * named[nth]
                + passage::LINKED * linked[nth].sqrt()
                + when(nth == 0, passage::FIRST)
                + when(nth + 1 == chunks.len() && is_test_end(chunk), passage::LAST_TEST)
                + when(generated.contains(&chunk.start), passage::GENERATED);
            (odds - ((chunk.end - chunk.start).max(400) as f32).ln(), *chunk)
        };
        let mut ranked: Vec<_> = chunks.iter().enumerate().map(merit).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(count).map(|(_, chunk)| source.lines_of(chunk.start, chunk.end)).collect()
    }
}

/// The offsets between comments such as `// BEGIN GENERATED` and `// END GENERATED` in a hand-written file.
fn generated_part(source: &Source) -> std::ops::Range<u32> {
    let marks = ["GENERATED", "enerated"]
        .into_iter()
        .flat_map(|word| memchr::memmem::find_iter(source.text().as_bytes(), word));
    let mut lines: Vec<_> = marks.take(200).map(|at| source.line_of(at as u32)).collect();
    lines.sort_unstable();
    let says = |line: u32, wanted: &[&str]| {
        let text = source.line(line).trim_start();
        let words: Vec<_> = cx_text::words::identifiers(text).take(6).collect();
        let has = |wanted: &&str| words.iter().any(|word| word.eq_ignore_ascii_case(wanted));
        text.starts_with(['/', '#', '<', '-']) && words.len() <= 5 && wanted.iter().any(has)
    };
    let Some(&first) = lines.iter().find(|&&line| says(line, &["start", "begin"])) else { return 0..0 };
    let last = lines.iter().find(|&&line| line > first && says(line, &["end"]));
    last.map_or(0..0, |&last| source.line_start(first)..source.line_start(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generated_part_needs_both_marks() {
        let part = |text: &str| generated_part(&Source::new(text.to_owned()));
        assert_eq!(part("a\n// BEGIN GENERATED\nb\n// END GENERATED\n"), 2..23);
        assert_eq!(part("a\n// start of what is generated\nb\n"), 0..0);
    }
}
