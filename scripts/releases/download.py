"""Copies the Python source of each package's releases into a cache, through pip's own index client and settings.

Usage: download.py PACKAGES.json CACHE. A second run fetches only what is missing. Nothing that it fetches is run.
CACHE/NAME/members holds each distinct file once, deflated. CACHE/NAME/VERSION.json says where a release's files are.
"""

from __future__ import annotations

import io
import json
import re
import struct
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypedDict, cast
from urllib.parse import urljoin

from pip._internal.cli.req_command import IndexGroupCommand
from pip._internal.commands import create_command
from pip._internal.network.session import PipSession

FIRST_DAY = "2019-07"  # So that what was current at the start of 2020 is in.
GAP = 1 << 18  # Members this close are fetched in one request.
TAIL = 1 << 16
SOURCE = re.compile(r"\.pyi?$|/VERSIONS$")
EXTENSION = re.compile(r"\.(?:so|pyd)$")
METADATA = re.compile(r"[^/]+\.dist-info/METADATA$|PKG-INFO$")

Package = TypedDict(
    "Package",
    {"modules": list[str], "from": str, "only": list[str], "patchStep": int, "majorsOnly": bool},
    total=False,
)


@dataclass
class Archive:
    version: tuple[int, ...]
    url: str
    size: int
    day: str
    python: int = 0  # The newest minor version of Python 3 with a wheel, or 0 where any will do.

    @property
    def preference(self) -> tuple[bool, int]:
        # A few wheels are empty placeholders.
        return (not self.url.endswith(".whl") or self.size < 5000, self.size)


class Member(NamedTuple):
    path: str
    checksum: str
    deflated: bytes | None  # None where the cache has it, and for an extension module.


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))


def deflate(data: bytes) -> bytes:
    return zlib.compress(data, 1)[2:-4]


class RemoteFile(io.RawIOBase):
    """Enough of a file for zipfile to read the list of members."""

    def __init__(self, session: PipSession, archive: Archive) -> None:
        self.session, self.archive, self.at = session, archive, 0
        self.tail = self.fetch(max(0, archive.size - TAIL), archive.size)

    def fetch(self, start: int, end: int) -> bytes:
        headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
        with self.session.get(self.archive.url, headers=headers, stream=True) as response:
            response.raise_for_status()
            body: bytes = response.raw.read()
            return body if response.status_code == 206 else body[start:end]

    def seek(self, offset: int, whence: int = 0) -> int:
        self.at = offset + (0, self.at, self.archive.size)[whence]
        return self.at

    def read(self, size: int = -1) -> bytes:
        start, self.at = self.at, self.archive.size if size < 0 else self.at + size
        tail_start = self.archive.size - len(self.tail)
        if start < tail_start:
            return self.fetch(start, self.at)
        return self.tail[start - tail_start : self.at - tail_start]


def is_wanted(path: str, modules: list[str]) -> bool:
    if METADATA.match(path):
        return True
    is_inside = path.startswith(tuple(f"{module}/" for module in modules)) and "/tests/" not in path
    return is_inside and bool(SOURCE.search(path) or EXTENSION.search(path))


def wheel_members(remote: RemoteFile, modules: list[str], known: set[str]) -> Iterator[Member]:
    batches: list[list[zipfile.ZipInfo]] = []
    for info in sorted(zipfile.ZipFile(remote).infolist(), key=lambda info: info.header_offset):
        if not is_wanted(info.filename, modules):
            continue
        checksum = f"{info.CRC:x}-{info.file_size}"
        if checksum in known or EXTENSION.search(info.filename):
            yield Member(info.filename, checksum, None)
        elif batches and info.header_offset - batches[-1][-1].header_offset < GAP:
            batches[-1].append(info)
        else:
            batches.append([info])
    for batch in batches:
        start = batch[0].header_offset
        data = remote.fetch(start, min(remote.archive.size, batch[-1].header_offset + batch[-1].compress_size + 1024))
        for info in batch:
            header = info.header_offset - start
            body = header + 30 + sum(struct.unpack_from("<HH", data, header + 26))
            stored = data[body : body + info.compress_size]
            deflated = stored if info.compress_type == zipfile.ZIP_DEFLATED else deflate(stored)
            yield Member(info.filename, f"{info.CRC:x}-{info.file_size}", deflated)


