"""What devices and their tools save. Each writer here follows its format, not paraph's reader."""

import base64
import io
import json
import struct
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import paraph


@pytest.fixture(scope="module")
def strokes():
    """Rows of whole x, y (up), milliseconds and pressure, for each stroke of a signature."""
    signature = paraph.SyntheticSigner(3).genuine(7)
    table = np.column_stack(
        [signature.x * 40, signature.y * 40, signature.t * 1000, signature.pressure * 999]
    )
    table = table.round().astype(int) + np.array([2000, 2000, 0, 1])
    return [table[points].tolist() for points in signature.strokes]


def plain(strokes, channels):
    """The same strokes, built directly."""
    rows = [[*point, n < len(s)] for s in strokes for n, point in enumerate([*s, s[-1]])][:-1]
    x, y, t, pressure, down = np.transpose(rows)
    held = {"t": t / 1000, "pressure": pressure}
    return paraph.Trajectory(x, y, pen_down=down, **{name: held[name] for name in channels})


EPOCH = 1_700_000_000_000


def pad_points(stroke, **more):
    return [
        {"x": x, "y": -y, "time": EPOCH + t} | {k: f(p) for k, f in more.items()}
        for x, y, t, p in stroke
    ]


def pad_2(strokes):
    return json.dumps([pad_points(s, color=lambda _: "black") for s in strokes])


def pad_4_mouse(strokes):
    groups = [
        {"penColor": "black", "points": pad_points(s, pressure=lambda _: 0.5)} for s in strokes
    ]
    groups[0]["points"][-1]["pressure"] = 0
    return json.dumps(groups)


def pad_5_with_eraser(strokes):
    groups = [
        {"compositeOperation": "source-over", "points": pad_points(s, pressure=lambda p: p / 1000)}
        for s in strokes
    ]
    groups.insert(
        1, {"compositeOperation": "destination-out", "points": pad_points([[0, 0, 0, 0]])}
    )
    return json.dumps(groups, indent=1)


def pointer_events(strokes):
    def event(kind, point, pressure, pointer="pen"):
        x, y, t, _ = point
        fixed = {"tiltX": 0, "tiltY": 0, "altitudeAngle": np.pi / 2, "azimuthAngle": 0}
        return {
            "type": kind,
            "clientX": x,
            "clientY": -y,
            "timeStamp": t + 80.5,
            "pressure": pressure,
            "pointerType": pointer,
        } | fixed

    events = [event("pointerdown", [5, 5, 0, 0], 1, "touch")]
    for stroke in strokes:
        events.append(event("pointermove", stroke[0], 0))
        events += [
            event("pointermove" if n else "pointerdown", p, p[3] / 1000)
            for n, p in enumerate(stroke)
        ]
        events += [event("pointerup", stroke[-1], 0), event("pointerleave", [0, 0, 0, 0], 0)]
    return json.dumps(events)


def jsignature_native(strokes):
    return json.dumps([{"x": [p[0] for p in s], "y": [-p[1] for p in s]} for s in strokes])


def base30(strokes):
    alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX"

    def leg(values):
        text, sign = "", 1
        for step in np.diff([0, *values]):
            if step * sign < 0:
                sign, text = -sign, text + "ZY"[sign < 0]
            first, *rest = (int(digit, 30) for digit in np.base_repr(abs(step), 30))
            text += alphabet[first] + "".join(alphabet[30 + digit] for digit in rest)
        return text

    return "_".join(
        leg([p[axis] * way for p in s]) for s in strokes for axis, way in ((0, 1), (1, -1))
    )


def base30_pair(strokes):
    return json.dumps(["image/jsignature;base30", base30(strokes)])


def topaz(strokes):
    points = [f"{x} {5000 - y}" for s in strokes for x, y, *_ in s]
    lines = [len(points), len(strokes), *points, *np.cumsum([0, *map(len, strokes)])[:-1]]
    return ("".join(f"{line}\r\n" for line in lines) + "\0" * 9).encode().hex().upper()


