//! All that is worked out once for a task, and from which each candidate is measured.

use aho_corasick::AhoCorasick;
use cx_language::conventions::messages::INNERMOST_FRAME_LAST;
use cx_rank::locate::TaskFeature;
use cx_rank::{Features, features};
use cx_record::Area;
use cx_record::path::{name_of, stem_of};
use cx_search::sem::{Form, Line, Query, Search, Section, lines_of, precedents};
use cx_store::{FileId, History, Index};
use cx_text::{companions, words};
use rustc_hash::FxHashSet;

use crate::calls::Calls;
use crate::links::{self, Candidates};
use crate::names::{self, Name};

/// This many of the best matches are candidates.
pub const MATCHES: usize = 80;
/// A shorter line of code is in many files by chance.
const MIN_CODE_LINE_BYTES: usize = 18;
const MAX_CODE_LINES: usize = 300;
const MAX_FRAMES: usize = 60;
/// An abstract method is followed into this many of the best files.
const FILES_FOR_IMPLEMENTATIONS: usize = 20;

pub struct Evidence<'a> {
    pub index: &'a Index,
    pub search: &'a Search<'a>,
    pub history: &'a History,
    pub lines: Vec<Line<'a>>,
    pub names: Vec<Name<'a>>,
    pub calls: Calls,
    pub(crate) links: Candidates,
    pub(crate) task: Features<TaskFeature>,
    pub(crate) names_of_matches: Vec<Vec<String>>,
    /// By file. It is empty without history.
    pub(crate) title_precedent: Vec<f32>,
    /// The lines of a stack trace, innermost first.
    frames: Vec<&'a str>,
    code_lines: Option<AhoCorasick>,
    title_stems: FxHashSet<String>,
}

impl<'a> Evidence<'a> {
    pub fn new(index: &'a Index, search: &'a Search<'a>, history: &'a History) -> Self {
        let text = &search.query().text;
        let lines = lines_of(text);
        let in_source =
            search.shortlist().iter().map(|it| it.file).filter(|&file| index.info(file).area == Area::Source);
        let likely: Vec<_> = in_source.take(FILES_FOR_IMPLEMENTATIONS).collect();
        let follow_names = || {
            let names = names::of(index, &lines);
            (Calls::from(index, &names, &likely), names)
        };
        let ((calls, names), links) = rayon::join(follow_names, || links::of(index, search, history));

        let mut frames: Vec<_> = lines.iter().filter(|line| line.is_frame()).map(|line| line.text).collect();
        if text.contains(INNERMOST_FRAME_LAST) {
            frames.reverse();
        }
        frames.truncate(MAX_FRAMES);
        // Only the frames in the workspace count, so that a library's do not push them outward.
        frames.retain(|frame| search.mentions().iter().any(|it| frame.contains(name_of(index.path(it.file)))));
        let title = lines.iter().find(|line| line.section == Section::Title).map_or("", |line| line.text);
        let title_stems = words::stems(title).into_iter().collect();
        let title_precedent = precedents(history, &Query::read(title, Some(Form::Task)), index.file_count());
        let names_of_matches =
            search.shortlist().iter().take(MATCHES).map(|it| name_words(index.path(it.file))).collect();
        let (task, code_lines) = (task_features(&lines, &names), code_lines(&lines));
        Self {
            index,
            search,
            history,
            lines,
            names,
            calls,
            links,
            task,
            names_of_matches,
            title_precedent,
            frames,
            code_lines,
            title_stems,
        }
    }

    /// 1 if the innermost frame is in `file` and has the word `function`, and less for a frame further out.
    pub(crate) fn frame_weight(&self, file: FileId, function: Option<&str>) -> f32 {
        if self.search.mentions().iter().all(|mention| mention.file != file) {
            return 0.0;
        }
        let has_function = |frame: &str| function.is_none_or(|name| words::identifiers(frame).any(|word| word == name));
        let position =
            self.frames.iter().position(|frame| frame.contains(name_of(self.index.path(file))) && has_function(frame));
        position.map_or(0.0, |position| 1.0 / (1 + position) as f32)
    }

    /// How many of the task's lines of code `text` has.
    pub(crate) fn code_lines_in<'t>(&self, text: impl FnOnce() -> &'t str) -> f32 {
        let Some(code_lines) = &self.code_lines else { return 0.0 };
        FxHashSet::from_iter(code_lines.find_iter(text()).map(|found| found.pattern())).len() as f32
    }

    /// The share of a name's words that the title has.
    pub(crate) fn share_in_title(&self, name: &str) -> f32 {
        let stems = words::stems(name);
        stems.iter().filter(|stem| self.title_stems.contains(*stem)).count() as f32 / stems.len().max(1) as f32
    }
}

/// The words of a file's name, without the mark of a test.
pub fn name_words(path: &str) -> Vec<String> {
    let name =
        if companions::topic(path) == stem_of(path) { companions::subject(path) } else { companions::topic(path) };
    words::identifiers(name).flat_map(words::parts).collect()
}

fn task_features(lines: &[Line<'_>], names: &[Name<'_>]) -> Features<TaskFeature> {
    let mut counts = [0.0; 4];
    for line in lines {
        counts[line.section as usize] += line.identifiers().count() as f32;
    }
    let total = counts.iter().sum::<f32>().max(1.0);
    features! {
        TaskFeature::Words => total,
        TaskFeature::CodeShare => counts[Section::Code as usize] / total,
        TaskFeature::ErrorShare => counts[Section::Error as usize] / total,
        TaskFeature::Names => names.iter().filter(|name| name.is_singled_out && !name.defs.is_empty()).count() as f32,
    }
}

fn code_lines(lines: &[Line<'_>]) -> Option<AhoCorasick> {
    // A trace numbers its lines, and a diff marks them.
    let is_margin = |c: char| c.is_ascii_digit() || c.is_whitespace() || "->+|E".contains(c);
    let code =
        lines.iter().filter(|line| line.section == Section::Code).map(|line| line.text.trim_start_matches(is_margin));
    let is_telling = |line: &&str| line.len() >= MIN_CODE_LINE_BYTES && words::identifiers(line).nth(1).is_some();
    let patterns: Vec<_> = code.filter(is_telling).take(MAX_CODE_LINES).collect();
    AhoCorasick::new(&patterns).ok().filter(|_| !patterns.is_empty())
}
