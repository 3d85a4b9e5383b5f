"""A small world with a document, a spreadsheet and a web, and the replies of a model that plans."""

import json

FILES = {
    "leave.md": "# Leave policy\n\nStaff get 25 days of annual leave.\n\n# Van\n\nThe van carries 800 kg.\n",
    "companies.csv": "Company,Country,Q4 Revenue\n"
    "Acme,Spain,9100\nZenith Labs,Norway,4200\nOrbit,Norway,700\n",
}
PAGES = [
    {"path": "/acme", "title": "Acme deal", "text": "Acme bought the company Zenith Labs in March."},
    {"path": "/orbit", "title": "Orbit", "text": "The founder of Orbit is Vela Norrin."},
    {"path": "/diesel", "title": "Diesel", "text": "The diesel price today is 1.80 euros."},
    {
        "path": "/tower",
        "title": "Glass Tower",
        "text": f"{'It is a landmark. ' * 20}\n\nThe Glass Tower has 61 floors.",
    },
]
ACME = "What was the fourth-quarter revenue of the company that Acme bought?"
WHICH = "Which company Acme bought?"
REVENUE = """SELECT "Q4 Revenue" FROM companies WHERE Company = 'Zenith Labs'"""


def step(tool, **arguments):
    return json.dumps({"thought": f"Use {tool}.", "call": {"tool": tool, "arguments": arguments}})


def use(tool, name="", **arguments):
    return {"tool": tool, "arguments": arguments, "name": name}


def plan(*steps):
    return json.dumps({"steps": steps})


def called(answer):
    return [each.tool_name for each in answer.steps if each.tool_name]


def kinds(answer):
    return [each.kind for each in answer.citations]


def of_kind(kind, events):
    return [event for event in events if isinstance(event, kind)]
