from concurrent.futures import ThreadPoolExecutor

import pytest

from pybridge.engines.native import cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYBRIDGE_CACHE", str(tmp_path))
    return cache.cache_folder()


def test_what_is_stored_is_not_made_again():
    assert cache.cached("key", lambda: b"first") == b"first"
    assert cache.cached("key", lambda: b"second") == b"first"
    assert cache.cached("other key", lambda: b"second") == b"second"


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"!"])
def test_a_damaged_file_is_replaced(folder, damage):
    cache.cached("key", lambda: b"code")
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert cache.cached("key", lambda: b"again") == b"again"
    assert cache.cached("key", lambda: b"a third time") == b"again"


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("a file where the folder should be")
    assert [cache.cached("key", lambda: b"code") for _ in range(2)] == [b"code"] * 2


def test_filling_it_from_many_sides_at_once(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 50_000)

    def fetch(number):
        data = bytes([number % 10]) * 10_000
        return cache.cached(str(number % 10), lambda: data) == data

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(fetch, range(400)))


def test_it_stays_within_its_size(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 5000)
    for number in range(20):
        cache.cached(str(number), lambda: bytes(900))
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 5000
