//! Reads a declaration from its text, which is all that a record keeps of the old one.

use cx_facts::{Body, DefId, Outline};
use cx_language::Lang;
use cx_record::{Kind, Role};
use cx_store::Index;
use cx_text::Source;
use cx_text::words::{self, is_identifier_char};

use super::brackets::{self, find_outside};
use crate::DefRef;

/// The words of a declaration that are no part of a type.
const MODIFIERS: &str = "abstract async const constexpr default explicit export extern final friend inline internal \
    mut native new noexcept override partial private protected public readonly sealed static synchronized transient \
    unsafe virtual volatile";

/// A declaration on one line, without comments, annotations or a value.
pub fn signature_text(lang: Lang, source: &Source, outline: &Outline, body: &Body, id: DefId) -> String {
    let def = outline.def(id);
    let is_annotated = source.slice(def.head, def.at).starts_with(['@', '#', '[']);
    let start = if is_annotated { def.head.max(source.first_word(source.line_of(def.at))) } else { def.head };
    let mut end = def.body.max(def.at + outline.name(def.name).len() as u32);
    if !def.kind.is_callable() && !def.kind.is_type() {
        end = source.slice(def.at, end).find('=').map_or(end, |at| def.at + at as u32);
    }
    let (mut text, mut done) = (String::new(), start);
    // In `a, b int`, neither name is part of the other's signature.
    if lang == Lang::Go && def.kind == Kind::Field {
        let mut rest = source.slice(def.at, end).trim_start_matches(is_identifier_char);
        while let Some(next) = rest.strip_prefix(',') {
            rest = next.trim_start().trim_start_matches(is_identifier_char);
        }
        if rest.starts_with([' ', '\t']) {
            (text, done) = (outline.name(def.name).to_owned(), end - rest.len() as u32);
        }
    }
    let spans = body.spans[body.spans.partition_point(|span| span.at < start)..].iter();
    for comment in spans.take_while(|span| span.at < end).filter(|span| span.role == Role::Comment) {
        text.push_str(source.slice(done, comment.at));
        done = comment.at + comment.length;
    }
    text.push_str(source.slice(done, end));
    let text =
        Vec::from_iter(text.split_whitespace()).join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")");
    text.trim_end_matches([' ', '{', ':', ';', ',']).to_owned()
}

pub fn text_of(index: &Index, def: DefRef) -> String {
    let facts = index.facts(def.file);
    signature_text(index.info(def.file).lang, index.source(def.file), facts.outline, facts.body, def.id)
}

/// How an argument reaches a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Passing {
    #[default]
    Either,
    ByName,
    /// It takes all further positional arguments.
    Rest,
    /// It takes all further named arguments.
    NamedRest,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    pub name: String,
    /// Its words and marks. Empty if none is written.
    pub written_type: Vec<String>,
    pub is_optional: bool,
    pub passing: Passing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    /// The words before the name.
    pub modifiers: Vec<String>,
    /// Those that a use of a type spells: no lifetimes.
    pub type_parameters: Vec<Parameter>,
    /// Without the receiver. `None` for what is not called.
    pub parameters: Option<Vec<Parameter>>,
    /// Whether the list starts with `self` or its like.
    pub has_receiver: bool,
    /// The type of a function's result, or of a value.
    pub result: Vec<String>,
}

impl Signature {
    pub fn of(index: &Index, def: DefRef) -> Option<Self> {
        Self::parse(index.info(def.file).lang, def.get(index).kind, def.name(index), &text_of(index, def))
    }

    pub fn parse(lang: Lang, kind: Kind, name: &str, text: &str) -> Option<Self> {
        let (before, after) = around_name(text, name)?;
        let mut signature =
            Self { modifiers: words::identifiers(before).map(str::to_owned).collect(), ..Self::default() };
        let mut rest = after.trim_start_matches(['?', '!']);
        let opens_generics = match lang {
            Lang::Go | Lang::Python | Lang::Scala => '[',
            _ => '<',
        };
        if let Some(list) = rest.starts_with(opens_generics).then(|| brackets::split(rest, 0)).flatten() {
            let items = list.items.into_iter().map(|item| &rest[item]).filter(|item| !item.starts_with('\''));
            signature.type_parameters = items.map(|item| parameter(Lang::TypeScript, item)).collect();
            rest = &rest[list.end..];
        }
        if let Some((items, after)) = parameter_list(lang, kind, rest) {
            signature.read_parameters(lang, kind, &items);
            rest = after;
        }
        signature.result = result_type(lang, before, rest);
        Some(signature)
    }

