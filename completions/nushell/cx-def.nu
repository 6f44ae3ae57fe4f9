module completions {

  def "nu-complete cx-def format" [] {
    [ "json" "text" "paths" ]
  }

  # Find where a name is defined
  export extern cx-def [
    --symbol: string          # A target that is a name, even if a file is called the same
    --type                    # Give the type of the value, or of a function's result, and the types in its arguments
    --supertypes              # Give what a type extends or implements, or what a method overrides, at any depth
    --callees                 # Give the functions that it calls, as a tree
    --depth: string           # How many levels of callees to follow [default: 1]
    --scope: path             # Only results in these files or folders
    --glob(-g): string        # Only results in files that match, as in .gitignore
    --lang: string            # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: string            # Only these areas: source, test, config, generated, vendored, doc
    --role: string            # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: string            # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: string           # At most N results; 0 for all
    --after-context(-A): string # Add N lines after each result, as records of role `context`
    --before-context(-B): string # Add N lines before each result
    --context(-C): string     # Add N lines before and after each result
    --format: string@"nu-complete cx-def format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    ...targets: string        # Name, Type.method, package.Name, PATH:LINE, PATH:LINE:COL or PATH:LINE:Name. With none, or with -, records are read from stdin
  ]

}

export use completions *
