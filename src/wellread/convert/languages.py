"""Which language a source file is in, by the name that Markdown fences use for it."""

import re
from pathlib import PurePosixPath

_SUFFIXES = {
    "bash": "sh bash zsh ksh",
    "batch": "bat cmd",
    "c": "c h",
    "clojure": "clj cljs cljc",
    "cmake": "cmake",
    "cpp": "cc cpp cxx hh hpp hxx cu ino",
    "csharp": "cs",
    "css": "css",
    "dart": "dart",
    "diff": "diff patch",
    "dockerfile": "dockerfile",
    "elixir": "ex exs",
    "erlang": "erl hrl",
    "fortran": "f90 f95",
    "go": "go",
    "graphql": "graphql gql",
    "groovy": "groovy gradle",
    "haskell": "hs",
    "hcl": "tf hcl",
    "ini": "ini cfg conf properties",
    "java": "java",
    "javascript": "js mjs cjs jsx",
    "json": "json jsonc json5",
    "julia": "jl",
    "kotlin": "kt kts",
    "latex": "tex",
    "lua": "lua",
    "make": "mk mak",
    "objectivec": "m mm",
    "ocaml": "ml mli",
    "perl": "pl pm",
    "php": "php",
    "powershell": "ps1 psm1",
    "protobuf": "proto",
    "python": "py pyi pyw",
    "r": "r",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "scala": "scala sbt",
    "scss": "scss sass less",
    "sql": "sql",
    "svelte": "svelte",
    "swift": "swift",
    "toml": "toml",
    "typescript": "ts tsx mts cts",
    "vue": "vue",
    "xml": "xml xsd xsl xslt plist csproj rss atom",
    "yaml": "yaml yml",
    "zig": "zig",
}
_BY_SUFFIX = {f".{suffix}": name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_NAME = {
    "cmakelists.txt": "cmake",
    "containerfile": "dockerfile",
    "dockerfile": "dockerfile",
    "gemfile": "ruby",
    "gnumakefile": "make",
    "jenkinsfile": "groovy",
    "justfile": "make",
    "makefile": "make",
    "rakefile": "ruby",
    "vagrantfile": "ruby",
}
_INTERPRETER = re.compile(rb"#![^\n]*?\b(python|node|ruby|perl|php|lua|(?:ba|z|k|da)?sh)[\d.]*\b")


def language_of(name: str, content: bytes = b"") -> str | None:
    """By the file's name, or failing that by its `#!` line."""
    name = name.lower()
    if named := _BY_NAME.get(name) or _BY_SUFFIX.get(PurePosixPath(name).suffix):
        return named
    if line := _INTERPRETER.match(content[:200]):
        interpreter = line[1].decode()
        return "bash" if interpreter.endswith("sh") else {"node": "javascript"}.get(interpreter, interpreter)
    return _BY_NAME.get(name.partition(".")[0])
