//! Seeded programs whose definitions, imports, aliases and supertypes lead round in circles.

use regex::Regex;

use crate::repo::Repo;

const SEEDS: u64 = 3;
/// Ends a tool that would go round for ever.
const CAP: &str = "ulimit -t 60";
/// How many places the dearer queries are asked about.
const SAMPLE: usize = 16;
const FILES: usize = 4;
const STATEMENTS: usize = 14;

/// In the statements, `$T` is a type, `$v` a value or member, and `$m` a module. Each is drawn from a few names.
struct Language {
    /// With `$m` for the module.
    path: &'static str,
    header: &'static str,
    statements: &'static [&'static str],
}

const PYTHON: Language = Language {
    path: "$m.py",
    header: "",
    statements: &[
        "from $m import $T, $v",
        "from $m import $T as $T",
        "from $m import *",
        "import $m as $v",
        "$v = $v",
        "$v = $v.$v($v)[0]",
        "$T = $T",
        "$v: $T[$T] = ($v, $v)",
        "def $v($v: $T) -> $T:\n    return $v($v).$v",
        "class $T($T, $T[$T]):\n    $v = $v\n    def __call__(self):\n        return self()()",
        "class $T($m.$T):\n    def $v(self):\n        self.$v = self.$v\n        self.$v = self.$v\n        self.$v.$v()",
        "class $T:\n    @property\n    def $v(self):\n        return self.$v\n    def __iter__(self):\n        return self",
        "for $v in $v:\n    $v.$v()",
    ],
};

const DART: Language = Language {
    path: "$m.dart",
    header: "",
    statements: &[
        "import '$m.dart';",
        "import '$m.dart' as $v;",
        "export '$m.dart' show $T;",
        "export '$m.dart' hide $v;",
        "part '$m.dart';",
        "typedef $T = $T<$T>;",
        "class $T extends $T with $T { var $v = $v; $T get $v => $v.$v; $T.$v(this.$v); }",
        "extension on $T { $T $v() => $v().$v; }",
        "final $v = $v.$v($v: $v)..$v();",
    ],
};

const ELIXIR: Language = Language {
    path: "$m.ex",
    header: "",
    statements: &[
        "alias $T.$T",
        "alias $T, as: $T",
        "import $T",
        "defmodule $T do\n  alias $T.{$T}\n  import $T\n  def $v($v), do: $T.$v($v.$v) |> $v\nend",
        "defmodule $T.$T do\n  defmodule $T do\n    @$v @$v\n    defstruct [:$v]\n    %$T{$v: @$v}\n  end\nend",
    ],
};

const LUA: Language = Language {
    path: "$m.lua",
    header: "",
    statements: &[
        "local $v = require('$m')",
        "local $T = require('$m').$T",
        "local $T = setmetatable({ $v = $v }, { __index = $T })",
        "$T = $T.$v",
        "$T.$v = $T.$v.$v",
        "function $T.$v:$v() self.$v = self.$v; return self:$v().$v end",
        "do return $T end",
    ],
};

const OBJECTIVE_C: Language = Language {
    path: "$m.h",
    header: "#import \"ma.h\"",
    statements: &[
        "#import \"$m.h\"",
        "typedef $T $T;",
        "@protocol $T <$T>\n- (id<$T>)$v;\n@end",
        "@interface $T : $T <$T>\n@property $T *$v;\n@end",
        "@implementation $T\n- ($T *)$v { return [[super $v] $v:self.$v].$v; }\n@end",
    ],
};

const TERRAFORM: Language = Language {
    path: "$m/main.tf",
    header: "",
    statements: &[
        "locals { $v = local.$v.$v }",
        "module \"$v\" {\n  source = \"../$m\"\n  $v = module.$v.$v\n}",
        "output \"$v\" { value = module.$v.$v }",
        "variable \"$v\" { default = var.$v }",
    ],
};

