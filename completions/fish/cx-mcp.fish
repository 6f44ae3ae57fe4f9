complete -c cx-mcp -l allow -d 'Also answer about the repositories in this folder; it can be repeated' -r -f -a "(__fish_complete_directories)"
complete -c cx-mcp -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-mcp -s V -l version -d 'Print version'
