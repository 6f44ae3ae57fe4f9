module completions {

  # Serve cx's answers over the Model Context Protocol, on stdin and stdout
  export extern cx-mcp [
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    folder?: directory        # A folder in the workspace [default: the current one]
  ]

}

export use completions *