def inkml(strokes):
    """In second differences, with finer steps in y, and time from each trace's start."""

    def trace(stroke):
        rows = np.array([[x, -2 * y, t - stroke[0][2], p] for x, y, t, p in stroke])
        parts = [" ".join(map(str, rows[0])), "".join(f"'{v}" for v in rows[1] - rows[0])]
        for n, row in enumerate(np.diff(rows, 2, axis=0)):
            parts.append("".join(('"' if n == 0 else " " * int(v >= 0)) + str(v) for v in row))
        return f'<i:trace timeOffset="{stroke[0][2]}">{",".join(parts)}</i:trace>'

    channels = "".join(f'<i:channel name="{name}"/>' for name in "XYTF")
    steps = "".join(
        f'<i:channelProperty channel="{c}" name="resolution" value="{v}" units="1/cm"/>'
        for c, v in (("X", 10), ("Y", 20))
    )
    return (
        '<i:ink xmlns:i="http://www.w3.org/2003/InkML">'
        '<i:definitions><i:context xml:id="a"><i:inkSource>'
        f"<i:traceFormat>{channels}</i:traceFormat><i:channelProperties>{steps}</i:channelProperties>"
        '</i:inkSource></i:context><i:context xml:id="b" contextRef="#a"/></i:definitions>'
        f'<i:traceGroup contextRef="#b"><i:traceGroup>{"".join(map(trace, strokes))}'
        "</i:traceGroup></i:traceGroup></i:ink>"
    )


def iso(strokes):
    """X, Y, T in milliseconds, F and S."""
    rows = [
        (x + 32768, 32768 - y, t, p, n < len(s))
        for s in strokes
        for n, (x, y, t, p) in enumerate([*s, s[-1]])
    ]
    thousand = (25 << 11) + round((1000 / 512 - 1) * 2048)
    head = b"SDI\0 10\0" + struct.pack(">HBBBHBBBB", 0xC160, 0, 0, 0x80, thousand, 0, 0, 0, 0)
    return head + len(rows).to_bytes(3) + b"".join(struct.pack(">HHHHB", *row) for row in rows)


def susig(strokes):
    rows = [
        f" {x} {5000 - y} {t} {p} {int(n == len(s) - 1)}"
        for s in strokes
        for n, (x, y, t, p) in enumerate(s)
    ]
    return f"X, Y, TStamp, Pres., EndPts\nDataSize: {len(rows)}\n" + "\n".join(rows)


def frame(strokes):
    rows = [(n, *point) for n, stroke in enumerate(strokes) for point in stroke]
    return pd.DataFrame(rows, columns=["Stroke", "X", "Y", "time_ms", "Force"])


def german_table(strokes):
    table = frame(strokes).assign(
        note="a;b", Force=lambda f: f.Force / 7, time_ms=lambda f: f.time_ms / 1000
    )
    text = (
        table.rename(columns={"time_ms": "t (s)"})
        .iloc[:, ::-1]
        .to_csv(sep=";", decimal=",", index=False)
    )
    return "\ufeffSignatures; x and y in dots\r\n;;;\r\n" + text.replace("\n", "\r\n\r\n")


def iso_times(strokes):
    table = frame(strokes).assign(time_ms=lambda f: pd.to_datetime(f.time_ms + EPOCH, unit="ms"))
    return table.rename(columns={"time_ms": "timestamp"}).to_csv(
        sep="\t", index=False, date_format="%Y-%m-%dT%H:%M:%S.%f+01:00"
    )


def epoch_seconds(strokes):
    table = frame(strokes).assign(time_ms=lambda f: (f.time_ms + EPOCH) / 1000)
    return table.rename(columns={"time_ms": "Time"}).to_string(index=False, float_format="%.3f")


def android(strokes):
    rows = [
        f"{t + EPOCH},{action},{x},{5000 - y}"
        for s in strokes
        for action, (x, y, t, _) in zip([0, *[2] * (len(s) - 1), 1], [*s, s[-1]], strict=True)
    ]
    return "timestamp,action,x,y\n" + "\n".join(rows)


