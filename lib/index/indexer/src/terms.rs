//! Lists one source file under all its terms, and gives its chunks their vectors.

use std::ops::Range;

use cx_embed::{Piece, Table, Tally};
use cx_facts::{Body, Expr, Facts, Flags, Outline, keys};
use cx_record::path::{folder_of, name_of, stem_of};
use cx_store::{Chunk, Field, Inverter, SegmentBuilder, TermId};
use cx_text::{Source, words};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::known_words::KnownWords;
use crate::unranked;

/// What an identifier contributes, worked out once for each segment.
struct Identifier {
    /// Where the analyser has the terms of its parts, and their pieces.
    terms: Range<u32>,
    pieces: Range<u32>,
    /// Its term as a whole, once a file that is no table has had it.
    compound: Option<Option<TermId>>,
}

/// Whether a file is a table of constants, or too large for anyone to have written. Its identifiers are searched only
/// by their parts, since they may be millions. A name that is defined there is still found as such.
pub fn is_table(source: &Source, outline: Option<&Outline>) -> bool {
    source.text().len() > cx_syntax::MAX_PARSED_BYTES || outline.is_some_and(Outline::is_table_of_constants)
}

/// Holds ids of one [`SegmentBuilder`], so each segment needs its own.
pub struct Analyser<'a> {
    table: Option<&'a Table>,
    /// By the hash of its spelling. With that, and with shared lists, a known one costs few misses of the cache.
    identifiers: FxHashMap<u64, Identifier>,
    terms: Vec<TermId>,
    pieces: Vec<Piece>,
    words: KnownWords<'a>,
    trigram_ids: FxHashMap<u32, TermId>,
    /// One bit for each trigram, set while the current file has it.
    seen_trigrams: Vec<u64>,
    tally: Tally,
}

impl<'a> Analyser<'a> {
    pub fn new(table: Option<&'a Table>) -> Self {
        let (identifiers, terms, pieces, trigram_ids, tally) = Default::default();
        let words = KnownWords::new(table);
        Self { table, identifiers, terms, pieces, words, trigram_ids, seen_trigrams: vec![0; 1 << 18], tally }
    }

    /// Adds the terms of the builder's next file, counts them in `chunks`, and gives the vectors.
    pub fn add(
        &mut self,
        builder: &mut SegmentBuilder,
        path: &str,
        source: &Source,
        facts: Option<&(Outline, Body)>,
        chunks: &mut [Chunk],
    ) -> Option<Vec<u8>> {
        let first_chunk = builder.next_chunk();
        self.add_trigrams(builder, source.text());
        for term in words::identifiers(path).flat_map(words::terms) {
            builder.add_file_term(Field::Path, term);
        }
        builder.add_file_term(Field::Key, keys::stem(stem_of(path)));
        builder.add_file_term(Field::Key, keys::folder(name_of(folder_of(path))));
        let phrases = path.split('/').map(stem_of);
        phrases.filter_map(keys::acronym_of).for_each(|key| builder.add_file_term(Field::Key, key));
        let is_table = is_table(source, facts.map(|(outline, _)| outline));
        if let Some((outline, body)) = facts {
            add_names(builder, Facts { outline, body });
            self.add_defined_words(builder, outline, chunks, is_table);
        }
        let imports = facts.map(|(outline, _)| outline.import_statements()).unwrap_or_default();
        let searched = chunks.iter().flat_map(|chunk| chunk.stretches_outside(&imports));
        let unranked = match is_table {
            true => unranked::compounds_of_table(source.text()),
            false => Some(unranked::compounds(source.text(), searched)),
        };
        match unranked {
            Some(compounds) => compounds.iter().for_each(|it| builder.add_file_term(Field::Key, keys::unranked(it))),
            None => builder.add_file_term(Field::Key, keys::UNLISTED_WORDS),
        }
        let mut vectors = Vec::new();
        for (doc, chunk) in (first_chunk..).zip(chunks) {
            for spelling in searched_words(source, *chunk, &imports) {
                chunk.terms += self.add_identifier(builder.field(Field::Words), spelling, doc, is_table);
            }
            vectors.extend(self.table.map(|table| self.tally.take_vector(table)).unwrap_or_default());
        }
        self.table.map(|_| vectors)
    }

    /// Counts an identifier in the chunk `doc`, and tells how many terms it has.
    fn add_identifier(&mut self, inverter: &mut Inverter, spelling: &str, doc: u32, is_table: bool) -> u32 {
        let identifier = self.identifiers.entry(cx_disk::hash(spelling.as_bytes())).or_insert_with(|| {
            let (first_term, first_piece) = (self.terms.len() as u32, self.pieces.len() as u32);
            self.words.for_each(spelling, |word| {
                self.terms.push(inverter.intern(word.stem.as_bytes()));
                self.pieces.extend_from_slice(&word.pieces);
            });
            Identifier {
                terms: first_term..self.terms.len() as u32,
                pieces: first_piece..self.pieces.len() as u32,
                compound: None,
            }
        });
        let as_whole = || words::compound(&words::parts(spelling)).map(|term| inverter.intern(term.as_bytes()));
        let compound = if is_table { None } else { *identifier.compound.get_or_insert_with(as_whole) };
        let Identifier { terms, pieces, .. } = identifier;
        for &term in self.terms[terms.start as usize..terms.end as usize].iter().chain(&compound) {
            inverter.add(term, doc, 1);
        }
        self.tally.add(&self.pieces[pieces.start as usize..pieces.end as usize]);
        terms.len() as u32 + u32::from(compound.is_some())
    }

