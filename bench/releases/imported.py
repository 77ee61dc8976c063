"""Prints, as JSON, the public names that importing a package really yields. Usage: imported.py MODULE"""

import contextlib
import importlib
import inspect
import json
import pkgutil
import re
import sys
import warnings

NOT_FOR_IMPORT = re.compile(r"\._|\.(tests?|testing|conftest|setup|f2py|distutils|commands|cli|backends|sphinxext)\b")
top = sys.argv[1]
names, unreadable = set(), []


def is_own(value):
    return str(getattr(value, "__module__", "")).split(".")[0] == top


def add_keywords(label, function):
    with contextlib.suppress(TypeError, ValueError):
        parameters = inspect.signature(function).parameters.values()
        if not any(each.kind == each.VAR_KEYWORD for each in parameters):
            names.add(f"callable {label}")
            names.update(f"keyword {label} {each.name}" for each in parameters if each.name not in ("self", "cls"))


def walk(path):
    try:
        module = importlib.import_module(path)
    except BaseException:
        unreadable.append(path)
        return
    names.add(f"module {path}")
    for name in (each for each in dir(module) if not each.startswith("_")):
        with contextlib.suppress(Exception):
            value = getattr(module, name)
            if inspect.ismodule(value) or not (is_own(value) or hasattr(module, "__path__")):
                continue
            names.add(f"name {path} {name}")
            if inspect.isfunction(value) and is_own(value):
                add_keywords(value.__name__, value)
            if inspect.isclass(value) and is_own(value):
                names.add(f"class {value.__name__}")
                for member in (each for each in dir(value) if each == "__init__" or not each.startswith("_")):
                    names.add(f"attribute {value.__name__} {member}")
                    method = vars(value).get(member)
                    if inspect.isfunction(method):
                        add_keywords(f"{value.__name__}.{member}", method)
    for child in pkgutil.iter_modules(getattr(module, "__path__", []), f"{path}."):
        if not NOT_FOR_IMPORT.search(child.name):
            walk(child.name)


def is_missing(entry):
    """A name that `dir` does not list may still be served by `__getattr__`."""
    kind, path, *name = entry.split()
    if kind in ("module", "name"):
        if any(f"{path}.".startswith(f"{each}.") for each in unreadable):
            return False
        try:
            module = importlib.import_module(path)
        except ImportError:
            return kind == "module" and f"module {path.rpartition('.')[0]}" in names
        return kind == "name" and not hasattr(module, name[0])
    owner = {"attribute": "class", "keyword": "callable"}.get(kind)
    return entry not in names and f"{owner} {path}" in names


warnings.simplefilter("ignore")
with contextlib.redirect_stdout(sys.stderr):
    walk(top)
    # Given the names of an earlier release, it prints those that this one lacks.
    earlier = json.loads(sys.stdin.read() or "null")
    result = sorted(names) if earlier is None else [entry for entry in earlier if is_missing(entry)]
print(json.dumps(result))
