complete -c cx-publish -l name -d 'The name that its paths start with. A folder outside git needs one [default: the path of its origin, or else the name of its folder]' -r
complete -c cx-publish -l remove -d 'Delete this repository from the engine' -r
complete -c cx-publish -l engine -d 'An OpenSearch node. With several of one cluster, parted by commas, the next is tried when one fails' -r
complete -c cx-publish -l engine-ca -d 'A PEM file with the authority that signed the engine\'s certificate' -r -F
complete -c cx-publish -l engine-cert -d 'A PEM file with a client certificate and its key, in place of a password' -r -F
complete -c cx-publish -l prefix -d 'What the names of the engine\'s indices start with' -r
complete -c cx-publish -l model -d 'The embedding model, by its name on the hub or its folder. Publishers and servers must name the same' -r
complete -c cx-publish -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-publish -s V -l version -d 'Print version'
