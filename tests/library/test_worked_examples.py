"""Published scripts with their published results."""

import json
import re

import numpy as np

from tests.support import Bench

OTHER_NETWORK_TYPES = re.compile(r"\bnewff\(")


def test_every_single_layer_case(shared, tmp_path):
    cases = json.loads((shared / "cases" / "worked-examples.json").read_text(encoding="utf-8"))
    linear = [case for case in cases if not OTHER_NETWORK_TYPES.search(case["script"])]
    assert len(linear) >= 20
    for case in linear:
        bench = Bench(tmp_path)
        bench.ok(case["script"])
        for name, expected in case["expect"].items():
            found = np.atleast_2d(bench[name])
            np.testing.assert_allclose(
                found, np.atleast_2d(expected), rtol=0, atol=case["tol"], err_msg=case["name"]
            )
