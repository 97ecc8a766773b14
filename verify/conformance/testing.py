"""The pytest helper."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from verify.evidence import InputError, Result, Verdict


def conformance_tests(
    method: str, target: Any = None, *, expected_failures: Mapping[str, str] | None = None, **options: Any
) -> Callable[..., None]:
    """A pytest test with one case a check: `test_pca = conformance_tests("pca", my_pca)`.

    `expected_failures` maps a check to the reason it fails; such a check must fail, so that a fix is noticed. A check
    whose key the target does not return is skipped. `options` are those of `check_implementation`, which runs once,
    when the first case does.
    """
    import pytest

    from verify.conformance.running import check_implementation
    from verify.conformance.suites import suite_for
    from verify.conformance.verdicts.trials import descriptions

    checks, reasons = list(descriptions(suite_for(method))), dict(expected_failures or {})
    if unknown := [check for check in reasons if check not in checks]:
        raise InputError(f"{method} has no check {unknown[0]!r}; its checks are {', '.join(checks)}")

    @cache
    def result() -> Result:
        return check_implementation(method, target, **options)

    def marks(check: str) -> list[Any]:
        return (
            [pytest.mark.xfail(reason=reasons[check], raises=AssertionError, strict=True)] if check in reasons else []
        )

    @pytest.mark.parametrize("check", [pytest.param(check, marks=marks(check)) for check in checks])
    def test(instance: object = None, /, *, check: str) -> None:  # In a test class it is called as a method.
        __tracebackhide__ = True
        # What is about the run as a whole, such as `undecided`, has no case of its own and must not go unseen.
        mine = [
            found for found in result().results if found.id == check or (check == "runs" and found.id not in checks)
        ]
        if not mine:
            pytest.skip("no answer had what this check needs")
        for found in mine:
            if found.standing is not Verdict.PASS:
                shown = "".join(f"\n{name} = {value}" for name, value in (found.counterexample or {}).items())
                raise AssertionError(f"{found.id}: {found.standing}. {found.reason}{shown[:2000]}")

    return test
