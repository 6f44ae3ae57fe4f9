//! Orders the chunks of a file by how likely a task is to need them, for their size.

use cx_facts::{Def, Flags};
use cx_rank::features;
use cx_rank::search::{PassageFeature as Feature, SEARCH};
use cx_record::Area;
use cx_store::{Chunk, FileId};
use cx_text::{Source, words};
use memchr::memmem;

use super::lexical::{best_of, scale_to_best};
use super::ranker::Ranker;

impl Ranker<'_> {
    pub fn passages(&self, file: FileId, count: usize) -> Vec<(u32, u32)> {
        let source = self.index.source(file);
        let chunks = self.index.chunks(file);
        let words = self.chunk_words(file);
        let best = best_of(words).max(f32::MIN_POSITIVE);
        let relative = |nth: usize| words.get(nth).map_or(0.0, |score| score / best);
        let named = names_by_chunk(source, &chunks, &self.query.names);
        let generated = generated_part(source);
        let mut ranked = Vec::new();
        for (nth, chunk) in chunks.iter().enumerate() {
            let score = SEARCH.passage.score(&features! {
                Feature::Words => words[nth],
                Feature::WordsInFile => relative(nth),
                Feature::Neighbour => relative(nth + 1).max(relative(nth.wrapping_sub(1))).powi(2),
                Feature::Named => named[nth],
                Feature::First => f32::from(nth == 0),
                Feature::LastTest => f32::from(nth + 1 == chunks.len() && self.has_test_after(file, chunk.start)),
                Feature::Generated => f32::from(generated.contains(&chunk.start)),
                Feature::Size => ((chunk.end - chunk.start).max(400) as f32).ln(),
            });
            ranked.push((score, chunk));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(count).map(|(_, chunk)| source.lines_of(chunk.start, chunk.end)).collect()
    }

    fn has_test_after(&self, file: FileId, offset: u32) -> bool {
        let is_later_test = |def: &Def| def.flags.has(Flags::TEST) && def.end > offset;
        self.index.info(file).area == Area::Test || self.index.outline(file).defs.iter().any(is_later_test)
    }
}

/// For each chunk, how many of the names it has, relative to the best chunk.
fn names_by_chunk(source: &Source, chunks: &[Chunk], names: &[String]) -> Vec<f32> {
    let mut sums = vec![0.0; chunks.len()];
    for name in names {
        let found = memmem::find_iter(source.text().as_bytes(), name).filter(|&at| source.word_at(at as u32) == name);
        let mut holders: Vec<_> = found.map(|at| chunks.partition_point(|chunk| chunk.end <= at as u32)).collect();
        holders.dedup();
        for nth in holders.into_iter().filter(|&nth| nth < chunks.len()) {
            sums[nth] += 1.0;
        }
    }
    scale_to_best(&mut sums);
    sums
}

/// The offsets between comments such as `// BEGIN GENERATED` and `// END GENERATED` in a hand-written file.
fn generated_part(source: &Source) -> std::ops::Range<u32> {
    let marks =
        ["GENERATED", "enerated"].into_iter().flat_map(|word| memmem::find_iter(source.text().as_bytes(), word));
    let mut lines: Vec<_> = marks.take(200).map(|at| source.line_of(at as u32)).collect();
    lines.sort_unstable();
    let Some(&first) = lines.iter().find(|&&line| is_mark(source.line(line), &["start", "begin"])) else { return 0..0 };
    let last = lines.iter().find(|&&line| line > first && is_mark(source.line(line), &["end"]));
    last.map_or(0..0, |&last| source.line_start(first)..source.line_start(last))
}

/// Whether the line is a short comment with one of the `wanted` words.
fn is_mark(line: &str, wanted: &[&str]) -> bool {
    let words: Vec<_> = words::identifiers(line).take(6).collect();
    let has = |wanted: &&str| words.iter().any(|word| word.eq_ignore_ascii_case(wanted));
    line.trim_start().starts_with(['/', '#', '<', '-']) && words.len() <= 5 && wanted.iter().any(has)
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