    /// The vectors that [`Self::add`] would give.
    pub fn vectors(&mut self, source: &Source, outline: &Outline, chunks: impl Iterator<Item = Chunk>) -> Vec<u8> {
        let Some(table) = self.table else { return Vec::new() };
        let imports = outline.import_statements();
        let vector = |chunk: Chunk| {
            for spelling in searched_words(source, chunk, &imports) {
                let mut pieces = Vec::new();
                self.words.for_each(spelling, |word| pieces.extend_from_slice(&word.pieces));
                self.tally.add(&pieces);
            }
            self.tally.take_vector(table)
        };
        chunks.flat_map(vector).collect()
    }

    fn add_defined_words(&mut self, builder: &mut SegmentBuilder, outline: &Outline, chunks: &[Chunk], is_table: bool) {
        let defs = outline.defs.iter().filter(|def| def.is_symbol() && !def.flags.has(Flags::LOCAL | Flags::IMPLIED));
        let mut names: Vec<_> = defs.map(|def| (def.at, outline.name(def.name))).collect();
        names.sort_unstable();
        let first_chunk = builder.next_chunk();
        let inverter = builder.field(Field::Names);
        for (at, name) in names {
            let nth = chunks.partition_point(|chunk| chunk.end <= at);
            if nth == chunks.len() {
                return;
            }
            self.words.for_each(name, |word| inverter.add_term(&word.stem, first_chunk + nth as u32));
            if !is_table && let Some(compound) = words::compound(&words::parts(name)) {
                inverter.add_term(compound, first_chunk + nth as u32);
            }
        }
    }

    fn add_trigrams(&mut self, builder: &mut SegmentBuilder, text: &str) {
        let mut distinct = Vec::new();
        for line in text.split('\n').filter(|line| line.len() >= 3) {
            let mut bytes = line.bytes().map(|byte| u32::from(byte.to_ascii_lowercase()));
            let mut trigram = bytes.by_ref().take(2).fold(0, |start, byte| start << 8 | byte);
            for byte in bytes {
                trigram = (trigram << 8 | byte) & 0xff_ffff;
                let word = &mut self.seen_trigrams[trigram as usize / 64];
                let bit = 1 << (trigram % 64);
                if *word & bit == 0 {
                    *word |= bit;
                    distinct.push(trigram);
                }
            }
        }
        let file = builder.next_file();
        let inverter = builder.field(Field::Trigram);
        for trigram in distinct {
            self.seen_trigrams[trigram as usize / 64] = 0;
            let term = *self.trigram_ids.entry(trigram).or_insert_with(|| inverter.intern(&trigram.to_be_bytes()[1..]));
            inverter.add(term, file, 1);
        }
    }
}

/// A chunk's words outside import statements, which say what other files are about.
fn searched_words<'s>(source: &'s Source, chunk: Chunk, imports: &[(u32, u32)]) -> impl Iterator<Item = &'s str> {
    let stretches = chunk.stretches_outside(imports).into_iter();
    stretches.flat_map(|(start, end)| words::identifiers(source.slice(start, end)))
}

fn add_names(builder: &mut SegmentBuilder, facts: Facts<'_>) {
    let outline = facts.outline;
    for def in outline.defs.iter().filter(|def| def.is_symbol()) {
        builder.add_file_term(Field::Defined, outline.name(def.name));
    }
    let types =
        outline.defs.iter().filter(|def| def.kind.is_type()).filter_map(|def| keys::acronym_of(outline.name(def.name)));
    keys::of(outline).chain(types).for_each(|key| builder.add_file_term(Field::Key, key));
    if facts.body.routing.is_some() {
        builder.add_file_term(Field::Key, keys::ROUTING);
    }

    let expr = |index: usize| outline.exprs.get(index).or_else(|| facts.body.exprs.get(index - outline.exprs.len()));
    let refs = facts.body.refs.iter().filter(|used| !matches!(expr(used.expr.index()), Some(Expr::Local(..))));
    let meant = facts.body.respellings.iter().map(|respelling| respelling.meant);
    let used = FxHashSet::from_iter(refs.map(|used| used.name).chain(meant)).into_iter().map(|name| facts.name(name));
    // The importers of a default export have only its module's name in common.
    let modules = outline.exprs.iter().filter_map(|expr| match expr {
        Expr::Module(spelling) => Some(stem_of(name_of(outline.name(*spelling)))),
        Expr::Member { name, .. } => Some(outline.name(*name)).filter(|name| *name == "default"),
        _ => None,
    });
    used.chain(modules).for_each(|name| builder.add_file_term(Field::Used, name));
}
