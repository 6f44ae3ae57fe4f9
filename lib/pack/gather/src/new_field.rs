//! For "add a color field to Shelf": the type, and every place that lists its other fields.

use std::collections::BTreeMap;

use cx_facts::Flags;
use cx_rank::WORDS;
use cx_record::{Area, Kind};
use cx_resolver::{DefRef, symbol};
use cx_store::{Field, FileId, Index};
use cx_text::words;

use crate::pick::{Claim, Gathering, definition, text_at};

const MAX_FIELDS: usize = 60;
const MAX_FILES: usize = 16;
/// The weight of the type's own file, and of another that has all of its fields.
const OWN_WEIGHT: f32 = 0.97;
const FULL_WEIGHT: f32 = 0.9;
/// A file that has less of them, by their rarity, only uses some.
const MIN_SHARE: f32 = 0.3;

pub struct NewField<'a> {
    /// The task without its word for a field, which would find every widget called so.
    pub subject: String,
    entity: &'a str,
    types: Vec<DefRef>,
}

impl<'a> NewField<'a> {
    /// `None` unless the sentence adds a member to a type that exists.
    pub fn read(index: &Index, sentence: &'a str, task: &str) -> Option<Self> {
        let all: Vec<_> = words::identifiers(sentence).take(24).collect();
        let verb = all.iter().take(4).position(|word| WORDS.task.adding.has_ignoring_case(word))?;
        let noun = all[verb..].iter().find(|word| WORDS.task.members.has_ignoring_case(word))?;
        let link = all.iter().skip(verb).position(|word| ["to", "on", "in", "for"].contains(word))?;
        let (entity, types) =
            all[verb + link + 1..].iter().take(4).find_map(|word| Some((*word, types_called(index, word)?)))?;
        let subject = task.replacen(&format!(" {noun}"), "", 1);
        Some(Self { subject, entity, types })
    }
}

/// A task may say "shelf" or "shelves" for `Shelf`.
fn types_called(index: &Index, word: &str) -> Option<Vec<DefRef>> {
    let singular = word
        .strip_suffix("ies")
        .map(|stem| format!("{stem}y"))
        .or(word.strip_suffix("ves").map(|stem| format!("{stem}f")));
    let spellings = [word.to_owned(), word.trim_end_matches('s').to_owned(), singular.unwrap_or_default()];
    spellings.iter().filter(|_| !WORDS.query.stop_words.has(word)).find_map(|spelling| {
        let (first, rest) = spelling.split_at_checked(1)?;
        let mut types = symbol::find(index, &format!("{}{rest}", first.to_uppercase()));
        types.retain(|def| def.get(index).kind.is_type() && index.info(def.file).area == Area::Source);
        (!types.is_empty()).then_some(types)
    })
}

impl Gathering<'_> {
    pub fn places_of_fields(&self, new: &NewField<'_>) -> Vec<Claim> {
        let index = self.index;
        // Of namesakes, the entity is the one with the most fields.
        let Some(&entity) = new.types.iter().rev().max_by_key(|def| self.fields_of(**def).len()) else {
            return Vec::new();
        };
        let name = entity.name(index);
        let mut shares = BTreeMap::<FileId, (f32, usize)>::new();
        let mut total = 0.0;
        let mut fields: Vec<_> =
            self.fields_of(entity).into_iter().map(|field| (self.files_with_word(field), field)).collect();
        for (files, _) in &fields {
            let rarity = cx_search::sem::idf(index.files_in_view(), files.len());
            total += rarity;
            for &file in files {
                let (sum, count) = shares.entry(file).or_default();
                *sum += rarity;
                *count += 1;
            }
        }
        let mut about_entity = [name, new.entity, &plural(name)].map(|word| self.files_with_word(word)).concat();
        about_entity
            .extend(words::terms(name).pop().map(|term| index.files_with(Field::Path, term)).unwrap_or_default());
        shares.retain(|&file, (sum, count)| {
            *sum /= total;
            let is_own_work = !matches!(index.info(file).area, Area::Vendored | Area::Generated);
            file != entity.file
                && is_own_work
                && *count >= fields.len().min(2)
                && *sum >= MIN_SHARE
                && about_entity.contains(&file)
        });
        let mut files: Vec<_> = shares.into_iter().collect();
        files.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        fields.sort_by_key(|(files, _)| files.len());

        let mut claims = vec![Claim::on_place(definition(index, entity, "gets the new field"), OWN_WEIGHT).binding()];
        for (file, (share, count)) in files.into_iter().take(MAX_FILES) {
            let why = format!("has {count} of the {} fields of {name}", fields.len());
            let rarest = fields
                .iter()
                .find(|(files, _)| files.contains(&file))
                .and_then(|(_, field)| self.offset_of(file, field));
            let place = rarest.map(|offset| text_at(index, file, offset, &why));
            claims.push(Claim { place, ..Claim::on_file(file, FULL_WEIGHT * share.sqrt(), why) });
        }
        claims
    }

    fn fields_of(&self, entity: DefRef) -> Vec<&str> {
        let outline = self.index.outline(entity.file);
        let members = outline.children(entity.id).map(|id| outline.def(id));
        let fields = members.filter(|def| {
            matches!(def.kind, Kind::Field | Kind::Variable | Kind::Variant) || def.flags.has(Flags::PROPERTY)
        });
        fields.map(|def| outline.name(def.name)).take(MAX_FIELDS).collect()
    }

    /// The files that have a name in any case style, as `maxLoad` is `max_load` in a migration.
    fn files_with_word(&self, name: &str) -> Vec<FileId> {
        words::terms(name).pop().map(|term| self.index.files_with_search_term(&term)).unwrap_or_default()
    }

    fn offset_of(&self, file: FileId, name: &str) -> Option<u32> {
        let text = self.index.source(file).text();
        let letters = words::parts(name).concat();
        let found = words::identifiers(text)
            .find(|word| word.len() >= letters.len() && words::parts(word).concat().contains(&letters))?;
        Some((found.as_ptr().addr() - text.as_ptr().addr()) as u32)
    }
}

/// The stemmer does not know that a table of `shelves` is one of `Shelf`.
fn plural(name: &str) -> String {
    name.strip_suffix('f').or(name.strip_suffix("fe")).map_or(format!("{name}s"), |stem| format!("{stem}ves"))
}
