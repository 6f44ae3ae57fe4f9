module completions {

  def "nu-complete cx-iface format" [] {
    [ "json" "text" "paths" ]
  }

  # List the imports and signatures of files or folders, without bodies
  export extern cx-iface [
    --tokens: string          # Print a map of at most N tokens, as o200k counts them in the chosen format [default with --focus: 6000]
    --focus: path             # Give more of the map to this file or folder, or else to what these words find; may be repeated
    --scope: path             # Only results in these files or folders
    --glob(-g): string        # Only results in files that match, as in .gitignore
    --lang: string            # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: string            # Only these areas: source, test, config, generated, vendored, doc
    --role: string            # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: string            # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: string           # At most N results; 0 for all
    --format: string@"nu-complete cx-iface format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    ...paths: path            # Files or folders. With none, or with -, the files of piped records
  ]

}

export use completions *
