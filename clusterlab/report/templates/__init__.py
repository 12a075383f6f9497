"""The report's page, and its Python and R, as Jinja templates."""

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from clusterlab.prose import words

_TEMPLATES = Environment(
    loader=PackageLoader("clusterlab.report"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals |= {"words": words}


def filled(name: str, **values: object) -> str:
    return _TEMPLATES.get_template(name).render(values)
