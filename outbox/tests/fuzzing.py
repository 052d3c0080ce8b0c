"""Seeded fuzzing. Each fuzzer tries a few inputs, or runs as FUZZ=SECONDS:SEED says."""

import itertools
import json
import os
import resource
import signal
import time
from collections import Counter
from random import Random

TEXTS = [
    *("", " ", "\0", "a\0b", "\r\n", "\ud800", "\ufeff", "\u202e", "\U0010ffff", "İı", "٣", "²"),
    *("%", "%00", "%ff", "%ed%a0%80", "\\", '"', "'", "<b>", "{}", "[]", "{0}", "%s", "=1+1", ".."),
    *("*", "#", "null", "true", "NaN", "-1", "0", "1.0", "1e999", "9" * 30, "9" * 5000),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-02-30", "é" * 256),
]
NUMBERS = [0, -1, 1, 2**31, 2**63, -(2**63) - 1, 10**40, 0.5, 1e308, float("inf"), float("nan")]
BYTES = [b"\0", b"\xff", b"\x80", b"\xff" * 9 + b"\x01", b"\xfe\xff\xff\xff\x0f", b"[", b'{"a":']


class TooSlow(BaseException):
    """No `except Exception` in the code under test can swallow it."""


def fuzz(make, check, *, quick, seconds=5, megabytes=200):
    """Call `check(make(random))` for `quick` inputs. Returns how often it returned each outcome.

    An input fails if `check` raises, uses more than `seconds` of CPU, or adds `megabytes` to the
    process's peak. Assert on the outcomes, to show that the inputs got as far as the parser.
    """
    duration, _, seed = os.environ.get("FUZZ", "0").partition(":")
    deadline, outcomes = time.monotonic() + float(duration), Counter()
    former = signal.signal(signal.SIGPROF, _interrupt)
    try:
        for n in itertools.count():
            if n >= quick and time.monotonic() > deadline:
                break
            case, peak = make(Random(f"{seed}/{n}")), _peak_megabytes()
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                outcomes[check(case)] += 1
                assert _peak_megabytes() - peak < megabytes, "It took too much memory."
            except (Exception, TooSlow) as error:
                raise AssertionError(f"Input {n} of seed {seed!r}: {case!a:.3000}") from error
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
    finally:
        signal.signal(signal.SIGPROF, former)
    print(f"{n} inputs: {dict(outcomes.most_common())}")
    return outcomes


def _interrupt(*_):
    raise TooSlow


def _peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def mutate(random, data):
    """`data` with a few runs of bytes changed, cut out, repeated or put in."""
    for _ in range(random.choice([1, 1, 2, 5])):
        start = random.randint(0, len(data))
        end = start + random.choice([0, 0, 1, 1, 2, 8, 64, len(data)])
        text = random.choice(TEXTS).encode(errors="surrogatepass")
        new = random.choice([b"", random.randbytes(1), text, random.choice(BYTES), data[start:end]])
        times = random.choice([1] * 8 + [2, 1 + 10_000 // (len(new) + 1)])
        data = data[:start] + new * times + data[end:]
    return data


def mutate_value(random, value):
    """A copy of a JSON value, with one part of it dropped, renamed or replaced."""
    if isinstance(value, dict) and value and random.random() < 0.95:
        rest = dict(value)
        name = random.choice(list(rest))
        part = rest.pop(name)
        changed = {name: mutate_value(random, part)}
        return rest | random.choice([{}, {random.choice(TEXTS): part}, *[changed] * 6])
    if isinstance(value, list) and value and random.random() < 0.8:
        at = random.randrange(len(value))
        return [*value[:at], mutate_value(random, value[at]), *value[at + 1 :]]
    if isinstance(value, str) and random.random() < 0.7:
        damaged = mutate(random, value.encode(errors="replace")).decode(errors="surrogateescape")
        return random.choice([damaged, random.choice(TEXTS)])
    return random.choice([None, True, [], {}, [value], {"": value}, random.choice(TEXTS), *NUMBERS])


def mutate_json(random, value):
    """`value` as JSON, with its meaning or its bytes damaged."""
    for _ in range(changes := random.choice([0, 1, 1, 1, 2, 4])):
        value = mutate_value(random, value)
    data = json.dumps(value).encode()
    return data if changes else mutate(random, data)