def pointer_events_with_other_buttons(strokes):
    """An eraser, a right-button drag, and hovering after a lift that was lost."""
    events = json.loads(pointer_events(strokes))[1:]
    for event in events:
        event["buttons"] = int(event["pressure"] > 0)
    events = [event for event in events if event["type"] not in ("pointerup", "pointerleave")]
    for buttons in (0, 32, 2):
        kinds = ["pointerdown" if buttons else "pointermove", *["pointermove"] * 30]
        for n, kind in enumerate(kinds):
            place = {"clientX": 90 * n, "timeStamp": events[-1]["timeStamp"] + 10}
            events.append(events[-1] | place | {"type": kind, "buttons": buttons, "pressure": 0.4})
    return json.dumps(events)


def flutter(strokes):
    return json.dumps(
        [
            [x, -y, "move" if 0 < n < len(s) else "tap"]
            for s in strokes
            for n, (x, y, *_) in enumerate([*s, s[-1]])
        ]
    )


def segments(strokes):
    return json.dumps(
        [
            {"mx": a[0], "my": -a[1], "lx": b[0], "ly": -b[1]}
            for s in strokes
            for a, b in pairwise(s)
        ]
    )


def svg(strokes):
    """Relative lines, in a group that is scaled."""
    paths = "".join(
        f'<path d="M{s[0][0] * 2} {-s[0][1]} l'
        + " ".join(f"{(b[0] - a[0]) * 2},{a[1] - b[1]}" for a, b in pairwise(s))
        + '"/>'
        for s in strokes
    )
    group = f'<g fill="none" transform="scale(.5 1)">{paths}</g>'
    return f'<svg xmlns="http://www.w3.org/2000/svg">{group}</svg>'


def inkml_with_timestamps(strokes):
    """Each trace's clock starts at 7 ms, and its context says when that was."""
    channels = "".join(f'<channel name="{name}"/>' for name in "XYTF")
    stamps = '<timestamp xml:id="t" time="1700000000000"/>' + "".join(
        f'<context xml:id="c{n}"><traceFormat>{channels}</traceFormat>'
        f'<timestamp xml:id="t{n}" timestampRef="#t" timeOffset="{s[0][2]}"/></context>'
        for n, s in enumerate(strokes)
    )
    traces = "".join(
        f'<trace contextRef="#c{n}" timeOffset="0">'
        + ",".join(f"{x} {-y} {t - s[0][2] + 7} {p}" for x, y, t, p in s)
        + "</trace>"
        for n, s in enumerate(strokes)
    )
    return f"<ink><definitions>{stamps}</definitions>{traces}</ink>"


ALL, TIMED = ("t", "pressure"), ("t",)
FORMS = {
    pad_2: TIMED,
    pad_4_mouse: TIMED,
    jsignature_native: (),
    base30: (),
    base30_pair: (),
    topaz: (),
}
FORMS |= dict.fromkeys(
    [pad_5_with_eraser, pointer_events, inkml, iso, susig, german_table, iso_times, epoch_seconds],
    ALL,
)
FORMS |= dict.fromkeys([flutter, segments, svg], ())
FORMS |= {android: TIMED, pointer_events_with_other_buttons: ALL, inkml_with_timestamps: ALL}


