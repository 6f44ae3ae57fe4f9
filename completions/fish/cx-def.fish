complete -c cx-def -l symbol -d 'A target that is a name, even if a file is called the same' -r
complete -c cx-def -l depth -d 'How many levels of callees to follow [default: 1]' -r
complete -c cx-def -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-def -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-def -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-def -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-def -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-def -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-def -l limit -d 'At most N results; 0 for all' -r
complete -c cx-def -s A -l after-context -d 'Add N lines after each result, as records of role `context`' -r
complete -c cx-def -s B -l before-context -d 'Add N lines before each result' -r
complete -c cx-def -s C -l context -d 'Add N lines before and after each result' -r
complete -c cx-def -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-def -l type -d 'Give the type of the value, or of a function\'s result, and the types in its arguments'
complete -c cx-def -l supertypes -d 'Give what a type extends or implements, or what a method overrides, at any depth'
complete -c cx-def -l callees -d 'Give the functions that it calls, as a tree'
complete -c cx-def -l remote -d 'Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path'
complete -c cx-def -s p -l plain -d 'The same as --format text'
complete -c cx-def -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-def -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-def -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-def -s V -l version -d 'Print version'
