complete -c cx-refs -l symbol -d 'A target that is a name, even if a file is called the same' -r
complete -c cx-refs -l depth -d 'In place of uses, give the callers, their callers and so on, as a tree of N levels' -r
complete -c cx-refs -l to -d 'In place of uses, give the shortest chain of calls that leads to this target' -r
complete -c cx-refs -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-refs -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-refs -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-refs -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-refs -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-refs -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-refs -l limit -d 'At most N results; 0 for all' -r
complete -c cx-refs -s A -l after-context -d 'Add N lines after each result, as records of role `context`' -r
complete -c cx-refs -s B -l before-context -d 'Add N lines before each result' -r
complete -c cx-refs -s C -l context -d 'Add N lines before and after each result' -r
complete -c cx-refs -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-refs -l all -d 'Add every other line that has the name as a whole word, comments and strings included'
complete -c cx-refs -l variants -d 'Like --all, and add the identifiers and file names that contain the name in any case style'
complete -c cx-refs -l family -d 'Add every method tied to this one through interfaces, up and down, with its calls: what a change of signature touches'
complete -c cx-refs -l members -d 'Add a type\'s constants, variants and fields with their uses, telling a case from a comparison or a cast'
complete -c cx-refs -l untouched -d 'For records from cx-diff, give only what the change has yet to reach: what no longer fits a signature, and what still has an old name or path. Exits with 1 when nothing is left; `cx-diff --check` exits with 0'
complete -c cx-refs -l implementations -d 'In place of uses, give the subtypes or the overriding methods, at any depth'
complete -c cx-refs -l remote -d 'Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path'
complete -c cx-refs -s l -l files-with-matches -d 'List the files that have results'
complete -c cx-refs -s c -l count -d 'Count the results in each file'
complete -c cx-refs -l summary -d 'Count the results by role and folder'
complete -c cx-refs -s p -l plain -d 'The same as --format text'
complete -c cx-refs -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-refs -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-refs -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-refs -s V -l version -d 'Print version'
