complete -c cx-diff -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-diff -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-diff -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-diff -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-diff -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-diff -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-diff -l limit -d 'At most N results; 0 for all' -r
complete -c cx-diff -l change -d 'Only these changes: signature, renamed, deleted, modified, added, moved' -r
complete -c cx-diff -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-diff -l staged -d 'Take what is staged in place of the work tree'
complete -c cx-diff -l check -d 'List what the change leaves undone, as cx-refs --untouched does. Exits with 0 if that is nothing, and with 1 if something is left'
complete -c cx-diff -s p -l plain -d 'The same as --format text'
complete -c cx-diff -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-diff -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-diff -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-diff -s V -l version -d 'Print version'
