# The cx tools with tables in and out. `^cx-refs` still runs the program itself.

def run-tool [tool: string, flags: record, operands: list, rows: any, as_table: bool] {
    let options = $flags | transpose name value | each {|flag|
        match $flag.value {
            null | false => []
            true => [$"--($flag.name)"]
            $value => ([$value] | flatten | each {|item| $"--($flag.name)=($item)" })
        }
    } | flatten
    let input = if $rows == null { "" } else if ($rows | describe) in [string "byte stream"] { $rows } else { $rows | to json --raw }
    let words = $operands | each {|it| $it | into string }
    let run = with-env {CX_FORMAT: json} { $input | run-external $tool ...$options "--" ...$words | complete }
    if $run.exit_code not-in [0 1] { error make --unspanned {msg: ($run.stderr | str trim)} }
    print --stderr --no-newline $run.stderr
    if $as_table { $run.stdout | lines | each {|line| $line | from json } } else { $run.stdout }
}

# Find the lines that match a regex, ranked by what the match is
export def cx-grep [
    ...operands: any
    --regexp(-e): any # A pattern, which may start with a dash; repeat it to match any. Every operand is then a path
    --fixed-strings(-F) # Take the pattern as it is, not as a regex
    --ignore-case(-i) # Ignore case
    --smart-case(-S) # Ignore case unless the pattern has a capital
    --case-sensitive(-s) # Heed case, which is the default
    --word-regexp(-w) # Match whole words only
    --type(-t): any # Search only files of one of ripgrep's types, such as go, py or ts
    --type-not(-T): any # Leave out files of a type
    --line-number(-n) # Accepted out of habit: results always have line numbers
    --remote # Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --after-context(-A): any # Add N lines after each result, as records of role `context`
    --before-context(-B): any # Add N lines before each result
    --context(-C): any # Add N lines before and after each result
    --files-with-matches(-l) # List the files that have results
    --count(-c) # Count the results in each file
    --summary # Count the results by role and folder
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-grep {"regexp": $regexp, "fixed-strings": $fixed_strings, "ignore-case": $ignore_case, "smart-case": $smart_case, "case-sensitive": $case_sensitive, "word-regexp": $word_regexp, "type": $type, "type-not": $type_not, "line-number": $line_number, "remote": $remote, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "after-context": $after_context, "before-context": $before_context, "context": $context, "files-with-matches": $files_with_matches, "count": $count, "summary": $summary, "no-mask": $no_mask} $operands $rows true
}

# Find the code that a plain-language query is about
export def cx-sem [
    ...operands: any
    --like: any # Find code that resembles the definition at PATH:LINE, or of this name. Every operand is then a path
    --per-file: any # Give up to N definitions of each file; 0 for all that fit well
    --mode: any # Which signals to rank by
    --explain # Add the parts of each score, as the key `explain`
    --remote # Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-sem {"like": $like, "per-file": $per_file, "mode": $mode, "explain": $explain, "remote": $remote, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "no-mask": $no_mask} $operands $rows true
}

# Find where a name is defined
export def cx-def [
    ...operands: any
    --symbol: any # A target that is a name, even if a file is called the same
    --type # Give the type of the value, or of a function's result, and the types in its arguments
    --supertypes # Give what a type extends or implements, or what a method overrides, at any depth
    --callees # Give the functions that it calls, as a tree
    --depth: any # How many levels of callees to follow [default: 1]
    --remote # Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --after-context(-A): any # Add N lines after each result, as records of role `context`
    --before-context(-B): any # Add N lines before each result
    --context(-C): any # Add N lines before and after each result
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-def {"symbol": $symbol, "type": $type, "supertypes": $supertypes, "callees": $callees, "depth": $depth, "remote": $remote, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "after-context": $after_context, "before-context": $before_context, "context": $context, "no-mask": $no_mask} $operands $rows true
}

# Find a definition and every use of it
export def cx-refs [
    ...operands: any
    --symbol: any # A target that is a name, even if a file is called the same
    --all # Add every other line that has the name as a whole word, comments and strings included
    --variants # Like --all, and add the identifiers and file names that contain the name in any case style
    --family # Add every method tied to this one through interfaces, up and down, with its calls: what a change of signature touches
    --members # Add a type's constants, variants and fields with their uses, telling a case from a comparison or a cast
    --untouched # For records from cx-diff, give only what the change has yet to reach: what no longer fits a signature, and what still has an old name or path. Exits with 1 when nothing is left; `cx-diff --check` exits with 0
    --implementations # In place of uses, give the subtypes or the overriding methods, at any depth
    --depth: any # In place of uses, give the callers, their callers and so on, as a tree of N levels
    --to: any # In place of uses, give the shortest chain of calls that leads to this target
    --remote # Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --after-context(-A): any # Add N lines after each result, as records of role `context`
    --before-context(-B): any # Add N lines before each result
    --context(-C): any # Add N lines before and after each result
    --files-with-matches(-l) # List the files that have results
    --count(-c) # Count the results in each file
    --summary # Count the results by role and folder
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-refs {"symbol": $symbol, "all": $all, "variants": $variants, "family": $family, "members": $members, "untouched": $untouched, "implementations": $implementations, "depth": $depth, "to": $to, "remote": $remote, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "after-context": $after_context, "before-context": $before_context, "context": $context, "files-with-matches": $files_with_matches, "count": $count, "summary": $summary, "no-mask": $no_mask} $operands $rows true
}

