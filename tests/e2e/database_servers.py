"""Real database servers on loopback, each in a folder of its own."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2
import psycopg2.extras
import pymongo
import pytest
from support import REPOSITORY

GRAFANA = REPOSITORY / "integrations/grafana"
EXAMPLES = REPOSITORY / "examples/workloads"
HOSTILE_NAMES = [
    "k'); drop table ridge.imports; --",
    'k<"a", b>($__timeFilter(x), ${team}, \\N, \\.)',
    'k\x1b[2J<script>{"$gt": 1}\tπ',
]

PASSWORD = "s3cret/@:%?'word"
# Whatever the developer has set must not lead a test to another server.
for name in list(os.environ):
    if name.startswith(("PG", "RIDGE_DATABASE")):
        del os.environ[name]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


@contextmanager
def serving(command, port, stop_signal, **options):
    def answers():
        assert server.poll() is None, f"{command[0]} ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as server:
        try:
            wait_until(answers)
            yield
        finally:
            server.send_signal(stop_signal)


class Database:
    """Runs `ridge database` on one store."""

    def __init__(self, ridge, *address):
        self.ridge = ridge
        self.address = address
        self.env = {"RIDGE_DATABASE_PASSWORD": PASSWORD}

    def ok(self, *arguments, **options):
        return self.ridge.ok("database", *self.address, *arguments, env=self.env, **options)

    def fails(self, status, *arguments, **options):
        words = ("database", *self.address, *arguments)
        return self.ridge.fails(status, *words, env=self.env, **options)

    def add(self, workload, *arguments):
        return self.ok("--import", "-w", workload, *arguments)

    def start(self, *arguments):
        words = (self.ridge.binary, "database", *self.address, *arguments)
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(list(map(str, words)), env={**os.environ, **self.env}, **streams)

    def start_adding(self, workload, *arguments):
        return self.start("-i", "-w", workload, *arguments)

    def add_at_once(self, argument_lists):
        """What each import printed."""
        imports = [self.start_adding(*arguments) for arguments in argument_lists]
        outputs = [one.communicate(timeout=120)[0] for one in imports]
        assert [one.returncode for one in imports] == [0] * len(imports), outputs
        return outputs

    def imports(self, *arguments):
        return json.loads(self.ok("--list", "--output-format", "json", *arguments))["imports"]


class PostgresDatabase(Database):
    def __init__(self, ridge, port):
        super().__init__(ridge, f"postgresql://ridge@127.0.0.1:{port}/ridge")
        self.port = port

    def connect(self, user="ridge"):
        where = {"host": "127.0.0.1", "port": self.port, "dbname": "ridge"}
        return psycopg2.connect(user=user, password=PASSWORD, **where)

    def sql(self, statement, user="ridge"):
        with closing(self.connect(user)) as connection:
            connection.autocommit = True
            return rows_of(connection, statement)

    def empty(self):
        self.sql("drop schema if exists ridge cascade")


def rows_of(connection, statement):
    with connection.cursor(cursor_factory=psycopg2.extras.RealDictCursor) as cursor:
        cursor.execute(statement)
        return [dict(row) for row in cursor] if cursor.description else []


def postgres_programs():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not found:
        pytest.skip("PostgreSQL is absent")
    return Path(found).resolve().parent


@contextmanager
def postgres_server(ridge):
    """Gives the database "ridge", set up as the compose file does it."""
    programs = postgres_programs()
    port = free_port()
    # PostgreSQL refuses to run as root, and other users cannot enter pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "stderr": subprocess.DEVNULL}
        Path(folder, "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            options["user"] = "nobody"
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, "nobody")
        setup = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        subprocess.run(
            [programs / "initdb", *setup.split()], stdout=subprocess.DEVNULL, check=True, **options
        )
        command = [
            programs / "postgres",
            "-D",
            "data",
            "-F",
            "-k",
            "",
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
        ]
        with serving(command, port, signal.SIGQUIT, **options):
            address = ["-h", "127.0.0.1", "-p", str(port), "-U", "postgres"]
            wait_until(lambda: subprocess.call([programs / "pg_isready", "-q", *address]) == 0)
            names = ("PGPASSWORD", "RIDGE_DATABASE_PASSWORD", "GRAFANA_DATABASE_PASSWORD")
            subprocess.run(
                [programs / "psql", "-qX", *address, "-f", GRAFANA / "roles.sql"],
                env={**os.environ, **dict.fromkeys(names, PASSWORD)},
                check=True,
            )
            yield PostgresDatabase(ridge, port)


class MongoDatabase(Database):
    def __init__(self, ridge, port):
        super().__init__(ridge, "-H", "127.0.0.1", "-P", port, "-u", "ridge")
        self.port = port
        self.client = pymongo.MongoClient("127.0.0.1", port, username="ridge", password=PASSWORD)


@contextmanager
def mongo_server(ridge, folder):
    program = REPOSITORY / "build/conda/mongodb/bin/mongod"
    if not program.exists():
        pytest.skip("MongoDB is absent: make test needs micromamba or conda to install it")
    port = free_port()
    flags = f"--auth --bind_ip 127.0.0.1 --port {port} --nounixsocket --wiredTigerCacheSizeGB 0.25"
    with serving([program, "--dbpath", folder, *flags.split()], port, signal.SIGKILL):
        with pymongo.MongoClient("127.0.0.1", port) as first:
            first.admin.command("createUser", "ridge", pwd=PASSWORD, roles=["root"])
        database = MongoDatabase(ridge, port)
        with database.client:
            yield database
