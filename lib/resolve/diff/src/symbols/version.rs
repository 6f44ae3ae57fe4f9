//! One version of a file, as the symbols that a change can touch.

use cx_facts::{Body, Def, DefId, Flags, NameId, Outline};
use cx_language::Lang;
use cx_language::conventions::keywords::{OVERRIDE, SUPERS};
use cx_record::{Area, Kind};
use cx_resolver::signature_text;
use cx_secrets::Masked;
use cx_store::{FileId, Index};
use cx_text::{Source, classify, words};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::similarity::Fingerprint;

/// A first and a last line.
pub type Extent = (u32, u32);

pub struct Symbol {
    pub id: DefId,
    pub kind: Kind,
    /// From the outermost container down to its own.
    pub names: Vec<String>,
    /// The position of the nearest symbol around it.
    pub parent: Option<usize>,
    /// The line of its name.
    pub line: u32,
    pub extent: Extent,
    /// On one line, without comments, annotations or a value.
    pub signature: String,
    /// A hash of its text without the symbols in it.
    pub own_text: u64,
    /// Whether it is a member that is made by assigning to it, so that its text is its method's.
    pub is_implied: bool,
}

impl Symbol {
    pub fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Key | Kind::Section)
    }

    /// Whether it needs no record when all of its container comes or goes.
    pub fn is_detail(&self) -> bool {
        matches!(self.kind, Kind::Field | Kind::Variant | Kind::Key | Kind::Section)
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
    pub fn parse(path: &str, text: String) -> Self {
        let lang = classify::lang_of(path, &text);
        let area = classify::area_of(path, lang, &text);
        // Before parsing, since a heading or a key may hold a secret.
        let masked = Masked::new(path, text);
        // A fault in one extractor must not cost the whole answer: the file is then plain text.
        let facts = std::panic::catch_unwind(|| cx_syntax::extract(path, lang, &masked.to_parse(lang))).ok().flatten();
        let (outline, body) = facts.unwrap_or_default();
        Self::new(lang, area, masked.text, outline, body)
    }

    pub fn stored(index: &Index, file: FileId) -> Self {
        let info = index.info(file);
        Self::new(info.lang, info.area, index.read_text(file), index.outline(file).clone(), index.body(file).clone())
    }

    fn new(lang: Lang, area: Area, text: String, outline: Outline, body: Body) -> Self {
        let mut version = Self { lang, area, source: Source::new(text), outline, body, symbols: Vec::new() };
        version.symbols = version.find_symbols();
        version
    }

    fn find_symbols(&self) -> Vec<Symbol> {
        let (outline, source) = (&self.outline, &self.source);
        let mut symbols = Vec::new();
        let mut positions = FxHashMap::default();
        let mut implied_names = FxHashSet::default();
        let mut members = FxHashMap::<usize, Vec<&Def>>::default();
        for (id, def) in outline.defs().filter(|(id, def)| def.is_symbol() && !outline.inherits(*id, Flags::LOCAL)) {
            let is_implied = def.flags.has(Flags::IMPLIED) && !def.kind.is_callable();
            let is_key = def.parent.is_some_and(|parent| outline.def(parent).name == NameId::NONE);
            // Of the assignments that make one member, the first stands for it.
            if def.kind == Kind::Parameter || is_implied && (is_key || !implied_names.insert((def.parent, def.name))) {
                continue;
            }
            let parent = outline.lineage(id).find_map(|outer| positions.get(&outer).copied());
            if let Some(parent) = parent.filter(|_| !is_implied) {
                members.entry(parent).or_default().push(def);
            }
            positions.insert(id, symbols.len());
            symbols.push(Symbol {
                id,
                kind: def.kind,
                names: outline.qualified(id).into_iter().map(str::to_owned).collect(),
                parent,
                line: source.line_of(def.at),
                extent: source.lines_of(def.start, def.end),
                signature: String::new(),
                own_text: 0,
                is_implied,
            });
        }
        for (nth, symbol) in symbols.iter_mut().enumerate().filter(|(_, symbol)| !symbol.is_implied) {
            symbol.signature = signature_text(self.lang, source, outline, &self.body, symbol.id);
            symbol.own_text = self.hash_without(outline.def(symbol.id), members.remove(&nth).unwrap_or_default());
        }
        symbols
    }

    fn hash_without(&self, def: &Def, mut members: Vec<&Def>) -> u64 {
        members.sort_unstable_by_key(|member| (member.start, member.end));
        let (mut text, mut done) = (String::new(), def.start);
        for member in &members {
            text.push_str(self.source.slice(done, member.start.min(def.end)));
            done = done.max(member.end);
        }
        text.push_str(self.source.slice(done, def.end));
        // What separates members comes and goes with them.
        let is_separator = |line: &&str| !members.is_empty() && line.trim_matches([' ', '\t', ',', ';']).is_empty();
        cx_disk::hash(Vec::from_iter(text.lines().filter(|line| !is_separator(line))).join("\n").as_bytes())
    }

    pub fn package(&self) -> &str {
        self.outline.name(self.outline.package)
    }

    /// Whether a method says that it overrides another, or calls that one.
    pub fn overrides(&self, symbol: &Symbol) -> bool {
        let def = self.outline.def(symbol.id);
        let block = def.parent.map(|parent| self.outline.def(parent));
        let is_in_impl = block.is_some_and(|block| block.kind == Kind::Impl && !block.supers.is_empty());
        if is_in_impl || symbol.kind != Kind::Method {
            return is_in_impl;
        }
        let mut head = words::identifiers(self.source.slice(def.head, def.body));
        let body = Vec::from_iter(words::identifiers(self.source.slice(def.body, def.end)));
        head.any(|word| word.eq_ignore_ascii_case(OVERRIDE))
            || body.windows(2).any(|pair| SUPERS.contains(&pair[0]) && pair[1] == symbol.name())
            || self.lang.spec().calls.bare_super.is_some_and(|keyword| body.contains(&keyword))
    }

    /// A symbol's words, except for its name.
    pub fn words(&self, symbol: &Symbol) -> Fingerprint {
        let def = self.outline.def(symbol.id);
        let words = words::identifiers(self.source.slice(def.head, def.end)).filter(|word| *word != symbol.name());
        Fingerprint::of(words.map(str::as_bytes))
    }
}