def sdist_members(remote: RemoteFile, modules: list[str], known: set[str]) -> Iterator[Member]:
    with tarfile.open(fileobj=io.BytesIO(remote.fetch(0, remote.archive.size))) as tar:
        for info in tar:
            path = re.sub(r"^[^/]+/(?:src/|lib/)?", "", info.name)
            file = tar.extractfile(info) if info.isfile() and is_wanted(path, modules) else None
            if file:
                data = file.read()
                checksum = f"{zlib.crc32(data):x}-{len(data)}"
                yield Member(path, checksum, None if checksum in known else deflate(data))


def archives_of(session: PipSession, index: str, name: str) -> list[Archive]:
    """The smallest wheel of each final release, or else its source archive. The oldest comes first."""
    page = session.get(f"{index.rstrip('/')}/{name}/", headers={"Accept": "application/vnd.pypi.simple.v1+json"})
    page.raise_for_status()
    offered: dict[tuple[int, ...], list[Archive]] = {}
    for file in page.json()["files"]:
        found = re.search(r"^\D.*?-(\d+(?:\.\d+)*)(?:\.post\d+)?(?:-.*\.whl|\.tar\.gz)$", file["filename"])
        if not found or file.get("yanked") or re.search(r"-(?:cp27|py2)-", file["filename"]):
            continue
        archive = Archive(numbers(found[1]), urljoin(page.url, file["url"]), file["size"], file["upload-time"][:10])
        tag = re.search(r"-cp3(\d+)-(?!abi3)", file["filename"])
        archive.python = int(tag[1]) if tag else 0
        offered.setdefault(archive.version, []).append(archive)
    return [
        replace(min(archives, key=lambda each: each.preference), python=max(each.python for each in archives))
        for _, archives in sorted(offered.items())
    ]


def series_of(archives: list[Archive], package: Package) -> list[list[Archive]]:
    """The patches of each minor release, or every few patches where a package changes its names in those."""
    if "only" in package:
        return [[archive] for archive in archives if archive.version in map(numbers, package["only"])]
    series: dict[tuple[int, ...], list[Archive]] = {}
    for archive in archives:
        major, minor, patch = (*archive.version, 0, 0)[:3]
        key = (major,) if package.get("majorsOnly") else (major, minor, patch // package.get("patchStep", 10_000))
        if archive.version >= numbers(package.get("from", "0.1")):
            series.setdefault(key, []).append(archive)
    return [patches for patches in series.values() if patches[-1].day >= FIRST_DAY]


def download(session: PipSession, index: str, folder: Path, package: Package) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    places: dict[str, list[int]] = {}
    for listing in folder.glob("[0-9]*.json"):
        places.update(json.loads(listing.read_text())["added"])
    releases: list[dict[str, str | int]] = []
    for patches in series_of(archives_of(session, index, folder.name), package):
        first, archive = patches[0], patches[-1]
        version, series = (".".join(map(str, each.version)) for each in (archive, first))
        if not releases or numbers(str(releases[-1]["version"]))[:2] != first.version[:2]:
            # The first patch may have been withdrawn from the index.
            series = ".".join(map(str, (*first.version, 0)[:2]))
        releases.append({"version": version, "series": series, "day": first.day, "python": archive.python})
        listing = folder / f"{version}.json"
        if listing.exists():
            continue
        members = wheel_members if archive.url.endswith(".whl") else sdist_members
        files: dict[str, list[int] | None] = {}
        added: dict[str, list[int]] = {}
        with (folder / "members").open("ab") as store:
            for path, checksum, deflated in members(RemoteFile(session, archive), package["modules"], set(places)):
                if deflated is not None and checksum not in places:
                    places[checksum] = added[checksum] = [store.tell(), store.write(deflated)]
                files[path] = places.get(checksum)
        partial = listing.with_suffix(".partial")
        partial.write_text(json.dumps({"files": files, "added": added}))
        partial.replace(listing)
    (folder / "releases.json").write_text(json.dumps(releases))
    print(f"{folder.name}: {len(releases)} releases", flush=True)


def main(packages_file: str, cache: str) -> None:
    packages: dict[str, Package] = json.loads(Path(packages_file).read_text())
    pip = cast(IndexGroupCommand, create_command("index"))
    options, _ = pip.parse_args(["--no-cache-dir"])
    with pip.main_context(), ThreadPoolExecutor(4) as pool:
        session = pip.get_default_session(options)
        jobs = [
            pool.submit(download, session, options.index_url, Path(cache, name), package)
            for name, package in packages.items()
        ]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main(*sys.argv[1:])
