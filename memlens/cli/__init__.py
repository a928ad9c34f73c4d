"""The `memlens` command. Each command imports what it needs when it runs, so help is quick."""

import errno
import io
import sys
from typing import Any

import click

from memlens.cli import (
    check,
    compare,
    context,
    dreams,
    fix,
    guide,
    history,
    link,
    review,
    runs,
    serve,
    snapshots,
    sql,
    suite,
    why,
)
from memlens.cli.eval.command import eval_
from memlens.cli.output import warn
from memlens.cli.tidy.command import tidy
from memlens.errors import MemlensError

BAD_INPUT = 2
INTERRUPTED = 130


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows, Click would put variables and file names into a person's claim or query.
        return super().main(*arguments, windows_expand_args=False, **options)

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except MemlensError as error:
            warn(f"Error: {error}")
            context.exit(BAD_INPUT)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            warn(f"Error: Could not write the output: {error.strerror}.")
            context.exit(BAD_INPUT)
        except KeyboardInterrupt:
            # Click's own status for this, 1, would read as a failed check.
            context.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        serve.serve,
        snapshots.import_,
        snapshots.pull,
        snapshots.list_,
        snapshots.refresh,
        snapshots.rename,
        snapshots.choose,
        snapshots.remove,
        check.check,
        why.why,
        sql.sql,
        snapshots.analyse,
        link.link,
        context.context,
        dreams.dreams,
        history.history,
        history.lost,
        history.diff,
        compare.compare,
        eval_,
        runs.runs,
        suite.suite,
        review.review,
        guide.guide,
        fix.fix,
        tidy,
        fix.undo,
    ],
)
@click.version_option(package_name="memlens")
@click.pass_context
def main(context: click.Context) -> None:
    """See what an assistant remembers, where it came from, and whether a correction took.

    With no command, opens the dashboard. EXPORT is a snapshot's name or a path. A path is read
    afresh, and is not stored. Progress and warnings go to standard error.

    Exit status: 0 fine, 1 a check or scenario failed, 2 bad input or usage, 3 inconclusive.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if context.invoked_subcommand is None:
        context.invoke(serve.serve)
