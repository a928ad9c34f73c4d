import re

import pytest

from memlens.fixing.tidying.structure import Structure
from memlens.vendor.fixing import Syntax


def split(text, separator=""):
    """What stays and what is moved, if the entries are `keep` and `go` and the second kind go."""
    lines = list(enumerate(text.split("\n"), start=1))
    held, gone = ({n for n, line in lines if re.search(word, line)} for word in ("go|keep", "go"))
    structure = Structure(text, Syntax(separator=separator), held, set())
    return structure.without(structure.emptied(gone))[0], structure.excerpt(gone)


@pytest.mark.parametrize(
    ("text", "stays", "moved"),
    [
        (
            "# T\n\n## A\n\n### B\n- go\n\n## C\n- keep\n",
            "# T\n\n## C\n- keep\n",
            "# T\n\n## A\n\n### B\n- go",
        ),
        ("# T\n\n## A\n- go\n", "# T\n", "# T\n\n## A\n- go"),
        (
            "## A\n- keep\n- go\n\n## Empty before\n",
            "## A\n- keep\n\n## Empty before\n",
            "## A\n- go",
        ),
        ("keep\n\n---\n\n## A\n- go\n\n---\n\n## keep", "keep\n\n---\n\n## keep", "## A\n- go"),
        ("keep\n\n---\n\n## A\n- go\n", "keep\n", "## A\n- go"),
        ("keep\n\nA\n---\n\n- go\n", "keep\n", "A\n---\n\n- go"),
        ("- keep\n- **Disks:**\n  - go\n- keep", "- keep\n- keep", "- **Disks:**\n  - go"),
        ("- keep\n  - go\n-\n  - go 2\n", "- keep\n", "- keep\n  - go\n-\n  - go 2"),
        ("**Disks**\n\n- go\n\nkeep\n", "keep\n", "**Disks**\n\n- go"),
        (
            "| a | b |\n|---|---|\n| go | 1 |\n| keep | 2 |\n",
            "| a | b |\n|---|---|\n| keep | 2 |\n",
            "| a | b |\n|---|---|\n| go | 1 |",
        ),
        ("keep\n\n## A\n| a |\n|---|\n| go |\n", "keep\n", "## A\n| a |\n|---|\n| go |"),
        ("## A\n- go\n```sh\n# ls\n\nls\n```\n", "## A\n```sh\n# ls\n\nls\n```\n", "## A\n- go"),
        ("keep\n\n```\ngo\n```\n", "keep\n", "```\ngo\n```"),
        ("1. keep\n2. go\n3. go\n4. keep", "1. keep\n2. keep", "2. go\n3. go"),
        ("---\nname: x\n---\n\n- go\n", "---\nname: x\n---\n", "- go"),
        ("Mum:\n- keep\n\ngo\n\n- keep\n", "Mum:\n- keep\n\n---\n\n- keep\n", "go"),
    ],
)
def test_a_line_takes_along_only_what_served_it(text, stays, moved):
    assert split(text) == (stays, moved)


@pytest.mark.parametrize(
    ("text", "stays"),
    [
        ("go\n§\nkeep\n§\ngo", "keep"),
        ("keep\n§\ngo\n\ngo\n§\ngo\n§\nkeep\n", "keep\n§\nkeep\n"),
        ("keep\n§\n# Disks\n- go\n§\nkeep", "keep\n§\nkeep"),
        ("keep\ngo\n§\ngo\nkeep", "keep\n§\nkeep"),
        ("go\n", ""),
    ],
)
def test_no_separator_is_lost_doubled_or_left_at_an_edge(text, stays):
    assert split(text, "§")[0] == stays
