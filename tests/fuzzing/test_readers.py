"""Each reader, on its samples and on seeded mutations of them. `make fuzz` goes further."""

import re
from random import Random

import pytest

from tests.fuzzing.readers import READERS, attempt

MUTANTS = 200
ODD_TOKENS = (
    *("", " ", "\n", "\r", "\t", "\0", ",", ";", "/", "@", "=", ":", '"', "'", "\\", "-", "."),
    *("0", "-1", "1.5", "1e400", "nan", "inf", "9" * 20, "9" * 5000, "²", "٣", "İ", "ß", "\ufeff"),
    *("null", "true", "[]", "{}", '""', "[[1]]", '{"a":1}', '"x"', '"\\ud800"', "NaN", "x" * 3000),
)
_TOKEN = re.compile(rb'"[^"\n]{0,40}"|[\w.]+|.', re.DOTALL)


def mutant(samples, random):
    tokens = _TOKEN.findall(random.choice(samples))
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        start = random.randrange(len(tokens) + 1)
        end = start + random.choice((0, 1, 1, 1, 3, len(tokens)))
        donor = _TOKEN.findall(random.choice(samples))
        tokens[start:end] = random.choice(
            (
                [random.choice(ODD_TOKENS).encode()],
                [random.choice(ODD_TOKENS).encode()],
                [random.randbytes(1)],
                [random.choice(donor)],
                donor[random.randrange(len(donor)) :][:6],
                tokens[start:end] * 2,
            )
        )
    return b"".join(tokens)


@pytest.mark.parametrize("name", READERS)
def test_a_reader_takes_its_samples_and_survives_their_mutants(name, tmp_path):
    samples, random = READERS[name][1], Random(name)
    assert all(attempt(name, sample, tmp_path) for sample in samples)
    for _ in range(MUTANTS):
        data = mutant(samples, random)
        try:
            attempt(name, data, tmp_path)
        except Exception as error:
            raise AssertionError(f"{name} failed on {data[:2000]!r}") from error


def test_a_number_too_long_for_python_is_bad_input(tmp_path):
    (sample,) = READERS["tournament_json"][1]
    assert not attempt("tournament_json", sample.replace(b": 2", b": " + b"9" * 5000), tmp_path)
