module completions {

  # Answer queries about published repositories, over HTTP and MCP
  export extern cx-serve [
    --access: path            # A TOML file of [[token]] entries, each with a sha256 and repos. It is read again when it changes
    --listen: string          # HOST:PORT, or a PORT on the loopback address
    --workers: string         # How many queries run at once
    --queue: string           # How many more may wait. Any others are refused
    --timeout: string         # Stop a query after so long, its wait included
    --query-memory: string    # The memory that one query may keep. Only one at a time may keep over an eighth of it
    --cache-memory: string    # The memory for what has been fetched from the engine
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
