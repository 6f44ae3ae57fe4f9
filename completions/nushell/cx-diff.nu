module completions {

  def "nu-complete cx-diff format" [] {
    [ "json" "text" "paths" ]
  }

  # List the symbols that a change touches
  export extern cx-diff [
    --staged                  # Take what is staged in place of the work tree
    --scope: path             # Only results in these files or folders
    --glob(-g): string        # Only results in files that match, as in .gitignore
    --lang: string            # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: string            # Only these areas: source, test, config, generated, vendored, doc
    --role: string            # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: string            # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: string           # At most N results; 0 for all
    --change: string          # Only these changes: signature, renamed, deleted, modified, added, moved
    --format: string@"nu-complete cx-diff format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    ...revisions: string      # A against the work tree [default: HEAD], A B or A..B, A...B for what B did since it left A, or - for a unified patch on stdin
  ]

}

export use completions *
