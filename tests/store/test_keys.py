from concurrent.futures import ThreadPoolExecutor

import paraph


def test_stores_that_share_a_key_file_can_rotate_at_once(tmp_path, monkeypatch, references):
    monkeypatch.setenv("PARAPH_KEY_FILE", str(tmp_path / "key"))
    locations = [tmp_path / f"{name}.db" for name in "abcd"]
    for location in locations:
        with paraph.Store(location) as store:
            store.enroll("ann", references[:1])

    def rotate(location):
        with paraph.Store(location) as store:
            return store.rotate_key()

    with ThreadPoolExecutor(len(locations)) as pool:
        for _ in range(15):
            assert list(pool.map(rotate, locations)) == [1] * len(locations)
    assert len((tmp_path / "key").read_text().split()) == 1 + 15 * len(locations)
    for location in locations:
        with paraph.Store(location) as store:
            assert len(store.references("ann")) == 1
