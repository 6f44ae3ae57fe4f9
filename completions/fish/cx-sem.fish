complete -c cx-sem -l like -d 'Find code that resembles the definition at PATH:LINE, or of this name. Every operand is then a path' -r -F
complete -c cx-sem -l per-file -d 'Give up to N definitions of each file; 0 for all that fit well' -r
complete -c cx-sem -l mode -d 'Which signals to rank by' -r -f -a "keyword\t'Words and names; needs no model'
semantic\t'Vectors'
hybrid\t'Both'"
complete -c cx-sem -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-sem -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-sem -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-sem -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-sem -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-sem -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-sem -l limit -d 'At most N results; 0 for all' -r
complete -c cx-sem -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-sem -l explain -d 'Add the parts of each score, as the key `explain`'
complete -c cx-sem -l remote -d 'Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path'
complete -c cx-sem -s p -l plain -d 'The same as --format text'
complete -c cx-sem -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-sem -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-sem -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-sem -s V -l version -d 'Print version'
