"""The pull-request job that the docs give, checked by conda-forge's actionlint."""

import os
import shutil

import pytest

from tests.support import ROOT

JOB = (ROOT / "docs/audit.md").read_text().partition("```yaml\n")[2].partition("```")[0]


@pytest.mark.skipif(not (shutil.which("micromamba") or os.environ.get("CI")), reason="micromamba is not installed")
def test_actionlint_accepts_the_job_and_would_find_a_mistake_in_it(install, tmp_path):
    install("micromamba", "create", "-yq", "-p", tmp_path / "conda", "-c", "conda-forge", "actionlint")
    actionlint, workflow = tmp_path / "conda/bin/actionlint", tmp_path / "audit.yml"
    workflow.write_text(JOB)
    assert install(actionlint, workflow) == ""
    workflow.write_text(JOB.replace("github.base_ref", "github.base"))
    with pytest.raises(AssertionError, match='property "base" is not defined'):
        install(actionlint, workflow)
