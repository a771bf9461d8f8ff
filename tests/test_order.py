from tests.order import FIRST


def test_every_file_that_goes_first_is_there():
    assert [file for file in FIRST if not file.is_file()] == []
