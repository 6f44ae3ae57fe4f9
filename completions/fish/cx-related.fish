complete -c cx-related -l pattern -d 'Show the house pattern of this file or folder, which need not exist yet: the best example to copy, the parts that it lacks and has, and its siblings. --relation then takes example, missing, part and sibling' -r -F
complete -c cx-related -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-related -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-related -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-related -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-related -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-related -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-related -l limit -d 'At most N results; 0 for all' -r
complete -c cx-related -l relation -d 'Only files with one of these relations: header, source, generated, origin, test, tested, wrapper, interface, implementation, guide, importer, import, mention, cochange, similar, namesake, neighbor' -r
complete -c cx-related -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-related -s p -l plain -d 'The same as --format text'
complete -c cx-related -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-related -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-related -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-related -s V -l version -d 'Print version'
