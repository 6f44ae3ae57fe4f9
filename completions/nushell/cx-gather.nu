module completions {

  def "nu-complete cx-gather task" [] {
    [ "understand" "fix" "refactor" "feature" "review" ]
  }

  def "nu-complete cx-gather format" [] {
    [ "json" "text" "paths" ]
  }

  # Find everything that a task needs, ready for cx-pack
  export extern cx-gather [
    --task: string@"nu-complete cx-gather task" # What sort of task it is [default: guessed, and said on stderr]
    --tokens: string          # The budget of the pack that follows. A larger one reaches for less likely files
    --ask: string             # Let this shell command, a model's client, search further and choose. It gets the task and code on stdin
    --ask-rounds: string      # How often --ask runs its command at most
    --ask-timeout: string     # How long each run may take
    --scope: path             # Only results in these files or folders
    --glob(-g): string        # Only results in files that match, as in .gitignore
    --lang: string            # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: string            # Only these areas: source, test, config, generated, vendored, doc
    --role: string            # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: string            # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: string           # At most N results; 0 for all
    --format: string@"nu-complete cx-gather format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    text: string              # What is to be done, in any words; - to read it from stdin
  ]

}

export use completions *
