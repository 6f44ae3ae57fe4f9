complete -c cx-iface -l tokens -d 'Print a map of at most N tokens, as o200k counts them in the chosen format [default with --focus: 6000]' -r
complete -c cx-iface -l focus -d 'Give more of the map to this file or folder, or else to what these words find; may be repeated' -r -F
complete -c cx-iface -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-iface -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-iface -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-iface -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-iface -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-iface -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-iface -l limit -d 'At most N results; 0 for all' -r
complete -c cx-iface -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-iface -l remote -d 'Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path'
complete -c cx-iface -s p -l plain -d 'The same as --format text'
complete -c cx-iface -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-iface -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-iface -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-iface -s V -l version -d 'Print version'
