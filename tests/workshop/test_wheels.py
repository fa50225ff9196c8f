"""What `wheels` refuses before it downloads anything. tests/installs gathers real ones."""

import pytest

from gotchalab import shipped
from gotchalab.workshop import wheels


def test_it_writes_into_no_folder_but_its_own(tmp_path):
    (tmp_path / "used/wheels").mkdir(parents=True)
    (tmp_path / "used/wheels/made-for").write_text("older pins")
    (tmp_path / "README.md").write_text("mine")
    refusals = {
        tmp_path: "already holds something else",
        tmp_path / "README.md": "already holds something else",
        tmp_path / "used": "other versions",
        shipped.CHECKOUT: "kit's own files",
        shipped.DATA / "stick": "kit's own files",
    }
    for folder, words in refusals.items():
        with pytest.raises(SystemExit, match=words):
            wheels.main([str(folder), "--system", "macOS", "--python", "Python 3.12.4"])
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.parametrize("python", ["3.10", "3", "latest"])
def test_a_python_that_the_kit_cannot_use_is_refused(tmp_path, capsys, python):
    with pytest.raises(SystemExit):
        wheels.main([str(tmp_path), "--system", "linux", "--python", python])
    assert "from 3.11 up" in capsys.readouterr().err
