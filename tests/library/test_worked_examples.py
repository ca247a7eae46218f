"""Published scripts with their published results."""

import json

import numpy as np

from tests.support import Bench


def test_every_case(shared, tmp_path):
    cases = json.loads((shared / "cases" / "worked-examples.json").read_text(encoding="utf-8"))
    assert len(cases) >= 20
    for case in cases:
        bench = Bench(tmp_path)
        bench.ok(case["script"])
        for name, expected in case["expect"].items():
            found = np.atleast_2d(bench[name])
            np.testing.assert_allclose(
                found, np.atleast_2d(expected), rtol=0, atol=case["tol"], err_msg=case["name"]
            )
