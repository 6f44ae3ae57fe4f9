//! Protocol Buffers: messages, enums and services.

use crate::prelude::*;

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_proto::LANGUAGE));

pub fn outline(text: &str) -> Option<Builder<'_>> {
    let tree = Tree::parse(&GRAMMAR, text)?;
    let mut b = Builder::new(text, tree.comments());
    declarations(&mut b, tree.root());
    Some(b)
}

fn declarations(b: &mut Builder<'_>, holder: Node<'_>) {
    for node in holder.children() {
        match node.kind() {
            "package" => b.package = node.first().map(|name| b.name(name)).unwrap_or_default(),
            "import" => {
                b.import(node, NameId::NONE, ExprId::UNKNOWN);
            }
            "message" | "group" => block(b, node, "message_name", Kind::Struct),
            "enum" => block(b, node, "enum_name", Kind::Enum),
            "service" => block(b, node, "service_name", Kind::Interface),
            "rpc" => block(b, node, "rpc_name", Kind::Method),
            "field" | "map_field" | "oneof_field" => member(b, node, Kind::Field),
            "enum_field" => member(b, node, Kind::Variant),
            // Its alternatives are fields of the message itself.
            "oneof" => {
                member(b, node, Kind::Field);
                declarations(b, node);
            }
            "message_body" | "enum_body" | "extend" | "ERROR" => declarations(b, node),
            _ => {}
        }
    }
}

fn block(b: &mut Builder<'_>, node: Node<'_>, name_kind: &str, kind: Kind) {
    let Some(name) = node.child(name_kind) else { return };
    let id = b.define(node, Some(name), None, kind);
    b.def(id).flags |= Flags::PUBLIC;
    if let Some(brace) = b.text(node).find('{') {
        b.def(id).body = node.start() + brace as u32;
    }
    b.inside(id, |b| declarations(b, node));
}

fn member(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let Some(name) = node.child("identifier") else { return };
    let is_deprecated = b.text(node).replace(' ', "").contains("deprecated=true") && !node.is("oneof");
    let id = b.define_value(node, name, kind, Flags::PUBLIC | Flags::DEPRECATED.when(is_deprecated), ExprId::UNKNOWN);
    if node.is("oneof") {
        b.def(id).body = name.end();
    }
}
