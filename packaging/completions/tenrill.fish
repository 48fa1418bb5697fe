# Completes tenrill's commands and options, which the command itself lists, and otherwise files.

function __tenrill_words
    set -l words (commandline -opc)
    set words[1] (string replace -r '^~' $HOME -- $words[1])
    if test (count $words) -eq 1; or string match -q -- '-*' (commandline -ct)
        $words[1] __complete $words[2]
    end
end

complete -c tenrill -a '(__tenrill_words)'
complete -c tenrill -n 'test (count (commandline -opc)) -eq 1' -f
