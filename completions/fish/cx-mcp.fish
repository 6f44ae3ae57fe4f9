complete -c cx-mcp -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-mcp -s V -l version -d 'Print version'
