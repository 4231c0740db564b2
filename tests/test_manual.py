"""The manual keeps up with the command line and with the code."""

import re
from pathlib import Path

import pytest
from typer.main import get_group

from pipelines.cli.app import build_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = get_group(build_app()).commands
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


def text_of(page):
    return page.read_text(encoding="utf-8")


def sections_of(page):
    """The text under each heading, by the heading's anchor."""
    _, *parts = re.split(r"^#+ (.*)$", text_of(page), flags=re.M)
    anchors = (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in parts[::2])
    return dict(zip(anchors, parts[1::2], strict=True))


def options_of(command):
    spellings = (name for option in COMMANDS[command].params for name in option.opts + option.secondary_opts)
    return {name for name in spellings if name.startswith("-")}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_section_lists_exactly_its_options(command):
    """In its own table, or in a table of shared options that it links to."""
    sections = sections_of(ROOT / "docs" / "commands.md")
    [own] = (text for anchor, text in sections.items() if re.match(rf"capdex-{command}\b", anchor))
    tables = own + "".join(sections[anchor] for anchor in re.findall(r"\]\(#([\w-]+)\)", own))
    first_cells = re.findall(r"^\| (.*?) \| ", tables, re.M)
    assert set(OPTION.findall(" ".join(first_cells))) == options_of(command)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_give_each_command_only_its_own_options(page):
    for command, arguments in re.findall(rf"capdex ({'|'.join(COMMANDS)})\b([^`#\n]*)", text_of(page)):
        unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", arguments)
        assert set(OPTION.findall(unquoted)) <= options_of(command), f"capdex {command}{arguments}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in sections_of(target)), f"{name}#{anchor}"
    for path in re.findall(r"`((?:indexer|pipelines|scripts)/[\w./]*)`", text_of(page)):
        assert (ROOT / path).exists()
