"""Syntax colours for a few lines of a file, as classes that the stylesheet colours."""

from __future__ import annotations

from pygments.lexers import get_lexer_for_filename  # type: ignore[import-untyped]
from pygments.token import Token  # type: ignore[import-untyped]
from pygments.util import ClassNotFound  # type: ignore[import-untyped]
from textual.content import Content, Span

_CLASSES = {
    ".code--comment": (Token.Comment,),
    ".code--string": (Token.String,),
    ".code--number": (Token.Number, Token.Keyword.Constant),
    ".code--name": (Token.Name.Builtin, Token.Name.Function, Token.Name.Decorator, Token.Name.Tag),
    ".code--keyword": (Token.Keyword, Token.Operator.Word),
}


def coloured(lines: list[str], path: str) -> list[Content]:
    source, spans, start = "\n".join(lines), [], 0
    try:
        # The lines come from the middle of a file, so PHP has no opening tag.
        lexer = get_lexer_for_filename(path, source, stripnl=False, startinline=True)
    except ClassNotFound:
        return [Content(line) for line in lines]
    for token, text in lexer.get_tokens(source):
        names = [name for name, kinds in _CLASSES.items() if any(token in k for k in kinds)]
        if names:
            spans.append(Span(start, min(start + len(text), len(source)), names[0]))
        start += len(text)
    return Content(source, spans).split("\n", allow_blank=True)
