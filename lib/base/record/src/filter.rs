//! The filters that all tools share: lists with `!` for negation.

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use crate::path::{ancestors, name_of};
use crate::{Area, Kind, Role, Word};
use cx_language::Lang;

/// What to keep: any of `wanted` (or anything, if that is empty), but none of `unwanted`.
#[derive(Clone, Debug)]
pub struct Choice<T> {
    pub wanted: Vec<T>,
    pub unwanted: Vec<T>,
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self { wanted: Vec::new(), unwanted: Vec::new() }
    }
}

impl<T> Choice<T> {
    /// Reads `items`, each of which may start with `!`.
    pub fn parse<'a>(
        items: impl IntoIterator<Item = &'a str>,
        mut parse: impl FnMut(&str) -> Result<T>,
    ) -> Result<Self> {
        let mut choice = Self::default();
        for item in items {
            match item.strip_prefix('!') {
                Some(negated) => choice.unwanted.push(parse(negated)?),
                None => choice.wanted.push(parse(item)?),
            }
        }
        Ok(choice)
    }

    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.unwanted.is_empty()
    }

    pub fn keeps(&self, matches: impl Fn(&T) -> bool) -> bool {
        (self.wanted.is_empty() || self.wanted.iter().any(&matches)) && !self.unwanted.iter().any(&matches)
    }
}

impl<T: Word> Choice<T> {
    pub fn keeps_word(&self, word: Option<T>) -> bool {
        self.keeps(|item| Some(*item) == word)
    }
}

/// Globs as in `.gitignore`: one without a `/` matches a name at any depth, and a folder's match holds below it.
#[derive(Clone, Debug, Default)]
pub struct PathFilter(Choice<(GlobMatcher, bool)>);

impl PathFilter {
    pub fn new(lists: &[String]) -> Result<Self> {
        let globs = Choice::parse(lists.iter().flat_map(|list| split_outside_brackets(list)), |glob| {
            let trimmed = glob.trim_end_matches('/');
            let pattern = trimmed.trim_start_matches("./").trim_start_matches('/');
            let built = GlobBuilder::new(pattern).literal_separator(true).build();
            let built = built.with_context(|| format!("bad glob `{glob}`; put \\ before a literal [ {{ * or ?"))?;
            Ok((built.compile_matcher(), trimmed.contains('/')))
        })?;
        Ok(Self(globs))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keeps(&self, path: &str) -> bool {
        self.0.keeps(|(glob, anchored)| {
            let mut places = ancestors(path).filter(|place| !place.is_empty());
            places.any(|place| glob.is_match(if *anchored { place } else { name_of(place) }))
        })
    }
}

fn split_outside_brackets(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c: char| {
        depth += i32::from("{[".contains(c)) - i32::from("}]".contains(c));
        c == ',' && depth == 0
    };
    list.split(is_separator).filter(|item| !item.is_empty())
}

/// Every filter but `--scope`, which needs the workspace to be understood.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub glob: PathFilter,
    pub lang: Choice<Lang>,
    pub area: Choice<Area>,
    pub role: Choice<Role>,
    pub kind: Choice<Kind>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_take_negation() {
        let areas = Choice::parse(["!test", "!generated"], |word| Ok(Area::parse(word).unwrap())).unwrap();
        assert!(areas.keeps_word(Some(Area::Source)) && !areas.keeps_word(Some(Area::Test)));
    }

    #[test]
    fn globs_follow_gitignore() {
        let globs = PathFilter::new(&["*.{go,rs},!vendor".into(), "!pkg/*_test.go".into()]).unwrap();
        for (path, kept) in [
            ("a/b.go", true),
            ("b.rs", true),
            ("b.py", false),
            ("x/vendor/y/b.go", false),
            ("pkg/a_test.go", false),
            ("pkg/sub/a_test.go", true),
        ] {
            assert_eq!(globs.keeps(path), kept, "{path}");
        }
    }
}
