# Completion of ridge for fish. The program knows the words; where it has none, files are completed.
function __ridge_words
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l last (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    $program complete ridge $words[2..] "$last" 2>/dev/null
end

complete -c ridge -n '__ridge_words | string length --quiet' --no-files -a '(__ridge_words)'
