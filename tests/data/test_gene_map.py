import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.gene_map import map_genes, read_gene_map
from cgpfc_cli.errors import InputError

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