# List the imports and signatures of files or folders, without bodies
export def cx-iface [
    ...operands: any
    --tokens: any # Print a map of at most N tokens, as o200k counts them in the chosen format [default with --focus: 6000]
    --focus: any # Give more of the map to this file or folder, or else to what these words find; may be repeated
    --remote # Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-iface {"tokens": $tokens, "focus": $focus, "remote": $remote, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "no-mask": $no_mask} $operands $rows true
}

# Print code as Markdown, within a budget of tokens
export def cx-pack [
    ...operands: any
    --tokens: any # The most tokens to print, headers included, as o200k counts them [default: as in .cx.toml, else 6000]
    --view: any # Use this one view, not the fullest that fits
    --pin: any # Put this first, whole if it fits, whatever the ranking and the filters say
    --exclude: any # Leave out this file or folder, or the files that match a glob
    --seen: any # Leave out what was shown before and has not changed. FILE is an earlier pack, or a new file in which cx-pack then keeps track
    --json # Print the same selection as records: path, start_line, end_line, view, tokens, text
    --output(-o): any # Write the pack to FILE, and print only its contents with their line offsets
    --no-mask # Show passwords and tokens, not stars in their place
    --remote # Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
] {
    let rows = $in
    run-tool cx-pack {"tokens": $tokens, "view": $view, "pin": $pin, "exclude": $exclude, "seen": $seen, "json": $json, "output": $output, "no-mask": $no_mask, "remote": $remote, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit} $operands $rows $json
}

# List the files to read or change along with these
export def cx-related [
    ...operands: any
    --pattern: any # Show the house pattern of this file or folder, which need not exist yet: the best example to copy, the parts that it lacks and has, and its siblings. --relation then takes example, missing, part and sibling
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --relation: any # Only files with one of these relations: header, source, generated, origin, test, tested, wrapper, interface, implementation, guide, importer, import, mention, cochange, similar, namesake, neighbor
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-related {"pattern": $pattern, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "relation": $relation, "no-mask": $no_mask} $operands $rows true
}

# List the symbols that a change touches
export def cx-diff [
    ...operands: any
    --staged # Take what is staged in place of the work tree
    --check # List what the change leaves undone, as cx-refs --untouched does. Exits with 0 if that is nothing, and with 1 if something is left
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --change: any # Only these changes: signature, renamed, deleted, modified, added, moved
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-diff {"staged": $staged, "check": $check, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "change": $change, "no-mask": $no_mask} $operands $rows true
}

# Find everything that a task needs, ready for cx-pack
export def cx-gather [
    ...operands: any
    --task: any # What sort of task it is [default: guessed, and said on stderr]
    --tokens: any # The budget of the pack that follows. A larger one reaches for less likely files [default: as in .cx.toml, else 30000]
    --ask: any # Let this shell command, a model's client, search further and choose. It gets the task and code on stdin
    --ask-rounds: any # How often --ask runs its command at most
    --ask-timeout: any # How long each run may take
    --remote # Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path
    --scope: any # Only results in these files or folders
    --glob(-g): any # Only results in files that match, as in .gitignore
    --lang: any # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: any # Only these areas: source, test, config, generated, vendored, doc
    --role: any # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: any # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: any # At most N results; 0 for all
    --no-mask # Show passwords and tokens, not stars in their place
] {
    let rows = $in
    run-tool cx-gather {"task": $task, "tokens": $tokens, "ask": $ask, "ask-rounds": $ask_rounds, "ask-timeout": $ask_timeout, "remote": $remote, "scope": $scope, "glob": $glob, "lang": $lang, "area": $area, "role": $role, "kind": $kind, "limit": $limit, "no-mask": $no_mask} $operands $rows true
}

# Measure what cx finds on this repository's own history
export def cx-eval [
    ...operands: any
    --commits: any # How many commits to replay. Merges, bulk commits and those that only add files do not count
    --tokens: any # The budgets, as a comma-separated list
] {
    let rows = $in
    run-tool cx-eval {"commits": $commits, "tokens": $tokens} $operands $rows true
}
