import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError
from verify.language.operations import FUNCTIONS
from verify.language.parser import parse_claim, parse_claims

SETTING = "let A, B: matrix(n, n); let C: matrix(m, n); let x: vector(n); let t: real; "


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("show A * B == B", "A @ B for the matrix product, or hadamard"),
        ("show A <= B", "is_psd(B - A)"),
        ("show A == 0", "zeros(m, n)"),
        ("show A[0] == x", "A[i, :]"),
        ("show A^2 == A", "x**2"),
        ("show norm(A) > 0", '"nuc"'),
        ("show norm(A, 1) > 0", '"fro"'),
        ("show A + 1 == A", "c * eye(n)"),
        ("show is_psd(cov(C))", "cov(X, 0) or cov(X, 1)"),
        ("show A' == A", "A.T"),
        ("show A'*B' == A", "A.T"),
        ("show A %*% B == A", "A @ B"),
        ("show t(A) == A", "A.T"),
        ("show A = B", "=="),
        ("show 2t == t", "2 * x"),
        ("show C @ C == C", "m x n and m x n"),
        ("show C == A", "different size names never agree"),
        ("show sqrt(A) == A", "sqrtm"),
        ("show trace(A)", "not a statement"),
        ("show trase(A) > 0", "trace"),
        ("show np.trace(A) > 0", "no prefix"),
        ("show [1, 2][2] == 1", "out of range"),
        ("show x[t] == 1", "must be a size"),
        ("show A == I", "eye(n)"),
        ("show A == [1 2; 3 4]", "[[1, 2], [3, 4]]"),
        ("let A: psd(n); show t > 0", "already in use"),
        ("let lambda: real; show t > 0", "reserved word"),
        ("let D: psd; show t > 0", "psd(n)"),
        ("let D: psd(0); show t > 0", "at least 1"),
        ("obtain U from svd(A); show t > 0", "obtain U, D, V from svd"),
        ("prove t > 0", "`show ...`"),
        ("show __import__('os').system('true') == 0", "no prefix"),
    ],
)
def test_an_error_points_at_the_place_and_says_what_is_accepted(statement, advice):
    with pytest.raises(InputError, match=r"line 1, column \d+") as error:
        parse_claim(SETTING + statement)
    assert advice in str(error.value)


def test_the_caret_stands_under_the_fault_on_a_later_line_with_wide_characters():
    with pytest.raises(InputError) as error:
        parse_claim("let λ: real  # a comment; with a semicolon\nshow (λ² ≥\n   λ − oops)")
    place, line, caret = str(error.value).splitlines()
    assert place.startswith("line 3, column 8")
    assert line[caret.index("^") :] == "oops)"


def test_typeset_signs_mean_what_they_look_like():
    typeset = parse_claim(SETTING + "show −t² ≤ 2·t ≠ π ∧ Aᵀ @ B⁻¹ == A ∧ norm(A, “fro”) ≥ 0")
    plain = parse_claim(SETTING + 'show -t**2 <= 2*t != pi and A.T @ B**(-1) == A and norm(A, "fro") >= 0')
    assert typeset.conclusions == plain.conclusions


def test_a_file_shares_what_stands_above_its_first_claim_and_keeps_its_good_claims():
    first, second = parse_claims(
        "let S: psd(n)\r\n\r\nclaim one\r\nSHOW trace(S) >= 0\r\nclaim two\r\nshow trace(T) >= 0", "f"
    )
    assert first.lines() == ["let S: psd(n)", "show trace(S) >= 0"]
    assert "f, line 6" in str(second)


@pytest.mark.parametrize(
    "text",
    [
        "show trace(eye(2001)) > 0",
        "show 2**2001 > 0",
        "show ((10**2000)**2000)**2000 > 0",
        "show 2**(10**100) > 0",
        "show 1e999999999 > 0",
        "show trace(kron(eye(50), eye(50))) > 0",
        "show " + "(" * 101 + "1" + ")" * 101 + " > 0",
        "show " + "-" * 5000 + "1 > 0",
        "show " + "*".join(["2"] * 20000) + " > 0",
        "let a0 = 2; " + "; ".join(f"let a{i + 1} = a{i} * a{i}" for i in range(200)) + "; show a200 > 0",
        "show 1 > 0" + " " * 300_000,
        "show " + "9" * 100_000 + " > 1",
        "show 0." + "9" * 4000 + " < 1",
        "let " + ", ".join(f"a{i}" for i in range(20_000)) + ": real; show a1 < a2",
        "".join(f"let a{i} = {i}\n" for i in range(1001)) + "show a1 < a2",
    ],
    ids=range(15),
)
def test_what_is_past_a_limit_is_refused_without_working_on_it(text):
    with pytest.raises(InputError, match="limit"):
        parse_claim(text)


def test_what_is_just_inside_the_limits_is_read():
    assert parse_claim("show trace(eye(2000)) < 2**2000 + " + " + ".join(["1"] * 500)).is_closed


WORDS = "let show assume obtain from claim and or not A B C x t n m 0 1 2 .5 1e3 .T psd size"
TOKENS = [*FUNCTIONS, *WORDS.split()]
TOKENS += [*"()[],:;=+-*/@<>'\"#^\n\0≤²λ{}", "==", "**", '"fro"', "[[", "]]", "None", "True", "1j", "f'{A}'", "..."]


@settings(max_examples=1500)
@given(
    st.sampled_from(["show ", "let y = ", "let ", "assume ", "obtain U, D from ", ""]),
    st.lists(st.sampled_from(TOKENS), max_size=12),
)
def test_no_text_gives_a_traceback(start, tokens):
    try:
        claim = parse_claim(f"{SETTING}{start}{' '.join(tokens)}; show t == t")
    except InputError as error:
        message = str(error)
    else:
        message = "\n".join(claim.lines())
        assert parse_claim(message).conclusions == claim.conclusions
    assert message
