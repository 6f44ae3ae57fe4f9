module completions {

  def "nu-complete cx-related format" [] {
    [ "json" "text" "paths" ]
  }

  # List the files to read or change along with these
  export extern cx-related [
    --pattern: path           # Show the house pattern of this file or folder, which need not exist yet: the best example to copy, the parts that it lacks and has, and its siblings. --relation then takes example, missing, part and sibling
    --scope: path             # Only results in these files or folders
    --glob(-g): string        # Only results in files that match, as in .gitignore
    --lang: string            # Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    --area: string            # Only these areas: source, test, config, generated, vendored, doc
    --role: string            # Only these roles: definition, declaration, implementation, call, write, type, reference, import, string, comment, text
    --kind: string            # Only these kinds: function, method, struct, class, interface, field, ...
    --limit: string           # At most N results; 0 for all
    --relation: string        # Only files with one of these relations: header, source, generated, origin, test, tested, wrapper, interface, implementation, guide, importer, import, mention, cochange, similar, namesake, neighbor
    --format: string@"nu-complete cx-related format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    ...paths: path            # Files or folders. With none, or with -, the files of piped records
  ]

}

export use completions *
