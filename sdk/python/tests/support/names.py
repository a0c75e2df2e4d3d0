"""Prints the names, parameters and options that the SDK in a folder offers, for test/baseline.

It reads the source and imports none of it, since no one environment has every framework.
"""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

SOURCE = Path(sys.argv[1], "src")
PATHS = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}
TREES = {module: ast.parse(path.read_text()) for module, path in PATHS.items()}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def bindings(body):
    """Each name that these statements define, with its last definition."""
    found = {}
    for node in body:
        if isinstance(node, ast.If):
            found |= bindings(node.body + node.orelse)
        elif isinstance(node, ast.ImportFrom):
            found |= {alias.asname or alias.name: (node, alias.name) for alias in node.names}
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = getattr(node, "targets", None) or [node.target]
            found |= {t.id: node.value for t in targets if isinstance(t, ast.Name)}
        elif isinstance(node, (ast.ClassDef, *FUNCTIONS)):
            found[node.name] = node
    return found


def resolve(module, node):
    """Follow an expression to one of our definitions, and return that with its module."""
    match node:
        case ast.Name(id=name) if name in (names := bindings(TREES[module].body)):
            return resolve(module, names[name])
        case (ast.ImportFrom() as statement, name):
            package = ".".join(PATHS[module].parent.relative_to(SOURCE).parts)
            origin = resolve_name("." * statement.level + (statement.module or ""), package)
            if f"{origin}.{name}" in TREES:
                return f"{origin}.{name}", TREES[f"{origin}.{name}"]
            return resolve(origin, ast.Name(name)) if origin in TREES else (module, None)
        case ast.Attribute(value=owner, attr=name):
            return resolve(*members(*resolve(module, owner)).get(name, (module, None)))
        case ast.Call(args=[wrapped]):  # Such as `_blocking(Api.get)`.
            return resolve(module, wrapped)
        case ast.Subscript(value=generic):
            return resolve(module, generic)
    return module, node


def ancestors(module, node):
    for base in getattr(node, "bases", ()):
        found = resolve(module, base)
        if isinstance(found[1], ast.ClassDef):
            yield from (found, *ancestors(*found))


def members(module, node):
    found = {}
    if isinstance(node, ast.ClassDef | ast.Module):
        for home, one in reversed([(module, node), *ancestors(module, node)]):
            own = bindings(one.body)
            for inner in ast.walk(own.get("__init__") or ast.Pass()):
                if isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store):
                    own.setdefault(inner.attr, None)
            found |= {name: (home, value) for name, value in own.items()}
    return found


def parameters(label, module, function):
    args = function.args
    ordered = [arg for arg in args.posonlyargs + args.args if arg.arg not in ("self", "cls")]
    for position, arg in enumerate(ordered, 1):
        yield (
            f"{label}(#{position})"
            if arg in args.posonlyargs
            else f"{label}(#{position} {arg.arg})"
        )
    keywords = [arg.arg for arg in args.kwonlyargs]
    keywords += [arg.arg for arg in ordered if arg not in args.posonlyargs]
    if args.kwarg and isinstance(args.kwarg.annotation, ast.Subscript):  # Unpack[Options]
        keywords += members(*resolve(module, args.kwarg.annotation.slice))
    yield from (f"{label}({keyword}=)" for keyword in keywords)


def describe(label, module, node):
    yield label
    module, node = resolve(module, node)
    if isinstance(node, FUNCTIONS):
        yield from parameters(label, module, node)
    elif isinstance(node, ast.ClassDef):
        if any(base.name == "ApprovaldError" for _, base in ancestors(module, node)):
            yield from (f"{label} is {base.name}" for _, base in ancestors(module, node))
        if any("dataclass" in ast.unparse(one) for one in node.decorator_list):
            fields = [one.target.id for one in node.body if isinstance(one, ast.AnnAssign)]
            yield from (f"{label}(#{at} {name})" for at, name in enumerate(fields, 1))
        for name, member in members(module, node).items():
            if name == "__init__":
                yield from parameters(label, *member)
            elif not name.startswith("_"):
                yield from describe(f"{label}.{name}", *member)


def offered(module):
    """Its `__all__`, or else what it defines or imports `as` the same name."""
    names = bindings(TREES[module].body)
    if "__all__" in names:
        return ast.literal_eval(names["__all__"])

    def is_own(name, node):
        return not isinstance(node, tuple) or any(one.asname == name for one in node[0].names)

    # A single letter is a type variable.
    return [k for k, node in names.items() if is_own(k, node) and k[0] != "_" and len(k) > 1]


for module in TREES:
    for name in offered(module) if "._" not in module else ():
        print(*describe(f"{module}.{name}", module, ast.Name(name)), sep="\n")
