"""Writing a command so that it can be pasted into this computer's shell."""

import re
import shlex
import shutil
import sys

ON_WINDOWS = sys.platform == "win32"
PLAIN = re.compile(r"[\w.:/\\=+-]+")  # needs no quotes in PowerShell or in cmd
EXPANDED = re.compile(r'[$`"“”„]')  # PowerShell acts on these even inside double quotes
SINGLE_QUOTES = re.compile("['\u2018\u2019\u201a\u201b]")  # PowerShell counts the curly ones too


def command(program: str, *words: str) -> str:
    """A whole command. On Windows it is given twice if the two shells differ."""
    if not ON_WINDOWS:
        return shlex.join([program, *words])
    call = "" if PLAIN.fullmatch(program) else "& "  # or PowerShell only prints a quoted program
    return _either(call + for_powershell(program, *words), for_cmd(program, *words))


def arguments(*words: str) -> str:
    """Words to add to a command."""
    if not ON_WINDOWS:
        return shlex.join(words)
    return _either(for_powershell(*words), for_cmd(*words))


def own_command(*words: str) -> str:
    """An environment that was never activated has not put `clusterlab` on the path."""
    if shutil.which("clusterlab"):
        return command("clusterlab", *words)
    return command(sys.executable, "-m", "clusterlab", *words)


def for_powershell(*words: str) -> str:
    def quoted(word: str) -> str:
        if EXPANDED.search(word):
            return "'" + SINGLE_QUOTES.sub(r"\g<0>\g<0>", word) + "'"
        return for_cmd(word)

    return " ".join(map(quoted, words))


def for_cmd(*words: str) -> str:
    def quoted(word: str) -> str:
        return word if PLAIN.fullmatch(word) else '"' + word.replace('"', '""') + '"'

    return " ".join(map(quoted, words))


def _either(powershell: str, cmd: str) -> str:
    if powershell == cmd:
        return cmd
    return f"\n  in PowerShell:  {powershell}\n  in cmd:         {cmd}\n"
