complete -c cx-index -l add -d 'Add roots to the workspace' -r -f -a "(__fish_complete_directories)"
complete -c cx-index -l remove -d 'Remove roots from the workspace' -r -f -a "(__fish_complete_directories)"
complete -c cx-index -l scip -d 'Take over what a compiler resolved, from its SCIP index. Its answers win in files that do not change' -r -F
complete -c cx-index -l model -d 'Use this model from now on: OWNER/NAME on the Hugging Face hub, or a folder such as ./model' -r -f -a "(__fish_complete_directories)"
complete -c cx-index -l for-query -d 'How the other tools have the index updated. Not for users' -r -f -a "update\t''
repair\t''
report\t'Update, and log the progress'
outline\t'Parse the installed files that the query sends'"
complete -c cx-index -l format -d 'How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]' -r -f -a "json\t'One JSON object a line'
text\t'path:line:col: [role within] text'
paths\t'Each file once'"
complete -c cx-index -l deep -d 'Add transformer vectors, with which cx-sem ranks better. Slow, and needs ONNX Runtime'
complete -c cx-index -l no-deep -d 'Delete the transformer vectors, and stop making them'
complete -c cx-index -l watch -d 'Stay, and keep the index current, so that queries need not compare it with the tree'
complete -c cx-index -l ann -d 'Build a graph with which searches find close vectors without scanning all. Up to a million, the scan is faster'
complete -c cx-index -l no-ann -d 'Delete that graph'
complete -c cx-index -l list -d 'List the workspace\'s roots'
complete -c cx-index -l status -d 'Describe the index without updating it: files, languages, size, models, freshness'
complete -c cx-index -l skipped -d 'List each file that is left out, and why'
complete -c cx-index -s p -l plain -d 'The same as --format text'
complete -c cx-index -s 0 -l null -d 'Print each path once, as raw bytes ended by NUL, for xargs -0'
complete -c cx-index -l no-mask -d 'Show passwords and tokens, not stars in their place'
complete -c cx-index -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-index -s V -l version -d 'Print version'
