import io

import pytest

from xetal import Session


@pytest.fixture
def data(tmp_path, monkeypatch, capsys):
    """A session that has Data as `d:`, in an empty folder. It must end without a warning."""
    monkeypatch.chdir(tmp_path)
    session = Session(output=io.StringIO())
    session.eval('"d:" u_se< "Data"')
    yield session
    assert capsys.readouterr().err == ""