const TYPESCRIPT: Language = Language {
    path: "$m.ts",
    header: "",
    statements: &[
        "import { $T, $v } from './$m'",
        "import $v from './$m'",
        "export { $T as $T, $v as $v } from './$m'",
        "export * from './$m'",
        "export default $v",
        "export type $T = $T | $T[]",
        "export type $T<P extends $T<P>> = $T<$T<P>>['$v']",
        "export const $v = $v",
        "export const $v: $T = { $v: $v, ...$v }",
        "export const $v: typeof $v = () => $v().$v",
        "export interface $T extends $T { (): $T; $v: $T }",
        "export class $T extends $T { $v = this.$v; $v() { return super.$v.$v(this) } }",
        "new $T($v).$v.$v($v)",
    ],
};

const JAVASCRIPT: Language = Language {
    path: "$m.js",
    header: "",
    statements: &[
        "const $v = require('./$m')",
        "const { $v, $T } = require('./$m')",
        "module.exports = require('./$m')",
        "module.exports = { $v, $T }",
        "module.exports = $v",
        "exports.$v = $v.$v",
        "var $v = $v",
        "function $T() { this.$v = this.$v; return new $T() }",
        "$T.prototype.$v = function () { return this.$v().$v }",
        "class $T extends $v { constructor() { this.$v = this.$v } }",
        "new $v().$v.$v()",
    ],
};

const GO: Language = Language {
    path: "$m/a.go",
    header: "package $m",
    statements: &[
        "import . \"example/$m\"",
        "import \"example/$m\"",
        "type $T = $T",
        "type $T $m.$T",
        "type $T []$T",
        "type $T func() $T",
        "type $T struct { $T; *$T; $v $T }",
        "type $T interface { $T; $v() $T }",
        "type $T[P $T[P]] struct { $v $T[$T[P]] }",
        "var $v = $v",
        "var $v, $v = $v()",
        "func (r $T) $v() $T { for _, e := range r { e.$v.$v() }; return r.$v()() }",
    ],
};

const RUST: Language = Language {
    path: "src/$m.rs",
    header: "",
    statements: &[
        "pub use crate::$m::*;",
        "pub use crate::$m::$T as $T;",
        "pub use self::$m as $m;",
        "pub use $T::$v;",
        "pub mod $m;",
        "pub type $T = $T;",
        "pub type $T<P> = Box<$T<$T<P>>>;",
        "pub struct $T($T);",
        "pub trait $T: $T + $T { fn $v(&self) -> Self; }",
        "impl Deref for $T { type Target = $T; fn deref(&self) -> &$T { self.$v() } }",
        "impl<P: $T> $T for P { fn $v(&self) -> $T { self.$v().0.$v } }",
        "impl Self { fn $v(self) { Self::$v(self).$v } }",
        "pub static $v: $T = $v.$v;",
        "fn $v<P: Fn(P) -> Q, Q: P>(p: P, q: $T) { p(p)(q).$v(); q.$v() }",
    ],
};

const JAVA: Language = Language {
    path: "$m/All.java",
    header: "package $m;",
    statements: &[
        "import $m.*;",
        "import static $m.$T.*;",
        "import $m.$T.$T;",
        "class $T extends $T implements $T { $T $v = $v.$v; }",
        "class $T extends $T.$T { class $T extends $T { void $v() { $v(this).$v(); } } }",
        "interface $T extends $T { $T $v($T a); $T $v(int a); }",
        "class $T<P extends Q, Q extends P> { P $v(P p) { return $v(p).$v(null); } P $v(Q q) { $v(1); } }",
        "class $T<P extends $T<P>> extends $T<$T<P>> { void $v() { var a = a.$v; $v(b -> b.$v()); } }",
    ],
};

const KOTLIN: Language = Language {
    path: "$m/a.kt",
    header: "package $m",
    statements: &[
        "import $m.*",
        "import $m.$T as $T",
        "typealias $T = $T",
        "typealias $T = $T.() -> $T",
        "val $v = $v",
        "val $T.$v get() = $v.$v",
        "fun $v() = $v().$v",
        "fun <P : Q, Q : P> P.$v(p: $T) = $v { $v.$v }",
        "class $T : $T(), $T { val $v = $v; companion object : $T() { fun $v() = $v() } }",
        "object $T : $T { operator fun invoke() = this()().$v }",
    ],
};

