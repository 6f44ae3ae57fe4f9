//! Tells the index what a query is after, so that of published repositories it can choose the files to rank.

use cx_embed::Table;
use cx_note::{Notes, RemoteNote};
use cx_record::Area;
use cx_store::published::WeightedTerm;
use cx_store::{Field, FileId, Index, Interest, Narrowed, Selection};
use cx_text::words;

use super::mentions;
use super::query::{Query, Term};
use super::synonyms;

/// The engine's time grows with each term, and the later ones of a long text change little.
const MAX_TERMS: usize = 64;
/// The leading words also bring a few related words.
const WORDS_WITH_RELATED: usize = 8;
const RELATED_WORDS: usize = 2;
/// What a term counts in a defined name, in a path and as a related word, against 1 in the text.
const IN_NAME: f32 = 0.5;
const IN_PATH: f32 = 1.0;
const RELATED: f32 = 0.5;
/// What a file gains that defines a name which the query writes as code.
const DEFINES_NAME: f32 = 2.0;

/// The repositories of the `needed` files are looked in whatever their words.
pub fn choose_files(index: &Index, query: &Query, table: Option<&Table>, needed: &[FileId], selection: &Selection) {
    let filter = &selection.filter;
    let has_filters = !filter.lang.is_empty() || !filter.glob.is_empty() || !filter.area.is_empty();
    let keeps_area = |area| filter.area.keeps_word(Some(area));
    // A source file may hold tests.
    let keeps = |file: FileId| {
        let area = index.info(file).area;
        selection.file_rejection(index, file).is_none()
            && (keeps_area(area) || area == Area::Source && keeps_area(Area::Test))
    };
    let interest = || Interest {
        terms: weighted_terms(query, table),
        areas: query.asks_for.clone(),
        files: mentions::paths(index, &query.text).iter().map(|it| it.file).filter(|&file| keeps(file)).collect(),
        needed: needed.to_vec(),
    };
    index.choose_ranked_files(interest, selection.limits(), has_filters, &keeps);
}

/// Says so if not every file was ranked.
pub fn tell(index: &Index, notes: &mut Notes) {
    if let Some(Narrowed { files, repositories, of_repositories }) = index.narrowed().filter(|it| it.files > 0) {
        notes.warn(RemoteNote::Narrowed { files, repositories, of_repositories });
    }
}

fn weighted_terms(query: &Query, table: Option<&Table>) -> Vec<WeightedTerm> {
    let weighted = |field, term: &str, weight| WeightedTerm { field, term: term.to_owned(), weight };
    let mut leading: Vec<&Term> = query.terms.iter().collect();
    leading.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    leading.truncate(MAX_TERMS);
    let mut terms = Vec::new();
    for term in &leading {
        let fields = [(Field::Words, 1.0), (Field::Names, IN_NAME), (Field::Path, IN_PATH)];
        terms.extend(fields.map(|(field, share)| weighted(field, &term.text, share * term.weight)));
    }
    for term in leading.iter().filter(|term| term.is_typed).take(WORDS_WITH_RELATED) {
        let related =
            table.zip(term.word.as_deref()).map(|(table, word)| table.related(word, synonyms::MIN_RELATEDNESS));
        let stems = related.into_iter().flatten().map(|(word, relatedness)| (words::stem(word), relatedness));
        for (stem, relatedness) in stems.filter(|(stem, _)| *stem != term.text).take(RELATED_WORDS) {
            terms.push(weighted(Field::Words, &stem, RELATED * relatedness * term.weight));
        }
    }
    terms.extend(query.names.iter().map(|name| weighted(Field::Defined, name, DEFINES_NAME)));
    terms
}
