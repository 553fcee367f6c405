"""The server, the HTML files and --anonymize. web/tests has what needs a browser."""

import base64
import gzip
import http.client
import json
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from example_model import write_examples
from support import REPOSITORY, notes
from synthetic import complete_rows, dispatch, write_table, write_workload

EXAMPLES = REPOSITORY / "examples/workloads"
BEFORE = EXAMPLES / "synthetic-before"


class Server:
    def __init__(self, process):
        self.process = process
        url = urlsplit(process.stdout.readline().strip())
        self.port, self.token = url.port, url.query

    def get(self, target, host="localhost", method="GET"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, target, headers={"Host": host})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def ask(self, question):
        status, text = self.get(f"/api/{question}&{self.token}")
        assert status == 200
        return text


@contextmanager
def serving(ridge, *arguments):
    command = [ridge.binary, "analyze", "-q", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server(ridge):
    with serving(ridge, "-p", BEFORE, "--random-port") as running:
        yield running


def answers_in(page):
    packed = json.loads(re.search(r'id="answers">(.*?)</script>', page, re.S)[1])
    return {url: gzip.decompress(base64.b64decode(f"{a}==")).decode() for url, a in packed.items()}


@pytest.mark.parametrize("path", ["/", "/api/index"])
def test_token_is_needed(server, path):
    assert server.get(f"{path}?{server.token}")[0] == 200
    for query in ("", "?token=", f"?{server.token[:-1]}", f"?token={'0' * 32}"):
        status, text = server.get(path + query)
        assert status == 403
        assert "token" in text


def test_host_must_be_loopback(server):
    target = f"/api/index?{server.token}"
    for host in ("127.0.0.1:9000", "LocalHost:8050", "[::1]:8050", "[::1]"):
        assert server.get(target, host)[0] == 200
    for host in ("example.test", "localhost.example.test:8050", "127.0.0.1.example.test", ""):
        assert server.get(target, host)[0] == 403


def test_no_file_is_served(server):
    for path in ("/README.md", "/../README.md", f"/{BEFORE}/MI300X/sysinfo.csv"):
        assert server.get(f"{path}?{server.token}") == (404, "There is no such page.")
    assert server.get(f"/?{server.token}", method="DELETE")[0] == 405


def test_it_listens_only_on_loopback(server):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A"]
    assert [at for at in listening if at.endswith(f":{server.port:04X}")] == [
        f"0100007F:{server.port:04X}"
    ]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("kernels?workload=1", "no workload '1'"),
        ("kernels?workload=0&top=-1", "no top '-1'"),
        ("kernels?workload=0&gpu=x", "'x' is no GPU"),
        ("kernels?workload=0&gpu=5", "no dispatch ran on GPU 5"),
        ("tables?workload=0", "no entry ''"),
        ("tables?workload=0&entry=0.9", "leave no entry '0.9'"),
        ("tables?workload=0&entry=0&norm=x", "'x' is no normalisation"),
        ("sides?workload=0&baseline=0&before=0&after=9", "no kernel 9"),
        ("channels?workload=0&entry=0&only=99", "has no block"),
        ("other?", "no topic 'other'"),
    ],
)
def test_senseless_questions_get_a_reason(server, question, cause):
    assert cause in server.ask(question)


def test_export_is_the_command_lines_json(ridge, server):
    exported = server.ask("export?workload=0&dispatch=2-30&gpu=1&norm=per_cycle")
    flags = ("-d", "2-30", "--gpu-id", 1, "-n", "per_cycle")
    assert json.loads(exported) == ridge.json("-p", BEFORE, *flags)


def test_ranks_are_added_up_as_on_the_command_line(ridge, tmp_path):
    for rank in range(3):
        write_workload(tmp_path / str(rank), [dispatch(ns=10**5 * (rank + 1), SQ_WAVES=rank)])
    with serving(ridge, "-p", tmp_path, "--random-port") as server:
        assert json.loads(server.ask("export?workload=0")) == ridge.json("-p", tmp_path)