    pub fn has_modifier(&self, word: &str) -> bool {
        self.modifiers.iter().any(|modifier| modifier == word)
    }

    fn read_parameters(&mut self, lang: Lang, kind: Kind, items: &[&str]) {
        self.has_receiver = items.first().is_some_and(|first| is_receiver(lang, kind, first));
        let items = &items[usize::from(self.has_receiver)..];
        let mut parameters = Vec::new();
        let mut only_by_name = false;
        for item in items {
            let is_marker = matches!(*item, "*" | "/" | "void") || lang == Lang::Ruby && item.starts_with('&');
            let mut one =
                if kind == Kind::Variant && lang == Lang::Rust { unnamed(item) } else { parameter(lang, item) };
            if only_by_name && one.passing == Passing::Either {
                one.passing = Passing::ByName;
            }
            only_by_name |= lang == Lang::Python && item.starts_with('*');
            if !is_marker {
                parameters.push(one);
            }
        }
        if lang == Lang::Go {
            share_go_types(&mut parameters);
        }
        self.parameters = Some(parameters);
    }

    /// The least and the most arguments that a call may have.
    pub fn counts(&self) -> Option<(usize, usize)> {
        let parameters = self.parameters.as_ref()?;
        let is_open = parameters.iter().any(|one| one.passing == Passing::Rest);
        let least = parameters.iter().filter(|one| !one.is_optional).count();
        Some((least, if is_open { usize::MAX } else { parameters.len() }))
    }
}

/// What stands before and after `name` where a signature declares it.
fn around_name<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let sides = text.match_indices(name).map(|(at, _)| (&text[..at], &text[at + name.len()..]));
    let is_whole = |(before, after): &(&str, &str)| {
        !before.ends_with(is_identifier_char) && !after.starts_with(is_identifier_char)
    };
    let whole: Vec<_> = sides.filter(is_whole).collect();
    let starting = |mark: char| whole.iter().find(move |(_, after)| after.trim_start().starts_with(mark));
    starting('(').or(starting('<')).or(whole.first()).copied()
}

/// The items of the parameter list in `rest`, and what follows it.
fn parameter_list(lang: Lang, kind: Kind, rest: &str) -> Option<(Vec<&str>, &str)> {
    // A Python class lists its bases there.
    if lang == Lang::Python && !kind.is_callable() || lang == Lang::Shell {
        return None;
    }
    let open = match rest.trim_start() {
        list if list.starts_with('(') && (lang != Lang::Go || kind.is_callable()) => rest.len() - list.len(),
        _ if !kind.is_callable() => return None,
        bare if lang == Lang::Ruby => {
            let list = brackets::split(&format!("({bare})"), 0)?;
            return Some((list.items.into_iter().map(|item| &bare[item.start - 1..item.end - 1]).collect(), ""));
        }
        // A function that is assigned to its name, as in `const f = async (a) =>`.
        assigned => rest.len() - assigned.len() + assigned_function(assigned)?,
    };
    let list = brackets::split(rest, open)?;
    Some((list.items.into_iter().map(|item| &rest[item]).collect(), &rest[list.end..]))
}

fn assigned_function(text: &str) -> Option<usize> {
    let value = match default_value(text) {
        Some(equals) => equals + 1,
        None => text.starts_with(':').then_some(1)?,
    };
    let open = value + text[value..].find('(')?;
    let is_keyword = |word: &str| matches!(word, "async" | "function");
    words::identifiers(text[value..open].split('<').next()?).take(1).all(is_keyword).then_some(open)
}

fn is_receiver(lang: Lang, kind: Kind, item: &str) -> bool {
    let head = item.split(':').next().unwrap_or(item);
    match lang {
        Lang::Python => kind != Kind::Function && matches!(head.trim(), "self" | "cls" | "mcs" | "_self" | "klass"),
        Lang::Rust => words::identifiers(head).last() == Some("self"),
        Lang::TypeScript => head.trim() == "this",
        Lang::CSharp => item.starts_with("this "),
        _ => false,
    }
}

