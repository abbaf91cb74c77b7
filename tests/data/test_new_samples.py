import pytest

from cgpfc_cli.data.loading import load_samples
from tests.data.examples import X, noted

KNOWN = list(X.columns)
REPEATS = ["A1 (1 of 2)", "B1", "C1", "A1 (2 of 2)"]


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("frame", [X, X[:1], X[["TP53"]], X.iloc[:1, :1], X.iloc[:, ::-1]])
def test_known_names_settle_the_orientation(write, frame, transposed):
    data = load_samples(write((frame.T if transposed else frame).to_csv()), KNOWN)
    assert data.X.equals(frame)
    assert data.y is None


@pytest.mark.parametrize(
    ("content", "known"),
    [
        ("TP53\n1.5\n", ["TP53"]),
        ("TP53,age\n1.5,60\n", ["TP53", "age"]),
        ("7157,672\n1.5,60\n", ["7157", "672"]),
        ("TP53\t1.5\nMYC\t60\n", ["TP53", "MYC"]),
        ("probe,symbol,new\n1_at,TP53,1.5\n2_at,MYC,60\n", ["TP53", "MYC"]),
        ("gene,new\n2-Sep,1.5\nHLA.DRA,60\n", ["SEPTIN2", "HLA-DRA"]),
    ],
)
def test_one_sample_of_few_genes(write, content, known):
    assert load_samples(write(content), known).X[known].to_numpy().tolist() == [
        [1.5, 60][: len(known)]
    ]


def test_samples_without_a_class_are_kept(write):
    data = load_samples(write(X.assign(diagnosis=["", "x", "x", "y"]).to_csv()), KNOWN)
    assert data.X.equals(X)


def test_repeats_match_only_in_the_order_of_training(write):
    same = load_samples(write("gene,s\nA1,1\nB1,2\nC1,3\nA1,4\n"), REPEATS)
    assert same.X.loc["s", REPEATS].tolist() == [1, 2, 3, 4]
    assert noted(same, "by their order")

    reordered = load_samples(write("gene,s\nA1,4\nC1,3\nB1,2\nA1,1\n"), REPEATS)
    assert set(reordered.X) & set(REPEATS) == {"B1", "C1"}
    assert noted(reordered, "cannot be told apart")


def test_another_number_of_repeats_matches_none(write):
    assert set(load_samples(write("gene,s\nA1,1\nB1,2\n"), REPEATS).X) & set(REPEATS) == {"B1"}
    assert "B1" not in load_samples(write("gene,s\nB1,1\nB1,2\nC1,3\n"), REPEATS).X


def test_a_similar_name_is_not_taken_from_another_gene(write):
    assert "CD4+" not in load_samples(write("gene,s\nCD4-,1\nB1,2\n"), ["CD4+", "B1"]).X


@pytest.mark.parametrize("frame", [X, X.T])
def test_features_without_names_go_by_their_number(write, frame):
    path = write(frame.fillna(0.5).to_csv(header=False, index=False))
    assert load_samples(path, ["feature1", "feature2", "feature3"]).X.shape == X.shape
