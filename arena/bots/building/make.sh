#!/bin/sh
# Stands before `make` in a build. No date tells a generated text file from its source, so this asks make which
# of the files that were sent have both prerequisites and a recipe, and makes those old.
PATH=${PATH#*:}
if [ -z "$MAKELEVEL" ]; then
    LC_ALL=C make --print-data-base --question "$@" 2>/dev/null | awk '
        /^[^#\t %][^:=]*: [^=|]/ { target = substr($0, 1, index($0, ":") - 1) }
        /^$/ { target = "" }
        /^#  (recipe|commands) to execute/ && target != "" { print target }
    ' | while read -r target; do
        touch -c -t 200101010000 -- "$target"
    done
fi
exec make "$@"
