import pytest

import paraph
from paraph.evaluation.layouts import label_files


@pytest.mark.parametrize(
    ("genuine", "forged", "layout"),
    [
        ("Visual/GENUINE/SESSION2/007_2_10.sig", "Visual/FORGERY/007_f_3.sig", None),
        ("Dutch/Online Genuine/007_12.HWR", "Dutch/Online Forgeries/0119007_02.HWR", None),
        ("Offline Genuine/007_12.PNG", "Offline Forgeries/0119007_02.png", None),
        ("train/007/007_01.png", "train/007_forg/0119007_01.png", None),
        ("all/007/Real_1.png", "all/007/fake_1.png", "{writer}/{real|fake}_*.png"),
        ("007_by_007_1.csv", "007_by_012_1.csv", "{writer}_by_{signer}_*.csv"),
    ],
)
def test_a_path_gives_the_writer_and_the_kind(genuine, forged, layout):
    _, labels = label_files([genuine, forged, "README.txt"], layout)
    assert labels == {genuine: ("007", True), forged: ("007", False)}


def test_a_pattern_that_cannot_work_says_why():
    with pytest.raises(paraph.ArgumentError, match="to tell forgeries"):
        label_files(["a/1.png"], "{writer}/*.png")
    with pytest.raises(paraph.CorpusError, match=r"no file fits.*a/1\.png"):
        label_files(["a/1.png"], "{writer}/{g|f}*.png")
