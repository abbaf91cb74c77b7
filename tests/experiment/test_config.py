import pytest

from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.config_file import built_in_configs, config_text, load_config
from tests.support import invoke

BASE = "datasets: [srbct]\nmethods: [cgpfc]\n"
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{before}'] * 9)}]\n"
    for before, name in zip("abcdefgh", "bcdefghi", strict=True)
)


def method(settings):
    return f"datasets: [srbct]\nmethods:\n  - {{name: cgpfc, settings: {settings}}}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BASE + "seed: 3", "Unknown key 'seed'. Did you mean 'seeds'?"),
        (BASE + "seeds: many", "seeds: Input should be a valid integer"),
        (BASE + "seeds: yes", "seeds cannot be true or false"),
        (BASE + "seeds: 0", "seeds: Input should be greater than or equal to 1"),
        (BASE + "seeds: 1\nseeds: 2", "line 4: the key 'seeds' appears twice"),
        (BASE + "protocol: {fold: 3}", "protocol: Unknown key 'fold'. Did you mean 'folds'?"),
        (BASE + "protocol: hold-out", "Did you mean 'holdout'?"),
        (BASE + "classifiers: [k-nn]", "classifiers[0].classifier: Unknown classifier 'k-nn'"),
        (BASE + "classifiers: knn", "classifiers: Expected a list"),
        (BASE + "name: ../x", "name: It names the output folder"),
        (BASE + "report: {reference: gpfc}", "Did you mean 'cgpfc'?"),
        ("datasets: [colom]\nmethods: [cgpfc]", "Did you mean 'colon'?"),
        ("datasets: [none.csv]\nmethods: [cgpfc]", "There is no file"),
        ("datasets: [srbct]\nmethods: [cgfpc]", "Did you mean 'cgpfc'?"),
        ("datasets: [srbct]\nmethods: [sfs, sfs]", "methods lists 'sfs' twice"),
        ("datasets: [srbct]", "methods: This key is required"),
        (method("{generation: 5}"), "methods[0].settings: Unknown key 'generation'. Did you"),
        (method("{threshold: 2}"), "methods[0].settings.threshold: Input should be less"),
        (method("{fitness: logit}"), "Did you mean 'logistic'?"),
        (method("{random_state: 1}"), "follows from the experiment's seeds"),
        ("datasets: [srbct\n", "line 2"),
        ("datasets:\n\t- srbct", "Indent with spaces"),
        ("", "is not a config"),
        ("a: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        pytest.param("a: " + "[" * 5000, "may nest 20 levels", id="deep"),
        pytest.param(BOMB, "100,000 values", id="aliases"),
        pytest.param("#" * 2_000_000, "larger than a config may be", id="large"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, text, expected):
    path = tmp_path / "mine.yaml"
    path.write_text(text)
    result = invoke("run", path, "--out", tmp_path / "out", status=2)
    assert str(path) in result.stderr
    assert expected in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_config_as_people_type_it_equals_a_clean_one(tmp_path):
    path = tmp_path / "c.yaml"
    path.write_text(BASE)
    clean = load_config(path)
    path.write_text("description:\r\ndatasets:\xa0[SRBCT]\r\nmethods: [CGPFC]\r\n", "utf-16")
    assert load_config(path) == clean


def test_numbers_that_yaml_takes_for_text_are_numbers(tmp_path):
    (tmp_path / "c.yaml").write_text(method("{ridge: 1e-3}"))
    assert load_config(tmp_path / "c.yaml").methods[0].settings["ridge"] == 0.001


@pytest.mark.parametrize("name", built_in_configs())
def test_a_resolved_config_reads_back_the_same(tmp_path, name):
    config = load_config(name)
    (tmp_path / "config.yaml").write_text(config_text(config))
    assert config_text(load_config(tmp_path / "config.yaml")) == config_text(config)


def test_filters_keep_only_pairs_that_the_config_has(tmp_path):
    (tmp_path / "c.yaml").write_text(
        "datasets: [colon, ovarian]\n"
        "methods: [full, {name: cgpfc, grid: {threshold: [0.5, 0.7]}, datasets: [colon]}]"
    )
    config = load_config(tmp_path / "c.yaml")
    narrow = config.narrowed(2, ["colon", "ovarian"], ["cgpfc threshold=0.5"])
    assert narrow.coverage() == {("colon", "cgpfc threshold=0.5"): range(2)}
    with pytest.raises(InputError, match="None of these methods"):
        config.narrowed(None, ["ovarian"], ["cgpfc threshold=0.5"])
    with pytest.raises(InputError, match="Did you mean 'colon'"):
        config.narrowed(None, ["Colon"])
