import re

from clusterlab.widgets.browser import transport


def test_the_joined_modules_have_no_imports_and_no_clashing_names():
    script = transport.script()
    names = re.findall(r"^(?:export )?(?:function|class|const|let) (\w+)", script, re.MULTILINE)
    assert [name for name in names if names.count(name) > 1] == []
    assert not re.search("^import ", script, re.MULTILINE)
