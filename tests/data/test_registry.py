import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import yaml

from cgpfc_cli import InputError, load_dataset
from cgpfc_cli.data import benchmark, registry
from cgpfc_cli.errors import RunError
from cgpfc_cli.locations import bundled
from tests.data.examples import SAMPLES, assert_is_the_study

CONTENT = SAMPLES.to_csv().encode()
SPECTRA = {"Ill one/a.csv": b"M/Z,I\n1.5,10\n2.5,20\n", "Well/b.csv": b"M/Z,I\n1.5,30\n2.5,40\n"}


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A registry of two data sets, and the folder that a server on loopback serves them from."""
    served = tmp_path / "served"
    files = {"tiny.csv": CONTENT} | {f"spectra/{name}": data for name, data in SPECTRA.items()}
    for name, content in files.items():
        (served / name).parent.mkdir(parents=True, exist_ok=True)
        (served / name).write_bytes(content)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    url = f"http://127.0.0.1:{server.server_port}"
    common = {"title": "", "citation": "", "samples": 0, "features": 0, "classes": {}}
    entries = {
        "tiny": {"file": "tiny.csv", "sha256": sha256(CONTENT), "url": f"{url}/tiny.csv", **common},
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


@pytest.mark.parametrize("name", registry.benchmarks())
def test_benchmarks_are_as_registered(benchmark_data, name, tmp_path, monkeypatch):
    monkeypatch.setenv("CGPFC_CACHE", str(tmp_path))
    entry, found = registry.benchmarks()[name], benchmark_data(name).describe()
    assert (found["samples"], found["features"]) == (entry.samples, entry.features)
    assert (found["classes"], found["missing_cells"]) == (entry.classes, 0)


def test_ovarians_checksum_covers_its_list_of_files():
    listing = (bundled("datasets") / "ovarian.sha256").read_text().encode()
    assert sha256(listing) == registry.benchmarks()["ovarian"].sha256


def test_the_bundled_file_reads_as_any_other():
    assert load_dataset(bundled("datasets") / "srbct.csv.gz").X.equals(load_dataset("srbct").X)
