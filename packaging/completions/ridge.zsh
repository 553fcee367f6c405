#compdef ridge
# The program knows the words; where it has none, files are completed.

local -a found
found=(${(f)"$(${(Q)words[1]/#\~/$HOME} complete ridge "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
if (($#found)); then
  # _describe takes WORD or WORD:MEANING.
  found=(${${found%$'\t'}/$'\t'/:})
  _describe ridge found
else
  compset -P '--*='
  _files
fi
