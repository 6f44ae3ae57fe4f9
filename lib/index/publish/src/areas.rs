//! Settles the areas of a new list. Those of fakes and helpers depend on their users, who are looked up in the engine.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cx_engine::Writer;
use cx_facts::keys;
use cx_indexer::areas;
use cx_note::Notes;
use cx_record::Area;
use cx_store::published::{Allowance, FileList, Key, Remote, unpack};
use cx_store::{Cancel, Field, FileId, Part, Session};
use cx_text::words;
use cx_workspace::Config;

/// If more files have come or gone, every doubtful file is judged again.
const MAX_FOLLOWED_FILES: usize = 200;

pub fn settle(
    writer: &Writer,
    folder: &Path,
    config: &Config,
    list: &mut FileList,
    last: Option<&FileList>,
) -> Result<()> {
    for file in list.files_mut() {
        file.info.area = file.own_area;
    }
    for (file, area) in by_users(writer, list, last)? {
        list.files_mut()[file.index()].area_by_users = area;
    }
    let configured = areas::configured(folder, config);
    for position in 0..list.files().len() {
        let by_settings = configured(list.path(position));
        let file = &mut list.files_mut()[position];
        file.info.area = by_settings.or(file.area_by_users).unwrap_or(file.own_area);
    }
    Ok(())
}

/// The verdicts that may differ from those in the `last` list.
fn by_users(writer: &Writer, list: &FileList, last: Option<&FileList>) -> Result<Vec<(FileId, Option<Area>)>> {
    let come = keys_beyond(list, last);
    let differing = [come.clone(), last.map(|last| keys_beyond(last, Some(list))).unwrap_or_default()].concat();
    if differing.is_empty() {
        return Ok(Vec::new());
    }
    let view = Arc::new(writer.preview(list)?);
    let mut changed_texts = None;
    if last.is_some() && differing.len() <= MAX_FOLLOWED_FILES {
        let parts = view.parts(&Vec::from_iter(differing.iter().map(|&key| (key, Part::Text))))?;
        let texts = parts.iter().map(|part| unpack(part)).collect::<Result<Vec<String>, _>>()?;
        changed_texts = Some(texts);
    }
    let changed = Vec::from_iter(come.iter().filter_map(|&key| list.position_of(key)).map(FileId));
    let (session, workspace) = Session::of_published(view, Allowance::of(u64::MAX), None);
    session.run(&workspace, &Cancel::default(), &mut Notes::default(), |index| {
        let files = match &changed_texts {
            Some(texts) => areas::affected(index, &changed, texts.iter().flat_map(|text| words::identifiers(text))),
            None => index.files_with(Field::Key, keys::DOUBTFUL_AREA),
        };
        Ok(files.iter().copied().zip(areas::all_by_users(index, &files)).collect())
    })
}

/// The keys of the files of `list` that the `other` lacks.
fn keys_beyond(list: &FileList, other: Option<&FileList>) -> Vec<Key> {
    let keys = list.files().iter().map(|file| file.key);
    keys.filter(|&key| other.is_none_or(|other| other.position_of(key).is_none())).collect()
}
