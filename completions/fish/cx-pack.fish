complete -c cx-pack -l tokens -d 'The most tokens to print, headers included, as o200k counts them [default: as in .cx.toml, else 6000]' -r
complete -c cx-pack -l view -d 'Use this one view, not the fullest that fits' -r -f -a "file\t'Whole files'
symbol\t'The enclosing definitions, with their imports'
excerpt\t'The signature, the enclosing branches and the block of each hit'
signature\t'Signatures'
path\t'Paths'"
complete -c cx-pack -l pin -d 'Put this first, whole if it fits, whatever the ranking and the filters say' -r -F
complete -c cx-pack -l exclude -d 'Leave out this file or folder, or the files that match a glob' -r -F
complete -c cx-pack -l seen -d 'Leave out what was shown before and has not changed. FILE is an earlier pack, or a new file in which cx-pack then keeps track' -r -F
complete -c cx-pack -s o -l output -d 'Write the pack to FILE, and print only its contents with their line offsets' -r -F
complete -c cx-pack -l scope -d 'Only results in these files or folders' -r -F
complete -c cx-pack -s g -l glob -d 'Only results in files that match, as in .gitignore' -r
complete -c cx-pack -l lang -d 'Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...' -r
complete -c cx-pack -l area -d 'Only these areas: source, test, config, generated, vendored, doc' -r
complete -c cx-pack -l role -d 'Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text' -r
complete -c cx-pack -l kind -d 'Only these kinds: function, method, struct, class, interface, field, ...' -r
complete -c cx-pack -l limit -d 'At most N results; 0 for all' -r
complete -c cx-pack -l json -d 'Print the same selection as records: path, start_line, end_line, view, tokens, text'
complete -c cx-pack -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-pack -l remote -d 'Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there. Their paths are NAME/path'
complete -c cx-pack -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-pack -s V -l version -d 'Print version'
