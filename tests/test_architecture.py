import ast
import graphlib
from pathlib import Path

import pytest

import hotterms

PACKAGE = Path(hotterms.__file__).parent

# A part may import from its own line and from those above it.
LAYERS = [
    "model",
    "errors support",
    "options",
    "reading",
    "tables",
    "scoring store",
    "stories text",
    "pipeline",
    "output",
    "results",
    "api classic board",
    "alerts demo server spark",
    "cli __main__",
]
LAYER = {part: depth for depth, line in enumerate(LAYERS) for part in line.split()}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports_of(source):
    """In either form, and inside functions too. A public name stands for the module that defines it."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "Imports are absolute."
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "hotterms":
            names.add(f"hotterms.{node.attr}")
    ours = {name.removeprefix("hotterms.") for name in names if name.startswith("hotterms.")}
    homes = {getattr(hotterms, name).__module__.removeprefix("hotterms.") for name in ours & {*hotterms.__all__}}
    return {name if name in MODULES else name.rpartition(".")[0] for name in ours | homes} & MODULES.keys()


IMPORTS = {module: imports_of(path.read_text("utf-8")) for module, path in MODULES.items()}


@pytest.mark.parametrize(
    "source",
    ["import hotterms.api", "import hotterms.api as a", "from hotterms import api", "def f(): hotterms.rank()"],
)
def test_every_form_of_import_is_seen(source):
    assert imports_of(source) == {"api"}


def test_no_module_imports_from_a_later_layer():
    def layer(module):
        return LAYER[module.partition(".")[0]]

    assert [(module, used) for module in IMPORTS for used in IMPORTS[module] if layer(used) > layer(module)] == []


def test_imports_have_no_cycle():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_all_compiled_code_is_among_the_kernels():
    compiled = {module.rpartition(".")[0] for module in IMPORTS if "text.kernels.jit" in IMPORTS[module]}
    assert compiled == {"text.kernels"}
