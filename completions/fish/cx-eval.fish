complete -c cx-eval -l commits -d 'How many commits to replay. Merges, bulk commits and those that only add files do not count' -r
complete -c cx-eval -l tokens -d 'The budgets, as a comma-separated list' -r
complete -c cx-eval -l format -d 'Records or a chart [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t''
text\t''"
complete -c cx-eval -s p -l plain -d 'The same as --format text'
complete -c cx-eval -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-eval -s V -l version -d 'Print version'
