module completions {

  def "nu-complete cx-refs format" [] {
    [ "json" "text" "paths" ]
  }

  # Find a definition and every use of it
  export extern cx-refs [
    --symbol: string          # A target that is a name, even if a file is called the same
    --all                     # Add every other line that has the name as a whole word, comments and strings included
    --variants                # Like --all, and add the identifiers and file names that contain the name in any case style
    --family                  # Add every method tied to this one through interfaces, up and down, with its calls: what a change of signature touches
    --members                 # Add a type's constants, variants and fields with their uses, telling a case from a comparison or a cast
    --untouched               # For records from cx-diff, give only what the change has yet to reach: the uses and the family of a changed signature, and the uses of a deleted or renamed name. Exits with 1 when none is left
    --implementations         # In place of uses, give the subtypes or the overriding methods, at any depth
    --depth: string           # In place of uses, give the callers, their callers and so on, as a tree of N levels
    --to: string              # In place of uses, give the shortest chain of calls that leads to this target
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
    --files-with-matches(-l)  # List the files that have results
    --count(-c)               # Count the results in each file
    --summary                 # Count the results by role and folder
    --format: string@"nu-complete cx-refs format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    ...targets: string        # Name, Type.method, package.Name, PATH:LINE, PATH:LINE:COL or PATH:LINE:Name. With none, or with -, records are read from stdin
  ]

}

export use completions *
