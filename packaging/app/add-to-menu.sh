#!/bin/sh
# Adds the app in this folder to your desktop's menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
entry="${XDG_DATA_HOME:-$HOME/.local/share}/applications/symgui.desktop"
mkdir -p "$(dirname "$entry")"
# Exec is quoted as a command, and then escaped as every value of a desktop entry is.
program=$(printf '%s' "$here/symgui" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
icon=$(printf '%s' "$here/symgui.png" | sed 's/\\/\\\\/g')
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/symgui.desktop"
    printf 'Exec="%s" open %%F\nIcon=%s\n' "$program" "$icon"
} > "$entry"
echo "Wrote $entry"
