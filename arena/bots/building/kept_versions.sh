# The first step of a build that has a starter's libraries. Usage: sh kept_versions.sh BUILD COMMAND...
#
# The versions in a lock file follow the day and the tools with which it was written. Other versions than the
# kept ones must be fetched and compiled. So the starter's lock file is used, if it gives all that the bot needs.

# Usage: prefer_kept LOCK_FILE COMMAND..., where the command fails if the lock file does not suit the bot.
prefer_kept() {
    lock=$1
    shift
    kept="$HOME/.starter-$lock"
    own="$HOME/.own-$lock"
    if [ ! -f "$kept" ] || cmp -s "$kept" "$lock"; then
        return
    fi
    if [ -f "$lock" ]; then
        mv "$lock" "$own"
    fi
    cp "$kept" "$lock"
    if ! "$@" >/dev/null 2>&1 && [ -f "$own" ]; then
        mv "$own" "$lock"
    fi
}

prefer_kept Cargo.lock cargo update --workspace --offline
# A bot with no lock file for npm may have brought its own node_modules.
if [ -f package-lock.json ]; then
    prefer_kept package-lock.json npm ls --package-lock-only --all --offline
fi
exec "$@"
