module completions {

  def "nu-complete cx-sem mode" [] {
    [ "keyword" "semantic" "hybrid" ]
  }

  def "nu-complete cx-sem format" [] {
    [ "json" "text" "paths" ]
  }

  # Find the code that a plain-language query is about
  export extern cx-sem [
    --like: path              # Find code that resembles the definition at PATH:LINE, or of this name. Every operand is then a path
    --per-file: string        # Give up to N definitions of each file; 0 for all that fit well
    --mode: string@"nu-complete cx-sem mode" # Which signals to rank by
    --explain                 # Add the parts of each score, as the key `explain`
    --scope: path             # Only results in these files or folders
    --glob(-g): string        # Only results in files that match, as in .gitignore
    --lang: string            # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: string            # Only these areas: source, test, config, generated, vendored, doc
    --role: string            # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: string            # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: string           # At most N results; 0 for all
    --format: string@"nu-complete cx-sem format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    query?: string            # Words, a name, an error message or a whole task
    ...paths: path            # Search only these files and folders; - for the files of piped records
  ]

}

export use completions *
