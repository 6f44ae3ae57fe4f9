//! ERB templates. Without their text they are Ruby, whose blocks may go from one tag to another.

use std::borrow::Cow;

use cx_record::path::folder_of;

use super::{rails, scope};
use crate::markup::{self, islands};
use crate::prelude::*;

pub fn code_only(text: &str) -> Cow<'_, str> {
    let tags = islands(text, &[("<%", "%>")]).filter(|tag| !tag.code.starts_with(['#', '%']));
    let parts = Vec::from_iter(tags.map(|tag| tag.code.trim_start_matches(['=', '-']).trim_end_matches('-')));
    let mut code = markup::only(text, parts.iter().copied());
    // Each tag ends its statement, and any comment in it.
    for end in parts.iter().map(|part| part.as_ptr().addr() - text.as_ptr().addr() + part.len()) {
        code.replace_range(end..end + 1, "\n");
    }
    Cow::Owned(code)
}

/// A view has the variables of its controller, unless another renders it. Its methods are those of any helper.
pub fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    let folders = b.path.split_once("views/").map_or("", |(_, below)| folder_of(below));
    let class = Vec::from_iter(folders.split('/').map(cruet::to_pascal_case)).join("::");
    let class = if folders == "layouts" { "Application".to_owned() } else { class };
    let suffix = if class.ends_with("Mailer") { "" } else { "Controller" };
    let controller = rails::constant(b, b.keep(&format!("{class}{suffix}")), false);
    let controller = b.instance(controller, &[]);
    let receiver = b.probably(controller);
    scope::set_receiver(b, receiver);
    scope::set_view(b);
    b.function_body(ExprId::UNKNOWN, |b| b.read_opaque(root));
}
