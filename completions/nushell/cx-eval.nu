module completions {

  def "nu-complete cx-eval format" [] {
    [ "json" "text" ]
  }

  # Measure what cx finds on this repository's own history
  export extern cx-eval [
    --commits: string         # How many commits to replay. Merges, bulk commits and those that only add files do not count
    --tokens: string          # The budgets, as a comma-separated list
    --format: string@"nu-complete cx-eval format" # Records or a chart [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    --plain(-p)               # The same as --format text
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
  ]

}

export use completions *
