"""The manual keeps up with the command line."""

import re
from pathlib import Path

import pytest
from typer.main import get_group

from pipelines.cli.app import build_app

DOCS = Path(__file__).parents[1] / "docs"
COMMANDS = get_group(build_app()).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_and_option_is_documented(name):
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    mentioned = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", manual))
    options = [option.opts for option in COMMANDS[name].params if option.opts[0].startswith("-")]
    assert f"capdex {name}" in manual
    assert [spellings for spellings in options if mentioned.isdisjoint(spellings)] == []
