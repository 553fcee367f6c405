"""Checks the program's JSON against the schema that it prints."""

import functools
import json
import subprocess

import fastjsonschema


def refuse_constant(name):
    raise AssertionError(f"{name} in the JSON")


class Schema:
    def __init__(self, binary, part="schema"):
        self.schema = json.loads(subprocess.check_output([binary, "reference", part]))
        self.definitions = self.schema["definitions"]
        # Compiling takes longer than most tests, so only the documents that occur are compiled.
        self.validator = functools.cache(self.compile)

    def compile(self, name):
        return fastjsonschema.compile(self.definitions[name] | {"definitions": self.definitions})

    def check(self, document):
        """Raises a JsonSchemaException that names the fault against the most similar document."""
        names = [choice["$ref"].rpartition("/")[2] for choice in self.schema["anyOf"]]
        name = min(
            names, key=lambda one: len(document.keys() ^ self.definitions[one]["properties"])
        )
        self.validator(name)(document)

    def load(self, text):
        document = json.loads(text, parse_constant=refuse_constant)
        self.check(document)
        return document