def saved(form, strokes):
    content = form(strokes)
    return content if isinstance(content, bytes) else content.encode()


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.__name__)
def test_every_form_gets_the_same_score(strokes, references, form):
    template = paraph.enroll(references)
    expected, found = (
        template.verify(plain(strokes, FORMS[form])),
        template.verify(paraph.read(saved(form, strokes))),
    )
    assert (found.accepted, found.channels) == (expected.accepted, expected.channels)
    assert found.score == pytest.approx(expected.score, abs=1e-4)
    assert template.lowest_score + 0.01 < found.score < -template.lowest_score - 0.01


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.__name__)
def test_damaged_files_give_a_signature_or_a_paraph_error(strokes, form):
    whole, random = saved(form, [stroke[:4] for stroke in strokes]), np.random.default_rng(0)
    pieces = [
        *(bytes([c]) for c in b"\0\n\r ,;\"'[]{}<>-_.:*?#TZ09\xff"),
        b"",
        b"e999",
        b"null",
        b"[]",
        b"{}",
        b"9" * 400,
    ]
    refused = 0
    for _ in range(400):
        data = whole
        for at in random.integers(len(whole), size=random.integers(1, 4)):
            piece = (
                pieces[random.integers(len(pieces))]
                if random.random() < 0.8
                else whole[at // 2 : at]
            )
            data = data[:at] + piece + data[at + random.choice([0, 1, 3, 9, 9999]) :]
        try:
            paraph.read(data)
        except paraph.ParaphError:
            refused += 1
    assert 0 < refused < 400


def test_values_in_memory_read_as_their_files_do(strokes, references, tmp_path):
    table, expected = frame(strokes), vars(paraph.read(frame(strokes).to_csv().encode()))
    dated = table.assign(time_ms=pd.to_timedelta(table.time_ms, unit="ms"))
    found = [
        paraph.read(each) for each in (table, dated, table.to_records(), table.to_dict("list"))
    ]
    found += [
        paraph.read(table.to_numpy(), columns="stroke x y t_ms pressure"),
        paraph.read(io.StringIO(table.to_csv())),
    ]
    found.append(
        paraph.read(table.to_csv(header=False, index=False).encode(), columns="stroke,x,y,t,p")
    )
    for signature in found:
        np.testing.assert_equal(vars(signature), expected)
    assert paraph.enroll(references).verify(table) == paraph.enroll(references).verify(found[0])
    assert len(paraph.read(json.loads(pad_2(strokes)))) == len(found[0])


def test_mobisig_is_upright_and_its_lifts_are_found(strokes, references):
    table = frame(strokes).assign(Y=lambda f: -f.Y, fingerarea=0.1).drop(columns="Stroke")
    text = table.rename(columns={"time_ms": "timestamp"}).to_csv(index=False).encode()
    np.testing.assert_array_equal(paraph.read(text).y, -table.Y)
    np.testing.assert_array_equal(paraph.read(text, flip_y=True).y, table.Y)
    template = paraph.enroll(references)
    assert template.verify(paraph.read(text)).score == pytest.approx(
        template.verify(plain(strokes, ALL)).score, abs=1e-4
    )


@pytest.mark.parametrize(("column", "lost"), [("azimuth", "tilt"), ("pressure", "pressure")])
def test_a_channel_with_impossible_values_is_dropped(signer, references, column, lost):
    table = pd.DataFrame(
        {
            name: getattr(signer.genuine(7), name)
            for name in ("x", "y", "t", "pressure", "azimuth", "altitude")
        }
    )
    whole = paraph.enroll(references).verify(table).channels
    table.loc[20, column] = 2e8
    assert set(whole) - set(paraph.enroll(references).verify(table).channels) == {lost}


def test_quotation_marks_in_a_title_or_round_every_cell_change_nothing():
    assert paraph.read(b'"Rex" signs\n"x","y"\n"1","2"\n').y.tolist() == [2]


def test_a_column_named_pen_may_be_a_label_or_contact():
    for cells, down in ((("ballpoint",) * 2, [True, True]), (("down", "up"), [True, False])):
        assert (
            paraph.read("x,y,pen\n1,2,{}\n3,4,{}".format(*cells).encode()).pen_down.tolist() == down
        )


def test_tilts_become_angles():
    found = paraph.read(b"x,y,tiltX,tiltY\n0,0,30,0\n1,1,0,-45\n")
    np.testing.assert_allclose([found.azimuth, found.altitude], [[0, 270], [60, 45]], atol=1e-9)


def test_inkml_takes_wildcards_intermittent_channels_and_pen_up_traces():
    found = paraph.read(
        b'<ink><traceFormat><channel name="X"/><channel name="Y" orientation="-ve"/>'
        b"<intermittentChannels>"
        b'<channel name="F" default="7"/></intermittentChannels></traceFormat>'
        b"<trace>1 #A,'2'1 9,* * ?,!0 *</trace><trace type='penUp'>8 8</trace></ink>"
    )
    assert np.array([found.x, found.y, found.pressure, found.pen_down]).tolist() == [
        [1, 3, 5, 0, 8], [10, 11, 12, 13, 8], [7, 9, 9, 9, 7], [1, 1, 1, 1, 0],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x,y,t\n0,0,0\n1,1,1\n2,3,2\n", "ambiguous.*`time_unit`"),
        (b"x,y,t (ticks)\n0,0,0\n1,1,10\n", "unknown.*`time_unit`"),
        (b"x,y,t_s\n0,0,0\n1,1,31536000\n", "line 3: t is past the limit of 600 seconds"),
        (b"x;y\n987;1\n1.234;2\n", "line 3: x may have a decimal or a thousands mark"),
        (b"x,y\n1,5,2,5\n", "line 2: expected 2 columns, found 4"),
        (b"x,y,p\n1,2,3\n\n4,,6\n", "line 4: y is missing"),
        (b"x,y\n# a note\n1,2\n#DIV/0!,3\n", "line 4: x is not a plain number"),
        (b"x,X,y\n1,2,3\n", "two columns are named x"),
        (b"X, Y, TStamp, Pres., EndPts\nDataSize: 2\n1 2 3 4 0\n", "announces 2 points, but 1"),
        (b"[]", "no points"),
        (b'<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>', "entity"),
        (b'<ink><context id="a" contextRef="#a"/><trace>1 2</trace></ink>', "circle"),
        (b"<ink><trace>1 2, 3</trace></ink>", "trace 1: point 2"),
        (b"<html/>", "neither InkML nor SVG"),
        (b'<svg><path d="M0 0 9 9 0 9z"/></svg>', "filled outlines.*export a PNG"),
        (b'<svg><path fill="none" d="M0 0 C1"/></svg>', "damaged"),
        (b"FS\x1c\x01\x02" + bytes(40), "Wacom's FSS.*export InkML"),
        (b"SCD\x00020\0" + bytes(40), "compression format.*export"),
        (b"<a>" * 200, "nested past the limit"),
        (b"0400D9010000FFFF0A0B0C", "compressed"),
        (b"SDI\x00020\0" + bytes(40), "2007"),
    ],
)
def test_errors_name_the_cause(content, cause):
    with pytest.raises(paraph.ParaphError, match=cause):
        paraph.read(content)


