//! Names as the extractor stores them: with what follows in the source, where that decides what they mean.

#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub name: &'a str,
    /// How many type arguments follow.
    pub arity: usize,
    /// Whether it is called without arguments.
    pub is_bare_call: bool,
    /// The `Red` of `Color.Red`.
    pub member: Option<&'a str>,
}

impl<'a> Spelling<'a> {
    pub fn of(text: &'a str) -> Self {
        let is_bare_call = text.ends_with("()");
        let text = text.strip_suffix("()").unwrap_or(text);
        let end = text.find(|c: char| matches!(c, '<' | '.' | '-' | '/') || c.is_whitespace());
        let (name, rest) = text.split_at(end.unwrap_or(text.len()));
        if !rest.ends_with('>') {
            return Self {
                name,
                arity: 0,
                is_bare_call,
                member: rest.rsplit_once('.').map(|(_, member)| member.trim()),
            };
        }
        let (mut depth, mut arity) = (0, 1);
        for byte in rest.bytes() {
            match byte {
                b'<' | b'(' | b'[' => depth += 1,
                b'>' | b')' | b']' => depth -= 1,
                b',' if depth == 1 => arity += 1,
                _ => {}
            }
        }
        Self { name, arity, is_bare_call, member: None }
    }

    /// The name under which the library's table has the type, where its arity matters.
    pub fn in_library(self) -> &'a str {
        let numbered: &[&str] = match self.name {
            "Func" => &["Func", "Func0", "Func1", "Func2", "Func3", "Func4"],
            "Action" => &["Action", "Action1", "Action2", "Action3", "Action4"],
            "Expression" => &["Expression", "Expression1"],
            _ => &[],
        };
        numbered.get(self.arity).copied().unwrap_or(self.name)
    }
}
