"""Checks replies against docs/openapi.json. Run it with Debian's Python, which has jsonschema.

Reads a JSON list of {endpoint, status, type, body} from stdin, and prints what does not fit.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema

DOCUMENT = json.loads((Path(__file__).parents[2] / "docs/openapi.json").read_text())
RESOLVER = jsonschema.RefResolver.from_schema(DOCUMENT)


def faults(reply: dict[str, Any]) -> Iterator[str]:
    responses = DOCUMENT["paths"][reply["endpoint"]]["get"]["responses"]
    response = responses.get(str(reply["status"]), responses["default"])
    if "$ref" in response:
        response = RESOLVER.resolve(response["$ref"])[1]
    if reply["type"] not in response["content"]:
        yield f"status {reply['status']} does not come as {reply['type']}"
        return
    schema = response["content"][reply["type"]].get("schema", {})
    body = json.loads(reply["body"]) if reply["type"] == "application/json" else reply["body"]
    for error in jsonschema.Draft202012Validator(schema, resolver=RESOLVER).iter_errors(body):
        yield error.message


for named in DOCUMENT["components"]["schemas"].values():
    jsonschema.Draft202012Validator.check_schema(named)
for each in json.load(sys.stdin):
    for fault in faults(each):
        print(f"{each['endpoint']}: {fault}")
