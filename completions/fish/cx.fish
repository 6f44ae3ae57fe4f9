# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_cx_global_optspecs
    string join \n h/help V/version
end

function __fish_cx_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_cx_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_cx_using_subcommand
    set -l cmd (__fish_cx_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c cx -n "__fish_cx_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx -n "__fish_cx_needs_command" -s V -l version -d 'Print version'
complete -c cx -n "__fish_cx_needs_command" -f -a "setup" -d 'Install cx\'s skill, sub-agent and settings for an agent, print an mcp entry, or install shell files'
complete -c cx -n "__fish_cx_needs_command" -f -a "doctor" -d 'Check the tools, index, model, ONNX Runtime and agents; the exit code is 1 if there is a fault'
complete -c cx -n "__fish_cx_needs_command" -f -a "hook" -d 'Read an agent\'s UserPromptSubmit event on stdin, and print the code that the message is about, if any'
complete -c cx -n "__fish_cx_using_subcommand setup" -l project -d 'Write into this repository, for a team to commit, and not into your home folder'
complete -c cx -n "__fish_cx_using_subcommand setup" -l hook -d 'For claude and codex: also add code to each of your messages, by `cx hook`'
complete -c cx -n "__fish_cx_using_subcommand setup" -l mcp -d 'Also register cx-mcp. All agents but claude and codex get it anyway'
complete -c cx -n "__fish_cx_using_subcommand setup" -l allow -d 'For claude and gemini: also let it use the tools that read without asking, confined to the workspace'
complete -c cx -n "__fish_cx_using_subcommand setup" -l remove -d 'Take out all that cx setup has put in'
complete -c cx -n "__fish_cx_using_subcommand setup" -l dry-run -d 'Only show what would be written'
complete -c cx -n "__fish_cx_using_subcommand setup" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c cx -n "__fish_cx_using_subcommand doctor" -s h -l help -d 'Print help'
complete -c cx -n "__fish_cx_using_subcommand hook" -l tokens -d 'The most tokens of code to add. Claude Code cuts what has over 10,000 characters' -r
complete -c cx -n "__fish_cx_using_subcommand hook" -l timeout -d 'After this long it adds nothing' -r
complete -c cx -n "__fish_cx_using_subcommand hook" -s h -l help -d 'Print help'
