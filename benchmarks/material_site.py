"""Build a MkDocs Material site from a folder of Markdown, to crawl and to measure conversion on.

pip install mkdocs-material    # in an environment of its own
python benchmarks/material_site.py DOCS_FOLDER SITE_FOLDER
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

# What a typical Material site turns on. Web fonts are off, so that no page asks another host for anything.
SETTINGS = {
    "site_name": "Example Docs",
    "repo_url": "https://git.example/docs",
    "edit_uri": "edit/main/docs/",
    "copyright": "Copyright the authors of these pages",
    "theme": {
        "name": "material",
        "font": False,
        "features": [
            "content.action.edit",
            "content.code.annotate",
            "content.code.copy",
            "navigation.footer",
            "navigation.path",
            "navigation.tabs",
            "navigation.top",
        ],
    },
    "markdown_extensions": [
        "admonition",
        "attr_list",
        "def_list",
        "footnotes",
        "md_in_html",
        "tables",
        "pymdownx.details",
        "pymdownx.superfences",
        {"pymdownx.highlight": {"linenums": True, "line_spans": "__span", "pygments_lang_class": True}},
        {"pymdownx.tabbed": {"alternate_style": True}},
        {"toc": {"permalink": True}},
    ],
}


def build(docs: Path, site: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "mkdocs.yml"  # JSON is YAML
        config.write_text(json.dumps(SETTINGS | {"docs_dir": str(docs), "site_dir": str(site)}))
        command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--config-file", str(config)]
        return subprocess.run(command, check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("docs", type=Path, help="a folder of Markdown files")
    parser.add_argument("site", type=Path, help="where to write the site; its contents are replaced")
    arguments = parser.parse_args()
    return build(arguments.docs.resolve(), arguments.site.resolve())


if __name__ == "__main__":
    sys.exit(main())
