# Completion of ridge for bash. The program knows the words; where it has none, files are completed.
_ridge() {
  local words=() word
  # Bash makes three words of --flag=value, and replaces only the last.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && words+=("")
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete ridge "${words[@]}" 2>/dev/null)
  COMPREPLY=("${COMPREPLY[@]%%$'\t'*}")
}

complete -o default -F _ridge ridge
