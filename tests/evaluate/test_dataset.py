from pathlib import Path

import pytest

from indexer.errors import InputError
from indexer.evaluate.dataset import Part, Sample, in_part, load_samples, read_truth
from indexer.model import Box

WORDS = Box(10, 20, 31, 41), Box(1, 2, 4, 5)  # the files' right and bottom are inclusive


@pytest.mark.parametrize(
    "content",
    [
        b'10, 20, 30, 40, "one"\n1, 2, 3, 4, "two"\n',
        b'\xef\xbb\xbf10, 20, 30, 40, "one"\r\n1, 2, 3, 4, "two"\r\n\r\n',
        b'10 20 30 40 "one"\r1  2  3  4 "two"',
        b'10,20,30,40,"3,000, or so"\n1,2,3,4,"\\""\n',
        b"10\t20\t30\t40\tone\n\n1\t2\t3\t4\t1,000\n",
        b"10;20;30;40;caf\xe9\n1;2;3;4\n;;;;\n",
        b'"10"," 20","30","40","1, 2, 3, 4"\n 1.0, 2.0, 3.0, 4.0, "#1" \n',
    ],
)
def test_truth_as_people_have_it(tmp_path, content):
    (tmp_path / "gt.txt").write_bytes(content)
    assert read_truth(tmp_path / "gt.txt") == (WORDS, ())


def test_hashes_mark_text_to_ignore(tmp_path):
    (tmp_path / "gt.txt").write_text('10, 20, 30, 40, "###"\n1,2,3,4,###\n')
    assert read_truth(tmp_path / "gt.txt") == ((), WORDS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'1, 2, 3, 4, "a"\n1, 2, 3, "b"\n', "line 2: expected left"),
        (b'50, 20, 30, 10, "width and height"', "ends before it starts"),
        (b"1,2,9,2,9,8,1,8,word", "corners"),
        ('1, 2, 3, 4, "a"'.encode("utf-16"), "UTF-8"),
        (b"1,2,3,4\n" * 5001, "more than 5000"),
    ],
    ids=["short row", "sizes", "corners", "UTF-16", "endless"],
)
def test_truth_that_cannot_be_trusted(tmp_path, content, message):
    (tmp_path / "gt.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_truth(tmp_path / "gt.txt")


def test_truth_is_found_beside_the_picture_or_in_a_folder_of_its_own(tmp_path):
    files = {
        "images/a.PNG": "",
        "images/b.jpg": "",
        "images/._b.jpg": "",
        "truth/gt_a.txt": "1 2 3 4",
        "images/b.txt": "",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    assert [(s.picture.name, s.words) for s in load_samples(tmp_path)] == [("a.PNG", WORDS[1:]), ("b.jpg", ())]
    (tmp_path / "c.gif").touch()
    with pytest.raises(InputError, match=r"no truth file gt_c\.txt"):
        load_samples(tmp_path)


def test_the_split_is_fixed_and_keeps_its_parts_apart():
    samples = [Sample(Path(f"img_{number}.png"), ()) for number in range(1000)]
    training, validation, held_out = (set(in_part(samples, p)) for p in (Part.TRAINING, Part.VALIDATION, Part.HELD_OUT))
    assert len(training | validation | held_out) == len(training) + len(validation) + len(held_out) == 1000
    assert set(in_part(samples, Part.DEVELOPMENT)) == training | validation
    assert len(held_out) == pytest.approx(250, abs=40)
    assert [s.picture.stem for s in in_part(samples[:12], Part.HELD_OUT)] == ["img_1", "img_8", "img_10", "img_11"]
