#!/bin/sh
# Double-click this file, or choose "Run as a Program", to open MixLDA on Linux.
# A file manager may give it no window, and without one there would be no messages and no Ctrl+C.
if [ ! -t 0 ] && [ $# = 0 ]; then
    for terminal in x-terminal-emulator konsole xterm; do
        command -v "$terminal" >/dev/null && exec "$terminal" -e "$0"
    done
fi
sh "$(dirname "$0")/start-macos.command" "$@" && exit
status=$?
[ "$status" != 130 ] && [ -t 0 ] && printf "Press Enter to close this window. " && read -r _
exit "$status"
