#!/bin/sh
# Double-click this file to open MixLDA on macOS.
# Python 3.13 comes first as the newest that suits both kinds of Mac. macOS's own python3 is too old.
for python in python3.13 python3.12 python3.11 python3; do
    if "$python" -c "" 2>/dev/null; then
        exec "$python" "$(dirname "$0")/run.py" "$@"
    fi
done
echo "MixLDA needs Python. Get version 3.13 from https://www.python.org/downloads/" >&2
exit 1
