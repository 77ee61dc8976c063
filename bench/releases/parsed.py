"""Prints what one release removed, by Python's own parser. Usage: parsed.py CACHED_PACKAGE BEFORE AFTER"""

import ast
import json
import random
import re
import sys
import warnings
import zlib
from pathlib import Path

MOST_FILES = 25
folder = Path(sys.argv[1])
before, after = (json.loads((folder / f"{version}.json").read_text())["files"] for version in sys.argv[2:])
members = (folder / "members").open("rb")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def source(place):
    members.seek(place[0])
    return zlib.decompress(members.read(place[1]), -15).decode(errors="replace")


def keywords(function):
    return {each.arg for each in function.args.args + function.args.kwonlyargs} - {"self", "cls"}


def definitions(text):
    found = {}
    for node in ast.parse(text).body:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            found[node.name] = node
        for method in node.body if isinstance(node, ast.ClassDef) else []:
            if isinstance(method, FUNCTIONS):
                found[f"{node.name}.{method.name}"] = method
    return found


def removed(path):
    module = re.sub(r"(/__init__)?\.py$", "", path).replace("/", ".")
    if path not in after:
        stem = module.replace(".", "/")
        is_gone = not any(each.startswith((f"{stem}/", f"{stem}.")) for each in after)
        if is_gone and f"{stem.rpartition('/')[0]}/__init__.py" in after:
            yield f"module {module}"
        return
    text = source(after[path])
    old, new = definitions(source(before[path])), definitions(text)
    is_open = re.search(r"import \*|def __getattr__", text)
    for name, node in old.items():
        if re.search(r"(^|\.)_(?!_init__)", name):
            continue
        if name not in new and "." not in name and not is_open and not re.search(rf"\b{name}\b", text):
            yield f"name {module} {name}"
        now = new.get(name)
        if isinstance(node, FUNCTIONS) and isinstance(now, FUNCTIONS) and not (now.args.kwarg or now.decorator_list):
            yield from (f"keyword {name} {each}" for each in sorted(keywords(node) - keywords(now)))


warnings.simplefilter("ignore")
PUBLIC = re.compile(r"(?!.*/(_[^_]|tests?/|testing/|extern|vendor))[\w/]+\.py$")
changed = sorted(path for path, place in before.items() if PUBLIC.match(path) and after.get(path) != place)
random.seed(0)
entries = []
for path in random.sample(changed, min(MOST_FILES, len(changed))):
    try:
        entries += removed(path)
    except SyntaxError:
        continue
print(json.dumps(entries))
