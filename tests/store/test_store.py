import base64
import json
import secrets
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

import paraph
from paraph.ink.rendering import on_paper
from paraph.store import schema
from paraph.store.keyring import new_key
from paraph.store.packing import pack


def execute(store, statement):
    with store.database.writing() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


def test_it_keeps_the_references_whole_and_logs_each_verdict(store, location, signer, references):
    scans = [on_paper(each, 300) for each in references[:2]]
    store.enroll("b'o; --é", scans)
    with paraph.Store(location) as other:
        np.testing.assert_equal(
            list(map(vars, other.references("ann"))), list(map(vars, references))
        )
        kept = other.references("b'o; --é")
        np.testing.assert_equal(*([each.pixels for each in both] for both in (kept, scans)))
        queries = (signer.genuine(5), signer.forgery(0))
        verdicts = [other.verify("ann", query) for query in queries]
    assert verdicts == list(map(paraph.enroll(references).verify, queries))
    assert [(e.accepted, e.score) for e in store.log("ann")] == [
        (v.accepted, v.score) for v in verdicts[::-1]
    ]
    assert paraph.PenModel.shipped().version in store.log("ann")[0].model
    assert store.log("ann", before=store.log("ann")[0].id) == store.log("ann")[1:]
    assert [each.kind for each in store.signers(after="ann")] == ["scan"]


def test_an_existing_signer_needs_add_or_replace_and_a_refusal_changes_nothing(
    store, signer, references
):
    with pytest.raises(paraph.ConflictError, match="`add`"):
        store.enroll("ann", references[:2])
    with pytest.raises(paraph.EnrolmentError, match="repeats"):
        store.enroll("ann", references[:1], add=True)
    with pytest.raises(paraph.UnknownSignerError):
        store.enroll("bo", references, add=True)
    assert store.enroll("ann", [signer.genuine(5)], add=True).references == 6
    assert store.enroll("ann", references[:2], replace=True).references == 2


@pytest.mark.parametrize("name", ["", "a/b", "..", "a\0", " a", "\ud800", "x" * 201, 7])
def test_a_bad_id_is_refused(store, references, name):
    with pytest.raises(paraph.ArgumentError, match="id must be"):
        store.enroll(name, references)


def test_a_change_by_another_store_is_seen_at_once(store, location, signer, references):
    query, stranger = signer.genuine(5), paraph.SyntheticSigner(8)
    store.verify = partial(store.verify, guarded=False)
    assert store.verify("ann", query).accepted
    assert not store.verify("ann", query, threshold=9).accepted
    with paraph.Store(location) as other:
        other.enroll("ann", map(stranger.genuine, range(3)), replace=True)
        assert not store.verify("ann", query).accepted
        other.delete("ann")
        with pytest.raises(paraph.UnknownSignerError):
            store.verify("ann", query)
        other.enroll("ann", references)
    assert store.verify("ann", query).accepted
    assert len(store.log("ann")) == 1


def test_references_are_encrypted_and_bound_to_their_signer(store, references):
    store.enroll("bo", references[:1])
    table = schema.references
    rows = execute(store, sa.select(table).order_by(table.c.signer, table.c.number))
    assert not any(references[0].x[:2].tobytes() in row.sealed for row in rows)
    secret = execute(store, sa.select(schema.signers).where(schema.signers.c.name == "ann"))[0]
    execute(
        store, table.update().where(table.c.signer == rows[-1].signer).values(sealed=rows[0].sealed)
    )
    execute(store, schema.signers.update().values(secret=secret.secret, revision=secret.revision))
    with pytest.raises(paraph.StoreError, match="tampered"):
        store.references("bo")


def test_a_missing_or_wrong_key_is_an_error_and_no_new_key_is_made(store, location, tmp_path):
    key = (tmp_path / "key").read_text()
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600
    (tmp_path / "key").unlink()
    for given, cause in ((None, "key is missing"), (new_key(), "wrong key"), ("short", "32 bytes")):
        with pytest.raises(paraph.StoreError, match=cause):
            paraph.Store(location, key=given)
    assert not (tmp_path / "key").exists()
    with paraph.Store(location, key=key) as again:
        assert len(again.references("ann")) == 5


