import numpy as np
import pytest

import paraph
from paraph.ink.channels import channels_of
from paraph.methods.kernel_fusion.metrics import METRICS, represent


@pytest.fixture(scope="module")
def against(signer):
    others = [paraph.SyntheticSigner(seed).genuine(0) for seed in range(20, 24)]
    return {"forgeries": [signer.forgery(n) for n in range(1, 4)], "others": others}


@pytest.mark.parametrize("given", [["forgeries"], ["others"], ["forgeries", "others"]])
@pytest.mark.parametrize("count", [1, 5])
def test_accepts_the_signer_and_rejects_others(signer, references, against, given, count):
    chosen = {name: against[name] for name in given}
    template = paraph.enroll(references[:count], method="kernel-fusion", **chosen)
    queries = [signer.genuine(9), signer.forgery(0), paraph.SyntheticSigner(99).genuine(0)]
    assert [template.verify(query).accepted for query in queries] == [True, False, False]


def test_one_forgery_is_enough_to_keep_strangers_out(signer, references):
    template = paraph.enroll(references, method="kernel-fusion", forgeries=[signer.forgery(0)])
    strangers = [paraph.SyntheticSigner(seed).forgery(0) for seed in range(50, 60)]
    assert not any(each.accepted for each in template.verdicts(strangers))
    assert template.verify(signer.genuine(9)).accepted


def test_table_1_has_six_subsets_of_seven_components_at_two_penalties(references):
    parts = represent(references[0], channels_of(references[0])).parts
    widths = [sum(parts[part].shape[1] for part in metric.parts) for metric in METRICS.values()]
    assert widths == [2, 2, 2, 2, 1, 1, 4, 4, 5, 5, 7, 7, 0]
    assert [metric.penalty for metric in METRICS.values()][:12] == [10, 20] * 6


def test_the_template_tells_which_kernels_it_kept(references, against):
    def weights(selectivity):
        method = paraph.KernelFusion(selectivity=selectivity)
        return paraph.enroll(references, method=method, **against).weights

    assert weights(0) == dict.fromkeys(METRICS, 1)
    assert len(weights(1)) == 1


@pytest.mark.parametrize(
    ("lacking", "numbers"),
    [
        ({"azimuth": None}, [1, 2, 5, 6, 7, 8, 13]),
        ({"azimuth": None, "pressure": None, "t": None}, [1, 2, 13]),
    ],
)
def test_kernels_need_their_channels_on_both_sides(
    signer, references, against, changed, lacking, numbers
):
    poor = [changed(reference, **lacking) for reference in references]
    template = paraph.enroll(poor, method="kernel-fusion", **against)
    assert list(template.weights) == [f"K{number}" for number in numbers]
    rich = paraph.enroll(references, method="kernel-fusion", **against)
    assert rich.verify(changed(signer.genuine(9), **lacking)) == template.verify(signer.genuine(9))


def test_units_count_only_on_a_shared_device(signer, references, against, changed):
    template, query = (
        paraph.enroll(references, method="kernel-fusion", **against),
        signer.genuine(9),
    )
    larger = {"x": query.x * 9 + 40, "y": query.y * 9, "pressure": query.pressure * 9}
    plain, scaled = template.scores([changed(query, device="pad", **more) for more in ({}, larger)])
    assert plain == pytest.approx(scaled, abs=1e-3)
    assert template.verify(changed(query, **larger)).score < template.verify(query).score - 0.2


def test_a_repeated_reference_does_no_harm(signer, references, against):
    template = paraph.enroll(references[:1] * 3, method="kernel-fusion", **against)
    assert np.sign(template.scores([signer.genuine(9), signer.forgery(0)])).tolist() == [1, -1]


def test_says_what_it_needs(references):
    with pytest.raises(paraph.EnrolmentError, match=r"`forgeries`.*`others`"):
        paraph.enroll(references, method="kernel-fusion")
    with pytest.raises(paraph.EnrolmentError, match="forgery 1: a dot"):
        paraph.enroll(references, method="kernel-fusion", forgeries=[paraph.Trajectory([1], [1])])
    with pytest.raises(paraph.EnrolmentError, match="also among"):
        paraph.enroll(references, method="kernel-fusion", others=references[:1])
    for setting in ({"selectivity": 2}, {"c": 0}):
        with pytest.raises(paraph.ArgumentError, match="must be"):
            paraph.KernelFusion(**setting)