const SCALA: Language = Language {
    path: "$m/a.scala",
    header: "package $m",
    statements: &[
        "import $m._",
        "import $v._",
        "import $T.{$T => $T}",
        "type $T = $T",
        "val $v = $v",
        "def $v = $v.$v",
        "class $T extends $T with $T { val $v = $v.$v }",
        "object $T extends $T { import $T._; def apply() = $T().$v }",
    ],
};

const CSHARP: Language = Language {
    path: "$m.cs",
    header: "namespace $m;",
    statements: &[
        "using $m;",
        "using $T = $T;",
        "using static $m.$T;",
        "global using $T = $m.$T.$T;",
        "partial class $T : $T, $T { $T $v => $v.$v; }",
        "class $T : $T.$T { class $T : $T { void $v() { $v(this).$v(); } } }",
        "class $T<P, Q> where P : Q where Q : P { P $v(P p) => $v(p).$v(1); P $v(Q q) => q.$v; }",
        "static class $T { public static $T $v(this $T a) => a.$v().$v(b => b.$v); }",
        "delegate $T $T($T a);",
    ],
};

const CPP: Language = Language {
    path: "$m.hpp",
    header: "",
    statements: &[
        "#include \"$m.hpp\"",
        "#define $v $v",
        "typedef $T $T;",
        "using $T = $T::$T;",
        "using namespace $m;",
        "namespace $m = $m;",
        "namespace $m { using namespace $m; using $m::$T; }",
        "struct $T : $T, $T { $T operator->(); $T $v; };",
        "template <class P> struct $T : $T<$T<P>> { using $T::$v; };",
        "auto $v = $v;",
        "decltype($v) $v;",
        "auto $T::$v($T a) { return a->$v.$v($v); }",
    ],
};

const C: Language = Language {
    path: "$m.c",
    header: "",
    statements: &[
        "#include \"$m.c\"",
        "#define $v $v",
        "#define $T $T",
        "typedef $T $T;",
        "typedef $T (*$T)($T);",
        "struct $T { struct $T; $T $v; };",
        "$T $v = { .$v = { .$v = $v } };",
        "$T $v($T a) { return a->$v.$v($v)->$v; }",
    ],
};

const RUBY: Language = Language {
    path: "lib/$m.rb",
    header: "",
    statements: &[
        "require '$m'",
        "$T = $T",
        "$T = $T::$T",
        "class $T < $T\n  include $T\n  extend $T\n  def $v\n    @$v = @$v\n    @$v.$v\n  end\nend",
        "module $T\n  include $T\n  alias $v $v\n  def self.$v\n    $v.$v\n  end\nend",
        "class $T::$T < $T::$T\n  def $v\n    super.$v\n  end\nend",
        "$T.new.$v.$v",
    ],
};

const PHP: Language = Language {
    path: "$m.php",
    header: "<?php\nnamespace $m;",
    statements: &[
        "use $m\\$T as $T;",
        "class $T extends $T implements $T { use $T; function $v(): static { return parent::$v()->$v; } }",
        "trait $T { use $T; function __construct() { $this->$v = $this->$v; $this->$v->$v(); } }",
        "interface $T extends $T { function $v(): $T; }",
        "const $T = $T;",
        "function $v() { return $v()->$v($T::$v()); }",
    ],
};

const SWIFT: Language = Language {
    path: "Sources/$m/a.swift",
    header: "",
    statements: &[
        "import $m",
        "typealias $T = $T",
        "typealias $T = $T.$T",
        "let $v = $v",
        "class $T: $T, $T { var $v = $v.$v }",
        "protocol $T: $T { associatedtype $T: $T; var $v: $T { get } }",
        "extension $T: $T { func $v() -> Self { $v().$v } }",
        "extension $T.$T { var $v: $T { self.$v.$v } }",
    ],
};

const SHELL: Language = Language {
    path: "$m.sh",
    header: "",
    statements: &["source ./$m.sh", ". \"${$v}/$m.sh\"", "$v=\"${$v}/..\"", "$v() { $v \"${$v}\"; }", "$v"],
};

