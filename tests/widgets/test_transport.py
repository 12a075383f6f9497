import re

import pytest

from clusterlab.widgets.browser import transport


@pytest.mark.parametrize("entry", ["widget.js", "page.js"])
def test_the_joined_modules_have_no_imports_and_no_clashing_names(entry):
    script = transport.script(entry)
    names = re.findall(
        r"^(?:export )?(?:async function|function|class|const|let) (\w+)", script, re.MULTILINE
    )
    assert [name for name in names if names.count(name) > 1] == []
    assert not re.search("^import ", script, re.MULTILINE)
