module completions {

  # Print the guide, run a tool, or set cx up for an agent or a shell
  export extern cx [
    --help(-h)                # Print help (see more with '--help')
    --version(-V)             # Print version
  ]

  def "nu-complete cx setup target" [] {
    [ "claude" "codex" "cursor" "gemini" "opencode" "vscode" "mcp" "shell" ]
  }

  # Install cx's skill, sub-agent and settings for an agent, print an mcp entry, or install shell files
  export extern "cx setup" [
    --project                 # Write into this repository, for a team to commit, and not into your home folder
    --hook                    # For claude and codex: also add code to each of your messages, by `cx hook`
    --mcp                     # Also register cx-mcp. All agents but claude and codex get it anyway
    --allow                   # For claude and gemini: also let it use the tools that read without asking, confined to the workspace
    --remove                  # Take out all that cx setup has put in
    --dry-run                 # Only show what would be written
    --help(-h)                # Print help (see more with '--help')
    target?: string@"nu-complete cx setup target" # What to set up. Without it, cx shows which agents it finds and what it would write for them
  ]

  # Check the tools, index, model, ONNX Runtime and agents; the exit code is 1 if there is a fault
  export extern "cx doctor" [
    --help(-h)                # Print help
  ]

  # Read an agent's UserPromptSubmit event on stdin, and print the code that the message is about, if any
  export extern "cx hook" [
    --tokens: string          # The most tokens of code to add. Claude Code cuts what has over 10,000 characters
    --timeout: string         # After this long it adds nothing
    --help(-h)                # Print help
  ]

}

export use completions *
