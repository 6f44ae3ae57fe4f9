module completions {

  # Send this repository's commit to OpenSearch, for cx-serve to answer from
  export extern cx-publish [
    --name: string            # The name that its paths start with. A folder outside git needs one [default: the path of its origin, or else the name of its folder]
    --remove: string          # Delete this repository from the engine
    --engine: string          # An OpenSearch node. With several of one cluster, parted by commas, the next is tried when one fails
    --engine-ca: path         # A PEM file with the authority that signed the engine's certificate
    --engine-cert: path       # A PEM file with a client certificate and its key, in place of a password
    --prefix: string          # What the names of the engine's indices start with
    --model: string           # The embedding model, by its name on the hub or its folder. Publishers and servers must name the same
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
  ]

}

export use completions *