def test_port_is_chosen_and_not_shared(ridge):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with serving(ridge, "-p", BEFORE, "--gui", port) as first:
        assert first.port == port
        assert "--random-port" in ridge.fails(3, "analyze", "-p", BEFORE, "--gui", port)
        with serving(ridge, "--gui", "--random-port", "-p", BEFORE) as second:
            assert second.port != port
            assert second.token != first.token
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait(30) == -signal.SIGINT


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--gui", 70000], "--gui"),
        (["--gui", "-o", "x"], "excludes"),
        (["--random-port", "-k", "nothing"], "no kernel matches"),
        (["--output-format", "html", "-d", 999], "no dispatch"),
        (["--output-format", "workload", "-o", "x", "--anonymize"], "--anonymize"),
    ],
)
def test_wrong_usage_is_refused_at_once(ridge, tmp_path, arguments, cause):
    assert cause in ridge.fails(2, "analyze", "-p", BEFORE, *arguments, cwd=tmp_path)


def test_other_commands_load_no_http_library(ridge):
    assert not re.search(
        "httplib|libssl", subprocess.check_output(["ldd", ridge.binary], text=True)
    )


def test_file_holds_what_the_server_answers(ridge, server):
    answers = answers_in(ridge.ok("analyze", "-p", BEFORE, "--output-format", "html"))
    for url in ("kernels?gpu=1&workload=0", "tables?entry=5&norm=per_wave&workload=0"):
        assert answers[url] == server.ask(url)


def test_file_carries_the_notice_of_the_library_in_it(ridge):
    page = ridge.ok("analyze", "-p", BEFORE, "--output-format", "html")
    assert re.search(r"(?s)includes Preact.*Copyright \(c\).*Permission is hereby granted", page)


def test_roofline_page_goes_beside_the_output(ridge, tmp_path):
    result = ridge.run("analyze", "-p", BEFORE, "-R", "FP32", "-o", "out/a.txt", cwd=tmp_path)
    page = "out/roofline_synthetic-before_MI300X.html"
    assert page in result.stderr
    assert "Vector FP32" in answers_in((tmp_path / page).read_text())["roofline?workload=0"]


def test_unwritable_roofline_page_costs_no_result(ridge, tmp_path):
    (tmp_path / "roofline_synthetic-before_MI300X.html").mkdir()
    result = ridge.run("analyze", "-p", BEFORE, "-R", "FP32", cwd=tmp_path)
    assert (result.returncode, "Vector FP32" in result.stdout) == (0, True)
    assert "no interactive roofline" in result.stderr


@pytest.mark.parametrize("form", ["txt", "json", "csv", "svg", "html"])
def test_anonymize_leaves_nothing_private(ridge, tmp_path, form):
    folder = tmp_path / "private home" / "private-run"
    folders = ("/private/src", "/home/private/My Project", "/home/private" + "/deep" * 20)
    dispatches = [dispatch(f"k<(lambda at {f}/main.cpp:7:3)>", SQ_WAVES=4) for f in folders] * 2
    fields = {"hostname": "private-7", "command": "./app --private", "library": "/private/lib"}
    write_workload(folder, dispatches, workload_name="private", **fields)
    write_table(folder / "SQ_LEVEL_WAVES.csv", complete_rows(dispatches[:1]))
    (folder / "roofline.csv").write_text("spoilt\n")

    def output(*flags):
        result = ridge.run("analyze", "-p", folder, "--all", "--output-format", form, *flags)
        assert result.returncode == 0, result.stderr
        text = " ".join(answers_in(result.stdout).values()) if form == "html" else result.stdout
        return text + result.stderr

    assert "private" in output()
    assert "private" not in output("--anonymize")
    assert "roofline.csv" in output("--anonymize")


def test_anonymize_keeps_units_that_look_like_the_path(ridge, tmp_path):
    write_workload(tmp_path / "B", [dispatch("5 GB/s", SQ_WAVES=4)])
    (workload,) = ridge.json("-p", "B", "--anonymize", cwd=tmp_path)["workloads"]
    assert workload["kernels"][0]["name"] == "5 GB/s"


def test_anonymize_changes_no_number(ridge):
    plain, anonymous = ridge.workload(BEFORE), ridge.workload(BEFORE, "--anonymize")
    assert anonymous["kernels"] == plain["kernels"]
    assert anonymous["name"] == "workload 1"


def test_examples_follow_from_their_model_and_say_so(ridge, tmp_path):
    write_examples(ridge.binary, tmp_path)
    for name in ("synthetic-before", "synthetic-after"):
        example = ridge.workload(EXAMPLES / name, "--all")
        assert example["kernels"] == ridge.workload(tmp_path / name, "--all")["kernels"]
        assert list(notes(example)) == ["synthetic"]