const BUILD_FILES: [(&str, &str); 3] = [
    ("go.mod", "module example\n"),
    ("Cargo.toml", "[package]\nname = \"example\"\n"),
    ("src/lib.rs", "mod ma;\nmod mb;\nmod mc;\nmod md;\n"),
];
const MODULES: [&str; FILES] = ["ma", "mb", "mc", "md"];
const HEALTHY: &str = "class Sound:\n    def ring(self):\n        pass\nSound().ring()\n";

fn fill(template: &str, random: &mut fastrand::Rng) -> String {
    let pick = |hole: &regex::Captures| {
        let names: &[&str] = match &hole[0] {
            "$T" => &["Ta", "Tb", "Tc"],
            "$v" => &["va", "vb", "vc"],
            _ => &MODULES,
        };
        names[random.usize(..names.len())]
    };
    Regex::new(r"\$[Tvm]").unwrap().replace_all(template, pick).into_owned()
}

/// Every place that holds one of the drawn names.
fn write_program(repo: &Repo, language: &Language, random: &mut fastrand::Rng) -> String {
    let (name, mut places) = (Regex::new(r"\b[Tvm][a-d]\b").unwrap(), String::new());
    for module in MODULES {
        let mut chosen = Vec::from_iter((0..STATEMENTS).map(|_| random.usize(..language.statements.len())));
        // Imports come first in each table, as most languages need.
        chosen.sort_unstable();
        let statements = Vec::from_iter(chosen.iter().map(|&nth| language.statements[nth])).join("\n");
        let text = format!("{}\n{}\n", language.header.replace("$m", module), fill(&statements, random));
        let path = language.path.replace("$m", module);
        for (number, line) in (1..).zip(text.lines()) {
            places.extend(name.find_iter(line).map(|found| format!("{path}:{number}:{}\n", found.start() + 1)));
        }
        repo.write(path, text);
    }
    places
}

fn check(language: &Language) {
    let seeds = std::env::var("CX_CYCLE_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let repo = Repo::new(&BUILD_FILES);
        repo.write("healthy.py", HEALTHY);
        let places = write_program(&repo, language, &mut fastrand::Rng::with_seed(seed));
        // The sound use comes last, so it shows that the cycles before it left the resolver whole.
        let answers = repo.pipe(format!("{places}healthy.py:4:9\n"), &format!("{CAP}; cx-def"));
        let last = answers.column("path:line:confidence").pop();
        assert_eq!(last.as_deref(), Some("healthy.py:2:exact"), "seed {seed}");
        let some_places =
            String::from_iter(places.split_inclusive('\n').step_by(places.lines().count().div_ceil(SAMPLE)));
        for query in [
            "cx-def --type",
            "cx-def --supertypes",
            "cx-def --callees --depth 3",
            "cx-refs --limit 0 --family --members",
            "cx-refs --implementations",
            "cx-refs --depth 3",
            "cx-related",
            "cx-iface --tokens 2000",
        ] {
            let run = repo.pipe(some_places.clone(), &format!("{CAP}; {query}"));
            assert!(run.code < 2, "seed {seed}, {query}: exit {}: {}", run.code, run.stderr);
        }
    }
}

macro_rules! languages {
    ($($name:ident: $language:ident)*) => {$(
        #[test]
        fn $name() {
            check(&$language);
        }
    )*};
}

languages! {
    c: C cpp: CPP csharp: CSHARP go: GO java: JAVA javascript: JAVASCRIPT kotlin: KOTLIN php: PHP python: PYTHON
    dart: DART elixir: ELIXIR lua: LUA objective_c: OBJECTIVE_C terraform: TERRAFORM
    ruby: RUBY rust: RUST scala: SCALA shell: SHELL swift: SWIFT typescript: TYPESCRIPT
}

#[test]
fn values_that_double_or_deepen_on_every_line_end() {
    for step in ["x = (x, x)\n", "x = [x]\n"] {
        let repo = Repo::new(&[]);
        repo.write("a.py", format!("{HEALTHY}def f(x: Sound):\n{}", format!("    x.ring()\n    {step}").repeat(3000)));
        let uses = repo.sh(&format!("{CAP}; cx-refs a.py:2:ring")).column("path:line:confidence");
        assert_eq!(uses[..3], ["a.py:2:exact", "a.py:4:exact", "a.py:6:exact"]);
    }
}