def test_rotation_retires_the_old_key_and_survives_being_cut_short(
    store, location, signer, references, tmp_path, monkeypatch
):
    store.enroll("bo", references)
    store.verify("ann", signer.genuine(5))
    with paraph.Store(location) as other:
        assert other.rotate_key() == 2
    assert "replay" in store.verify("ann", signer.genuine(5)).reason
    (old, oldest), new = (tmp_path / "key").read_text().split(), new_key()
    with paraph.Store(location, key=f"{new},{old}") as other:
        with monkeypatch.context() as patch:
            patch.setattr(other.vault, "_reseal", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                other.rotate_key()
        assert len(other.references("bo")) == 5
        assert other.rotate_key() == 2
    for retired in (old, oldest):
        with pytest.raises(paraph.StoreError, match="wrong key"):
            paraph.Store(location, key=retired)
    with paraph.Store(location, key=new) as other:
        assert other.verify("ann", signer.genuine(6)).accepted


def test_deleting_leaves_only_a_nameless_entry_in_the_log(store, signer):
    store.verify("ann", signer.genuine(5))
    store.verify("ann", signer.genuine(6), threshold=9, document="contract")
    store.links.make("ann", "verify")
    store.delete("ann")
    rows = {
        name: execute(store, sa.select(table)) for name, table in schema.metadata.tables.items()
    }
    assert {name: len(own) for name, own in rows.items() if own} == {
        "paraph_keys": 1,
        "paraph_log": 1,
    }
    assert [(each.event, each.signer) for each in store.events()] == [("deletion", None)]


def test_deleting_leaves_no_byte_in_sqlites_files(tmp_path, signer, references):
    random = np.random.default_rng(0)
    names = [random.bytes(int(random.integers(8, 60))).hex() for _ in range(300)]
    with paraph.Store(tmp_path / "s.db", method="dtw") as store, paraph.Store(tmp_path / "s.db"):
        for name in names:
            store.enroll(name, references[:1])
            store.verify(
                names[random.integers(names.index(name) + 1)], signer.genuine(5), guarded=False
            )
        joined = sa.select(schema.signers, schema.references.c.sealed).join(schema.references)
        doomed = execute(store, joined)[::2]
        for row in doomed:
            store.delete(row.name)
        left = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert names[1].encode() in left
    for row in doomed:
        assert not [
            part
            for part in (row.name.encode(), row.secret[:16], row.sealed[:16], row.sealed[-16:])
            if part in left
        ]


def test_an_import_takes_no_unchecked_movement(store, references, tmp_path):
    """The store's own packing is trusted when it is read, so a file must not smuggle it in."""
    packed = pack(references[0])[:-8] + np.float64("nan").tobytes()
    signer = {"id": "bo", "references": ["data:," + base64.b64encode(packed).decode()]}
    lines = [{"format": "paraph-signers", "version": 1}, signer, {"signers": 1}]
    (file := tmp_path / "odd.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(paraph.FileError, match="line 2: a reference is neither a picture"):
        paraph.import_signers(store, file)


def test_export_and_import(store, references, tmp_path):
    store.enroll("bo", [on_paper(references[0], 300)])
    file = tmp_path / "signers.jsonl"
    assert paraph.export_signers(store, file) == 2
    assert file.stat().st_mode & 0o777 == 0o600
    with paraph.Store(tmp_path / "other.db") as other:
        (tmp_path / "cut").write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
        with pytest.raises(paraph.FileError, match="truncated"):
            paraph.import_signers(other, tmp_path / "cut")
        other.enroll("bo", references[:1])
        with pytest.raises(paraph.ConflictError):
            paraph.import_signers(other, file)
        assert [each.id for each in other.signers()] == ["bo"]
        assert [paraph.import_signers(other, file, replace=True) for _ in range(2)] == [2, 0]
        for name in ("ann", "bo"):
            np.testing.assert_equal(*(list(map(vars, s.references(name))) for s in (store, other)))
    with pytest.raises(paraph.FileError, match="would overwrite"):
        paraph.export_signers(store, tmp_path / "key")


def test_the_migrations_build_the_schema_and_a_newer_store_is_refused(store, location):
    with store.database.reading() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    execute(store, sa.text(f"UPDATE {schema.VERSION_TABLE} SET version_num = 'later'"))
    with pytest.raises(paraph.StoreError, match="newer paraph"):
        paraph.Store(location)


def test_a_place_that_is_no_store_is_an_error_that_hides_the_password(tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to be taken for one\n" * 9)
    password = secrets.token_hex()
    for place in (
        tmp_path / "notes",
        tmp_path,
        f"postgresql://u:{password}@/d?host={tmp_path}",
        "mysql://a",
    ):
        with pytest.raises(paraph.StoreError) as error:
            paraph.Store(place)
        assert password not in str(error.value)


def test_a_store_of_version_1_opens_whole(tmp_path):
    """It holds synthetic signatures, and its key is public."""
    shutil.copy(Path(__file__).with_name("version-1.db"), tmp_path)
    signer = paraph.SyntheticSigner(1)
    with paraph.Store(tmp_path / "version-1.db", key="A" * 43) as store:
        assert [(s.id, s.kind, s.references) for s in store.signers()] == [
            ("ann", "pen", 3),
            ("bo", "scan", 2),
        ]
        assert [(r.id, r.origin, r.added) for r in store.list_references("bo")] == [
            (number, "enrolled", store.signer("bo").updated) for number in (1, 2)
        ]
        np.testing.assert_allclose(store.references("ann")[2].x, signer.genuine(2).x, atol=1e-9)
        assert [(e.accepted, e.outcome, e.code) for e in store.log("ann")] == [
            (False, "rejected", "mismatch"),
            (True, "accepted", "match"),
        ]
        assert store.verify("ann", signer.genuine(6)).accepted
        assert "replay" in store.verify("ann", signer.genuine(5)).reason
        assert "replay" in store.verify("bo", on_paper(signer.genuine(5), 250), threshold=-2).reason
    with paraph.Store(tmp_path / "new.db") as store:
        assert paraph.import_signers(store, Path(__file__).with_name("version-1.jsonl")) == 2


def test_a_store_of_version_4_opens_whole(tmp_path, monkeypatch):
    """It holds synthetic signatures, and its keys are public."""
    shutil.copy(Path(__file__).with_name("version-4.db"), tmp_path)
    monkeypatch.setattr("time.time", lambda: 1_799_000_000.0)  # its case has not expired then
    signer = paraph.SyntheticSigner(1)
    with paraph.Store(tmp_path / "version-4.db", key="A" * 43) as store:
        assert store.verify("ann", signer.genuine(7)).accepted
        assert "replay" in store.verify("ann", signer.genuine(5)).reason
        key = store.api_keys.identify("paraph_example")
        assert (key.name, key.role, key.tenant) == ("desk", "review", "acme")
        acme = store.for_tenant("acme")
        assert [(s.id, s.kind, s.references) for s in acme.signers()] == [("ann", "scan", 2)]
        (case,) = acme.cases()
        assert (case.verification.document, acme.questioned(case.id).kind) == ("contract-7", "scan")
        assert [each.status for each in store.links.of_signer("ann")] == ["waiting"]
        assert [each.event for each in acme.events()] == ["verification", "key_made", "enrolment"]


def test_a_store_of_version_1_in_postgresql_opens_whole(postgres_url, tmp_path):
    old = sa.create_engine(
        f"sqlite:///{shutil.copy(Path(__file__).with_name('version-1.db'), tmp_path)}"
    )
    new, tables = sa.create_engine(postgres_url.replace(":", "+psycopg:", 1)), sa.MetaData()
    with old.connect() as source, new.begin() as target:
        settings = Config(attributes={"connection": target})
        settings.set_main_option("script_location", "paraph.store:migrations")
        command.upgrade(settings, "1")
        tables.reflect(source)
        for table in tables.sorted_tables:
            if table.name != schema.VERSION_TABLE:
                target.execute(table.insert(), source.execute(table.select()).mappings().all())
        target.exec_driver_sql("SELECT setval('paraph_log_id_seq', 99)")
    for engine in (old, new):
        engine.dispose()
    with paraph.Store(postgres_url, key="A" * 43) as store:
        assert [(e.signer, e.outcome) for e in store.log("ann")] == [
            ("ann", "rejected"),
            ("ann", "accepted"),
        ]
        assert "replay" in store.verify("ann", paraph.SyntheticSigner(1).genuine(5)).reason
