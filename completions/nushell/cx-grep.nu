module completions {

  def "nu-complete cx-grep format" [] {
    [ "json" "text" "paths" ]
  }

  # Find the lines that match a regex, ranked by what the match is
  export extern cx-grep [
    --regexp(-e): string      # A pattern, which may start with a dash; repeat it to match any. Every operand is then a path
    --fixed-strings(-F)       # Take the pattern as it is, not as a regex
    --ignore-case(-i)         # Ignore case
    --smart-case(-S)          # Ignore case unless the pattern has a capital
    --case-sensitive(-s)      # Heed case, which is the default
    --word-regexp(-w)         # Match whole words only
    --type(-t): string        # Search only files of one of ripgrep's types, such as go, py or ts
    --type-not(-T): string    # Leave out files of a type
    --line-number(-n)         # Accepted out of habit: results always have line numbers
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
    --format: string@"nu-complete cx-grep format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    pattern?: string          # A regex in ripgrep's syntax
    ...paths: path            # Search only these files and folders; - for the definitions that piped records are in
  ]

}

export use completions *
