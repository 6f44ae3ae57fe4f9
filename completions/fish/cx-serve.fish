complete -c cx-serve -l access -d 'A TOML file of [[token]] entries, each with a sha256 and repos. It is read again when it changes' -r -F
complete -c cx-serve -l listen -d 'HOST:PORT, or a PORT on the loopback address' -r
complete -c cx-serve -l workers -d 'How many queries run at once' -r
complete -c cx-serve -l queue -d 'How many more may wait. Any others are refused' -r
complete -c cx-serve -l timeout -d 'Stop a query after so long, its wait included' -r
complete -c cx-serve -l query-memory -d 'The memory that one query may keep. Only one at a time may keep over an eighth of it' -r
complete -c cx-serve -l cache-memory -d 'The memory for what has been fetched from the engine' -r
complete -c cx-serve -l engine -d 'An OpenSearch node. With several of one cluster, parted by commas, the next is tried when one fails' -r
complete -c cx-serve -l engine-ca -d 'A PEM file with the authority that signed the engine\'s certificate' -r -F
complete -c cx-serve -l engine-cert -d 'A PEM file with a client certificate and its key, in place of a password' -r -F
complete -c cx-serve -l prefix -d 'What the names of the engine\'s indices start with' -r
complete -c cx-serve -l model -d 'The embedding model, by its name on the hub or its folder. Publishers and servers must name the same' -r
complete -c cx-serve -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx-serve -s V -l version -d 'Print version'
