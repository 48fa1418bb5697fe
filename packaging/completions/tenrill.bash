# shellcheck shell=bash
# Completes tenrill's commands and options, which the command itself lists, and otherwise files.

_tenrill() {
  local word=${COMP_WORDS[COMP_CWORD]} program=${1/#\~/$HOME} listing=
  if ((COMP_CWORD == 1)); then
    listing=$("$program" __complete)
  elif [[ $word == -* ]]; then
    listing=$("$program" __complete "${COMP_WORDS[1]}")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$(cut -f 1 <<<"$listing")" -- "$word")
}

complete -o default -F _tenrill tenrill
