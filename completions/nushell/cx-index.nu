module completions {

  def "nu-complete cx-index for_query" [] {
    [ "update" "repair" "report" "outline" ]
  }

  def "nu-complete cx-index format" [] {
    [ "json" "text" "paths" ]
  }

  # Build or update the index
  export extern cx-index [
    --add: directory          # Add roots to the workspace
    --remove: directory       # Remove roots from the workspace
    --scip: path              # Take over what a compiler resolved, from its SCIP index. Its answers win in files that do not change
    --deep                    # Add transformer vectors, with which cx-sem ranks better. Slow, and needs ONNX Runtime
    --no-deep                 # Delete the transformer vectors, and stop making them
    --model: directory        # Use this model from now on: OWNER/NAME on the Hugging Face hub, or a folder such as ./model
    --watch                   # Stay, and keep the index current, so that queries need not compare it with the tree
    --ann                     # Build a graph with which searches find close vectors without scanning all. Up to a million, the scan is faster
    --no-ann                  # Delete that graph
    --list                    # List the workspace's roots
    --status                  # Describe the index without updating it: files, languages, size, models, freshness
    --skipped                 # List each file that is left out, and why
    --for-query: string@"nu-complete cx-index for_query" # How the other tools have the index updated. Not for users
    --format: string@"nu-complete cx-index format" # How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --null(-0)                # Print each path once, as raw bytes ended by NUL, for xargs -0
    --no-mask                 # Show passwords and tokens, not stars in their place
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
    ...roots: directory       # Make the current folder a workspace of exactly these folders
  ]

}

export use completions *