/// The offset of the `=` before a default value.
fn default_value(item: &str) -> Option<usize> {
    find_outside(item, |at, byte| byte == b'=' && !item[at + 1..].starts_with('>'))
}

fn puts_types_first(lang: Lang) -> bool {
    matches!(lang, Lang::Java | Lang::CSharp | Lang::C | Lang::Cpp | Lang::Php)
}

fn unnamed(item: &str) -> Parameter {
    Parameter { written_type: tokens(item), ..Parameter::default() }
}

fn parameter(lang: Lang, item: &str) -> Parameter {
    let equals = default_value(item);
    let declared = without_annotations(item[..equals.unwrap_or(item.len())].trim());
    let colon = find_outside(declared, |_, byte| byte == b':');
    let (names, written) = match colon {
        _ if puts_types_first(lang) => split_type_first(declared),
        _ if lang == Lang::Go => match declared.split_once(' ') {
            Some((name, written)) if name.chars().all(is_identifier_char) && name != "chan" => (name, written),
            _ => ("", declared),
        },
        Some(colon) => (&declared[..colon], &declared[colon + 1..]),
        None => (declared, ""),
    };
    let passing = if declared.starts_with("**") {
        Passing::NamedRest
    } else if is_rest(lang, declared) {
        Passing::Rest
    } else if lang == Lang::Ruby && colon.is_some() {
        Passing::ByName
    } else {
        Passing::Either
    };
    // Callers see the first of a Swift parameter's two names, and none of a pattern's.
    let mut words = words::identifiers(names).filter(|_| !names.starts_with(['{', '[', '(']));
    let name = if lang == Lang::Swift { words.next() } else { words.last() };
    let is_optional = equals.is_some()
        || names.trim_end().ends_with('?')
        || matches!(passing, Passing::Rest | Passing::NamedRest)
        || lang == Lang::Ruby && !written.trim().is_empty();
    let written_type = if lang == Lang::Ruby { Vec::new() } else { tokens(written) };
    Parameter { name: name.unwrap_or_default().to_owned(), written_type, is_optional, passing }
}

fn is_rest(lang: Lang, declared: &str) -> bool {
    let has_dots = find_outside(declared, |at, _| declared[at..].starts_with("...")).is_some();
    match lang {
        Lang::Python | Lang::Ruby => declared.starts_with('*') || has_dots,
        Lang::Kotlin => declared.starts_with("vararg "),
        Lang::CSharp => declared.starts_with("params "),
        Lang::Scala => declared.ends_with('*'),
        _ => has_dots,
    }
}

/// The name and the type in `const char *name`. A prototype may give the type alone.
fn split_type_first(declared: &str) -> (&str, &str) {
    let declared = declared.trim_end_matches("[]");
    let written = declared.trim_end_matches(is_identifier_char);
    match &declared[written.len()..] {
        name if !written.trim().is_empty() && !written.ends_with(':') => (name, written.trim_end_matches('$')),
        _ => ("", declared),
    }
}

fn without_annotations(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix('@') {
        let rest = rest.trim_start_matches(|c| is_identifier_char(c) || c == '.');
        let end = if rest.starts_with('(') { brackets::split(rest, 0).map_or(0, |list| list.end) } else { 0 };
        text = rest[end..].trim_start();
    }
    text
}

/// In `a, b int`, what looks like the type `a` is a name.
fn share_go_types(parameters: &mut [Parameter]) {
    if parameters.iter().all(|one| one.name.is_empty()) {
        return;
    }
    let mut shared = Vec::new();
    for one in parameters.iter_mut().rev() {
        if one.name.is_empty() {
            one.name = std::mem::replace(&mut one.written_type, shared.clone()).concat();
        }
        shared.clone_from(&one.written_type);
    }
}

