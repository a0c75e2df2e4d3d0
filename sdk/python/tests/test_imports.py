import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from support import TESTS

SOURCE = TESTS.parent / "src"


def imports_of(path, modules):
    """Every import counts, those inside functions and under TYPE_CHECKING too."""
    package = ".".join(path.parent.relative_to(SOURCE).parts)
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield name if (name := f"{base}.{alias.name}") in modules else base


def test_no_modules_import_each_other_in_a_circle():
    modules = {
        ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCE.rglob("*.py")
    }
    graph = {name: set(imports_of(path, modules)) for name, path in modules.items()}
    assert "approvald.errors" in graph["approvald.models"]
    TopologicalSorter(graph).prepare()  # It raises CycleError, which names the circle.
