//! Chooses the files that a task may concern, measures each, and asks the model how likely it is.

use cx_language::conventions::files::INDEX_STEMS;
use cx_rank::Features;
use cx_rank::locate::{FILES, FileFeature as Feature, FileFeatures, View};
use cx_record::Area;
use cx_record::path::{folder_of, name_of, stem_of};
use cx_store::{FileId, Part};
use cx_text::{companions, words};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::evidence::{Evidence, MATCHES, name_words};
use crate::{past, views};

/// Besides the matches, this many files are candidates for their links, and as many for names, calls and paths.
const OTHERS: usize = 20;
/// The rank of a file that is not on the search's shortlist, and how far its score is taken to be below the best.
const UNRANKED: f32 = 300.0;
const UNRANKED_GAP: f32 = 30.0;
/// This many of the best matches are read, to look for the task's lines of code.
const READ_FOR_CODE: usize = 40;
const RELATIVE_FEATURES: [Feature; 6] =
    [Feature::Uses, Feature::User, Feature::Definer, Feature::TestedBy, Feature::Activity, Feature::TopChunks];

pub struct LikelyFile {
    pub file: FileId,
    pub probability: f32,
}

impl Evidence<'_> {
    /// Likeliest first. Only files that pass `is_wanted` are candidates.
    pub fn likely_files(&self, is_wanted: impl Fn(FileId) -> bool) -> Vec<LikelyFile> {
        let (files, features): (Vec<_>, Vec<_>) = self.measured_files(is_wanted).into_iter().unzip();
        let probabilities = FILES.probabilities(&Vec::from_iter(features.iter().map(FileFeatures::row)));
        let mut likely: Vec<_> =
            files.into_iter().zip(probabilities).map(|(file, probability)| LikelyFile { file, probability }).collect();
        likely.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        likely
    }

    /// The words for a file's strongest link to the best matches, if it has any.
    pub fn link_of(&self, file: FileId) -> Option<&'static str> {
        Some(self.links.get(&file)?.strongest().1)
    }

    pub fn measured_files(&self, is_wanted: impl Fn(FileId) -> bool) -> Vec<(FileId, FileFeatures)> {
        let files = self.candidates(is_wanted);
        self.index.will_read(files.iter().copied().take(READ_FOR_CODE), &[Part::Text]);
        let spelled = self.spelled_paths();
        let (mut own, [mut whole, mut chunk]): (Vec<_>, _) = rayon::join(
            || files.par_iter().map(|&file| self.file_features(file, &spelled)).collect(),
            || views::of_files(self.search, &files),
        );
        let title_weight = self.weight_of_view(View::Title);
        for (own, whole) in own.iter_mut().zip(&whole) {
            own[Feature::TitleShare] = whole[View::Title] / title_weight;
        }
        for feature in RELATIVE_FEATURES {
            let best = own.iter().map(|own| own[feature]).fold(f32::MIN_POSITIVE, f32::max);
            own.iter_mut().for_each(|own| own[feature] /= best);
        }
        views::scale_to_best(&mut whole);
        views::scale_to_best(&mut chunk);
        let measured = |(nth, &file): (usize, &FileId)| {
            let search =
                self.search.shortlist().iter().find(|it| it.file == file).map(|it| it.features).unwrap_or_default();
            (file, FileFeatures { task: self.task, search, whole: whole[nth], chunk: chunk[nth], own: own[nth] })
        };
        files.iter().enumerate().map(measured).collect()
    }

    /// The most that a text can score under a view.
    pub(crate) fn weight_of_view(&self, view: View) -> f32 {
        let terms = self.search.query().terms.iter().enumerate();
        terms
            .map(|(nth, term)| self.search.idf_of(nth) * views::weights(term)[view])
            .sum::<f32>()
            .max(f32::MIN_POSITIVE)
    }

    fn candidates(&self, is_wanted: impl Fn(FileId) -> bool) -> Vec<FileId> {
        let matches = self.search.shortlist().iter().map(|it| it.file);
        let mut files: Vec<_> = matches.filter(|&file| is_wanted(file)).take(MATCHES).collect();
        let mut seen = FxHashSet::from_iter(files.iter().copied());
        let weighted: [Vec<(f32, FileId)>; 4] = [
            self.search.mentions().iter().map(|mention| (mention.strength, mention.file)).collect(),
            self.names.iter().flat_map(|name| &name.defs).map(|named| (named.weight, named.def.file)).collect(),
            self.calls.reached.iter().map(|(def, (weight, _))| (*weight, def.file)).collect(),
            self.links.iter().map(|(file, links)| (links.strongest().0, *file)).collect(),
        ];
        for mut group in weighted {
            group.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            files.extend(
                group
                    .into_iter()
                    .map(|(_, file)| file)
                    .filter(|&file| is_wanted(file) && seen.insert(file))
                    .take(OTHERS),
            );
        }
        files
    }

    /// The words that are joined by dots, slashes or colons, as the steps of a module's path are.
    fn spelled_paths(&self) -> Vec<Vec<&str>> {
        let is_in_path = |c: char| words::is_identifier_char(c) || "./:\\-".contains(c);
        let runs = self.lines.iter().flat_map(|line| line.text.split(move |c| !is_in_path(c)));
        let distinct = FxHashSet::from_iter(runs.filter(|run| run.len() > 2).take(5000));
        distinct
            .into_iter()
            .map(|run| run.split(['.', '/', ':', '\\']).filter(|step| !step.is_empty()).collect())
            .collect()
    }

    /// A new feature of files is computed here.
    fn file_features(&self, file: FileId, spelled: &[Vec<&str>]) -> Features<Feature> {
        let mut features = Features::default();
        self.add_search_features(file, &mut features);
        self.add_path_features(file, spelled, &mut features);
        self.add_name_features(file, &mut features);
        past::add_features(self.history, file, &mut features);

        let links = self.links.get(&file).copied().unwrap_or_default();
        features[Feature::Cochange] = links.cochange;
        features[Feature::Companion] = links.companion;
        features[Feature::User] = links.user;
        features[Feature::Definer] = links.definer;
        features[Feature::TestedBy] = links.tested_by;

        let info = self.index.info(file);
        features[Feature::Frame] = self.frame_weight(file, None);
        if features[Feature::Rank] < READ_FOR_CODE as f32 || features[Feature::Frame] > 0.0 {
            features[Feature::CodeLines] = self.code_lines_in(|| self.index.source(file).text());
        }
        features[Feature::Size] = info.terms as f32;
        features[Feature::Area] = info.area as usize as f32;
        features[Feature::IsCode] = f32::from(info.lang.has_references());
        features[Feature::Files] = self.index.files_in_view() as f32;
        features
    }

    fn add_search_features(&self, file: FileId, features: &mut Features<Feature>) {
        let index = self.index;
        let matches = self.search.shortlist();
        let best = matches.first().map_or(0.0, |best| best.score);
        let rank = matches.iter().position(|it| it.file == file);
        let score = rank.map_or(best - UNRANKED_GAP, |rank| matches[rank].score);
        let in_area = || matches.iter().filter(|it| index.info(it.file).area == index.info(file).area);
        features[Feature::Rank] = rank.map_or(UNRANKED, |rank| rank as f32);
        features[Feature::RankInArea] = in_area().position(|it| it.file == file).map_or(UNRANKED, |rank| rank as f32);
        features[Feature::Gap] = best - score;
        features[Feature::GapInArea] = in_area().find(|it| it.file != file).map_or(0.0, |other| other.score - score);

        // The odds are softened, so that more than the best match counts.
        let mut total = f32::MIN_POSITIVE;
        let own_name = name_words(index.path(file));
        for (other, other_name) in matches.iter().zip(&self.names_of_matches) {
            let odds = ((other.score - best) / 2.0).exp();
            let is_beside = other.file != file && folder_of(index.path(other.file)) == folder_of(index.path(file));
            features[Feature::Neighbours] += if is_beside { odds } else { 0.0 };
            features[Feature::Language] +=
                if index.info(other.file).lang == index.info(file).lang { odds } else { 0.0 };
            if index.info(other.file).area != index.info(file).area && have_one_subject(&own_name, other_name) {
                features[Feature::Namesake] += odds;
            }
            total += odds;
        }
        features[Feature::Neighbours] /= total;
        features[Feature::Language] /= total;
        features[Feature::Namesake] /= total;
        features[Feature::TitlePrecedent] = self.title_precedent.get(file.index()).copied().unwrap_or_default();

        let mut chunks = self.search.chunk_words(file).to_vec();
        chunks.sort_by(|a, b| b.total_cmp(a));
        features[Feature::TopChunks] = chunks.iter().take(3).sum();
        features[Feature::ChunkVector] = self.search.chunk_cosines(file).iter().copied().fold(0.0, f32::max);
    }

    fn add_path_features(&self, file: FileId, spelled: &[Vec<&str>], features: &mut Features<Feature>) {
        let path = self.index.path(file);
        let topic = companions::topic(path);
        let name = if self.index.info(file).area == Area::Test { companions::subject(path) } else { topic };
        features[Feature::NameInTitle] = self.share_in_title(name);
        features[Feature::FolderInTitle] = self.share_in_title(name_of(folder_of(path)));
        features[Feature::IsHeader] = f32::from(companions::is_header(path));
        features[Feature::IsIndex] = f32::from(INDEX_STEMS.contains(&stem_of(path)));

        let letters = |word: &str| word.replace(['_', '-'], "").to_lowercase();
        let own_letters = letters(name);
        let same_name =
            self.names.iter().filter(|other| other.text.len() + 4 >= name.len() && letters(other.text) == own_letters);
        features[Feature::NameAsWord] = same_name.map(|other| other.weight).fold(0.0, f32::max);

        let mut steps: Vec<_> = folder_of(path).split('/').collect();
        steps.extend(Some(stem_of(path)).filter(|stem| *stem == topic));
        for run in spelled {
            for end in (1..=run.len()).filter(|&end| run[end - 1] == topic) {
                let shared =
                    run[..end].iter().rev().zip(steps.iter().rev()).take_while(|(one, other)| one == other).count();
                features[Feature::ModulePath] = features[Feature::ModulePath].max(shared as f32);
            }
        }
    }

    fn add_name_features(&self, file: FileId, features: &mut Features<Feature>) {
        for name in &self.names {
            if name.users.binary_search(&file).is_ok() {
                features[Feature::Uses] += name.weight_of_use();
            }
            let here = name.defs.iter().filter(|named| named.def.file == file);
            let Some(named) = here.max_by(|a, b| a.weight.total_cmp(&b.weight)) else { continue };
            let kind = named.def.get(self.index).kind;
            features[Feature::Defines] += named.weight;
            for (feature, applies) in [
                (Feature::DefinesBest, true),
                (Feature::DefinesInTitle, name.is_in_title),
                (Feature::DefinesType, kind.is_type()),
                (Feature::DefinesFunction, kind.is_callable()),
                (Feature::DefinesQualified, named.is_qualified),
            ] {
                features[feature] = features[feature].max(if applies { named.weight } else { 0.0 });
            }
        }
        let called = self.calls.reached.iter().filter(|(def, _)| def.file == file);
        features[Feature::Called] = called.map(|(_, (weight, _))| *weight).fold(0.0, f32::hypot);
    }
}

/// Whether one name starts or ends with the other, as `test_util_typing.py` does with `typing.py`.
fn have_one_subject(name: &[String], other: &[String]) -> bool {
    let (short, long) = if name.len() < other.len() { (name, other) } else { (other, name) };
    !short.is_empty() && (long.starts_with(short) || long.ends_with(short))
}
