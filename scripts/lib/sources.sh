# shellcheck shell=bash
# The project's source files by language, committed or not yet, relative to the checkout.

list_sources() {
  local file
  git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "$@" |
    while read -r file; do
      if [[ -f $file ]]; then echo "$file"; fi
    done
}

cxx_sources() { list_sources '*.h' '*.cpp' '*.cc' '*.c'; }
python_sources() { list_sources '*.py'; }
shell_sources() { list_sources '*.sh' '*.bash' .ci/run; }

# on_lines COMMAND...: runs the command with the lines of the input as further arguments.
on_lines() { xargs --delimiter '\n' "$@"; }

# with_dotnet ARGUMENT...: runs dotnet, or says that there is none.
with_dotnet() {
  if command -v dotnet >/dev/null; then
    MSBUILDDISABLENODEREUSE=1 dotnet "$@"
  else
    echo "tenrill: dotnet is not installed, so the C# is left out" >&2
  fi
}
