complete -c cx-grep -s e -l regexp -d 'A pattern, which may start with a dash; repeat it to match any. Every operand is then a path' -r
complete -c cx-grep -s t -l type -d 'Search only files of one of ripgrep\'s types, such as go, py or ts' -r
complete -c cx-grep -s T -l type-not -d 'Leave out files of a type' -r
complete -c cx-grep -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-grep -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-grep -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-grep -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-grep -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-grep -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-grep -l limit -d 'At most N results; 0 for all' -r
complete -c cx-grep -s A -l after-context -d 'Add N lines after each result, as records of role `context`' -r
complete -c cx-grep -s B -l before-context -d 'Add N lines before each result' -r
complete -c cx-grep -s C -l context -d 'Add N lines before and after each result' -r
complete -c cx-grep -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-grep -s F -l fixed-strings -d 'Take the pattern as it is, not as a regex'
complete -c cx-grep -s i -l ignore-case -d 'Ignore case'
complete -c cx-grep -s S -l smart-case -d 'Ignore case unless the pattern has a capital'
complete -c cx-grep -s s -l case-sensitive -d 'Heed case, which is the default'
complete -c cx-grep -s w -l word-regexp -d 'Match whole words only'
complete -c cx-grep -s n -l line-number -d 'Accepted out of habit: results always have line numbers'
complete -c cx-grep -l remote -d 'Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path'
complete -c cx-grep -s l -l files-with-matches -d 'List the files that have results'
complete -c cx-grep -s c -l count -d 'Count the results in each file'
complete -c cx-grep -l summary -d 'Count the results by role and folder'
complete -c cx-grep -s p -l plain -d 'The same as --format text'
complete -c cx-grep -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-grep -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-grep -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-grep -s V -l version -d 'Print version'
