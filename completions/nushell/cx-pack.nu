module completions {

  def "nu-complete cx-pack view" [] {
    [ "file" "symbol" "excerpt" "signature" "path" ]
  }

  # Print code as Markdown, within a budget of tokens
  export extern cx-pack [
    --tokens: string          # The most tokens to print, headers included, as o200k counts them
    --view: string@"nu-complete cx-pack view" # Use this one view, not the fullest that fits
    --pin: path               # Put this first, whole if it fits, whatever the ranking and the filters say
    --exclude: path           # Leave out this file or folder, or the files that match a glob
    --seen: path              # Leave out what was shown before and has not changed. FILE is an earlier pack, or a new file in which cx-pack then keeps track
    --json                    # Print the same selection as records: path, start_line, end_line, view, tokens, text
    --output(-o): path        # Write the pack to FILE, and print only its contents with their line offsets
    --no-mask                 # Show passwords and tokens, not stars in their place
    --scope: path             # Only results in these files or folders
    --glob(-g): string        # Only results in files that match, as in .gitignore
    --lang: string            # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: string            # Only these areas: source, test, config, generated, vendored, doc
    --role: string            # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: string            # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: string           # At most N results; 0 for all
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    ...paths: path            # Files, folders, PATH:LINE or PATH:FROM-TO. With none, or with -, records are read from stdin
  ]

}

export use completions *
