"""Both engines against NetLogo's recorded answers. scripts/conformance/cases.py describes the files."""

import pytest

from scripts.conformance.cases import mismatches, read_cases, recorded, run_cases, topics


def check(cases, topic, engine, dialect):
    wrong = list(mismatches(cases, recorded(topic, dialect), run_cases(cases, engine, dialect)))
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


@pytest.mark.parametrize("topic", topics())
def test_native_answers_as_netlogo_6_did(topic):
    check(list(read_cases(topic)), topic, "native", 6)


@pytest.mark.parametrize("topic", [topic for topic in topics() if recorded(topic, 6) != recorded(topic, 7)])
def test_native_answers_as_netlogo_7_did_where_it_differs(topic):
    six, seven = recorded(topic, 6), recorded(topic, 7)
    check(
        [case for case in read_cases(topic) if six.get(case.key) != seven.get(case.key)], topic, "native", 7
    )


@pytest.mark.parametrize("topic", topics())
def test_installed_netlogo_gives_the_recorded_answers(topic, netlogo):
    check(list(read_cases(topic)), topic, "netlogo", netlogo.dialect)
