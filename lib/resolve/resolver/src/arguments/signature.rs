//! Reads a declaration from its text, which is all that a record keeps of the old one.

use cx_facts::{Body, DefId, Outline};
use cx_language::conventions::keywords::{self, Modifier};
use cx_language::{Declarations, Lang, Parameters};
use cx_record::{Kind, Role};
use cx_store::Index;
use cx_text::Source;
use cx_text::words::{self, is_identifier_char};

use super::brackets::{self, find_outside};
use super::parameter::{Parameter, Passing, default_value, share_types};
use super::written_type::tokens;
use crate::DefRef;

/// A declaration on one line, without comments, annotations or a value.
pub fn signature_text(lang: Lang, source: &Source, outline: &Outline, body: &Body, id: DefId) -> String {
    let def = outline.def(id);
    let is_annotated = source.slice(def.head, def.at).starts_with(['@', '#', '[']);
    let start = if is_annotated { def.head.max(source.first_word(source.line_of(def.at))) } else { def.head };
    let mut end = def.body.max(def.at + outline.name(def.name).len() as u32);
    if !def.kind.is_callable() && !def.kind.is_type() {
        end = source.slice(def.at, end).find('=').map_or(end, |at| def.at + at as u32);
    }
    let mut text = String::new();
    let mut done = start;
    if def.kind == Kind::Field
        && lang.spec().declarations.parameters == Parameters::NameType
        && let Some(written_type) = after_names(source.slice(def.at, end))
    {
        text.push_str(outline.name(def.name));
        done = end - written_type.len() as u32;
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

/// The type in `a, b int`, where neither name is part of the other's signature.
fn after_names(declaration: &str) -> Option<&str> {
    let mut rest = declaration.trim_start_matches(is_identifier_char);
    while let Some(next) = rest.strip_prefix(',') {
        rest = next.trim_start().trim_start_matches(is_identifier_char);
    }
    rest.starts_with([' ', '\t']).then_some(rest)
}

pub fn text_of(index: &Index, def: DefRef) -> String {
    let facts = index.facts(def.file);
    signature_text(index.info(def.file).code, index.source(def.file), facts.outline, facts.body, def.id)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    /// The words before the name.
    pub modifiers: Vec<String>,
    /// Those that a use of a type spells: no lifetimes.
    pub type_parameters: Vec<Parameter>,
    /// Without the receiver. `None` for what is not called.
    pub parameters: Option<Vec<Parameter>>,
    /// Whether the list starts with the receiver.
    pub has_receiver: bool,
    /// The type of a function's result, or of a value.
    pub result: Vec<String>,
}

impl Signature {
    pub fn of(index: &Index, def: DefRef) -> Option<Self> {
        Self::parse(index.info(def.file).code, def.get(index).kind, def.name(index), &text_of(index, def))
    }

    pub fn parse(lang: Lang, kind: Kind, name: &str, text: &str) -> Option<Self> {
        let (before, after) = around_name(text, name)?;
        let mut signature =
            Self { modifiers: words::identifiers(before).map(str::to_owned).collect(), ..Self::default() };
        // A macro that defines a method by a symbol shows none of its parameters.
        if lang.spec().frameworks.have_symbols && before.ends_with(':') {
            return None;
        }
        let mut rest = after.trim_start_matches(['?', '!']);
        if rest.starts_with(lang.spec().types.bracket)
            && let Some(list) = brackets::split(rest, 0)
        {
            let items = list.items.into_iter().map(|item| &rest[item]).filter(|item| !item.starts_with('\''));
            signature.type_parameters = items.map(|item| Parameter::parse(&Declarations::DEFAULT, item)).collect();
            rest = &rest[list.end..];
        }
        if let Some((items, after)) = parameter_list(lang, kind, rest) {
            signature.read_parameters(lang, kind, &items);
            rest = after;
        }
        signature.result = result_type(&lang.spec().declarations, before, rest);
        Some(signature)
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.iter().any(|word| Modifier::of(word) == Some(modifier))
    }

    fn read_parameters(&mut self, lang: Lang, kind: Kind, items: &[&str]) {
        let syntax = &lang.spec().declarations;
        self.has_receiver = items.first().is_some_and(|first| (syntax.is_receiver)(first, kind != Kind::Function));
        let has_names = kind != Kind::Variant || !syntax.variants_are_tuples;
        let mut parameters = Vec::new();
        let mut only_by_name = false;
        for item in &items[usize::from(self.has_receiver)..] {
            let mut one = if has_names { Parameter::parse(syntax, item) } else { Parameter::of_type(item) };
            if only_by_name && one.passing == Passing::Either {
                one.passing = Passing::ByName;
            }
            only_by_name |= syntax.rest_ends_positions && syntax.rest_start.is_some_and(|mark| item.starts_with(mark));
            let is_block = lang.spec().calls.block_start.is_some_and(|mark| item.starts_with(mark));
            if !is_block && !keywords::PARAMETER_MARKERS.contains(item) {
                parameters.push(one);
            }
        }
        if syntax.parameters == Parameters::NameType {
            share_types(&mut parameters);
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
    let syntax = &lang.spec().declarations;
    // Where a type follows its name without a mark, a bracket after the name of a value starts that type.
    let is_for_functions_only = syntax.bases_in_brackets || syntax.parameters == Parameters::NameType;
    if syntax.parameters == Parameters::Undeclared || is_for_functions_only && !kind.is_callable() {
        return None;
    }
    let open = match rest.trim_start() {
        list if list.starts_with('(') => rest.len() - list.len(),
        _ if !kind.is_callable() => return None,
        bare if !lang.spec().calls.bare_argument_ends.is_empty() => {
            return Some((brackets::split_bare(bare)?.into_iter().map(|item| &bare[item]).collect(), ""));
        }
        assigned => rest.len() - assigned.len() + assigned_function(assigned)?,
    };
    let list = brackets::split(rest, open)?;
    Some((list.items.into_iter().map(|item| &rest[item]).collect(), &rest[list.end..]))
}

/// Where the parameters open of a function that is assigned to its name, as in `const f = async (a) =>`.
fn assigned_function(text: &str) -> Option<usize> {
    let value = match default_value(text) {
        Some(equals) => equals + 1,
        None => text.starts_with(':').then_some(1)?,
    };
    let open = value + text[value..].find('(')?;
    let first_word = words::identifiers(text[value..open].split('<').next()?).next();
    first_word.is_none_or(|word| keywords::FUNCTION_STARTS.contains(&word)).then_some(open)
}

fn result_type(syntax: &Declarations, before_name: &str, rest: &str) -> Vec<String> {
    if syntax.result_comes_first {
        // `Outer::` belongs to the name.
        let mut written = before_name.trim_end();
        while let Some(qualifier) = written.strip_suffix("::") {
            written = qualifier.trim_end_matches(is_identifier_char);
        }
        return tokens(written);
    }
    let is_end = |at: usize, _| {
        keywords::AFTER_RESULT.iter().any(|end| rest[at..].starts_with(end)) && !rest[..at].ends_with(':')
    };
    let written = &rest[..find_outside(rest, is_end).unwrap_or(rest.len())];
    let written = written.trim().trim_start_matches("->").trim_start_matches(':').trim();
    // Several results are declared as parameters are, and may have names.
    if syntax.parameters == Parameters::NameType
        && written.starts_with('(')
        && let Some(list) = brackets::split(written, 0)
    {
        let mut results = Vec::from_iter(list.items.into_iter().map(|item| Parameter::parse(syntax, &written[item])));
        share_types(&mut results);
        return Vec::from_iter(results.into_iter().map(|one| one.written_type)).join(&",".to_owned());
    }
    tokens(written)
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
