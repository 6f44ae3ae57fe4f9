//! One version of a file, as the symbols that a change can touch.

use cx_facts::{Body, DefId, Flags, NameId, Outline, Source, classify, words};
use cx_record::{Area, Kind, Lang};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Extract;

pub struct Symbol {
    pub id: DefId,
    pub kind: Kind,
    /// From the outermost container down to its own.
    pub names: Vec<String>,
    /// The position of the nearest symbol around it.
    pub parent: Option<usize>,
    /// The line of its name.
    pub line: u32,
    pub extent: (u32, u32),
    /// On one line, without comments, annotations or a value.
    pub signature: String,
    /// A hash of its text without the symbols in it.
    pub own_text: u64,
    /// A member made by assigning to it, whose text is its method's.
    pub is_implied: bool,
}

impl Symbol {
    pub fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Key | Kind::Section)
    }
}

pub struct Version {
    pub lang: Lang,
    pub area: Area,
    pub source: Source,
    pub outline: Outline,
    pub symbols: Vec<Symbol>,
}

impl Version {
    pub fn parse(path: &str, text: String, extract: Extract) -> Self {
        let lang = classify::lang_of(path, &text);
        // A fault in one extractor must not cost the whole answer: the file is then plain text.
        let facts = std::panic::catch_unwind(|| extract(path, lang, &text)).ok().flatten();
        let (outline, body) = facts.unwrap_or_default();
        Self::new(lang, classify::area_of(path, lang, &text), cx_facts::secrets::mask(path, text), outline, &body)
    }

    pub fn new(lang: Lang, area: Area, text: String, outline: Outline, body: &Body) -> Self {
        let mut version = Self { lang, area, source: Source::new(text), outline, symbols: Vec::new() };
        version.symbols = version.find_symbols(body);
        version
    }

    fn find_symbols(&self, body: &Body) -> Vec<Symbol> {
        let (outline, source) = (&self.outline, &self.source);
        let (mut symbols, mut positions) = (Vec::<Symbol>::new(), FxHashMap::default());
        let (mut inner, mut implied) = (Vec::<Vec<(u32, u32)>>::new(), FxHashSet::default());
        for (id, def) in outline.defs().filter(|(id, def)| def.is_symbol() && !outline.inherits(*id, Flags::LOCAL)) {
            let is_implied = def.flags.has(Flags::IMPLIED) && !def.kind.is_callable();
            let in_literal = def.parent.is_some_and(|parent| outline.def(parent).name == NameId::NONE);
            if def.kind == Kind::Parameter || is_implied && (in_literal || !implied.insert((def.parent, def.name))) {
                continue;
            }
            let parent = outline.lineage(id).find_map(|outer| positions.get(&outer).copied());
            if let Some(parent) = parent.filter(|_| !is_implied) {
                Vec::push(&mut inner[parent], (def.start, def.end));
            }
            positions.insert(id, symbols.len());
            inner.push(Vec::new());
            symbols.push(Symbol {
                id,
                kind: def.kind,
                names: outline.qualified(id).into_iter().map(str::to_owned).collect(),
                parent,
                line: source.line_of(def.at),
                extent: source.lines_of(def.start, def.end),
                signature: if is_implied { String::new() } else { self.signature(id, body) },
                own_text: 0,
                is_implied,
            });
        }
        for (symbol, mut inner) in symbols.iter_mut().zip(inner).filter(|(symbol, _)| !symbol.is_implied) {
            let def = outline.def(symbol.id);
            inner.sort_unstable();
            let has_members = !inner.is_empty();
            let (mut text, mut done) = (String::new(), def.start);
            for (start, end) in inner.into_iter().chain([(def.end, def.end)]) {
                text.push_str(source.slice(done, start.min(def.end)));
                done = done.max(end);
            }
            // What separates members comes and goes with them.
            let is_separator = |line: &&str| has_members && line.trim_matches([' ', '\t', ',', ';']).is_empty();
            symbol.own_text =
                cx_store::hash(Vec::from_iter(text.lines().filter(|line| !is_separator(line))).join("\n").as_bytes());
        }
        symbols
    }

    fn signature(&self, id: DefId, body: &Body) -> String {
        let (def, source) = (self.outline.def(id), &self.source);
        let is_annotated = source.slice(def.head, def.at).starts_with(['@', '#', '[']);
        let start = if is_annotated { def.head.max(source.first_word(source.line_of(def.at))) } else { def.head };
        let mut end = def.body.max(def.at + self.outline.name(def.name).len() as u32);
        if !def.kind.is_callable() && !def.kind.is_type() {
            end = source.slice(def.at, end).find('=').map_or(end, |at| def.at + at as u32);
        }
        let (mut text, mut done) = (String::new(), start);
        // In `a, b int`, neither name is part of the other's signature.
        if self.lang == Lang::Go && def.kind == Kind::Field {
            let mut rest = source.slice(def.at, end).trim_start_matches(words::is_identifier_char);
            while let Some(next) = rest.strip_prefix(',') {
                rest = next.trim_start().trim_start_matches(words::is_identifier_char);
            }
            if rest.starts_with([' ', '\t']) {
                (text, done) = (self.outline.name(def.name).to_owned(), end - rest.len() as u32);
            }
        }
        let spans = body.spans[body.spans.partition_point(|span| span.at < start)..].iter();
        for comment in spans.take_while(|span| span.at < end).filter(|span| span.role == cx_record::Role::Comment) {
            text.push_str(source.slice(done, comment.at));
            done = comment.at + comment.length;
        }
        text.push_str(source.slice(done, end));
        let text =
            Vec::from_iter(text.split_whitespace()).join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")");
        text.trim_end_matches([' ', '{', ':', ';', ',']).to_owned()
    }

    /// The hashes of a symbol's words but its name, sorted.
    pub fn words(&self, symbol: &Symbol) -> Vec<u64> {
        let def = self.outline.def(symbol.id);
        let words = words::identifiers(self.source.slice(def.head, def.end)).filter(|word| *word != symbol.name());
        let mut hashes: Vec<_> = words.map(|word| cx_store::hash(word.as_bytes())).collect();
        hashes.sort_unstable();
        hashes
    }
}
