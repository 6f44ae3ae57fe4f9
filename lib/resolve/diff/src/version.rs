//! One version of a file, as the symbols that a change can touch.

use cx_facts::{Body, DefId, Flags, NameId, Outline};
use cx_language::Lang;
use cx_record::{Area, Kind};
use cx_resolver::signature_text;
use cx_secrets::Masked;
use cx_text::{Source, classify, words};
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
    pub body: Body,
    pub symbols: Vec<Symbol>,
}

impl Version {
    pub fn parse(path: &str, text: String, extract: Extract) -> Self {
        let lang = classify::lang_of(path, &text);
        let area = classify::area_of(path, lang, &text);
        // Before parsing, since a heading or a key may hold a secret.
        let masked = Masked::new(path, text);
        // A fault in one extractor must not cost the whole answer: the file is then plain text.
        let facts = std::panic::catch_unwind(|| extract(path, lang, &masked.to_parse(lang))).ok().flatten();
        let (outline, body) = facts.unwrap_or_default();
        Self::new(lang, area, masked.text, outline, body)
    }

    pub fn new(lang: Lang, area: Area, text: String, outline: Outline, body: Body) -> Self {
        let mut version = Self { lang, area, source: Source::new(text), outline, body, symbols: Vec::new() };
        version.symbols = version.find_symbols();
        version
    }

    fn find_symbols(&self) -> Vec<Symbol> {
        let (outline, body, source) = (&self.outline, &self.body, &self.source);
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
                signature: if is_implied {
                    String::new()
                } else {
                    signature_text(self.lang, source, outline, body, id)
                },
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

    /// Whether a method says that it overrides another, or calls that one.
    pub fn overrides(&self, symbol: &Symbol) -> bool {
        let def = self.outline.def(symbol.id);
        let block = def.parent.map(|parent| self.outline.def(parent));
        let is_in_impl = block.is_some_and(|block| block.kind == Kind::Impl && !block.supers.is_empty());
        let mut head = words::identifiers(self.source.slice(def.head, def.body));
        let body = Vec::from_iter(words::identifiers(self.source.slice(def.body, def.end)));
        let calls_super = |pair: &[&str]| matches!(pair[0], "super" | "parent" | "base") && pair[1] == symbol.name();
        is_in_impl
            || symbol.kind == Kind::Method
                && (head.any(|word| word.eq_ignore_ascii_case("override"))
                    || body.windows(2).any(calls_super)
                    || self.lang == Lang::Ruby && body.contains(&"super"))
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
