import copy
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from verify import InputError, check_claim, replay_certificate
from verify.cli import main

SAVED = Path(__file__).parent / "certificates-format-1.json"
TRUE = "let A, B: psd(n); show trace(A @ B) >= 0"


def test_json_of_a_refuted_claim(cli):
    done = cli("claim", "let x: vector(n); let t: real; show t * x == x", "--json")
    (result,) = done.json["results"]
    assert (done.returncode, done.json["format"], done.json["verdict"], done.json["seed"]) == (1, 1, "refuted", 0)
    assert result["counterexample"] == {"x": ["1"], "t": "0", "n": "1"}
    assert result["evidence"] == [{"kind": "exact", "detail": "left = [0], right = [1]"}]


def test_several_claims_exit_with_the_first_of_2_1_3_0(cli, tmp_path):
    claims = {"a": "show 1 < 2", "b": "assume 1 > 2; show 1 < 2", "c": "show 1 > 2", "d": "show 1 >"}
    for count, status in zip((1, 2, 3, 4), (0, 3, 1, 2), strict=True):
        (tmp_path / "some.claim").write_text("".join(f"claim {k}\n{v}\n" for k, v in list(claims.items())[:count]))
        done = cli("claim", "some.claim", "--json", "--junit", "out.xml")
        assert (done.returncode, len(done.json["results"])) == (status, count)
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("4", "1", "2")


@pytest.mark.parametrize("argument", ["", "missing.claim", "show 1 +"])
def test_bad_input_is_one_message(cli, argument):
    done = cli("claim", argument)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")


@pytest.mark.parametrize(
    "arguments", [("claim", TRUE, "--sed", 1), ("claim",), ("claims",), ("claim", TRUE, "--jobs", 0)]
)
def test_a_slip_in_a_flag_is_bad_input_like_any_other(cli, arguments):
    done = cli(*arguments, "--json")
    assert (done.returncode, done.json["verdict"]) == (2, "error")
    assert done.stderr.startswith("error: ")


@pytest.mark.parametrize("failure", [KeyError("slip"), MemoryError()])
def test_a_fault_of_ours_does_not_exit_as_if_refuted(monkeypatch, failure):
    monkeypatch.setattr("verify.claims.check.check_claim", Mock(side_effect=failure))
    done = CliRunner().invoke(main, ["claim", TRUE, "--json"])
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (3, "undecided")


def test_a_file_may_be_named_by_a_string_and_claims_may_be_piped(cli, tmp_path):
    (tmp_path / "one.claim").write_text(TRUE)
    assert check_claim(str(tmp_path / "one.claim")).verdict == "proved"
    assert cli("claim", "-", input=TRUE).returncode == 0


def test_one_seed_gives_one_result_with_one_worker_or_two():
    texts = ["let A, B: matrix(n, n); show A @ B == B @ A", TRUE, "let S: symmetric(n); show is_psd(S)"]
    assert check_claim(*texts, jobs=1, seed=5).to_json() == check_claim(*texts, jobs=2, seed=5).to_json()


def test_a_terminal_without_unicode_still_gets_the_report():
    command = [sys.executable, "-m", "verify", "claim", "let λ: real; show λ * λ >= 0"]
    assert b"proved" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})


def test_help_and_import_load_no_heavy_library():
    code = "import sys, verify, verify.cli; print({'numpy', 'sympy', 'rich', 'pandas', 'flint'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_certificate_goes_from_claim_to_replay(cli):
    assert cli("claim", TRUE, "--certificate", "proof.json").returncode == 0
    done = cli("replay", "proof.json", "--json")
    assert (done.returncode, done.json["verdict"]) == (0, "proved")


def test_certificates_of_format_1_still_replay():
    assert [each.verdict for each in replay_certificate(SAVED).results] == ["proved"] * 5


def tamperings(certificate):
    yield "the claim", certificate | {"claim": certificate["claim"].replace(">=", ">")}
    yield "a hypothesis", certificate | {"claim": certificate["claim"].replace("psd", "symmetric")}
    yield "the instance", certificate | {"instance": certificate["instance"] | {"A": "[[-1]]"}}
    yield "the method", certificate | {"method": "entries"}
    yield "a lemma without lines", certificate | {"lemmas": ["trace(A @ B) >= 0"]}
    yield "a lemma that assumes", certificate | {"lemmas": ["assume trace(A @ B) >= 0"], "lines": [[]]}
    yield "lemmas that are no text", certificate | {"lemmas": [1]}
    yield "no lines", certificate | {"lines": [[]]}
    yield "no parts", certificate | {"lines": []}
    yield "not a list", certificate | {"polynomials": 7}
    for place in range(len(certificate["polynomials"])):
        changed = copy.deepcopy(certificate)
        changed["polynomials"][place][1][0] = "-7/3"
        yield f"a coefficient of polynomial {place}", changed


def test_a_tampered_certificate_is_rejected(tmp_path):
    check_claim(TRUE, certificate=tmp_path / "proof.json")
    (certificate,) = json.loads((tmp_path / "proof.json").read_text())["certificates"]
    forged = [each | {"id": what} for what, each in tamperings(certificate)]
    (tmp_path / "forged.json").write_text(json.dumps({"format": 1, "certificates": forged}))
    assert [each.id for each in replay_certificate(tmp_path / "forged.json").results if each.verdict != "fail"] == []


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "not JSON"), ("[]", "not a certificate"), ('{"format": 2}', "upgrade")]
)
def test_a_file_that_is_no_certificate_is_bad_input(tmp_path, content, cause):
    (tmp_path / "proof.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        replay_certificate(tmp_path / "proof.json")
