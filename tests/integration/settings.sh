# Shared by `install` and `run`, which read it at the repository's root.
python=${PYTHON:-$([ -x .venv/bin/python ] && echo .venv/bin/python || echo python3)}
export MEMLENS_PROGRAMS=${MEMLENS_PROGRAMS:-${XDG_CACHE_HOME:-$HOME/.cache}/memlens-integration}
export MEMLENS_POSTGRES=$MEMLENS_PROGRAMS/postgresql
# PostgreSQL does not run as root, and the user who runs it instead cannot read root's home.
if [ "$(id -u)" = 0 ]; then
    MEMLENS_POSTGRES=/var/cache/memlens-integration/postgresql
fi
