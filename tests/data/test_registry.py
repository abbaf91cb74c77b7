import hashlib
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import urllib3
import yaml

from cgpfc_cli import InputError, load_dataset
from cgpfc_cli.data import benchmark, registry
from cgpfc_cli.errors import RunError
from cgpfc_cli.locations import bundled
from tests.data.examples import SAMPLES, assert_is_the_study

CONTENT = SAMPLES.to_csv().encode()
SPECTRA = {"Ill one/a.csv": b"M/Z,I\n1.5,10\n2.5,20\n", "Well/b.csv": b"M/Z,I\n1.5,30\n2.5,40\n"}
COHORT = b"gene,s1,s2,s3,s4\nTP53,1.5,2.5,3.5,4.5\nMYC,5.5,6.5,7.5,8.5\n"
SHEET = b"sample,state,visit\ns4,a,later\ns3,c,first\ns2,b,first\ns1,a,first\n"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class BusyHandler(SimpleHTTPRequestHandler):
    """Answers with each line "status [Retry-After]" of the file `busy`, before it serves."""

    def do_GET(self):
        busy = Path(self.directory, "busy")
        if not busy.exists() or not (answers := busy.read_text().splitlines()):
            return super().do_GET()
        busy.write_text("\n".join(answers[1:]))
        status, *seconds = answers[0].split()
        self.send_response(int(status))
        for wait in seconds:
            self.send_header("Retry-After", wait)
        self.end_headers()


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(urllib3.util.retry.time, "sleep", seconds.append)
    return seconds


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A registry of three data sets, and the folder that a server on loopback serves them from."""
    served = tmp_path / "served"
    files = {"tiny.csv": CONTENT, "cohort.csv": COHORT, "sheet.csv": SHEET}
    files |= {f"spectra/{name}": data for name, data in SPECTRA.items()}
    for name, content in files.items():
        (served / name).parent.mkdir(parents=True, exist_ok=True)
        (served / name).write_bytes(content)
    server = HTTPServer(("127.0.0.1", 0), partial(BusyHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    url = f"http://127.0.0.1:{server.server_port}"
    common = {"title": "", "citation": "", "samples": 0, "features": 0, "classes": {}}
    tiny, cohort, sheet = (
        {"file": name, "sha256": sha256(files[name]), "url": f"{url}/{name}"}
        for name in ("tiny.csv", "cohort.csv", "sheet.csv")
    )
    choice = {"read": {"label": "state"}, "only": {"visit": "first"}}
    entries = {
        "tiny": tiny | common,
        "cohort": cohort | common | choice | {"labels": sheet, "codes": {"a": "ill", "b": "well"}},
        "spectra": {"file": "spectra", "sha256": "", "url": f"{url}/spectra/", **common},
    }
    (tmp_path / "registry.yaml").write_text(yaml.safe_dump(entries))
    listing = "".join(f"{sha256(data)}  {name}\n" for name, data in SPECTRA.items())
    (tmp_path / "spectra.sha256").write_text(listing)
    monkeypatch.setattr(registry, "bundled", lambda folder: tmp_path)
    monkeypatch.setenv("CGPFC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CGPFC_MIRROR", raising=False)
    registry.benchmarks.cache_clear()
    yield served
    registry.benchmarks.cache_clear()
    server.shutdown()
    server.server_close()


def test_a_download_is_cached(host):
    assert registry.status("tiny") == "not downloaded"
    assert_is_the_study(load_dataset("tiny"))
    (host / "tiny.csv").unlink()
    assert registry.status("tiny") == "cached"
    assert_is_the_study(load_dataset("tiny"))


def test_a_folder_of_files_resumes(host):
    (host / "spectra/Well").rename(host / "away")
    with pytest.raises(RunError, match=r"could not download.*404.*CGPFC_MIRROR"):
        registry.fetch("spectra")
    (host / "away").rename(host / "spectra/Well")
    (host / "spectra/Ill one/a.csv").unlink()
    data = load_dataset("spectra")
    assert data.X.to_dict("list") == {"mz1.5": [10, 30], "mz2.5": [20, 40]}
    assert data.y.to_dict() == {"a": "Ill one", "b": "Well"}


def test_a_busy_server_is_asked_again_when_it_says(host, waits):
    (host / "busy").write_text("429 37\n502\n503 11\n520")
    assert_is_the_study(load_dataset("tiny"))
    assert waits == [37, 2, 11, 8]


@pytest.mark.parametrize(("status", "attempts"), [(503, 6), (403, 1)])
def test_retries_end(host, waits, status, attempts):
    (host / "busy").write_text(f"{status}\n" * 9)
    with pytest.raises(RunError, match=f"could not download.*{status}"):
        registry.fetch("tiny")
    assert len((host / "busy").read_text().split()) == 9 - attempts


@pytest.mark.skipif(os.name == "nt", reason="needs file modes")
def test_cached_files_have_the_usual_mode(host):
    load_dataset("tiny")
    cached = [path for path in (host.parent / "cache").rglob("*") if path.is_file()]
    assert [path.stat().st_mode for path in cached] == [(host / "tiny.csv").stat().st_mode] * 2


def test_an_unreadable_file_is_not_called_altered(host, monkeypatch):
    def refuse(*_):  # a mode would not stop root
        raise PermissionError

    registry.fetch("tiny")
    monkeypatch.setattr(Path, "open", refuse)
    assert registry.status("tiny") == "unreadable"
    with pytest.raises(InputError, match=r"tiny\.csv cannot be read"):
        registry.fetch("tiny")


def test_a_cohort_takes_its_classes_from_a_sheet_and_keeps_the_samples_asked_for(host):
    assert registry.status("cohort") == "not downloaded"
    data = load_dataset("cohort")
    assert data.y.to_dict() == {"s1": "ill", "s2": "well"}
    assert data.X.to_dict("list") == {"TP53": [1.5, 2.5], "MYC": [5.5, 6.5]}


def test_a_partial_download_is_not_kept(host):
    (host / "tiny.csv").write_bytes(CONTENT[:-9])
    with pytest.raises(RunError, match="partial or altered"):
        load_dataset("tiny")
    assert registry.status("tiny") == "not downloaded"


def test_an_altered_file_is_refused_even_once_parsed(host):
    load_dataset("tiny")
    registry.fetch("tiny")[0].write_bytes(CONTENT.replace(b"1.5", b"1.6"))
    assert registry.status("tiny") == "altered"
    with pytest.raises(InputError, match=r"tiny\.csv is partial or altered.*Delete it"):
        load_dataset("tiny")


def test_a_mirror_is_only_read_and_needs_no_cache(host, monkeypatch):
    monkeypatch.setenv("CGPFC_MIRROR", str(host))
    monkeypatch.setenv("CGPFC_CACHE", str(host / "tiny.csv" / "cannot exist"))
    before = sorted(host.rglob("*"))
    assert registry.status("tiny") == "mirror"
    assert_is_the_study(load_dataset("tiny"))
    assert sorted(host.rglob("*")) == before
    (host / "tiny.csv").unlink()
    assert registry.status("tiny") == "not in mirror"
    with pytest.raises(InputError, match=r"is missing.*unset CGPFC_MIRROR"):
        load_dataset("tiny")


def test_parsed_arrays_are_reused_and_remade_if_cut_off(host, monkeypatch):
    load_dataset("tiny")
    (parsed,) = (host.parent / "cache/parsed").iterdir()
    parsed.write_bytes(parsed.read_bytes()[:-40])
    assert_is_the_study(load_dataset("tiny"))
    monkeypatch.delattr(benchmark, "read_table")
    assert_is_the_study(load_dataset("tiny"))


def test_an_edit_to_the_readers_replaces_the_parsed_arrays(host, monkeypatch):
    load_dataset("tiny")
    (before,) = (host.parent / "cache/parsed").iterdir()
    monkeypatch.setattr(benchmark, "module_digest", lambda module: "edited")
    load_dataset("tiny")
    (after,) = (host.parent / "cache/parsed").iterdir()
    assert after != before


# Parsing takes seconds, so one cohort stands for those of its task.
@pytest.mark.parametrize(
    "name", {e.task or n: n for n, e in reversed(registry.benchmarks().items())}.values()
)
def test_benchmarks_are_as_registered(benchmark_data, name):
    entry, found = registry.benchmarks()[name], benchmark_data(name).describe()
    assert (found["samples"], found["features"]) == (entry.samples, entry.features)
    assert found["classes"] == entry.classes
    assert entry.task or found["missing_cells"] == 0


def test_ovarians_checksum_covers_its_list_of_files():
    listing = (bundled("datasets") / "ovarian.sha256").read_text().encode()
    assert sha256(listing) == registry.benchmarks()["ovarian"].sha256


def test_the_bundled_file_reads_as_any_other():
    assert load_dataset(bundled("datasets") / "srbct.csv.gz").X.equals(load_dataset("srbct").X)