fn result_type(lang: Lang, before_name: &str, rest: &str) -> Vec<String> {
    if puts_types_first(lang) && lang != Lang::Php {
        // `Outer::` belongs to the name.
        let mut written = before_name.trim_end();
        while let Some(qualifier) = written.strip_suffix("::") {
            written = qualifier.trim_end_matches(is_identifier_char);
        }
        return tokens(written);
    }
    let ends = [" where ", " throws", " {", " =", " `"];
    let end =
        find_outside(rest, |at, _| ends.iter().any(|end| rest[at..].starts_with(end)) && !rest[..at].ends_with(':'));
    let written = rest[..end.unwrap_or(rest.len())].trim().trim_start_matches("->").trim_start_matches(':').trim();
    match brackets::split(written, 0).filter(|_| lang == Lang::Go && written.starts_with('(')) {
        Some(list) => {
            let mut results = Vec::from_iter(list.items.into_iter().map(|item| parameter(lang, &written[item])));
            share_go_types(&mut results);
            Vec::from_iter(results.into_iter().map(|one| one.written_type)).join(&",".to_owned())
        }
        None => tokens(written),
    }
}

/// The words and marks of a type, without what only spells it differently: qualifiers, lifetimes and annotations.
fn tokens(written: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    let mut rest = without_annotations(written.trim());
    while let Some(first) = rest.chars().next() {
        let start = if first == '\'' { &rest[1..] } else { rest };
        let after_word = start.trim_start_matches(is_identifier_char);
        let length = (rest.len() - after_word.len()).max(first.len_utf8());
        let (token, after) = rest.split_at(length);
        let after_qualifier = after.strip_prefix("::").or_else(|| after.strip_prefix(['.', '\\']));
        let qualified =
            after_qualifier.filter(|name| is_identifier_char(first) && name.starts_with(is_identifier_char));
        let is_lifetime = first == '\'' && !after.starts_with('\'');
        if qualified.is_none() && !is_lifetime && !MODIFIERS.split_whitespace().any(|word| word == token) {
            tokens.push(token.to_owned());
        }
        // `&mut` is a type of its own.
        if token == "mut" && tokens.last().is_some_and(|last| last == "&") {
            tokens.push(token.to_owned());
        }
        let after = if is_lifetime { after.trim_start_matches([',', ' ']) } else { after };
        rest = without_annotations(qualified.unwrap_or(after).trim_start());
        if token == ">" && tokens.ends_with(&["<".to_owned(), ">".to_owned()]) {
            tokens.truncate(tokens.len() - 2);
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `name:type`, with `?` if it is optional, `*` for the rest and `=` if it goes by name alone.
    fn sketch(lang: Lang, text: &str) -> String {
        let signature = Signature::parse(lang, Kind::Method, "f", text).unwrap();
        let one = |parameter: &Parameter| {
            let mark = match parameter.passing {
                Passing::Rest | Passing::NamedRest => "*",
                Passing::ByName => "=",
                Passing::Either => ["", "?"][usize::from(parameter.is_optional)],
            };
            format!("{}{mark}:{}", parameter.name, parameter.written_type.concat())
        };
        let parameters = Vec::from_iter(signature.parameters.iter().flatten().map(one));
        format!("{} -> {}", parameters.join(" "), signature.result.concat())
    }

    #[test]
    fn each_language_gives_its_parameters_and_result() {
        for (lang, text, expected) in [
            (Lang::Go, "func (s *S) f(a, b int, c ...x.T) (n int, err error)", "a:int b:int c*:...T -> int,error"),
            (Lang::Go, "f(int, chan bool) error", ":int :chanbool -> error"),
            (Lang::Python, "def f(self, a: int = 1, *, b, **more) -> X", "a?:int b=: more*: -> X"),
            (Lang::Rust, "pub fn f<'a>(&mut self, mut a: &'a mut b::C<'a>) -> io::Result<()>", "a:&mutC -> Result<()>"),
            (
                Lang::Java,
                "public static List<A> f(@Named(\"x\") final Map<A, B> a, int... b)",
                "a:Map<A,B> b*:int... -> List<A>",
            ),
            (Lang::TypeScript, "const f = async (a?: X, { b }: Y = {}): Promise<Z> =>", "a?:X ?:Y -> Promise<Z>"),
            (Lang::Ruby, "def f a, b = 1, c:, &block", "a: b?: c=: -> "),
            (Lang::Php, "public function f(?Foo $a, $b = [1, 2]): int", "a:?Foo b?: -> int"),
            (Lang::Swift, "func f(_ a: Int, with b: X = .y) -> Z", "_:Int with?:X -> Z"),
            (Lang::Cpp, "const Foo *Bar::f(void)", " -> Foo*"),
        ] {
            assert_eq!(sketch(lang, text), expected, "{text}");
        }
    }
}
