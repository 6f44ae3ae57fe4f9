module completions {

  # Serve cx's answers over the Model Context Protocol, on stdin and stdout
  export extern cx-mcp [
    --allow: directory        # Also answer about the repositories in this folder; it can be repeated
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    folder?: directory        # A folder in the workspace [default: the current one, or else the client's root]
  ]

}

export use completions *