def test_files_of_other_software(corpus_path):
    folder = corpus_path("svc2004-sample").parent.parent / "formats"
    native, packed = (
        paraph.read(folder / "jsignature" / name) for name in ("native.json", "base30.txt")
    )
    np.testing.assert_array_equal([native.x, native.y], [packed.x, packed.y])
    assert [len(paraph.read(file).strokes) for file in folder.glob("signature_pad/*")] == [3] * 4
    assert [len(paraph.read(file).strokes) for file in sorted(folder.glob("inkml/*"))] == [
        1,
        13,
        7,
        1,
    ]
    assert len(paraph.read(folder / "topaz/sigstring_uncompressed.txt")) == 124
    # The record and the picture that came with it show one letter, the same way up.
    record, picture = (paraph.read(folder / f"iso19794-7/asNEW.{end}") for end in ("sign", "bmp"))
    upside_down = paraph.read(folder / "iso19794-7/asNEW.sign", flip_y=True)
    scores = [
        paraph.enroll([each], shape_only=True).verify(picture) for each in (record, upside_down)
    ]
    assert "copy" in scores[0].reason or scores[0].score > scores[1].score + 1


def test_a_table_that_is_upside_down_goes_to_review(strokes, references):
    mirrored = frame(strokes).assign(Y=lambda f: -f.Y).to_csv().encode()
    template = paraph.enroll(references)
    verdict = template.verify(paraph.read(mirrored))
    assert (verdict.outcome, verdict.code) == ("review", "upside_down")
    assert template.verify(paraph.read(mirrored, flip_y=True)).accepted


def test_base64_needs_no_prefix(strokes):
    text = svg(strokes).encode()
    np.testing.assert_equal(vars(paraph.read(base64.b64encode(text))), vars(paraph.read(text)))


def test_plain_tables_read_as_those_that_need_care(strokes):
    """A comment sends a table down the slow route."""
    for separator in (",", ";", "\t", " "):
        text = frame(strokes).assign(X=lambda f: f.X / 7).to_csv(sep=separator, index=False)
        quick, slow = (paraph.read((text + end).encode()) for end in ("", "# the end"))
        np.testing.assert_equal(vars(quick), vars(slow))
