//! Formats that have definitions and no uses.

use insta::assert_snapshot;

use crate::repo::Repo;

/// Each definition with its lines, kind, container, name and signature.
fn outline(path: &str, text: &str) -> String {
    let run = Repo::new(&[(path, text)]).sh(&format!("cx-iface {path} --role definition"));
    run.column("start_line:end_line:kind:within:name:text").join("\n")
}

#[test]
fn proto_has_messages_enums_and_services() {
    let text = r#"syntax = "proto3";
package shop.v1;

// What was bought.
message Order {
  repeated Line lines = 1;
  map<string, string> labels = 2 [deprecated = true];
  oneof payment {
    string card = 3;
  }
  message Line { int32 count = 1; }
  enum State {
    OPEN = 0;
  }
}

service Orders {
  rpc Place(Order) returns (stream Order);
  rpc Cancel(Order) returns (Order) {
    option idempotency_level = IDEMPOTENT;
  }
}
"#;
    assert_snapshot!(outline("shop.proto", text));
    let repo = Repo::new(&[("shop.proto", text)]);
    assert_eq!(repo.sh("cx-def shop.v1.Order.Line").column("line"), ["11"]);
}

#[test]
fn sql_has_tables_columns_and_routines() {
    let text = r#"/* CREATE TABLE commented (a int); */
-- Those who buy.
CREATE TABLE IF NOT EXISTS public."Customers" (
  id bigint PRIMARY KEY,
  key varchar(20) DEFAULT 'a, b); CREATE TABLE quoted (',
  price numeric(10, 2), -- it's net
  CONSTRAINT positive CHECK (price > 0)
);
alter table only "Customers" add column email text, add constraint one unique (email), add phone text;
CREATE INDEX by_key ON "Customers" (key);
CREATE TYPE mood AS ENUM ('glad', 'sad');
CREATE MATERIALIZED VIEW rich AS
  SELECT * FROM "Customers";
CREATE OR REPLACE FUNCTION total(who bigint)
RETURNS numeric AS $body$
CREATE TABLE inner_one (a int);
$body$ LANGUAGE sql;
CREATE TABLE [dbo].[Order Details] ([Order ID] int NOT NULL)
GO
"#;
    assert_snapshot!(outline("schema.sql", text));
}

#[test]
fn mysql_has_its_own_quotes_and_delimiters() {
    let text = r"# it's a dump
CREATE TABLE `film` (
  `title` varchar(9) COMMENT 'it\'s, short',
  KEY by_title (title)
) ENGINE=InnoDB;
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE restock(IN n INT)
BEGIN
  IF n > 0 THEN SELECT 1; END IF;
  CREATE TEMPORARY TABLE scratch (a int);
END$$
DELIMITER ;
CREATE VIEW titles AS SELECT title FROM film;
";
    assert_snapshot!(outline("dump.sql", text));
}

#[test]
fn markdown_has_nested_sections() {
    let text = "---\ntitle: x\n# not one\n---\n# Guide\n\n## Install ##\n````sh\n```\n# nor this\n````\n\n### On C#\n\
        <!--\n# hidden\n-->\n\nUse\n---\n- item\n---\n\n    # code\n#hashtag\n\nIndex\n=====\nend\n";
    assert_snapshot!(outline("guide.md", text));
}

#[test]
fn settings_have_nested_keys() {
    let yaml = "# The kind.\nkind: Pod\nspec:\n  \"os\":\n    name:\n      deep: 1\n  ports:\n    - port: 80\n---\nkind: Job\n";
    let toml = "title = 'x'\n\n[tool.lint]\nrules = [\n  'a',\n]\nlimits = { width = 80 }\n\n[[bin]]\nname = 'b'\n";
    let json = "{\n  // A note.\n  \"name\": \"x\",\n  \"scripts\": {\n    \"test\": \"run\"\n  },\n  \"all\": [{\"a\": 1}]\n}\n";
    assert_snapshot!([outline("a.yaml", yaml), outline("a.toml", toml), outline("package.json", json)].join("\n\n"));
}

#[test]
fn data_and_lock_files_have_no_keys() {
    let keys = |count, indent| String::from_iter((0..count).map(|n| format!("{indent}key{n}: 1\n")));
    assert_eq!(outline("pnpm-lock.yaml", "a: 1\n"), "");
    assert_eq!(outline("big.yaml", &format!("a: {}\n", "x".repeat(70_000))), "");
    assert_eq!(outline("wide.yaml", &keys(400, "")), "");
    assert_eq!(outline("nested.yaml", &format!("all:\n{}", keys(400, "  "))).lines().count(), 1);
}

#[test]
fn a_definition_elsewhere_does_not_hide_one_in_code() {
    let repo = Repo::new(&[
        ("go.mod", "module shop\n"),
        ("a.go", "package shop\nvar first Order\n"),
        ("b.go", "package shop\ntype Order struct{}\n"),
        ("README.md", "# Order\n"),
        ("a.proto", "package shop;\nmessage Order {}\n"),
    ]);
    assert_eq!(repo.sh("cx-def a.go:2:11").column("path:confidence"), ["b.go:exact"]);
}

#[test]
fn text_that_breaks_off_anywhere_is_still_read() {
    let sql = "CREATE TABLE a.\"é\" (b STRUCT<c d>, [é] e'\\é', $é$ /*é*/); ALTER TABLE a ADD (é int)";
    let markdown = "---\né\n---\n# é #\n\u{a0}é\n==\n1. ```é\n";
    let repo = Repo::new(&[]);
    for (extension, text) in [("sql", sql), ("md", markdown), ("yaml", "é: {'é': [é]}"), ("toml", "[é.'é']\né = 1")]
    {
        text.char_indices().for_each(|(end, _)| repo.write(format!("{end}.{extension}"), &text[..end]));
    }
    repo.sh("cx-iface .").found();
}

#[test]
fn a_component_of_mdx_does_not_swallow_the_fence_below_it() {
    let repo = Repo::new(&[("a.mdx", "# Top\n<Tab é>\n```ts\na\n\nb\n```\n</Tab>\n\n## Codecs\n")]);
    assert_eq!(repo.sh("cx-iface a.mdx").column("name"), ["Top", "Codecs"]);
}
