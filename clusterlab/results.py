"""What every result has in common."""

import re

# A numpydoc entry, such as "groups : Series" or "cut(k, *, height, rule)".
ENTRY = re.compile(r"^\s*([a-z]\w*(?:, \w+)*)(?: : |\(.*\)$)", re.MULTILINE)


class Result:
    """It offers for completion only what its docstring lists. The rest is plumbing."""

    def __dir__(self) -> list[str]:
        docstrings = [each.__doc__ or "" for each in type(self).__mro__]
        listed = [re.split(r"\n\s*Examples\n", each)[0] for each in docstrings]
        entries = ENTRY.findall("\n".join(listed))
        return sorted({name for entry in entries for name in entry.split(", ")})
