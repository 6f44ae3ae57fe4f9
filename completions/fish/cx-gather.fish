complete -c cx-gather -l task -d 'What sort of task it is [default: guessed, and said on stderr]' -r -f -a "understand\t'The best matches, with their entry points and interfaces'
fix\t'The likely places, with the callers above and the tests'
refactor\t'Every use of the names in the task'
feature\t'The likely places, and an example to follow'
review\t'The work tree\'s change, with its users and tests'"
complete -c cx-gather -l tokens -d 'The budget of the pack that follows. A larger one reaches for less likely files [default: as in .cx.toml, else 30000]' -r
complete -c cx-gather -l ask -d 'Let this shell command, a model\'s client, search further and choose. It gets the task and code on stdin' -r -f -a "(__fish_complete_command)"
complete -c cx-gather -l ask-rounds -d 'How often --ask runs its command at most' -r
complete -c cx-gather -l ask-timeout -d 'How long each run may take' -r
complete -c cx-gather -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-gather -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-gather -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-gather -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-gather -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-gather -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-gather -l limit -d 'At most N results; 0 for all' -r
complete -c cx-gather -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-gather -l remote -d 'Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path'
complete -c cx-gather -s p -l plain -d 'The same as --format text'
complete -c cx-gather -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-gather -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-gather -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-gather -s V -l version -d 'Print version'
