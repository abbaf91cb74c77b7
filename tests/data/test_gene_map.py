import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.gene_map import map_genes, read_gene_map
from cgpfc_cli.errors import InputError
from tests.support import expression, invoke

X = pd.DataFrame(
    [[1, 5, 2, 7, 8, 3], [4, 6, np.nan, 7, 8, 9]], ["a", "b"], ["p1", "p2", "p3", "p4", "p5", "MYC"]
)


def read(tmp_path, text):
    (tmp_path / "map.csv").write_text(text)
    return read_gene_map(tmp_path / "map.csv")


@pytest.mark.parametrize(
    "text",
    [
        "probe,gene\np1,TP53\np2,XIST\np3,TP53\np4,A /// B\np5,---\n",
        "p1,TP53\np2,XIST\np3,TP53\np4,A\np4,B\np5,NA\n",
        "ID,Title,Gene Symbol\np1,t,TP53\np2,u,XIST\np3,v,TP53\np4,w,A;B\np5,x,\n",
    ],
)
def test_a_gene_takes_each_samples_highest_probe(tmp_path, text):
    mapped = map_genes(Dataset("d", X), read(tmp_path, text), known=["Xist"])
    assert mapped.X.to_dict("list") == {"TP53": [2, 4], "Xist": [5, 6], "MYC": [3, 9]}


def test_counts_are_summed():
    data = Dataset("d", X.fillna(0), is_counts=True)
    assert map_genes(data, {"p1": "TP53", "p3": "TP53"}).X.TP53.tolist() == [3, 4]


def test_a_map_of_other_probes_or_unclear_columns_is_refused(tmp_path):
    with pytest.raises(InputError, match="none of these features"):
        map_genes(Dataset("d", X), {"q1": "TP53"})
    with pytest.raises(InputError, match="two columns"):
        read(tmp_path, "ID,a,b\np1,x,y\np2,z,w\n")


def test_analyze_on_probes_gives_the_model_of_their_genes(tmp_path):
    genes, y = expression(n_samples=24, n_genes=20, effect=3)
    probes = pd.concat([(genes - 1).add_suffix("_x_at"), genes.add_suffix("_at")], axis=1)
    probes.join(y).to_csv(tmp_path / "probes.csv")
    genes.join(y).to_csv(tmp_path / "genes.csv")
    pd.Series({probe: probe.split("_")[0] for probe in probes}).to_csv(tmp_path / "map.csv")
    found = []
    for name, options in {"genes": [], "probes": ["--gene-map", tmp_path / "map.csv"]}.items():
        quickly = ["--seeds", 1, "--shuffles", 1, "--jobs", 1, "--out", tmp_path / name]
        invoke("analyze", tmp_path / f"{name}.csv", *options, *quickly)
        found.append(
            [(tmp_path / name / file).read_text() for file in ("predictions.csv", "genes.csv")]
        )
    assert found[0] == found[1]
    assert "GENE" in found[1][1]
    assert "The gene map turned 40 features into 20" in (tmp_path / "probes/report.md").read_text()
